use super::prelude::*;

/// `perceptron-convergence`
pub struct PerceptronConvergence;

impl Bound for PerceptronConvergence {
    const INEQUALITY: &'static str = "M ≤ (X/γ)²";

    fn statement(&self) -> Statement {
        Statement::new("perceptron-convergence", Origin::Printed)
            .cites(sources::NOVIKOFF)
            .of_learner("perceptron")
            .source("Mistake bounds")
            .given("The Perceptron, and examples that some u separates with margin γ = min y u·x/‖u‖₂ > 0")
            .claims("M ≤ (X₂/γ)², over any number of passes")
            .note("An equality on orthonormal instances.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let size = draw.length(1..=10);
        let rounds = draw.length(0..=100);
        let steps = draw.pick(&[1, 2, 10]);
        let data = match draw.below(4) {
            0 => cases::orthonormal(draw, size),
            1 => cases::hadamard(draw, size as u32 / 2),
            _ => cases::separable(draw, (size, 1 + rounds % size), rounds, steps, true),
        };
        let mut case = data.for_classifier(Algorithm::Perceptron);
        case.setup.tie = draw.pick(&Tie::ALL);
        case.setup.passes = draw.pick(&[2, 1, 10, 1000]);
        case
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        run.require_perceptron()?;
        let separates = run.margin.at_most(&T::zero()).map(|fails| !fails);
        Stop::unless(separates, "the comparator does not separate the examples")?;
        Ok((run.X.clone() * &run.U / &run.margin).square())
    }

    fn baseline<T: Real>(&self, _: &Measures<T>) -> T {
        T::zero()
    }
}
