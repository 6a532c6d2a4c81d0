use super::prelude::*;

/// `p-norm-potential`
pub struct PNormPotential;

impl Theorem for PNormPotential {
    fn statement(&self) -> Statement {
        Statement::new("p-norm-potential", Origin::Corrected)
            .cites(sources::P_NORM)
            .of_learner("p-norm")
            .source("Polynomial potential")
            .given("The p-norm Perceptron with a real p ≥ 2, and any u ≠ 0")
            .claims("(M − D)/‖u‖_q ≤ ‖Rₙ‖ₚ, and ‖Rₙ‖ₚ² ≤ (p−1)Xₚ²M")
            .note("Hölder's inequality gives the first, and linear-blackwell with Taylor's theorem the second.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::p_norm(draw)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let measures = Measures::<T>::of(run)?;
        let (p, Measures { M, D, X, U, .. }) = (measures.p()?, measures);
        let (R, u): (Vec<T>, Vec<T>) = (run.sums()?, run.dense(&run.comparator()?)?);
        Stop::unless(run.comparator()?.span() > 0, "u must not be zero")?;
        let length = norm(&R, &p);
        let mut lower = at_most("(M − D)/‖u‖_q ≤ ‖Rₙ‖ₚ", (M.clone() - &D) / &U, length.clone());
        if are_flat_and_aligned(&R, &u) {
            lower = lower.with_slack((T::dot(&R, &u) - (M.clone() - D)) / U);
        }
        judge.check(lower)?;
        judge.check(at_most("‖Rₙ‖ₚ² ≤ (p−1)Xₚ²M", length.square(), (p - T::one()) * X.square() * M))
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        super::p_norm_mistakes::near_tight()
    }
}

/// Whether R is a multiple of u and their values have one magnitude. Then R·u = ‖R‖ₚ‖u‖_q for every p.
fn are_flat_and_aligned<T: Real>(R: &[T], u: &[T]) -> bool {
    let mut pairs = R.iter().zip(u).filter(|(r, u)| !r.is_zero() || !u.is_zero());
    let Some((r0, u0)) = pairs.clone().next() else { return true };
    let are_alike = |a: &T, b: &T| (a.magnitude() - b.magnitude()).is_zero();
    pairs.all(|(r, u)| (r.clone() * u).is_positive() && are_alike(r, r0) && are_alike(u, u0))
}
