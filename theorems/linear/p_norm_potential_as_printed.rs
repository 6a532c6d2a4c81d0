use super::prelude::*;

/// `p-norm-potential-as-printed`
pub struct PNormPotentialAsPrinted;

impl Theorem for PNormPotentialAsPrinted {
    fn statement(&self) -> Statement {
        Statement::new("p-norm-potential-as-printed", Origin::Erratum)
            .cites(sources::P_NORM)
            .of_learner("p-norm")
            .differs("It has (p−1)/2 in place of p−1")
            .source("Polynomial potential")
            .given("The p-norm Perceptron with a real p ≥ 2")
            .claims("‖Rₙ‖ₚ² ≤ ((p−1)/2)Xₚ²M")
            .note("With p = 2 and one mistake on x = 1 it reads 1 ≤ 1/2.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::perceptron(draw)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let measures = Measures::<T>::of(run)?;
        let (p, Measures { M, X, .. }) = (measures.p()?, measures);
        let potential = norm(&run.sums()?, &p).square();
        let bound = (p - T::one()) / T::int(2) * X.square() * M;
        judge.check(at_most("‖Rₙ‖ₚ² ≤ ((p−1)/2)Xₚ²M", potential, bound))
    }
}
