//! Polynomials in atoms, with rational coefficients and powers.
//!
//! An atom is a scalar, or one generic entry of a vector. A power is negative only where its atom is
//! not 0, and is a fraction only where its atom is positive.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_base::BitTest;
use dashu_ratio::RBig;

use super::Halt;
use crate::limits::EXACT_BITS;
use crate::limits::proof::{MONOMIALS, PRODUCTS};

/// The bits of a power's numerator and denominator together.
const POWER_BITS: usize = 40;

/// How a polynomial stands to 0. A product has the lesser of two, and a sum the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Is {
    Zero,
    NotNegative,
    Positive,
}

/// An atom is what it holds. So two are one only if they are made alike, and never by their hashes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Its name is its alone in a proof.
    Scalar(String),
    Entry(String),
    /// An entry that is 0 or 1.
    Bit(String),
    /// Over all entries, of a monomial without scalars. N is the sum of 1.
    Sum(Monomial),
    Exp(Monomial),
    /// Of one atom, or of a whole number.
    Ln(Polynomial),
    Sqrt(Polynomial),
    /// A polynomial as one factor, so that it can divide.
    Named(Polynomial),
    Larger(Polynomial, Polynomial),
    Smaller(Polynomial, Polynomial),
    /// The largest entry.
    Largest(Polynomial),
    /// Equal shares for the entries at which this is 0. It is nowhere negative, and somewhere 0.
    Leaders(Polynomial),
    Projection(Polynomial),
    /// In each entry, the value of the one branch whose conditions hold there.
    Branches(Vec<(Vec<(Polynomial, Is)>, Polynomial)>),
}

#[derive(Clone)]
pub(crate) struct Atom(Rc<Node>);

struct Node {
    kind: Kind,
    /// It depends on the content alone, so atoms have the same order in every run and release.
    fingerprint: u64,
    is_entry: bool,
}

thread_local! {
    /// Equal atoms share their storage, which only makes them quick to compare.
    static SHARED: RefCell<BTreeSet<Atom>> = const { RefCell::new(BTreeSet::new()) };
}

/// Frees the atoms of a proof that has ended.
pub(super) fn forget_atoms() {
    SHARED.take();
}

