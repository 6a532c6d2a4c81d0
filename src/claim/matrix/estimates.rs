//! The step that the proofs under limited feedback share: the estimates of the losses have the right mean.

use crate::claim::{Judge, Stop};
use crate::learner::matrix::Estimator;
use crate::num::{Field, Rational};
use crate::setting::matrix::Contest;

/// The most estimates, over all draws and columns, whose means a case also checks in rationals.
const EXACT_ESTIMATES: f64 = 1e6;

/// Checks in rationals that in every column the estimates have the mean `expected(ℓ_i, p_i)`.
pub(crate) fn check_unbiased<T: Field>(
    estimator: &Estimator<Rational>,
    expected: impl Fn(&Rational, &Rational) -> Rational,
    contest: &Contest,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let estimates = (contest.actions() as f64).square() * contest.losses.outcomes() as f64;
    if !judge.wants_steps() || estimates > EXACT_ESTIMATES {
        return Ok(());
    }
    let size = contest.actions() as i64;
    let p: Vec<_> = (1..=size).map(|i| Rational::ratio(2 * i, size * (size + 1))).collect();
    let signals = contest.signals.as_ref().filter(|_| matches!(estimator, Estimator::Linear(_)));
    let signals = signals.unwrap_or(&contest.losses).columns_in();
    let is_unbiased = |(losses, signals): (&Vec<Rational>, &Vec<Rational>)| {
        let means = losses.iter().zip(&p).map(|(loss, p)| expected(loss, p));
        means.eq(estimator.mean(&p, signals))
    };
    let columns = contest.losses.columns_in();
    judge.check_that(
        "the estimates have the stated mean",
        columns.iter().zip(&signals).all(is_unbiased),
    )
}
