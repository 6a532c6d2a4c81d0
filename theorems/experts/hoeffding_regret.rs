use super::prelude::*;

/// `hoeffding-regret`
pub struct HoeffdingRegret;

impl Theorem for HoeffdingRegret {
    fn statement(&self) -> Statement {
        Statement::new("hoeffding-regret", Origin::Printed)
            .cites(sources::BOOK)
            .of_learner("hedge")
            .source("Tuned exponential forecaster")
            .given("Hedge with any η > 0, and a convex loss in [0,1]")
            .claims("R ≤ (ln N)/η + ηn/8, and at η = √(8(ln N)/n), R ≤ √(n(ln N)/2)")
            .note("The first form is checked at every prefix.")
    }

    fn generator(&self) -> Generator {
        Generator::new(Generator::hedge)
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        let eta = run.hedge_eta()?;
        run.require_bounded_convex_loss()?;
        let (start, per_round) = (run.lambda.clone() / &eta, eta / T::int(8));
        let is_tuned = run.setup.algorithm == Algorithm::Hedge(Rate::Tuned);
        let tuned = is_tuned.then(|| (T::count(run.horizon) * &run.lambda / T::int(2)).sqrt());
        Ok(Predicate::<T>::new(move |step, judge| {
            let bound = step.t() * &per_round + &start;
            judge.check(step.regret_at_most("R ≤ (ln N)/η + ηn/8", bound + step.excess))?;
            tuned.iter().try_for_each(|bound| {
                judge.check(step.regret_at_most("R ≤ √(n(ln N)/2)", bound.clone() + step.excess))
            })
        }))
    }
}