pub(crate) fn mix(state: u64, next: u64) -> u64 {
    (state ^ next).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

fn mix_number(state: u64, number: &RBig) -> u64 {
    mix(state, number.to_f64().value().to_bits())
}

impl Atom {
    pub(super) fn new(kind: Kind) -> Self {
        let of_name = |tag, name: &str| name.bytes().map(u64::from).fold(mix(tag, 0), mix);
        let of_parts = |tag, parts: &[&Polynomial]| {
            let fingerprint = parts.iter().map(|it| it.fingerprint()).fold(mix(tag, 0), mix);
            (fingerprint, parts.iter().any(|it| it.has_entries()))
        };
        let (fingerprint, is_entry) = match &kind {
            Kind::Scalar(name) => (of_name(1, name), false),
            Kind::Entry(name) => (of_name(2, name), true),
            Kind::Bit(name) => (of_name(3, name), true),
            Kind::Sum(summand) => (mix(4, summand.fingerprint()), false),
            Kind::Exp(exponent) => (mix(5, exponent.fingerprint()), exponent.has_entries()),
            Kind::Ln(inner) => of_parts(6, &[inner]),
            Kind::Sqrt(inner) => of_parts(7, &[inner]),
            Kind::Named(inner) => of_parts(8, &[inner]),
            Kind::Larger(a, b) => of_parts(9, &[a, b]),
            Kind::Smaller(a, b) => of_parts(10, &[a, b]),
            Kind::Largest(inner) => (of_parts(11, &[inner]).0, false),
            Kind::Leaders(inner) => (of_parts(12, &[inner]).0, true),
            Kind::Projection(inner) => (of_parts(13, &[inner]).0, true),
            Kind::Branches(branches) => {
                let parts = branches.iter().flat_map(|(conditions, value)| {
                    conditions.iter().map(|(condition, _)| condition).chain([value])
                });
                (of_parts(14, &Vec::from_iter(parts)).0, true)
            }
        };
        let atom = Self(Rc::new(Node { kind, fingerprint, is_entry }));
        SHARED.with_borrow_mut(|shared| match shared.get(&atom) {
            Some(known) => known.clone(),
            None => {
                shared.insert(atom.clone());
                atom
            }
        })
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub(crate) fn is_entry(&self) -> bool {
        self.0.is_entry
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }
}

impl Ord for Atom {
    fn cmp(&self, other: &Self) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        (self.0.fingerprint, self.kind()).cmp(&(other.0.fingerprint, other.kind()))
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Atom {}

/// Powers of different atoms, in their order. No power is 0.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Monomial(Vec<(Atom, RBig)>);

impl Monomial {
    pub(crate) fn new(factors: impl IntoIterator<Item = (Atom, RBig)>) -> Self {
        let mut factors = Vec::from_iter(factors);
        factors.sort_by(|a, b| a.0.cmp(&b.0));
        factors.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 += &later.1;
            }
            is_same
        });
        factors.retain(|(_, power)| !power.is_zero());
        Self(factors)
    }

    pub(crate) fn factors(&self) -> &[(Atom, RBig)] {
        &self.0
    }

    /// The atom that it is, if it is one.
    pub(crate) fn as_atom(&self) -> Option<&Atom> {
        match &self.0[..] {
            [(atom, power)] if power.is_one() => Some(atom),
            _ => None,
        }
    }

    pub(super) fn power_of(&self, atom: &Atom) -> RBig {
        self.0.iter().find(|(own, _)| own == atom).map_or(RBig::ZERO, |(_, power)| power.clone())
    }

    pub(super) fn with_only(&self, keeps: impl Fn(&Atom) -> bool) -> Self {
        Self(self.0.iter().filter(|(atom, _)| keeps(atom)).cloned().collect())
    }

    pub(super) fn inverse(&self) -> Self {
        Self(self.0.iter().map(|(atom, power)| (atom.clone(), -power)).collect())
    }

    pub(super) fn has_entries(&self) -> bool {
        self.0.iter().any(|(atom, _)| atom.is_entry())
    }

    fn fingerprint(&self) -> u64 {
        self.0
            .iter()
            .fold(1, |state, (atom, power)| mix_number(mix(state, atom.fingerprint()), power))
    }
}

/// The coefficient of each monomial, which is never 0.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Polynomial(BTreeMap<Monomial, RBig>);

impl Polynomial {
    pub(crate) fn term(coefficient: RBig, monomial: Monomial) -> Self {
        let mut term = Self::default();
        term.add_term(coefficient, monomial);
        term
    }

    pub(crate) fn number(value: impl Into<RBig>) -> Self {
        Self::term(value.into(), Monomial::default())
    }

    pub(crate) fn atom(atom: &Atom) -> Self {
        Self::term(RBig::ONE, Monomial(vec![(atom.clone(), RBig::ONE)]))
    }

    pub(super) fn of(kind: Kind) -> Self {
        Self::atom(&Atom::new(kind))
    }

    /// N
    pub(super) fn size() -> Self {
        Self::number(1).sum()
    }

    fn add_term(&mut self, coefficient: RBig, monomial: Monomial) {
        let total = self.0.remove(&monomial).unwrap_or_default() + coefficient;
        if !total.is_zero() {
            self.0.insert(monomial, total);
        }
    }

    pub(crate) fn terms(&self) -> impl ExactSizeIterator<Item = (&Monomial, &RBig)> + Clone {
        self.0.iter()
    }

