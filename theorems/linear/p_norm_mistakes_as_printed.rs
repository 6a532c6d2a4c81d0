use super::prelude::*;

/// `p-norm-mistakes-as-printed`
pub struct PNormMistakesAsPrinted;

impl Bound for PNormMistakesAsPrinted {
    const INEQUALITY: &'static str = "M ≤ D + a² + a√D";

    fn statement(&self) -> Statement {
        Statement::new("p-norm-mistakes-as-printed", Origin::Erratum)
            .cites(sources::P_NORM)
            .of_learner("p-norm")
            .differs("Its a has (p−1)/2 in place of p−1")
            .source("Polynomial potential")
            .given("The p-norm Perceptron with a real p ≥ 2, and any u. a = √((p−1)/2)·Xₚ‖u‖_q")
            .claims("M − D ≤ a² + a√D")
            .note("At p = 3, y·x = (1,1), (1,−1) and u = (1,0) give 2 > 1.587.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::perceptron(draw)
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        let a = ((run.p()? - T::one()) / T::int(2)).sqrt() * &run.X * &run.U;
        Ok(a.square() + a * run.D.sqrt() + &run.D)
    }
}
