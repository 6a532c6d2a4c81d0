use super::prelude::*;
use crate::claim::Comparison;
use crate::claim::linear::Hypothesis;

/// `linear-blackwell`
pub struct LinearBlackwell;

impl Theorem for LinearBlackwell {
    fn statement(&self) -> Statement {
        Statement::new("linear-blackwell", Origin::Corrected)
            .cites(sources::POTENTIALS)
            .of_learner("perceptron, p-norm, winnow, kernel-perceptron")
            .source("Direct application of experts' framework")
            .given("Any of the classifiers. rₜ = yₜxₜ on a mistake, and 0 otherwise")
            .claims("wₜ₋₁·rₜ ≤ 0")
            .note("An equality on every tie, and in every round without a mistake. w is ∇Φ(R), computed apart from the classifier.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::any_classifier(draw)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        if run.mistakes.is_empty() {
            return judge.check(at_most("w·r ≤ 0", T::zero(), T::zero()).vacuous_from(T::zero()));
        }
        for_each_mistake(run, judge, |margin| at_most("w·r ≤ 0", margin, T::zero()))
    }
}

/// Judges `claim(w·r)` on each mistake, with w up to a positive factor.
pub(super) fn for_each_mistake<T: Real>(
    run: &Transcript,
    judge: &mut Judge<T>,
    claim: impl Fn(T) -> Comparison<T>,
) -> Result<(), Stop> {
    let mut w = Hypothesis::<T>::new(&run.tuning);
    for (round, example) in run.updates() {
        let margin = example.y.times(w.score(&example.x));
        let is_tie = margin.is_zero();
        let comparison = claim(margin);
        judge.at_round(round + 1);
        judge.check(if is_tie { comparison.ratio_of(&T::one(), &T::one()) } else { comparison })?;
        w.update(example);
    }
    Ok(())
}
