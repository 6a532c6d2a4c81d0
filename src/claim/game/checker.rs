use super::{OnGames, Watch};
use crate::claim::{Judge, Outcome, Patience, Scope, Statement, Stop};
use crate::learner::Driver;
use crate::num::Real;
use crate::setting::{Round, Setup, Values};

/// Judges the final bound of one claim on a game whose rounds arrive one by one.
pub(crate) struct Checker<T> {
    pub(crate) statement: Statement,
    pub(crate) judge: Judge<T>,
    watch: Result<Watch<T>, Stop>,
}

impl<T: Real> Checker<T> {
    /// For the setup that the driver holds. There is none if the claim is about another tuning.
    pub(crate) fn new(
        claim: &OnGames,
        setup: &Setup,
        chosen: &Values,
        patience: Patience,
    ) -> Option<Self> {
        let watch = claim.watch(setup, chosen);
        let judge = Judge::new(&Scope::final_bounds(), patience);
        Some(Self { statement: claim.words(), judge, watch }).filter(|it| !it.is_of_other_learner())
    }

    /// For a driver whose own learner plays, and which may round those plays.
    pub(crate) fn beside(
        driver: &Driver<T>,
        claim: &OnGames,
        chosen: &Values,
        scope: &Scope,
        patience: Patience,
    ) -> Self {
        let watch = claim.watch_driver(driver, chosen);
        Self { statement: claim.words(), judge: Judge::new(scope, patience), watch }
    }

    pub(crate) fn is_of_other_learner(&self) -> bool {
        matches!(self.watch, Err(Stop::OtherLearner(_)))
    }

    /// Ends the check, because the game cannot go on.
    pub(crate) fn stop(&mut self, stop: Stop) {
        self.watch = Err(stop);
    }

    /// Whether it is still judging: no hypothesis was missed, and nothing was found false.
    pub(crate) fn is_active(&self) -> bool {
        self.watch.is_ok()
    }

    /// Judges the round that the driver has just finished.
    pub(crate) fn observe(&mut self, round: &Round, driver: &Driver<T>) {
        if let Ok(watch) = &mut self.watch
            && let Err(stop) = watch.observe(round, driver, &mut self.judge)
        {
            self.watch = Err(stop);
        }
    }

    pub(crate) fn finish(self) -> Outcome {
        self.judge.finish(self.watch.map(drop))
    }
}
