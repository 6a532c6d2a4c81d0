use super::prelude::*;

/// `exponential-tuned`
pub struct ExponentialTuned;

impl Theorem for ExponentialTuned {
    fn statement(&self) -> Statement {
        Statement::new("exponential-tuned", Origin::Printed)
            .cites(sources::BOOK)
            .of_learner("hedge")
            .source("Exponential potential")
            .given("Hedge with η = √(2(ln N)/n), and a convex loss in [0,1]")
            .claims("R ≤ √(2n ln N)")
            .note("Every prefix is held to the bound of the full n.")
    }

    fn generator(&self) -> Generator {
        Generator::new(|_| Algorithm::Hedge(Rate::Taylor))
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        run.require_hedge(Rate::Taylor, "it speaks of η = √(2(ln N)/n)")?;
        run.require_bounded_convex_loss()?;
        let bound = (T::count(2) * T::count(run.horizon) * &run.lambda).sqrt();
        Ok(Predicate::<T>::new(move |step, judge| {
            judge.check(step.regret_at_most("R ≤ √(2n ln N)", bound.clone() + step.excess))
        }))
    }
}
