use super::prelude::*;
use super::taylor_potential::{Expansion, summed};

/// `taylor-potential-as-printed`
pub struct TaylorPotentialAsPrinted;

impl Theorem for TaylorPotentialAsPrinted {
    fn statement(&self) -> Statement {
        Statement::new("taylor-potential-as-printed", Origin::Erratum)
            .cites(sources::POTENTIALS)
            .differs("C(r) lacks a factor 2")
            .source("Polynomial potential")
            .given("Any forecaster. Φ = ‖R₊‖ₚ² with C(r) = (p−1)‖r‖ₚ² and p ≥ 2")
            .claims("Φ(R+r) ≤ Φ(R) + ∇Φ(R)·r + C(r)/2, so Φ(Rₙ) ≤ Φ(0) + Σbₜ + ΣC(rₜ)/2")
            .note("With p = 2, one round of losses (0,1,1) gives 4/9 > 1/3.")
    }

    fn generator(&self) -> Generator {
        Generator::new(Generator::polynomial).up_to(5)
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        let p = run.polynomial_p()?;
        let factor = (p.clone() - T::one()) / T::int(2);
        Ok(summed(run.setup.size, T::zero(), move |past, r| {
            Expansion::polynomial(&p, factor.clone(), past, r)
        }))
    }
}
