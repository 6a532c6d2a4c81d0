//! Potentials: functions of the regret vector whose gradient weighs the experts.

use std::cmp::Ordering;

use super::Fault;
use crate::num::{Field, Real};

/// A potential Φ, as far as a learner needs it: the direction of its gradient.
///
/// ```
/// use regretcheck::learner::{Fault, experts::*, potential::Potential};
/// use regretcheck::num::{Field, Rational};
///
/// /// Φ(R) = Σ (Rᵢ₊² / 2 + Rᵢ): regret matching that forgets no expert.
/// struct Smoothed;
/// impl<T: Field> Potential<T> for Smoothed {
///     fn weights(&self, regrets: &[T]) -> Result<Vec<T>, Fault> {
///         Ok(regrets.iter().map(|regret| regret.positive_part() + T::one()).collect())
///     }
/// }
/// let ledger = regretcheck::setting::experts::Ledger::<Rational>::new(2);
/// let weights = WeightedAverage(Smoothed).weights(&ledger)?;
/// assert_eq!(weights.normalised(), [Rational::ratio(1, 2), Rational::ratio(1, 2)]);
/// # Ok::<(), Fault>(())
/// ```
pub trait Potential<T: Field> {
    /// A positive multiple of ∇Φ(R): not negative, and not all zero.
    ///
    /// # Errors
    /// If the weights depend on a sign that `T` cannot tell, or do not exist in `T`.
    fn weights(&self, regrets: &[T]) -> Result<Vec<T>, Fault>;

    /// Whether adding one number to every regret leaves the weights alone.
    ///
    /// The learner then passes regrets from which its own loss has cancelled, so that the width of
    /// its past plays does not feed back into the next.
    fn ignores_common_shift(&self) -> bool {
        false
    }
}

/// Φ(R) = ln(Σ exp(ηRᵢ)) / η, for η > 0.
#[derive(Clone, Debug)]
pub struct Exponential<T>(pub T);

impl<T: Real> Exponential<T> {
    /// Φ(R).
    pub fn value(&self, regrets: &[T]) -> T {
        let top = T::largest(regrets);
        self.above_largest(regrets) + top
    }

    /// Φ(R) − max Rᵢ, without that subtraction.
    pub(crate) fn above_largest(&self, regrets: &[T]) -> T {
        // The leader's term is exactly 1, which intervals around its regret would blur.
        T::sum(&T::relative_exps(regrets, &self.0)).larger(&T::one()).ln() / &self.0
    }
}

impl<T: Real> Potential<T> for Exponential<T> {
    fn weights(&self, regrets: &[T]) -> Result<Vec<T>, Fault> {
        Ok(T::relative_exps(regrets, &self.0))
    }

    fn ignores_common_shift(&self) -> bool {
        true
    }
}

/// The exponential potential with a base β = exp(−η) in (0, 1). It needs whole losses and no `exp`.
#[derive(Clone, Debug)]
pub struct RationalBase<T>(pub T);

impl<T: Field> Potential<T> for RationalBase<T> {
    fn weights(&self, regrets: &[T]) -> Result<Vec<T>, Fault> {
        let top = T::largest(regrets);
        let weight = |regret: &T| {
            let lag = top.clone() - regret;
            let whole = lag.approx().round();
            let is_whole = whole < 1e6 && (lag - T::int(whole as i64)).is_zero();
            is_whole.then(|| self.0.power(whole as u64))
        };
        let cause = "a rational base needs total losses that differ by whole numbers below 10^6";
        regrets.iter().map(weight).collect::<Option<_>>().ok_or(Fault::Invalid(cause.to_owned()))
    }

    fn ignores_common_shift(&self) -> bool {
        true
    }
}

/// Φ(R) = ‖R₊‖ₚ², for a real p > 1.
#[derive(Clone, Debug)]
pub struct Polynomial<T>(pub T);

impl<T: Real> Polynomial<T> {
    /// Φ(R).
    pub fn value(&self, regrets: &[T]) -> T {
        self.squared_norm(&regrets.iter().map(T::positive_part).collect::<Vec<_>>())
    }

    /// ‖v‖ₚ².
    pub(crate) fn squared_norm(&self, vector: &[T]) -> T {
        let p = &self.0;
        // Any unit gives the same norm; this one keeps high powers within the range of doubles.
        let top = vector.iter().fold(0.0, |top: f64, value| top.max(value.approx().abs()));
        let unit = crate::num::Number::from_f64(top)
            .filter(|_| top > 0.0 && (top.log2() * p.approx()).abs() > 500.0)
            .map_or(T::one(), |top| T::of(&top));
        let sum = T::total(vector.iter().map(|value| (value.magnitude() / &unit).pow(p)));
        sum.pow(&(T::int(2) / p)) * unit.square()
    }

    /// ∇Φ(R), or `None` if `T` cannot tell whether any regret is positive.
    pub fn gradient(&self, regrets: &[T]) -> Option<Vec<T>> {
        let parts = regrets.iter().map(T::positive_part);
        if (self.0.clone() - T::int(2)).is_zero() || T::largest(regrets).positive_part().is_zero() {
            return Some(parts.map(|part| part * T::int(2)).collect());
        }
        let norm = Some(self.value(regrets).sqrt()).filter(T::is_positive)?;
        let exponent = self.0.clone() - T::one();
        Some(parts.map(|part| (part / &norm).pow(&exponent) * &norm * T::int(2)).collect())
    }
}

impl<T: Real> Potential<T> for Polynomial<T> {
    fn weights(&self, regrets: &[T]) -> Result<Vec<T>, Fault> {
        let exponent = self.0.clone() - T::one();
        positive_powers(regrets, |share| share.pow(&exponent))
    }
}

/// The polynomial potential for a whole p ≥ 2, in any field. With p = 2 it is regret matching.
#[derive(Clone, Copy, Debug)]
pub struct WholePolynomial(pub u32);

impl<T: Field> Potential<T> for WholePolynomial {
    fn weights(&self, regrets: &[T]) -> Result<Vec<T>, Fault> {
        positive_powers(regrets, |share| share.power(u64::from(self.0.saturating_sub(1))))
    }
}

/// `raise(Rᵢ₊ / max R)`, and equal weights when no regret is positive.
fn positive_powers<T: Field>(regrets: &[T], raise: impl Fn(T) -> T) -> Result<Vec<T>, Fault> {
    let top = T::largest(regrets);
    match top.positive_part().sign() {
        Some(Ordering::Greater) => {
            Ok(regrets.iter().map(|regret| raise(regret.positive_part() / &top)).collect())
        }
        Some(_) => Ok(vec![T::one(); regrets.len()]),
        None => Err(Fault::Undecided("cannot tell whether any regret is positive".to_owned())),
    }
}
