use crate::claim::self_play::judge_self_play;
use crate::claim::{Claim, Judge, Patience, Scope};
use crate::engine::{Check, Progress, by_shares};
use crate::learner::matrix::{Checkpoint, self_play};
use crate::num::{Precise, Rational};
use crate::setting::matrix::{GameError, Matrix, Solution};
use crate::theorems::games::{GameValue, Minimax, judge_solution};

/// A game's solution, its self-play, and the checks of both.
pub(crate) struct Solved {
    pub(crate) solution: Solution,
    pub(crate) checkpoints: Vec<Checkpoint>,
    pub(crate) checks: Vec<Check>,
}

impl Solved {
    pub(crate) fn new(
        losses: &Matrix,
        rounds: usize,
        progress: &dyn Progress,
    ) -> Result<Self, GameError> {
        let solution = losses.solve_with_progress(&mut by_shares(progress, "solving"))?;
        let scope = Scope::final_bounds();
        let mut judge = Judge::<Rational>::new(&Scope::default(), Patience::LastRung);
        let end = judge_solution(losses, &solution, &mut judge);
        let mut checks = vec![Check::new(Minimax.statement().id, judge.finish(end))];

        let checkpoints = self_play(losses, rounds, &mut by_shares(progress, "self-play"));
        if rounds > 0 {
            let mut judge = Judge::<Precise>::new(&scope, Patience::LastRung);
            let end = judge_self_play(losses, &checkpoints, &mut judge);
            checks.push(Check::new(GameValue.statement().id, judge.finish(end)));
        }
        Ok(Self { solution, checkpoints, checks })
    }
}
