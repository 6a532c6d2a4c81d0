//! Runs in plain doubles, on all cores. Each has its own stream, so threads change nothing.

use super::{STEERING_RUNS, Simulation};
use crate::claim::game::path::Path;
use crate::claim::{Comparison, Judge, Stop};
use crate::limits::games::{RUNS, USUAL_SIMULATION_STEPS};
use crate::num::Real;
use crate::parallel;
use crate::setting::opponent::History;
use crate::setting::random::random_stream;
use crate::setting::{Game, Round};

/// The runs between two looks at the time.
const BATCH: usize = 64;

/// The comparisons of a run, by their round.
pub(super) type Made = Vec<(usize, Vec<Comparison<f64>>)>;

impl<T: Real> Simulation<'_, T> {
    /// The runs that the game names, or else those that are `needed`.
    pub(super) fn plain_runs(&self, needed: usize, judge: &mut Judge<T>) -> Result<usize, Stop> {
        match self.runs {
            Some(runs) => Ok(runs),
            None if judge.is_steering() => Ok(STEERING_RUNS),
            None if needed > RUNS || !self.affords(needed) => {
                Err(judge.give_up(format!("{needed} runs of this game are past the limit")))
            }
            None if self.steps(needed) > USUAL_SIMULATION_STEPS => Err(judge
                .give_up(format!("it takes a long simulation; ask for that with --runs {needed}"))),
            None => Ok(needed),
        }
    }

    /// What `summary` makes of each of so many runs from this start.
    pub(super) fn play_plainly<R: Send>(
        &self,
        start: &Path<f64>,
        runs: usize,
        summary: fn(Made) -> R,
        judge: &mut Judge<T>,
        hear: &mut dyn FnMut(R) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { game, seed, .. } = *self;
        for done in (0..runs).step_by(BATCH) {
            self.go_on(done, runs, judge)?;
            let run = |at: usize| play(start.clone(), game, seed, done + at).map(summary);
            for result in parallel::map(BATCH.min(runs - done), &run) {
                match result {
                    Ok(result) => hear(result)?,
                    Err(Stop::Undecided(why) | Stop::Tied(why)) => {
                        return Err(judge.give_up(format!("in doubles, {why}")));
                    }
                    Err(stop) => return Err(stop),
                }
            }
        }
        Ok(())
    }
}

fn play(mut path: Path<f64>, game: &Game, seed: u64, run: usize) -> Result<Made, Stop> {
    let mut random = random_stream(seed, run);
    let mut history = History::new(game.setup.size);
    let mut round = Round::default();
    let mut all = Vec::new();
    for t in 1..=game.length() {
        round.copy_outcome(&game.outcomes_after(&history)[0]);
        path.draw(&mut round, &mut random)?;
        let made = path.finish_round(&round)?;
        history.record(round.action.unwrap_or(0));
        if !made.is_empty() {
            all.push((t, made));
        }
    }
    Ok(all)
}
