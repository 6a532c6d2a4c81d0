//! Formulas of `+`, `×`, rational powers, `exp` and `ln`, each continuous wherever it has a value.
//!
//! The constructors fold constants. A folded term has a value wherever the unfolded one has, and
//! the same one, but it may have more: `0 × ln x` becomes 0.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::{Arc, OnceLock};

use dashu_base::BitTest;
use dashu_ratio::RBig;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits::EXACT_BITS;
use crate::limits::proof::{LEMMA_VARIABLES, TERM_SIZE};
use crate::num::{Number, Real, pi};

/// A formula in the variables of a lemma. Clones share their storage.
#[derive(Clone)]
pub(crate) struct Term(Arc<Node>);

struct Node {
    kind: Kind,
    /// It depends on the formula alone, so terms have the same order in every run and release.
    fingerprint: u64,
    /// One bit for each variable that occurs.
    variables: u8,
    size: usize,
    depth: usize,
    derivatives: [OnceLock<Term>; LEMMA_VARIABLES],
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Pi,
    Variable(usize),
    Sum(Term, Term),
    Product(Term, Term),
    /// A negative base has whole powers only.
    Power(Term, Number),
    Exp(Term),
    Ln(Term),
    #[serde(untagged)]
    Number(Number),
}

/// A whole power, unless it has no value or too many digits.
pub(super) fn raised(base: &RBig, exponent: &RBig) -> Option<RBig> {
    let whole = isize::try_from(exponent.numerator()).ok().filter(|_| exponent.is_int())?;
    let bits = base.numerator().bit_len() + base.denominator().bit_len();
    let is_possible = bits.checked_mul(whole.unsigned_abs())? <= EXACT_BITS;
    (is_possible && (whole >= 0 || !base.is_zero())).then(|| base.pow(whole))
}

impl Kind {
    fn children(&self) -> impl Iterator<Item = &Term> {
        let children = match self {
            Self::Sum(a, b) | Self::Product(a, b) => [Some(a), Some(b)],
            Self::Power(a, _) | Self::Exp(a) | Self::Ln(a) => [Some(a), None],
            Self::Pi | Self::Variable(_) | Self::Number(_) => [None, None],
        };
        children.into_iter().flatten()
    }
}

impl Term {
    fn new(kind: Kind) -> Self {
        let bits = |number: &Number| (number.to_f64() + 0.0).to_bits();
        let (tag, detail, mut variables) = match &kind {
            Kind::Number(number) => (1, bits(number), 0),
            Kind::Pi => (2, 0, 0),
            Kind::Variable(index) => (3, *index as u64, 1 << index),
            Kind::Sum(..) => (4, 0, 0),
            Kind::Product(..) => (5, 0, 0),
            Kind::Power(_, exponent) => (6, bits(exponent), 0),
            Kind::Exp(_) => (7, 0, 0),
            Kind::Ln(_) => (8, 0, 0),
        };
        let mix = |a: u64, b: u64| (a ^ b).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        let mut fingerprint = mix(mix(tag, 0), detail);
        let mut size = 1usize;
        let mut depth = 0;
        for Self(child) in kind.children() {
            fingerprint = mix(fingerprint, child.fingerprint);
            variables |= child.variables;
            size = size.saturating_add(child.size);
            depth = depth.max(child.depth + 1);
        }
        let derivatives = Default::default();
        Self(Arc::new(Node { kind, fingerprint, variables, size, depth, derivatives }))
    }

    pub(crate) fn number(value: impl Into<Number>) -> Self {
        Self::new(Kind::Number(value.into()))
    }

    pub(crate) fn rational(value: RBig) -> Self {
        Self::number(Number::from_dashu(value))
    }

    pub(crate) fn variable(index: usize) -> Self {
        Self::new(Kind::Variable(index))
    }

    pub(crate) fn pi() -> Self {
        Self::new(Kind::Pi)
    }

    pub(crate) fn exp(&self) -> Self {
        if self.is(0) { Self::number(1) } else { Self::new(Kind::Exp(self.clone())) }
    }

    pub(crate) fn ln(&self) -> Self {
        match self.kind() {
            Kind::Exp(inner) => inner.clone(),
            _ if self.is(1) => Self::number(0),
            _ => Self::new(Kind::Ln(self.clone())),
        }
    }

