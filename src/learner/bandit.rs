//! Bandit feedback: the learner draws an action, and sees the loss of that action alone.

use std::cmp::Ordering;

use dyn_clone::DynClone;

use super::{Fault, require_size};
use crate::num::Real;
use crate::setting::experts::{Ledger, Losses, Range, Weights};
use crate::setting::{Round, Setup};

/// A learner that gives the odds of each action. Whoever drives it makes the draw.
pub trait BanditLearner<T>: DynClone + Send + Sync {
    /// The weights of the next draw. Asking twice gives the same ones.
    ///
    /// # Errors
    /// If they depend on a sign that `T` cannot tell, or do not exist.
    fn play(&mut self) -> Result<Weights<T>, Fault>;

    /// Learns from a finished round, of which it may read only `weights`, `action` and `loss`.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault>;
}

dyn_clone::clone_trait_object!(<T> BanditLearner<T>);

/// One finished round.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a, T> {
    /// The weights from which the action was drawn.
    pub weights: &'a Weights<T>,
    /// The action, counted from 0.
    pub action: usize,
    /// Its loss.
    pub loss: &'a T,
    /// Every action's loss. It is for claims, and hidden from the learner.
    pub losses: &'a Losses<T>,
    /// The totals, this round included. They too are for claims.
    pub ledger: &'a Ledger<T>,
}

/// Charges the action that was drawn, and keeps the totals.
#[derive(Clone)]
pub(super) struct Referee<T> {
    scale: Option<(T, T)>,
    weights: Weights<T>,
    action: usize,
    losses: Losses<T>,
    ledger: Ledger<T>,
}

impl<T: Real> Referee<T> {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            scale: setup.range.as_ref().map(Range::offset_and_width),
            weights: Weights::uniform(setup.size),
            action: 0,
            losses: Losses::drawn(vec![T::zero(); setup.size], 0),
            ledger: Ledger::new(setup.size),
        }
    }

    pub(super) fn close(&mut self, round: &Round, weights: Weights<T>) -> Result<(), Fault> {
        let size = self.losses.experts.len();
        require_size(&round.x, size)?;
        require_size(weights.relative(), size)?;
        let (action, t) = (round.action.unwrap_or(weights.heaviest()), self.ledger.rounds() + 1);
        match weights.relative().get(action).map(T::sign) {
            Some(Some(Ordering::Greater)) => {}
            Some(None) => {
                let cause =
                    format!("cannot tell whether action {action} can be drawn in round {t}");
                return Err(Fault::Undecided(cause));
            }
            _ => return Err(format!("action {action} cannot be drawn in round {t}").into()),
        }
        let onto_unit =
            |loss: T| self.scale.iter().fold(loss, |loss, (lo, width)| (loss - lo) / width);
        self.losses = Losses::drawn(round.x.iter().map(T::of).map(onto_unit).collect(), action);
        self.ledger.record(&self.losses);
        (self.weights, self.action) = (weights, action);
        Ok(())
    }

    pub(super) fn step(&self) -> Step<'_, T> {
        let Self { weights, action, losses, ledger, .. } = self;
        Step { weights, action: *action, loss: &losses.own, losses, ledger }
    }
}
