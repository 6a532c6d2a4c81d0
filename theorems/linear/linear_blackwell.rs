use super::rounds::*;
use crate::claim::{Comparison, at_most};
use crate::learner::linear::Hypothesis;

#[derive(Clone, Copy)]
struct LinearBlackwell;

pub(super) fn forms() -> Vec<OnGames> {
    of_each_classifier(LinearBlackwell)
}

pub(super) fn of_each_classifier(theorem: impl Theorem + Copy) -> Vec<OnGames> {
    let form = |learner, parameters| {
        OnGames::new(Learner::new(learner), theorem).tried_with(parameters, &[])
    };
    let exponent = Parameter::new("p", Set::closed(2, 12)).default("3");
    let rate = Parameter::new("eta", Set::closed(Number::ratio(1, 1000), 10)).default("1/2");
    let kernel = |name| form(MistakeDriven::Kernel, vec![Parameter::fixed("kernel", name)]);
    vec![
        form(MistakeDriven::Perceptron, Vec::new()),
        form(MistakeDriven::PNorm, vec![exponent]),
        form(MistakeDriven::Winnow, vec![rate]),
        kernel("linear"),
        kernel("poly:2"),
        kernel("gaussian:1/2"),
    ]
}

impl Theorem for LinearBlackwell {
    fn statement(&self) -> Statement {
        Statement::new("linear-blackwell", Origin::Corrected)
            .cites(sources::POTENTIALS)
            .of_learner("perceptron, p-norm, winnow, kernel-perceptron")
            .source("Direct application of experts' framework")
            .given("Any of the classifiers. rₜ = yₜxₜ on a mistake, and 0 otherwise")
            .claims("wₜ₋₁·rₜ ≤ 0")
            .note("An equality on every tie, and in every round without a mistake. w is ∇Φ(R), computed apart from the classifier.")
            .step()
    }

    fn inputs(&self, _: &Setup) -> Option<Set> {
        Some(Set::Free)
    }

    /// With a kernel, each round meets every earlier mistake in exact arithmetic.
    fn most_rounds(&self) -> usize {
        40
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        let condition = |margin| at_most("w·r ≤ 0", margin, T::zero());
        each_mistake(setup, condition, Some(condition(T::zero()).vacuous_from(T::zero())))
    }
}

/// Judges `condition(w·r)` on each mistake, with w up to a positive factor, and `at_first` in each
/// round before the first one.
pub(super) fn each_mistake<T: Real>(
    setup: &Setup,
    condition: fn(T) -> Comparison<T>,
    at_first: Option<Comparison<T>>,
) -> Result<Box<dyn Monitor<T>>, Stop> {
    let mut w = Hypothesis::<T>::new(&Tuning::new(setup)?);
    Ok(each_example::<T>(move |example, step, judge| {
        if let Some(comparison) = at_first.as_ref().filter(|_| step.mistakes == 0) {
            judge.check(comparison.clone())?;
        }
        if !step.is_mistake() {
            return Ok(());
        }
        let margin = example.y.times(w.score(&example.x));
        w.update(example);
        let is_tie = margin.is_zero();
        let comparison = condition(margin);
        judge.check(if is_tie { comparison.ratio_of(&T::one(), &T::one()) } else { comparison })
    }))
}
