use super::prelude::*;

/// `small-loss-regret`
pub struct SmallLossRegret;

impl Theorem for SmallLossRegret {
    fn statement(&self) -> Statement {
        Statement::new("small-loss-regret", Origin::Explicit)
            .cites(sources::SELF_CONFIDENT)
            .of_learner("hedge")
            .source("More sophisticated forecasters")
            .given("Hedge with ηₜ = min(1, √((ln N)/L*ₜ₋₁)), and a convex loss in [0,1]")
            .claims("R ≤ 2.4√(L* ln N) + (ln N)e/(e−1)")
            .note(
                "With c = 1/(e−1), a round's loss is at most (1 + cηₜ) times its mix loss; \
                 summation by parts does the rest. It implies the slide's form with 2√2. \
                 The cap on η cannot be dropped.",
            )
    }

    fn generator(&self) -> Generator {
        Generator::new(|_| Algorithm::Hedge(Rate::SmallLoss))
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        run.require_hedge(Rate::SmallLoss, "it speaks of ηₜ = min(1, √((ln N)/L*))")?;
        run.require_bounded_convex_loss()?;
        let (lambda, e) = (run.lambda.clone(), T::one().exp());
        let start = lambda.clone() * &e / (e - T::one());
        Ok(Predicate::<T>::new(move |step, judge| {
            // A total of losses is not negative, though its enclosure may reach below zero.
            let best = step.ledger.best_loss().positive_part();
            let bound = T::ratio(12, 5) * (best * &lambda).sqrt() + &start + step.excess;
            judge.check(step.regret_at_most("R ≤ 2.4√(L* ln N) + (ln N)e/(e−1)", bound))
        }))
    }
}
