//! Exact algebra, with e, π and logarithms as symbols. It shows that terms cancel.
//!
//! A term becomes a sum of monomials with rational coefficients. A monomial is a product of rational
//! powers of atoms: variables, π, exponentials, logarithms, and whatever else a root or a divisor
//! holds. Each rewriting has a value wherever the original has one, and the same value. The form is
//! not unique, so an identity may go unseen, which costs a proof and never gives a wrong one.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use dashu_base::{Abs, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::term::{Kind, Term, raised};
use crate::limits::proof::ALGEBRA_STEPS;
use crate::num::Number;

/// The exponent of each atom, which is never 0.
type Monomial = BTreeMap<Term, RBig>;
/// The coefficient of each monomial, which is never 0.
type Sum = BTreeMap<Monomial, RBig>;

/// Whole numbers are factored by trial division up to here.
const LARGEST_DIVISOR: u16 = 1000;

fn add_to<K: Ord + Clone>(map: &mut BTreeMap<K, RBig>, key: &K, amount: &RBig) {
    let total = map.remove(key).unwrap_or_default() + amount;
    if !total.is_zero() {
        map.insert(key.clone(), total);
    }
}

fn single(coefficient: RBig, monomial: Monomial) -> Sum {
    Sum::from_iter(Some((monomial, coefficient)).filter(|(_, coefficient)| !coefficient.is_zero()))
}

fn atom(term: Term, exponent: RBig) -> Sum {
    single(RBig::ONE, Monomial::from([(term, exponent)]))
}

fn add_multiple(total: &mut Sum, factor: &RBig, sum: &Sum) {
    for (monomial, coefficient) in sum.iter() {
        add_to(total, monomial, &(factor * coefficient));
    }
}

/// The absolute value of a number other than 0, as powers of whole numbers.
fn factors(value: &RBig) -> Monomial {
    let mut powers = Monomial::new();
    for (mut rest, sign) in
        [(value.numerator().unsigned_abs(), 1), (value.denominator().clone(), -1)]
    {
        for divisor in (2..LARGEST_DIVISOR).map(UBig::from) {
            if let Some(count @ 1..) = (rest > UBig::ONE).then(|| rest.remove(&divisor)).flatten() {
                powers.insert(Term::rational(divisor.into()), RBig::from(count) * RBig::from(sign));
            }
        }
        if rest > UBig::ONE {
            powers.insert(Term::rational(rest.into()), sign.into());
        }
    }
    powers
}

fn monomial_term(monomial: &Monomial) -> Term {
    // One exponential has narrower bounds than a product of several.
    let mut product = Term::number(1);
    let mut logarithm = Term::number(0);
    for (atom, exponent) in monomial {
        match atom.kind() {
            Kind::Exp(inner) => {
                logarithm = logarithm + Term::rational(exponent.clone()) * inner.clone()
            }
            _ => product = product * atom.power(Number::from_dashu(exponent.clone())),
        }
    }
    product * logarithm.exp()
}

fn sum_term(sum: &Sum) -> Term {
    fn balanced(terms: &[Term]) -> Term {
        match terms.split_at(terms.len() / 2) {
            ([], last) => last.first().cloned().unwrap_or_else(|| Term::number(0)),
            (left, right) => balanced(left) + balanced(right),
        }
    }
    let terms =
        sum.iter().map(|(monomial, scale)| Term::rational(scale.clone()) * monomial_term(monomial));
    balanced(&terms.collect::<Vec<_>>())
}

/// Rewrites terms, and gives `None` where that takes too much work or meets a part without a value.
pub(crate) struct Algebra {
    /// The variables that are known to be above zero.
    positive: Vec<usize>,
    known: HashMap<Term, Sum>,
    steps_left: usize,
}

impl Algebra {
    pub(crate) fn new(positive: Vec<usize>) -> Self {
        Self { positive, known: HashMap::new(), steps_left: ALGEBRA_STEPS }
    }

    /// The term multiplied out.
    pub(crate) fn expanded(&mut self, term: &Term) -> Option<Term> {
        Some(sum_term(&self.sum(term)?))
    }

