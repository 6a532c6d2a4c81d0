//! Comparisons of which a simulation gives only confidence limits.

use super::Judge;
use crate::claim::comparison::Ruling;
use crate::claim::found::Seen;
use crate::claim::{Comparison, Stop, at_most};
use crate::num::Field;

impl<T: Field> Judge<T> {
    /// Judges `x ≤ bound.rhs` for an `x` between two confidence limits: `lower` and `bound.lhs`.
    ///
    /// It holds if the upper limit is within the bound and fails if the lower one is beyond it.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn check_statistically(&mut self, lower: T, bound: Comparison<T>) -> Result<(), Stop> {
        self.found.is_statistical = true;
        let limit = self.scale.iter().fold(bound.rhs.clone(), |limit, factor| limit * factor);
        if lower.at_most(&limit) == Some(false) {
            return self.check(at_most(bound.label, lower, bound.rhs));
        }
        if bound.lhs.at_most(&limit) != Some(false) {
            return self.check(bound);
        }
        self.found.sample_is_too_small = true;
        let comparison = at_most(bound.label, bound.lhs, limit);
        let seen = Seen { comparison, round: self.round, ruling: Ruling::OPEN };
        self.measure(&seen);
        self.found.open.get_or_insert(seen);
        Ok(())
    }
}
