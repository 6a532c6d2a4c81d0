//! The functions of the language on polynomials. Each adds the facts that define it.
//!
//! Whoever calls one has proved that its argument lies in its domain.

use dashu_base::{Abs, SquareRoot, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Halt;
use super::context::{Case, Sign, Source};
use super::polynomial::{Atom, Is, Kind, Monomial, Polynomial};
use super::step::Prover;
use crate::limits::EXACT_BITS;

/// Whole numbers are factored by trial division up to here.
const LARGEST_DIVISOR: u16 = 1000;
/// e and ln 2 lie strictly between these many thousandths and one more.
const E_THOUSANDTHS: u16 = 2718;
const LN_2_THOUSANDTHS: u16 = 693;

impl Prover<'_> {
    /// Gives `value` the sign that a glance finds for `model`, which has the same sign.
    pub(super) fn learn_sign(&mut self, model: &Polynomial, value: &Polynomial) {
        for (model, value) in [(model.clone(), value.clone()), (-model, -value)] {
            if self.sees(&model, Is::NotNegative) {
                let is =
                    if self.sees(&model, Is::Positive) { Is::Positive } else { Is::NotNegative };
                return self.context.add(value, is, Source::Given);
            }
        }
    }

    pub(super) fn bound_by_thousandths(&mut self, value: &Polynomial, below: u16) {
        let end = |thousandths: u16| Polynomial::number(RBig::from(thousandths) / RBig::from(1000));
        self.context.add(value - &end(below), Is::Positive, Source::Given);
        self.context.add(&end(below + 1) - value, Is::Positive, Source::Given);
    }

    /// A positive value as one term, whose atoms are all positive.
    fn as_product(&mut self, value: &Polynomial) -> Result<(Monomial, RBig), Halt> {
        if let Some((monomial, coefficient)) = value.as_term() {
            for (atom, _) in monomial.factors() {
                if !self.context.sign(atom, false).is_strict() {
                    let atom = Polynomial::atom(atom);
                    self.learn_sign(&atom, &atom);
                }
            }
            let is_positive = |atom| self.context.sign(atom, false) == Sign::POSITIVE;
            if *coefficient > RBig::ZERO && value.atoms().all(is_positive) {
                return Ok((monomial.clone(), coefficient.clone()));
            }
        }
        // A positive common factor comes out, so that equal divisors get one name.
        let mut positive = Vec::from_iter(value.atoms().cloned());
        positive.retain(|atom| self.context.sign(atom, false) == Sign::POSITIVE);
        positive.sort();
        positive.dedup();
        let lowest = |atom: Atom| {
            let power = value.terms().map(|(monomial, _)| monomial.power_of(&atom)).min();
            (atom, power.unwrap_or_default())
        };
        let common = Monomial::new(positive.into_iter().map(lowest));
        let rest = value * &Polynomial::term(RBig::ONE, common.inverse());
        let scale = rest.terms().next().ok_or("0 is not positive")?.1.clone().abs();
        let rest = &rest * &Polynomial::number(RBig::ONE / &scale);
        let name = Atom::new(Kind::Named(rest.clone()));
        self.context.add(Polynomial::atom(&name), Is::Positive, Source::Given);
        self.context.add(&Polynomial::atom(&name) - &rest, Is::Zero, Source::Given);
        let factors = common.factors().iter().cloned().chain([(name, RBig::ONE)]);
        Ok((Monomial::new(factors), scale))
    }

    /// One over a positive value.
    pub(super) fn reciprocal(&mut self, value: &Polynomial) -> Result<Polynomial, Halt> {
        let (monomial, scale) = self.as_product(value)?;
        Ok(Polynomial::term(RBig::ONE / scale, monomial.inverse()))
    }

    /// exp of a sum is the product of the exps of its terms.
    pub(super) fn exp(&mut self, exponent: &Polynomial) -> Result<Polynomial, Halt> {
        let mut product = Polynomial::number(1);
        for (monomial, scale) in exponent.terms() {
            product = (&product * &self.exp_of_term(monomial, scale)?).within_limits()?;
        }
        Ok(product)
    }

    fn exp_of_term(&mut self, monomial: &Monomial, scale: &RBig) -> Result<Polynomial, Halt> {
        if let Some(Kind::Ln(base)) = monomial.as_atom().map(Atom::kind)
            && let Some(power) = self.whole_power(base, scale)
        {
            return Ok(power);
        }
        let is_bit =
            |(atom, power): &&(Atom, RBig)| matches!(atom.kind(), Kind::Bit(_)) && power.is_one();
        if let Some((bit, _)) = monomial.factors().iter().find(is_bit) {
            // For b in {0, 1}, exp(bx) = 1 − b + b·exp(x).
            let rest = self.exp_of_term(&monomial.with_only(|atom| atom != bit), scale)?;
            let one = Polynomial::number(1);
            return (&one + &(&Polynomial::atom(bit) * &(&rest - &one))).within_limits();
        }
        let atom = Atom::new(Kind::Exp(monomial.clone()));
        let value = Polynomial::atom(&atom);
        if monomial.factors().is_empty() {
            self.bound_by_thousandths(&value, E_THOUSANDTHS);
        }
        let power = Polynomial::term(RBig::ONE, Monomial::new([(atom, scale.clone())]));
        // exp x − 1 has the sign of x.
        if let Some(Sign::Known { is_negative, is_strict }) = self.context.sign_of(monomial, false)
            && !monomial.has_entries()
        {
            let gap = &power - &Polynomial::number(1);
            let gap = if is_negative == (*scale < RBig::ZERO) { gap } else { -&gap };
            self.context.add(
                gap,
                if is_strict { Is::Positive } else { Is::NotNegative },
                Source::Given,
            );
        }
        Ok(power)
    }

    /// exp(k·ln b) = bᵏ, if k is whole and b is known to be positive.
    fn whole_power(&self, base: &Polynomial, exponent: &RBig) -> Option<Polynomial> {
        let (monomial, scale) = base.as_term().filter(|_| exponent.is_int())?;
        let Some(atom) = monomial.as_atom() else {
            let whole = isize::try_from(exponent.numerator()).ok()?;
            let is_short = whole.unsigned_abs() <= EXACT_BITS.isqrt();
            return is_short.then(|| Polynomial::number(scale.pow(whole)));
        };
        match atom.kind() {
            _ if self.context.sign(atom, false) != Sign::POSITIVE => None,
            Kind::Named(inner)
                if *exponent > RBig::ZERO && self.context.has_value(inner, false) =>
            {
                inner.power(exponent).ok()
            }
            _ => {
                Some(Polynomial::term(RBig::ONE, Monomial::new([(atom.clone(), exponent.clone())])))
            }
        }
    }

    /// ln of a positive value: the sum of the logarithms of its positive factors.
    pub(super) fn plain_ln(&mut self, value: &Polynomial) -> Result<Polynomial, Halt> {
        let (monomial, scale) = self.as_product(value)?;
        let numerator = self.ln_of_whole(scale.numerator().unsigned_abs());
        let mut total = &numerator - &self.ln_of_whole(scale.denominator().clone());
        for (atom, power) in monomial.factors() {
            let logarithm = match atom.kind() {
                Kind::Exp(exponent) => Polynomial::term(RBig::ONE, exponent.clone()),
                _ => Polynomial::of(Kind::Ln(Polynomial::atom(atom))),
            };
            if !self.context.has_value(&logarithm, false) {
                return Err("an exponent may have no value".into());
            }
            total = &total + &(&logarithm * &Polynomial::number(power.clone()));
        }
        Ok(total)
    }

    /// The same, with the sign of each new logarithm and its order among the others.
    pub(super) fn ln(&mut self, value: &Polynomial) -> Result<Polynomial, Halt> {
        let total = self.plain_ln(value)?;
        for atom in total.atoms() {
            // A logarithm inside an exponent was defined when that exponent was.
            if let Kind::Ln(base) = atom.kind()
                && base.as_number().is_none()
                && self.sees(base, Is::Positive)
                && self.context.define(atom)
            {
                self.learn_sign(&(base - &Polynomial::number(1)), &Polynomial::atom(atom));
                self.order_among_its_kind(atom, base);
            }
        }
        Ok(total)
    }

    fn ln_of_whole(&mut self, mut rest: UBig) -> Polynomial {
        let mut factors = Vec::new();
        for divisor in (2..LARGEST_DIVISOR).map(UBig::from) {
            if rest == UBig::ONE {
                break;
            }
            factors.push((rest.remove(&divisor).unwrap_or(0), divisor));
        }
        factors.push((1, rest));
        let mut total = Polynomial::default();
        for (count, factor) in
            factors.into_iter().filter(|(count, it)| *count > 0 && *it > UBig::ONE)
        {
            let is_two = factor == UBig::from(2u8);
            let logarithm = Polynomial::of(Kind::Ln(Polynomial::number(factor)));
            self.context.add(logarithm.clone(), Is::Positive, Source::Given);
            if is_two {
                self.bound_by_thousandths(&logarithm, LN_2_THOUSANDTHS);
            }
            total = &total + &(&logarithm * &Polynomial::number(count));
        }
        total
    }

    /// ln and sqrt increase, so two of one kind are in the order of their arguments.
    fn order_among_its_kind(&mut self, atom: &Atom, argument: &Polynomial) {
        for other in self.context.defined().to_vec() {
            let ((Kind::Ln(_), Kind::Ln(rival)) | (Kind::Sqrt(_), Kind::Sqrt(rival))) =
                (atom.kind(), other.kind())
            else {
                continue;
            };
            if other == *atom || rival.as_number().is_some() {
                continue;
            }
            let gap = &Polynomial::atom(atom) - &Polynomial::atom(&other);
            if self.sees(&(argument - rival), Is::NotNegative) {
                self.context.add(gap, Is::NotNegative, Source::Given);
            } else if self.sees(&(rival - argument), Is::NotNegative) {
                self.context.add(-&gap, Is::NotNegative, Source::Given);
            }
        }
    }

    /// The root of a value that is not negative.
    pub(super) fn sqrt(&mut self, value: &Polynomial) -> Polynomial {
        if let Some(number) = value.as_number() {
            let root = RBig::from_parts(
                number.numerator().unsigned_abs().sqrt().into(),
                number.denominator().sqrt(),
            );
            if &root * &root == number {
                return Polynomial::number(root);
            }
        }
        let atom = Atom::new(Kind::Sqrt(value.clone()));
        let root = Polynomial::atom(&atom);
        if self.context.define(&atom) {
            let is = if self.sees(value, Is::Positive) { Is::Positive } else { Is::NotNegative };
            self.context.add(root.clone(), is, Source::Given);
            self.context.add(&(&root * &root) - value, Is::Zero, Source::Given);
            self.order_among_its_kind(&atom, value);
        }
        root
    }

    /// The larger of two values, or else the smaller.
    pub(super) fn extreme(
        &mut self,
        a: &Polynomial,
        b: &Polynomial,
        is_larger: bool,
    ) -> Polynomial {
        let kind = if is_larger { Kind::Larger } else { Kind::Smaller };
        let atom = Atom::new(kind(a.min(b).clone(), a.max(b).clone()));
        let value = Polynomial::atom(&atom);
        if self.context.is_defined(&atom) {
            return value;
        }
        let beyond = |x: &Polynomial, y: &Polynomial| if is_larger { x - y } else { y - x };
        for (winner, loser) in [(a, b), (b, a)] {
            if self.sees(&beyond(winner, loser), Is::NotNegative) {
                return winner.clone();
            }
        }
        self.context.define(&atom);
        let gaps = [beyond(&value, a), beyond(&value, b)];
        for gap in &gaps {
            self.context.add(gap.clone(), Is::NotNegative, Source::Given);
        }
        // A proof can do without these if they are too long.
        if let Ok(product) = gaps[0].times(&gaps[1]) {
            self.context.add(product, Is::Zero, Source::Given);
        }
        for square in gaps.iter().flat_map(|gap| gap.times(gap)) {
            self.context.add(square, Is::NotNegative, Source::Square);
        }
        let [beyond_a, _] = gaps;
        let is_a = Case { value: Some(a.clone()), ..Case::default() };
        let is_b = Case {
            facts: vec![(beyond_a, Is::Positive)],
            value: Some(b.clone()),
            ..Case::default()
        };
        self.context.add_disjunction(Some(&atom), vec![is_a, is_b]);
        if is_larger {
            self.learn_sign(&value, &value);
        } else if let Some(is) = [Is::Positive, Is::NotNegative]
            .into_iter()
            .find(|is| self.sees(a, *is) && self.sees(b, *is))
        {
            self.context.add(value.clone(), is, Source::Given);
        }
        value
    }

    /// The largest entry. A scalar that is added to every entry comes out.
    pub(super) fn largest(&mut self, vector: &Polynomial) -> Polynomial {
        let entry = vector.part(|monomial, _| monomial.has_entries());
        let common = vector - &entry;
        if entry.is_zero() {
            return common;
        }
        let atom = Atom::new(Kind::Largest(entry.clone()));
        if self.context.define(&atom) {
            self.context.add(&Polynomial::atom(&atom) - &entry, Is::NotNegative, Source::Given);
        }
        &Polynomial::atom(&atom) + &common
    }

    /// Shares that add up to 1, and are positive exactly on the largest entries.
    pub(super) fn leaders(&mut self, vector: &Polynomial) -> Polynomial {
        let gap = &self.largest(vector) - vector;
        let atom = Atom::new(Kind::Leaders(gap.clone()));
        let share = Polynomial::atom(&atom);
        if self.context.define(&atom) {
            self.context.add(share.clone(), Is::NotNegative, Source::Given);
            self.context.add(&share.sum() - &Polynomial::number(1), Is::Zero, Source::Given);
            self.context.add(&share * &gap, Is::Zero, Source::Given);
            let value = Some(Polynomial::default());
            let behind =
                Case { facts: vec![(gap.clone(), Is::Positive)], value, ..Case::default() };
            let ahead = Case {
                facts: vec![(share.clone(), Is::Positive), (gap, Is::Zero)],
                ..Case::default()
            };
            self.context.add_disjunction(Some(&atom), vec![behind, ahead]);
        }
        share
    }
}