    /// The term as a monomial times a sum that has no common factor and no divisor.
    pub(crate) fn factored(&mut self, term: &Term) -> Option<Term> {
        let sum = self.sum(term)?;
        let (common, rest) = self.split_common(sum)?;
        Some(monomial_term(&common) * sum_term(&rest))
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn sum(&mut self, term: &Term) -> Option<Sum> {
        if let Some(known) = self.known.get(term) {
            return Some(known.clone());
        }
        let sum = match term.kind() {
            Kind::Number(number) => single(number.to_dashu(), Monomial::new()),
            Kind::Variable(_) | Kind::Pi => atom(term.clone(), RBig::ONE),
            Kind::Sum(a, b) => {
                let mut total = self.sum(a)?;
                add_multiple(&mut total, &RBig::ONE, &self.sum(b)?);
                total
            }
            Kind::Product(a, b) => {
                let a = self.sum(a)?;
                let b = self.sum(b)?;
                self.times(&a, &b)?
            }
            Kind::Power(base, exponent) => self.power_of(base, &exponent.to_dashu())?,
            Kind::Exp(inner) => self.exp(inner)?,
            Kind::Ln(inner) => self.ln(inner)?,
        };
        self.spend(1 + sum.len() / 4)?;
        self.known.insert(term.clone(), sum.clone());
        Some(sum)
    }

    fn times(&mut self, left: &Sum, right: &Sum) -> Option<Sum> {
        self.spend(left.len() * right.len())?;
        let mut total = Sum::new();
        for (first, a) in left {
            for (second, b) in right {
                let mut product = first.clone();
                for (atom, exponent) in second.iter() {
                    add_to(&mut product, atom, exponent);
                }
                let scale = raised(&(a * b), &RBig::ONE)?;
                add_multiple(&mut total, &scale, &self.multiplied_out(product)?);
            }
        }
        Some(total)
    }

    /// A monomial, with the whole powers of its numbers and of its compound atoms multiplied out.
    fn multiplied_out(&mut self, mut monomial: Monomial) -> Option<Sum> {
        let whole_part = |(atom, exponent): (&Term, &RBig)| {
            let whole = RBig::from(exponent.floor());
            let is_due = match atom.kind() {
                Kind::Variable(_) | Kind::Pi | Kind::Exp(_) | Kind::Ln(_) => false,
                Kind::Number(_) => !whole.is_zero(),
                Kind::Sum(..) | Kind::Product(..) | Kind::Power(..) => whole >= RBig::ONE,
            };
            is_due.then(|| (atom.clone(), whole))
        };
        let Some((atom, whole)) = monomial.iter().find_map(whole_part) else {
            return Some(single(RBig::ONE, monomial));
        };
        add_to(&mut monomial, &atom, &-&whole);
        let power = self.power_of(&atom, &whole)?;
        self.times(&power, &single(RBig::ONE, monomial))
    }

    fn power_of(&mut self, base: &Term, exponent: &RBig) -> Option<Sum> {
        let base = self.sum(base)?;
        if base.is_empty() {
            return (*exponent > RBig::ZERO).then_some(base);
        }
        if exponent.is_int() && *exponent > RBig::ZERO && base.len() > 1 {
            let count = usize::try_from(exponent.numerator()).ok()?;
            return (1..count).try_fold(base.clone(), |power, _| self.times(&power, &base));
        }
        let (scale, monomial) = self.as_product(base)?;
        let (scale, monomial) = if exponent.is_int() {
            (raised(&scale, exponent)?, monomial)
        } else {
            (RBig::ONE, self.nonnegative_factors(&scale, monomial))
        };
        let powers = monomial.into_iter().map(|(atom, own)| (atom, own * exponent)).collect();
        self.times(&single(scale, powers), &single(RBig::ONE, Monomial::new()))
    }

    fn exp(&mut self, inner: &Term) -> Option<Sum> {
        let mut product = single(RBig::ONE, Monomial::new());
        for (monomial, scale) in self.sum(inner)? {
            let unit = monomial_term(&monomial);
            let factor = match unit.kind() {
                Kind::Ln(base) => self.power_of(base, &scale)?,
                _ => atom(unit.exp(), scale),
            };
            product = self.times(&product, &factor)?;
        }
        Some(product)
    }

    fn ln(&mut self, inner: &Term) -> Option<Sum> {
        let inner = self.sum(inner)?;
        let (scale, monomial) = self.as_product(inner)?;
        let mut total = Sum::new();
        for (factor, exponent) in self.nonnegative_factors(&scale, monomial) {
            let logarithm = match factor.kind() {
                Kind::Exp(inner) => self.sum(inner)?,
                _ => atom(factor.ln(), RBig::ONE),
            };
            add_multiple(&mut total, &exponent, &logarithm);
        }
        Some(total)
    }

    /// A product that is not negative, as powers of atoms that are not negative either, so that a
    /// root or a logarithm may be taken of each.
    ///
    /// The atoms that are always positive come out. What remains has the product's sign, and so has
    /// its atom, if it is a single one without an even power. Otherwise it becomes one atom.
    fn nonnegative_factors(&self, scale: &RBig, monomial: Monomial) -> Monomial {
        let mut powers = factors(scale);
        let mut rest = Monomial::new();
        for (atom, exponent) in &monomial {
            let is_positive = match atom.kind() {
                Kind::Exp(_) | Kind::Pi => true,
                Kind::Number(number) => *number > Number::ZERO,
                Kind::Variable(index) => self.positive.contains(index),
                _ => false,
            };
            add_to(if is_positive { &mut powers } else { &mut rest }, atom, exponent);
        }
        let is_even = |exponent: &RBig| (exponent / RBig::from(2)).is_int();
        if *scale < RBig::ZERO {
            add_to(&mut powers, &-monomial_term(&rest), &RBig::ONE);
        } else if rest.len() > 1 || rest.values().any(is_even) {
            add_to(&mut powers, &monomial_term(&rest), &RBig::ONE);
        } else {
            for (atom, exponent) in rest.iter() {
                add_to(&mut powers, atom, exponent);
            }
        }
        powers
    }

    /// A sum other than 0 as a number times a monomial, in which what is left of it is one atom.
    fn as_product(&mut self, sum: Sum) -> Option<(RBig, Monomial)> {
        let (mut monomial, mut rest) = self.split_common(sum)?;
        let (first, leading) = rest.first_key_value()?;
        if rest.len() == 1 {
            for (atom, exponent) in first.iter() {
                add_to(&mut monomial, atom, exponent);
            }
            return Some((leading.clone(), monomial));
        }
        let scale = leading.clone().abs();
        for coefficient in rest.values_mut() {
            *coefficient /= &scale;
        }
        add_to(&mut monomial, &sum_term(&rest), &RBig::ONE);
        Some((scale, monomial))
    }

    /// Takes out the lowest power of each atom. No exponent that is left is negative, and one is
    /// fractional only if the atom had such a power before.
    fn split_common(&mut self, mut sum: Sum) -> Option<(Monomial, Sum)> {
        let mut common = Monomial::new();
        loop {
            let mut inverse = Monomial::new();
            for atom in
                sum.keys().flat_map(Monomial::keys).filter(|atom| atom.as_number().is_none())
            {
                if !inverse.contains_key(atom) {
                    let exponents =
                        sum.keys().map(|other| other.get(atom).cloned().unwrap_or_default());
                    inverse.insert(atom.clone(), -exponents.min()?);
                }
            }
            inverse.retain(|_, exponent| !exponent.is_zero());
            if inverse.is_empty() {
                return self.cancelled(common, sum);
            }
            for (atom, exponent) in inverse.iter() {
                add_to(&mut common, atom, &-exponent);
            }
            sum = self.times(&sum, &single(RBig::ONE, inverse))?;
        }
    }

    /// A monomial times a sum, without the divisors that go into the sum evenly.
    fn cancelled(&mut self, mut common: Monomial, mut sum: Sum) -> Option<(Monomial, Sum)> {
        for atom in common.clone().keys().filter(|atom| matches!(atom.kind(), Kind::Sum(..))) {
            let divisor = self.sum(atom)?;
            while common.get(atom).is_some_and(|exponent| *exponent <= RBig::NEG_ONE)
                && let Some(quotient) = self.quotient(&sum, &divisor)
            {
                add_to(&mut common, atom, &RBig::ONE);
                sum = quotient;
            }
        }
        Some((common, sum))
    }

    /// Long division, if it leaves no remainder and needs no negative power.
    fn quotient(&mut self, sum: &Sum, divisor: &Sum) -> Option<Sum> {
        let over = |a: &Monomial, b: &Monomial| {
            let mut ratio = a.clone();
            for (atom, exponent) in b.iter() {
                add_to(&mut ratio, atom, &-exponent);
            }
            ratio
        };
        let leading = |sum: &Sum| {
            let order = |a, b| {
                over(a, b).values().next().map_or(Ordering::Equal, |first| first.cmp(&RBig::ZERO))
            };
            sum.iter()
                .max_by(|a, b| order(a.0, b.0))
                .map(|(monomial, scale)| (monomial.clone(), scale.clone()))
        };
        let (head, scale) = leading(divisor)?;
        let mut rest = sum.clone();
        let mut quotient = Sum::new();
        while let Some((monomial, coefficient)) = leading(&rest) {
            let ratio = Some(over(&monomial, &head))
                .filter(|ratio| ratio.values().all(|power| *power > RBig::ZERO))?;
            let part = single(coefficient / &scale, ratio);
            add_multiple(&mut rest, &RBig::NEG_ONE, &self.times(&part, divisor)?);
            add_multiple(&mut quotient, &RBig::ONE, &part);
        }
        Some(quotient)
    }
}
