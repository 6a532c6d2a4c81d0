use super::prelude::*;

/// `exponential-regret`
pub struct ExponentialRegret;

impl Theorem for ExponentialRegret {
    fn statement(&self) -> Statement {
        Statement::new("exponential-regret", Origin::Printed)
            .cites(sources::BOOK)
            .of_learner("hedge")
            .source("Exponential potential")
            .given("Hedge with any η > 0, and a convex loss in [0,1]")
            .claims("R ≤ (ln N)/η + ηn/2")
            .note("Checked at every prefix.")
    }

    fn generator(&self) -> Generator {
        Generator::new(Generator::hedge)
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        let eta = run.hedge_eta()?;
        run.require_bounded_convex_loss()?;
        let (start, per_round) = (run.lambda.clone() / &eta, eta / T::int(2));
        Ok(Predicate::<T>::new(move |step, judge| {
            let bound = step.t() * &per_round + &start;
            judge.check(step.regret_at_most("R ≤ (ln N)/η + ηn/2", bound + step.excess))
        }))
    }
}
