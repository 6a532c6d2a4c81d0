use super::prelude::*;

/// `polynomial-tuned`
pub struct PolynomialTuned;

impl Theorem for PolynomialTuned {
    fn statement(&self) -> Statement {
        Statement::new("polynomial-tuned", Origin::Corrected)
            .cites(sources::POTENTIALS)
            .of_learner("polynomial")
            .source("Comments on polynomial potential")
            .given("The polynomial forecaster with p = max(2, 2 ln N), and a convex loss in [0,1]")
            .claims("R ≤ √(2en ln N)")
            .note("The slide has no floor on p; see polynomial-tuned-as-printed. Checked at every prefix.")
    }

    fn generator(&self) -> Generator {
        Generator::new(|_| Generator::polynomial_with("max(2,2*ln(N))"))
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        run.require_p("max(2,2*ln(N))", "it speaks of p = max(2, 2 ln N)")?;
        run.require_bounded_convex_loss()?;
        let per_round = T::int(2) * T::one().exp() * &run.lambda;
        Ok(Predicate::<T>::new(move |step, judge| {
            let bound = (step.t() * &per_round + step.excess).sqrt();
            judge.check(step.regret_at_most("R ≤ √(2en ln N)", bound))
        }))
    }

    fn unrounded_rounds(&self) -> usize {
        UNROUNDED_ROUNDS
    }
}