    /// Each as often as it occurs. Those inside an atom are not among them.
    pub(crate) fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.0.keys().flat_map(|monomial| monomial.0.iter().map(|(atom, _)| atom))
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_entries(&self) -> bool {
        self.0.keys().any(Monomial::has_entries)
    }

    /// Its one term, if it has no other.
    pub(crate) fn as_term(&self) -> Option<(&Monomial, &RBig)> {
        self.0.first_key_value().filter(|_| self.0.len() == 1)
    }

    pub(crate) fn as_number(&self) -> Option<RBig> {
        match self.as_term() {
            Some((monomial, coefficient)) if monomial.0.is_empty() => Some(coefficient.clone()),
            _ => self.is_zero().then_some(RBig::ZERO),
        }
    }

    /// The terms that meet a condition.
    pub(super) fn part(&self, keeps: impl Fn(&Monomial, &RBig) -> bool) -> Self {
        let kept = self.0.iter().filter(|(monomial, coefficient)| keeps(monomial, coefficient));
        Self(kept.map(|(monomial, coefficient)| (monomial.clone(), coefficient.clone())).collect())
    }

    /// The sum over all entries. It is linear, and scalars come out of it.
    pub(crate) fn sum(&self) -> Self {
        let mut total = Self::default();
        for (monomial, coefficient) in &self.0 {
            let sum = Atom::new(Kind::Sum(monomial.with_only(Atom::is_entry)));
            let scalars = monomial.with_only(|atom| !atom.is_entry()).0;
            total.add_term(
                coefficient.clone(),
                Monomial::new(scalars.into_iter().chain([(sum, RBig::ONE)])),
            );
        }
        total
    }

    /// A product, which is refused before it is multiplied out if that would take long.
    pub(super) fn times(&self, other: &Self) -> Result<Self, Halt> {
        if self.0.len() * other.0.len() > PRODUCTS {
            return Err(Halt::Unproved(format!(
                "it passes the limit of {PRODUCTS} products of terms"
            )));
        }
        (self * other).within_limits()
    }

    /// A whole power that is not negative.
    pub(super) fn power(&self, exponent: &RBig) -> Result<Self, Halt> {
        let count = usize::try_from(exponent.numerator()).ok();
        let count = count.filter(|count| exponent.is_int() && *count <= MONOMIALS);
        let mut power = Self::number(1);
        for _ in 0..count.ok_or("this power is too high for a proof")? {
            power = power.times(self)?;
        }
        Ok(power)
    }

    /// Refuses one so large that its products would take too long.
    pub(super) fn within_limits(self) -> Result<Self, Halt> {
        let bits = |value: &RBig| value.numerator().bit_len() + value.denominator().bit_len();
        let is_small = |(monomial, coefficient): (&Monomial, &RBig)| {
            bits(coefficient) <= EXACT_BITS
                && monomial.0.iter().all(|(_, it)| bits(it) <= POWER_BITS)
        };
        if self.0.len() <= MONOMIALS && self.0.iter().all(is_small) {
            return Ok(self);
        }
        Err(Halt::Unproved(format!(
            "multiplied out, it passes the limit of {MONOMIALS} terms, or has too many digits"
        )))
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.iter().fold(2, |state, (monomial, scale)| {
            mix_number(mix(state, monomial.fingerprint()), scale)
        })
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;
    fn add(self, other: Self) -> Polynomial {
        let mut total = self.clone();
        for (monomial, coefficient) in &other.0 {
            total.add_term(coefficient.clone(), monomial.clone());
        }
        total
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;
    fn neg(self) -> Polynomial {
        Polynomial(self.0.iter().map(|(monomial, scale)| (monomial.clone(), -scale)).collect())
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;
    fn sub(self, other: Self) -> Polynomial {
        self + &-other
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;
    fn mul(self, other: Self) -> Polynomial {
        let mut product = Polynomial::default();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                product.add_term(a * b, Monomial::new(left.0.iter().chain(&right.0).cloned()));
            }
        }
        product
    }
}
