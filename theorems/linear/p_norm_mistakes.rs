use super::prelude::*;

/// `p-norm-mistakes`
pub struct PNormMistakes;

impl Bound for PNormMistakes {
    const INEQUALITY: &'static str = "M ≤ D + a² + a√D";

    fn statement(&self) -> Statement {
        Statement::new("p-norm-mistakes", Origin::Corrected)
            .cites(sources::P_NORM)
            .of_learner("p-norm")
            .source("Polynomial potential")
            .given("The p-norm Perceptron with a real p ≥ 2, and any u. a = √(p−1)·Xₚ‖u‖_q")
            .claims("M − D ≤ a² + a√D")
            .note("Solve the two inequalities of p-norm-potential for M.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::p_norm(draw)
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        let a = (run.p()? - T::one()).sqrt() * &run.X * &run.U;
        Ok(a.square() + a * run.D.sqrt() + &run.D)
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        near_tight()
    }
}

/// Long runs along the decision boundary.
pub(super) fn near_tight() -> Vec<Sequence> {
    let case = |p: i64| {
        let algorithm = Algorithm::PNorm(Number::from(p).into());
        cases::along_the_boundary(&algorithm, 2_000, 130).for_classifier(algorithm)
    };
    [2, 3, 8].map(case).to_vec()
}
