//! The probability that a claim fails, over a whole tree.

use super::{Quantity, Tree};
use crate::claim::game::path::{End, Path, Standing, Survey};
use crate::claim::{Comparison, Judge, Stop};
use crate::num::Real;
use crate::setting::Game;

/// Judges the probability that some comparison of some round fails.
pub(crate) fn judge_tail<T: Real>(
    start: Path<T>,
    game: &Game,
    delta: T,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mut survey = Survey::default();
    let failure = Tree { game, judge, quantity: &mut survey }.value(start)?.smaller(&T::one());
    let comparison = survey.comparison(failure, delta, "probability tree");
    let is_true = comparison.as_ref().and_then(|comparison| comparison.ruling().is_true);
    comparison.map_or(Ok(()), |comparison| judge.check(comparison))?;
    let is_blurred = survey.is_blurred;
    match survey.end(is_true) {
        Err(Stop::Undecided(why)) if !is_blurred => Err(judge.leave_undecided(why)),
        end => end,
    }
}

impl<T: Real> Quantity<T> for Survey {
    type Value = T;
    type Mark = Standing;

    fn marked(&mut self, standing: Standing, round: usize, made: &[Comparison<T>]) -> Standing {
        standing.max(self.rule(round, made))
    }

    fn leaf(&mut self, standing: Standing, probability: &T, end: Option<End>) -> T {
        match self.close(standing, end) {
            Standing::Sound => T::zero(),
            Standing::Open => T::zero().hull(probability),
            Standing::Failed => probability.clone(),
        }
    }

    fn drawn(&mut self, _: usize, _: &T, _: Option<Vec<Comparison<T>>>, later: T) -> T {
        later
    }

    fn sum(left: T, right: T) -> Result<T, Stop> {
        Ok(left + right)
    }

    fn worse(left: T, right: T) -> Result<T, Stop> {
        Ok(left.larger(&right))
    }
}
