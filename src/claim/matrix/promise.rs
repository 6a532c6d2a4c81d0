//! What is claimed of a randomised forecaster's regret.

use crate::num::Field;

/// What a claim says of the regret.
#[derive(Debug)]
pub(crate) enum Promise<T> {
    /// `max_i E R_i` is at most this.
    InTheMean(T),
    /// With probability at least `1−δ`, the final `R` is at most this.
    Likely(T),
    /// With probability at least `1−δ`, `R` is within the bound of every stage.
    LikelyThroughout(Vec<Stage<T>>),
}

/// Rounds, from 1, after each of which the regret has one bound.
#[derive(Clone, Debug)]
pub(crate) struct Stage<T> {
    pub(crate) first: usize,
    pub(crate) last: usize,
    pub(crate) bound: T,
}

impl<T: Field> Stage<T> {
    pub(super) fn has(&self, round: usize) -> bool {
        (self.first..=self.last).contains(&round)
    }

    pub(super) fn is_vacuous(&self) -> bool {
        !(T::count(self.last) - &self.bound).is_positive()
    }
}
