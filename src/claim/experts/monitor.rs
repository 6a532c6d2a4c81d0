//! A theorem about Hedge, the polynomial or the greedy forecaster as a claim about any of its games.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::theorem::{AnyTheorem, Predicate, judge_step};
use crate::claim::game::{self, OnGames, Watching, monitor};
use crate::claim::{Statement, Stop};
use crate::learner::experts::{Fed, Step, Tuning, typed};
use crate::learner::{self, Learner};
use crate::limits::SIZE;
use crate::num::Real;
use crate::setting::experts::Loss;
use crate::setting::{Set, Setup, Values};

impl OnGames {
    /// The theorem, claimed of this forecaster. It has no monitor for a tuning that it is not about.
    pub(crate) fn of_forecaster(learner: Learner, theorem: &'static dyn AnyTheorem) -> Self {
        Self::erased(learner, Arc::new(OnFedLosses(theorem)))
    }
}

/// Under a wrapper, a theorem speaks of the game that the forecaster is fed.
struct OnFedLosses(&'static dyn AnyTheorem);

type Start<T> = fn(&'static dyn AnyTheorem, &Tuning<T>) -> Result<Predicate<'static, T>, Stop>;

impl OnFedLosses {
    fn fill<T: Real>(&self, setup: &Setup, slot: &mut dyn Any, start: Start<T>) {
        if let Some(slot) = slot.downcast_mut::<Option<Watching<T>>>() {
            *slot = Some(self.monitor(setup, start));
        }
    }

    fn monitor<T: Real>(&self, setup: &Setup, start: Start<T>) -> Watching<T> {
        let tuning = Tuning::new(&typed(setup)?, setup.rounds())?;
        let mut predicate = start(self.0, &tuning)?;
        let is_linearised = setup.gradient && setup.expert_loss().has_advice();
        if setup.algorithm == "greedy" && (is_linearised || setup.sleeping) {
            return Err(Stop::NotApplicable("no bound covers greedy under a wrapper".to_owned()));
        }
        // A theorem that uses the losses, and not just the regrets, needs them in [0, 1].
        let needs_unit_losses =
            tuning.setup.algorithm.rate().is_some_and(|rate| rate.uses_losses());
        Ok(monitor(move |step, judge| {
            let learner::Step::Experts(step) = step else { return Ok(()) };
            if !is_linearised {
                return judge_step(&mut predicate, step, judge);
            }
            let Fed { weights, losses, ledger } = step.fed;
            let (least, most) = (T::smallest(&losses.experts), T::largest(&losses.experts));
            if !is_at_most_one(tuning.setup.loss, step, most.clone() - &least)? {
                return Err(Stop::NotApplicable(
                    "a round's fed losses span more than 1".to_owned(),
                ));
            }
            if needs_unit_losses {
                Stop::unless(T::zero().at_most(&least), "the fed losses lie outside [0,1]")?;
                Stop::unless(most.at_most(&T::one()), "the fed losses lie outside [0,1]")?;
            }
            let fed = Step { losses, ledger, fed: Fed { weights, losses, ledger }, ..*step };
            judge_step(&mut predicate, &fed, judge)
        }))
    }
}

/// Whether the span of a round's fed losses is at most 1.
fn is_at_most_one<T: Real>(loss: Loss, step: &Step<T>, span: T) -> Result<bool, Stop> {
    // Advice in [0, 1] times a slope of at most 1 needs no comparison, which intervals could not make.
    let is_gentle = loss.slope(&T::one(), &T::zero()).and_then(|slope| slope.at_most(&T::one()));
    match step.is_in_range && is_gentle == Some(true) {
        true => Ok(true),
        false => span
            .at_most(&T::one())
            .ok_or(Stop::Undecided("cannot tell the fed losses' span".into())),
    }
}

impl game::AnyTheorem for OnFedLosses {
    fn statement(&self) -> Statement {
        self.0.about()
    }

    fn monitor_in(&self, setup: &Setup, _: &Values, slot: &mut dyn Any) {
        self.fill(setup, slot, |theorem, run| theorem.in_floats(run));
        self.fill(setup, slot, |theorem, run| theorem.in_intervals(run));
        self.fill(setup, slot, |theorem, run| theorem.precisely(run));
        self.fill(setup, slot, |theorem, run| theorem.in_samples(run));
    }

    fn choices(&self, _: &Setup) -> Vec<(String, Set)> {
        Vec::new()
    }

    fn inputs(&self, _: &Setup) -> Option<Set> {
        None
    }

    fn checks_inputs(&self) -> bool {
        true
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        1..=SIZE
    }
}
