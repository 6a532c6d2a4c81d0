//! The duality gap of Hedge against itself in a zero-sum game.

use super::{Judge, Stop, at_most};
use crate::learner::matrix::Checkpoint;
use crate::num::{Number, Real};
use crate::setting::matrix::{GameError, Matrix};

impl From<GameError> for Stop {
    fn from(cause: GameError) -> Self {
        Self::NotApplicable(cause.to_string())
    }
}

impl Checkpoint {
    /// The duality gap of the average strategies.
    pub(crate) fn gap(&self) -> Number {
        (&self.upper - &self.lower).into()
    }

    /// Each player's regret is at most `√(9n ln N/8)` on the scale of the losses.
    pub(crate) fn bound<T: Real>(&self, losses: &Matrix) -> T {
        let mean_regret =
            |size: usize| (T::ratio(9, 8) * T::count(size).ln() / T::count(self.round)).sqrt();
        T::of(&losses.spread()) * (mean_regret(losses.actions()) + mean_regret(losses.outcomes()))
    }
}

/// Judges the duality gap at each checkpoint.
pub(crate) fn judge_self_play<T: Real>(
    losses: &Matrix,
    checkpoints: &[Checkpoint],
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    for checkpoint in checkpoints.iter() {
        judge.at_round(checkpoint.round);
        let label = "duality gap ≤ range·(√(9 ln N/(8n)) + √(9 ln M/(8n)))";
        let comparison = at_most(label, T::of(&checkpoint.gap()), checkpoint.bound(losses));
        judge.check(comparison.vacuous_from(T::of(&losses.spread())))?;
    }
    Ok(())
}
