use super::prelude::*;

/// `anytime-regret`
pub struct AnytimeRegret;

impl Theorem for AnytimeRegret {
    fn statement(&self) -> Statement {
        Statement::new("anytime-regret", Origin::Printed)
            .cites(sources::SELF_CONFIDENT)
            .of_learner("hedge")
            .source("More sophisticated forecasters")
            .given("Hedge with ηₜ = √(8(ln N)/t), and a convex loss in [0,1]")
            .claims("R ≤ √(2n ln N) + √((ln N)/8)")
            .note("Checked at every prefix.")
    }

    fn generator(&self) -> Generator {
        Generator::new(|_| Algorithm::Hedge(Rate::Anytime))
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        run.require_hedge(Rate::Anytime, "it speaks of ηₜ = √(8(ln N)/t)")?;
        run.require_bounded_convex_loss()?;
        let (lambda, start) = (run.lambda.clone(), (run.lambda.clone() / T::int(8)).sqrt());
        Ok(Predicate::<T>::new(move |step, judge| {
            let bound = (T::int(2) * step.t() * &lambda).sqrt() + &start;
            judge.check(step.regret_at_most("R ≤ √(2n ln N) + √((ln N)/8)", bound + step.excess))
        }))
    }
}
