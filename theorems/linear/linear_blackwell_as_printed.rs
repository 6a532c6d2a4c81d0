use super::linear_blackwell::for_each_mistake;
use super::prelude::*;
use crate::claim::below;

/// `linear-blackwell-as-printed`
pub struct LinearBlackwellAsPrinted;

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

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let size = draw.between(1..=6);
        cases::orthonormal(draw, size).for_classifier(Algorithm::Perceptron)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        for_each_mistake(run, judge, |margin| below("w·r < 0", margin, T::zero()))
    }
}