    pub(crate) fn power(&self, exponent: impl Into<Number>) -> Self {
        let exponent = exponent.into();
        if exponent.is_zero() || self.is(1) {
            return Self::number(1);
        }
        if exponent == Number::ONE || (self.is(0) && exponent > Number::ZERO) {
            return self.clone();
        }
        match self.as_number().and_then(|base| raised(&base.to_dashu(), &exponent.to_dashu())) {
            Some(value) => Self::rational(value),
            None => Self::new(Kind::Power(self.clone(), exponent)),
        }
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub(crate) fn as_number(&self) -> Option<&Number> {
        if let Kind::Number(number) = self.kind() { Some(number) } else { None }
    }

    /// Whether it is written as this whole number.
    pub(crate) fn is(&self, value: i32) -> bool {
        self.as_number().is_some_and(|number| *number == Number::from(value))
    }

    pub(crate) fn uses(&self, variable: usize) -> bool {
        self.0.variables >> variable & 1 == 1
    }

    pub(crate) fn variables(&self) -> Vec<usize> {
        (0..LEMMA_VARIABLES).filter(|variable| self.uses(*variable)).collect()
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.0.variables == 0
    }

    /// The number of symbols that it takes to write out.
    pub(crate) fn size(&self) -> usize {
        self.0.size
    }

    pub(crate) fn is_within_limits(&self) -> bool {
        self.0.size <= TERM_SIZE.0 && self.0.depth <= TERM_SIZE.1
    }

    /// The term and all its parts, once each, with every part before the whole.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        fn visit<'a>(term: &'a Term, seen: &mut HashSet<&'a Term>, parts: &mut Vec<&'a Term>) {
            if seen.insert(term) {
                for child in term.kind().children() {
                    visit(child, seen, parts);
                }
                parts.push(term);
            }
        }
        let mut parts = Vec::new();
        visit(self, &mut HashSet::new(), &mut parts);
        parts
    }

    /// The term as p − q, where q gathers what is written with a minus sign.
    pub(crate) fn as_difference(&self) -> (Self, Self) {
        match self.kind() {
            Kind::Sum(a, b) => {
                let (p, q) = a.as_difference();
                let (more_p, more_q) = b.as_difference();
                (p + more_p, q + more_q)
            }
            Kind::Product(scale, inner) if let Some(number) = scale.as_number() => {
                let (p, q) = inner.as_difference();
                let size = Self::number(number.clone().max(-number));
                if *number < Number::ZERO {
                    (size.clone() * q, size * p)
                } else {
                    (size.clone() * p, size * q)
                }
            }
            Kind::Number(number) if *number < Number::ZERO => (Self::number(0), -self.clone()),
            _ => (self.clone(), Self::number(0)),
        }
    }

    /// The derivative, wherever each logarithm and root has a positive argument and no divisor is 0.
    pub(crate) fn derivative(&self, variable: usize) -> Self {
        let of = |term: &Self| term.derivative(variable);
        let compute = || match self.kind() {
            _ if !self.uses(variable) => Self::number(0),
            Kind::Sum(a, b) => of(a) + of(b),
            Kind::Product(a, b) => of(a) * b.clone() + a.clone() * of(b),
            Kind::Power(base, exponent) => {
                let lower = Number::from_dashu(exponent.to_dashu() - RBig::ONE);
                Self::number(exponent.clone()) * base.power(lower) * of(base)
            }
            // A new node, since one that held itself as a part of its derivative would never be freed.
            Kind::Exp(inner) => inner.exp() * of(inner),
            Kind::Ln(inner) => of(inner) * inner.power(-1),
            Kind::Variable(_) | Kind::Number(_) | Kind::Pi => Self::number(1),
        };
        self.0.derivatives[variable].get_or_init(compute).clone()
    }

    /// The term with `value` in place of a variable.
    pub(crate) fn with(&self, variable: usize, value: &Self) -> Self {
        let mut done: HashMap<&Self, Self> = HashMap::new();
        for part in self.parts() {
            let new = match part.kind() {
                _ if !part.uses(variable) => part.clone(),
                Kind::Sum(a, b) => done[a].clone() + done[b].clone(),
                Kind::Product(a, b) => done[a].clone() * done[b].clone(),
                Kind::Power(base, exponent) => done[base].power(exponent.clone()),
                Kind::Exp(inner) => done[inner].exp(),
                Kind::Ln(inner) => done[inner].ln(),
                Kind::Variable(_) | Kind::Number(_) | Kind::Pi => value.clone(),
            };
            done.insert(part, new);
        }
        done[self].clone()
    }

    /// The value at a point. It is undefined if that of any part may be.
    pub(crate) fn value<T: Real>(&self, point: &[T]) -> T {
        self.remembered_value(point, &mut HashMap::new())
    }

    /// The same, for several terms with parts in common.
    pub(super) fn remembered_value<T: Real>(&self, point: &[T], known: &mut HashMap<Self, T>) -> T {
        if let Some(value) = known.get(self) {
            return value.clone();
        }
        let mut of = |term: &Self| term.remembered_value(point, known);
        let value = match self.kind() {
            Kind::Number(number) => return T::of(number),
            Kind::Variable(index) => return point[*index].clone(),
            Kind::Pi => pi(),
            Kind::Sum(a, b) => of(a) + of(b),
            Kind::Product(a, b) => of(a) * of(b),
            Kind::Power(base, exponent) => power(&of(base), exponent),
            Kind::Exp(inner) => of(inner).exp(),
            Kind::Ln(inner) => of(inner).ln(),
        };
        known.insert(self.clone(), value.clone());
        value
    }
}

