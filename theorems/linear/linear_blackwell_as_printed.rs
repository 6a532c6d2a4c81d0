use super::linear_blackwell::{each_mistake, of_each_classifier};
use super::rounds::*;
use crate::claim::below;

#[derive(Clone, Copy)]
struct LinearBlackwellAsPrinted;

pub(super) fn forms() -> Vec<OnGames> {
    of_each_classifier(LinearBlackwellAsPrinted)
}

impl Theorem for LinearBlackwellAsPrinted {
    fn statement(&self) -> Statement {
        Statement::new("linear-blackwell-as-printed", Origin::Erratum)
            .cites(sources::POTENTIALS)
            .of_learner("perceptron, p-norm, winnow, kernel-perceptron")
            .differs("It has < in place of ≤")
            .source("Direct application of experts' framework")
            .given("Any of the classifiers, on a mistake")
            .claims("wₜ₋₁·rₜ < 0")
            .note("The Perceptron's first mistake is made at w = 0.")
    }

    fn inputs(&self, _: &Setup) -> Option<Set> {
        Some(Set::Free)
    }

    fn most_rounds(&self) -> usize {
        8
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        each_mistake(setup, |margin| below("w·r < 0", margin, T::zero()), None)
    }
}
