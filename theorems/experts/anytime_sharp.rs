use super::prelude::*;

/// `anytime-sharp`
pub struct AnytimeSharp;

impl Theorem for AnytimeSharp {
    fn statement(&self) -> Statement {
        Statement::new("anytime-sharp", Origin::Extra)
            .cites(sources::SELF_CONFIDENT)
            .of_learner("hedge")
            .source("Not in the slides")
            .given("Hedge with ηₜ = √(8(ln N)/t), and a convex loss in [0,1]")
            .claims("R ≤ √(9n(ln N)/8)")
            .note(
                "The mix losses add up to at most L* + (ln N)/ηₙ, and by Hoeffding's lemma each \
                 round's loss exceeds its mix loss by at most ηₜ/8.",
            )
    }

    fn generator(&self) -> Generator {
        Generator::new(|_| Algorithm::Hedge(Rate::Anytime))
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        run.require_hedge(Rate::Anytime, "it speaks of ηₜ = √(8(ln N)/t)")?;
        run.require_bounded_convex_loss()?;
        let per_round = T::ratio(9, 8) * &run.lambda;
        Ok(Predicate::<T>::new(move |step, judge| {
            let bound = (step.t() * &per_round).sqrt();
            judge.check(step.regret_at_most("R ≤ √(9n(ln N)/8)", bound + step.excess))
        }))
    }
}
