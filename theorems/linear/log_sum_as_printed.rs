use super::log_sum::entropy;
use super::prelude::*;

/// `log-sum-as-printed`
pub struct LogSumAsPrinted;

impl Theorem for LogSumAsPrinted {
    fn statement(&self) -> Statement {
        Statement::new("log-sum-as-printed", Origin::Erratum)
            .cites(sources::POTENTIALS)
            .differs("H(u) lacks its factor 1/η")
            .source("Exponential potential")
            .given("Any R and η > 0, and u in the simplex, with entropy H(u)")
            .claims("Φ_η(R) ≥ R·u + H(u)")
            .note("With d = 2, η = 2, R = 0 and u uniform it reads 0.347 ≥ 0.693.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let (size, rounds) = (draw.between(2..=5), draw.between(0..=5));
        let eta = Number::from(draw.integer(2..=5));
        cases::separable(draw, (size, size), rounds, 2, false)
            .for_classifier(Algorithm::Winnow(eta.into()))
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (eta, R, u) = (run.winnow_eta::<T>()?, run.sums()?, run.distribution()?);
        let lower = T::dot(&R, &u) + entropy(&u);
        judge.check(at_most("R·u + H(u) ≤ Φ_η(R)", lower, Exponential(eta).value(&R)))
    }
}
