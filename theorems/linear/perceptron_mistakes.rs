use super::prelude::*;

/// `perceptron-mistakes`
pub struct PerceptronMistakes;

impl Bound for PerceptronMistakes {
    const INEQUALITY: &'static str = "M ≤ D + (X‖u‖)² + X‖u‖√D";

    fn statement(&self) -> Statement {
        Statement::new("perceptron-mistakes", Origin::Printed)
            .cites(sources::P_NORM)
            .of_learner("perceptron")
            .source("Mistake bounds")
            .given("The Perceptron, and any u")
            .claims("M − D ≤ (X₂‖u‖₂)² + X₂‖u‖₂√D")
            .note("The case p = 2 of p-norm-mistakes.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::perceptron(draw)
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        run.require_perceptron()?;
        let a = run.X.clone() * &run.U;
        Ok(a.square() + a * run.D.sqrt() + &run.D)
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        let algorithm = Algorithm::Perceptron;
        vec![cases::along_the_boundary(&algorithm, 2_000, 130).for_classifier(algorithm)]
    }
}
