//! Comparisons of which a simulation gives only confidence limits.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Judge, Patience};
use crate::claim::found::Seen;
use crate::claim::{Comparison, Stop};
use crate::num::Field;

impl<T: Field> Judge<T> {
    /// Judges a comparison with a side that is known only to lie between two confidence limits.
    ///
    /// If the limits leave it open, no higher precision is tried.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub(crate) fn check_statistically(&mut self, limits: Comparison<T>) -> Result<(), Stop> {
        self.found.is_statistical = true;
        let comparison = self.scale.iter().fold(limits.clone(), Comparison::scaled);
        let ruling = comparison.ruling();
        if ruling.is_true.is_some() || self.is_steering() {
            return self.check(limits);
        }
        self.found.sample_is_too_small = true;
        let seen = Seen { comparison, round: self.round, ruling };
        self.measure(&seen);
        self.found.open.get_or_insert(seen);
        Ok(())
    }

    /// Notes how many runs a simulation is to play.
    pub(crate) fn note_runs(&mut self, runs: usize) {
        self.found.runs = Some(runs);
    }

    /// The factor on every bound. The caller applies it from now on.
    pub(crate) fn take_scale(&mut self) -> Option<T> {
        self.scale.take()
    }

    /// Whether work that takes this long would end before the deadline, in any number type.
    pub(crate) fn has_time_for(&self, work: Duration) -> bool {
        !self.is_interrupted() && self.deadline.is_none_or(|end| Instant::now() + work <= end)
    }

    /// Whether this is one of the two cheap rungs of the ladder.
    pub(crate) fn is_climbing(&self) -> bool {
        self.patience == Patience::Climbing
    }

    /// The end of a simulation that a higher precision may settle.
    pub(crate) fn ask_for_precision(&mut self, why: String) -> Stop {
        self.found.is_statistical = true;
        Stop::Undecided(why)
    }

    /// The end of a simulation that is not to be repeated at a higher precision.
    pub(crate) fn give_up(&mut self, why: String) -> Stop {
        self.found.is_statistical = true;
        self.leave_undecided(why)
    }

    /// The end of any check that is not to be repeated at a higher precision.
    pub(crate) fn leave_undecided(&mut self, why: String) -> Stop {
        self.found.has_given_up = true;
        Stop::Undecided(why)
    }

    fn is_interrupted(&self) -> bool {
        self.interruption.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}
