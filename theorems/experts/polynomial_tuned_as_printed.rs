use super::prelude::*;

/// `polynomial-tuned-as-printed`
pub struct PolynomialTunedAsPrinted;

impl Theorem for PolynomialTunedAsPrinted {
    fn statement(&self) -> Statement {
        Statement::new("polynomial-tuned-as-printed", Origin::Erratum)
            .cites(sources::POTENTIALS)
            .of_learner("polynomial")
            .differs("It lets p fall below 2, where the true claim has p = max(2, 2 ln N)")
            .source("Comments on polynomial potential")
            .given("The polynomial forecaster with p = 2 ln N, and a convex loss in [0,1]")
            .claims("R ≤ √(2en ln N)")
            .note(
                "For N = 2 this p is below 2. Take advice (0,1) and absolute loss; y₁ = 0, then \
                 y = 0 while R₂ > 0 and else 1. At n = 306, 33.9633 > 33.9575.",
            )
    }

    fn generator(&self) -> Generator {
        Generator::new(|_| Generator::polynomial_with("2*ln(N)")).up_to(12)
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        run.require_p("2*ln(N)", "it speaks of p = 2 ln N")?;
        run.require_bounded_convex_loss()?;
        let per_round = T::int(2) * T::one().exp() * &run.lambda;
        Ok(Predicate::<T>::new(move |step, judge| {
            judge.check(step.regret_at_most("R ≤ √(2en ln N)", (step.t() * &per_round).sqrt()))
        }))
    }
}
