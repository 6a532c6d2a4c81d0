use super::prelude::*;
use crate::claim::Comparison;
use crate::learner::linear::{Classifier, Reference, Scorer};

/// `linear-blackwell`
pub struct LinearBlackwell;

impl Theorem for LinearBlackwell {
    fn statement(&self) -> Statement {
        Statement::new("linear-blackwell", Origin::Corrected)
            .source("Direct application of experts' framework")
            .given("Any of the classifiers. rₜ = yₜxₜ on a mistake, and 0 otherwise")
            .claims("wₜ₋₁·rₜ ≤ 0")
            .note("An equality on every tie, and in every round without a mistake.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::any_classifier(draw)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        judge.check(at_most("w·r ≤ 0", T::zero(), T::zero()).step())?;
        for_each_mistake(run, judge, |margin| at_most("w·r ≤ 0", margin, T::zero()))
    }
}

/// Judges `claim(w·r)` on each mistake, with w up to a positive factor.
pub(super) fn for_each_mistake<T: Real>(
    run: &Transcript,
    judge: &mut Judge<T>,
    claim: impl Fn(T) -> Comparison<T>,
) -> Result<(), Stop> {
    let (mut w, mut exact) = (Reference::new(&run.tuning), Classifier::new(run.tuning.clone()));
    for &round in &run.mistakes {
        let Example { x, y } = run.case.example(round);
        let comparison = claim(y.times(w.score(x)?));
        // A sum of exponentials that is zero is known to be so only by algebra.
        let is_tie = exact.sign(x)?.is_eq();
        judge.at_round(round + 1);
        judge.check(match is_tie {
            true => comparison.with_slack(T::zero()).ratio_of(&T::one(), &T::one()),
            false => comparison,
        })?;
        w.update(x, *y);
        exact.update(x, *y);
    }
    Ok(())
}
