use super::prelude::*;
use crate::learner::potential::{Exponential, Polynomial};

/// `potential-inversion`
pub struct PotentialInversion;

impl Theorem for PotentialInversion {
    fn statement(&self) -> Statement {
        Statement::new("potential-inversion", Origin::Printed)
            .cites(sources::POTENTIALS)
            .source("Proving regret bounds")
            .given("The polynomial or the exponential potential, Φ(R) = ψ(Σφ(Rᵢ))")
            .claims("ψ(φ(R)) ≤ Φ(Rₙ)")
            .note("That is R₊² ≤ ‖(Rₙ)₊‖ₚ², and R ≤ ln(Σ exp(ηRᵢ))/η.")
    }

    fn generator(&self) -> Generator {
        Generator::new(Generator::weighted_average).under(&Loss::CONVEX).up_to(60)
    }

    fn is_step(&self) -> bool {
        true
    }

    fn unrounded_rounds(&self) -> usize {
        UNROUNDED_ROUNDS
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        if let Some(eta) = run.eta.clone() {
            let potential = Exponential(eta);
            return Ok(Predicate::<T>::new(move |step, judge| {
                let regret = step.ledger.regret();
                let above = potential.above_largest(&step.ledger.relative_regrets());
                // The potential is summed as it is defined, with no use of the largest regret.
                let regrets = step.ledger.regrets();
                let sum = T::total(regrets.iter().map(|r| (r.clone() * &potential.0).exp()));
                let value = (sum / T::count(judge.or_wrong(1, regrets.len()))).ln() / &potential.0;
                judge.check(at_most("R ≤ ln(Σ exp(ηRᵢ))/η", regret, value).with_slack(above))
            }));
        }
        let p = run.polynomial_p()?;
        Ok(Predicate::<T>::new(move |step, judge| {
            let (regrets, top) = (step.ledger.regrets(), step.ledger.regret().positive_part());
            let value = Polynomial(p.clone()).value(&regrets);
            // The leader's share is exactly 1, and the others only add to it.
            let shares = T::total(regrets.iter().map(|r| (r.positive_part() / &top).pow(&p)));
            let growth = shares.larger(&T::one()).pow(&(T::int(2) / &p)) - T::one();
            let slack = top.square() * growth;
            judge.check(at_most("R₊² ≤ ‖R₊‖ₚ²", top.square(), value).with_slack(slack))
        }))
    }
}