pub(super) fn power<T: Real>(base: &T, exponent: &Number) -> T {
    let is_root = exponent.to_f64() == 0.5 && *exponent == Number::ratio(1, 2);
    if is_root { base.sqrt() } else { base.pow(&T::of(exponent)) }
}

/// The sum or product of two numbers, unless it has too many digits.
fn folded(a: &Term, b: &Term, operation: fn(RBig, RBig) -> RBig) -> Option<Term> {
    let value = operation(a.as_number()?.to_dashu(), b.as_number()?.to_dashu());
    raised(&value, &RBig::ONE).map(Term::rational)
}

impl Add for Term {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        match (self.is(0), other.is(0)) {
            (true, _) => other,
            (_, true) => self,
            _ => folded(&self, &other, RBig::add)
                .unwrap_or_else(|| Self::new(Kind::Sum(self, other))),
        }
    }
}

impl Mul for Term {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        match (self.kind(), other.kind()) {
            _ if self.is(0) || other.is(1) => self,
            _ if self.is(1) || other.is(0) => other,
            (Kind::Number(_), Kind::Number(_)) => folded(&self, &other, RBig::mul)
                .unwrap_or_else(|| Self::new(Kind::Product(self, other))),
            (_, Kind::Number(_)) => other * self,
            (Kind::Number(_), Kind::Product(a, b))
                if let Some(scale) = folded(&self, a, RBig::mul) =>
            {
                scale * b.clone()
            }
            _ if self == other => self.power(2),
            _ => Self::new(Kind::Product(self, other)),
        }
    }
}

impl Neg for Term {
    type Output = Self;
    fn neg(self) -> Self {
        Self::number(-1) * self
    }
}

impl Sub for Term {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        if self == other { Self::number(0) } else { self + -other }
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        (self.0.fingerprint, self.kind()).cmp(&(other.0.fingerprint, other.kind()))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.fingerprint.hash(state);
    }
}

/// A constant as a user could type it.
impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let factor = |term: &Self| match term.to_string() {
            text if text.contains(['-', '/', ' ', '^']) => format!("({text})"),
            text => text,
        };
        match self.kind() {
            Kind::Number(number) => number.fmt(out),
            Kind::Pi => out.write_str("pi"),
            Kind::Variable(index) => write!(out, "x{index}"),
            Kind::Sum(a, b) => write!(out, "{a} + {b}"),
            Kind::Product(a, b) if a.is(-1) => write!(out, "-{}", factor(b)),
            Kind::Product(a, b) => write!(out, "{} * {}", factor(a), factor(b)),
            Kind::Power(a, q) if *q == Number::ratio(1, 2) => write!(out, "sqrt({a})"),
            Kind::Power(a, q) if *q == Number::from(-1) => write!(out, "1/{}", factor(a)),
            Kind::Power(a, q) => write!(out, "{}^{}", factor(a), factor(&Self::number(q.clone()))),
            Kind::Exp(inner) if inner.is(1) => out.write_str("e"),
            Kind::Exp(inner) => write!(out, "exp({inner})"),
            Kind::Ln(inner) => write!(out, "ln({inner})"),
        }
    }
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.kind().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Kind::deserialize(deserializer)? {
            Kind::Variable(LEMMA_VARIABLES..) => Err(serde::de::Error::custom("no such variable")),
            Kind::Power(base, exponent) => Ok(base.power(exponent)),
            kind => Ok(Self::new(kind)),
        }
    }
}
