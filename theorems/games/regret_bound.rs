//! A bound on a randomised learner's regret that is known before the first round, as a theorem.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::prelude::*;
use crate::claim::game::{Draws, Monitor, Theorem};
use crate::learner::Step;
use crate::limits::SIZE;
use crate::setting::Values;

/// A bound, and the rounds from 1 after each of which it is claimed.
pub(super) type Stage<T> = (RangeInclusive<usize>, T);

/// What a claim says of the regret.
pub(super) enum Promise<T> {
    /// `max_i E R_i` is at most this in the last round.
    InTheMean(T),
    /// With probability at least `1−δ`, so is `R`.
    Likely(T),
    /// With that probability, `R` is within the bound of every stage.
    LikelyThroughout(Vec<Stage<T>>),
}

pub(super) trait RegretBound: Send + Sync + 'static {
    fn words(&self) -> Statement;

    fn promise<T: Real>(&self, setup: &Setup) -> Result<Promise<T>, String>;
}

/// The theorem of such a bound.
pub(super) struct Promised<B>(pub(super) B);

impl<B: RegretBound> Theorem for Promised<B> {
    fn statement(&self) -> Statement {
        self.0.words().adaptive()
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        let last = setup.rounds()..=setup.rounds();
        let delta: T = setup.value("delta").map_err(Stop::NotApplicable)?;
        let likely = Draws::WithProbability(T::one() - delta);
        let (draws, stages) = match self.0.promise(setup).map_err(Stop::NotApplicable)? {
            Promise::InTheMean(bound) => (Draws::InTheMean, vec![(last, bound)]),
            Promise::Likely(bound) => (likely, vec![(last, bound)]),
            Promise::LikelyThroughout(stages) => (likely, stages),
        };
        Ok(Box::new(Stages { draws, stages: stages.into() }))
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        2..=SIZE
    }
}

#[derive(Clone)]
struct Stages<T> {
    draws: Draws<T>,
    stages: Arc<[Stage<T>]>,
}

impl<T: Real> Monitor<T> for Stages<T> {
    fn observe(&mut self, step: &Step<'_, T>, judge: &mut Judge<T>) -> Result<(), Stop> {
        let Step::Bandit(step) = step else {
            return Err(Stop::OtherLearner("it speaks of a bandit"));
        };
        let t = step.ledger.rounds();
        let Some((_, bound)) = self.stages.iter().find(|(rounds, _)| rounds.contains(&t)) else {
            return Ok(());
        };
        let mut check = |label, regret| {
            judge.check(at_most(label, regret, bound.clone()).vacuous_from(T::count(t)))
        };
        if matches!(self.draws, Draws::InTheMean) {
            step.ledger.regrets().into_iter().try_for_each(|regret| check("E R_i ≤ bound", regret))
        } else {
            check("R ≤ bound", step.ledger.regret())
        }
    }

    fn draws(&self) -> Draws<T> {
        self.draws.clone()
    }

    fn follows_any_draws(&self) -> bool {
        true
    }
}
