//! Claims that speak of all the draws of a bandit together: of a mean, or of a probability.
//!
//! The losses are those of the game, whatever is drawn. A short game is judged on every sequence of
//! draws, and a longer one by simulation.

use super::simulation::Simulation;
use super::{OnGames, Watch, tree};
use crate::claim::games::runs_for_tail;
use crate::claim::{Case, Comparison, Judge, Mutation, Stop};
use crate::learner::{Driver, Learner};
use crate::limits::games::FILE_TREE_LEAVES;
use crate::num::{Number, Real};
use crate::setting::{Game, Round, Setting};

/// Runs times rounds times actions in the simulation of a generated game.
const USUAL_STEPS: f64 = 4e5;

/// What a claim says about a bandit's draws.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Draws<T> {
    /// Each comparison holds whatever is drawn.
    EveryPath,
    /// Each holds between the means of its two sides. Every path must make the same comparisons.
    InTheMean,
    /// With at least this probability, all the comparisons of all rounds hold.
    WithProbability(T),
}

/// Judges a claim that is not about [`Draws::EveryPath`].
pub(super) fn judge_draws<T: Real>(
    claim: &OnGames,
    learner: &Learner,
    game: &Game,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mutation = judge.or_wrong(None, Some(Mutation::WrongFormula));
    let start = Path::<T> { mutation, ..Path::start(claim, learner, game)? };
    let simulation = || {
        let start = Path { mutation, ..Path::start(claim, learner, game)? };
        Ok::<_, Stop>(Simulation::new(start, &game.rounds))
    };
    match (start.watch.draws(), has_small_tree(game)) {
        (Draws::WithProbability(p), true) => {
            tree::judge_tail(&start, &game.rounds, T::one() - p, judge)
        }
        (Draws::WithProbability(p), false) => {
            simulation()?.judge_tail((T::one() - p).approx(), judge)
        }
        (Draws::InTheMean | Draws::EveryPath, true) => {
            tree::judge_means(&start, &game.rounds, judge)
        }
        (Draws::InTheMean | Draws::EveryPath, false) => simulation()?.judge_means(judge),
    }
}

impl OnGames {
    /// Whether the game's δ is so small that its simulation would hold up a `verify`.
    pub(super) fn needs_long_simulation(&self, game: &Game) -> bool {
        let steps = |delta: f64| {
            let runs = Number::from_f64(delta).map_or(usize::MAX, |delta| runs_for_tail(&delta));
            runs as f64 * game.size() as f64
        };
        let draws = || Some(Path::<f64>::start(self, self.learner(), game).ok()?.watch.draws());
        self.learner().setting() == Setting::Bandit
            && !has_small_tree(game)
            && matches!(draws(), Some(Draws::WithProbability(p)) if steps(1.0 - p) > USUAL_STEPS)
    }
}

fn has_small_tree(game: &Game) -> bool {
    (game.setup.size.max(2) as f64).powf(game.rounds.len() as f64) <= FILE_TREE_LEAVES
}

/// A game after some draws. A clone goes on from the same round.
#[derive(Clone)]
pub(super) struct Path<T: Real> {
    driver: Driver<T>,
    watch: Watch<T>,
    /// Asks for the claim's wrong variant.
    mutation: Option<Mutation>,
}

impl<T: Real> Path<T> {
    fn start(claim: &OnGames, learner: &Learner, game: &Game) -> Result<Self, Stop> {
        let driver = Driver::new(learner, &game.setup, game.horizon())?;
        Ok(Self { watch: claim.watch_draws(driver.setup(), &game.chosen)?, driver, mutation: None })
    }

    pub(super) fn rounds(&self) -> usize {
        self.driver.step().round()
    }

    /// Opens a round, and returns the probability of each action.
    pub(super) fn odds(&mut self, round: &Round) -> Result<Vec<T>, Stop> {
        let weights = self.driver.play(round)?.weights();
        Ok(weights.ok_or(Stop::OtherLearner("it speaks of a bandit"))?.normalised())
    }

    /// Ends the open round with its action, and returns the claim's comparisons in it.
    pub(super) fn finish_round(&mut self, round: &Round) -> Result<Vec<Comparison<T>>, Stop> {
        let mut judge = Judge::recording(self.mutation);
        self.driver.update(round, None)?;
        self.watch.observe(round, &self.driver, &mut judge)?;
        Ok(judge.take_comparisons())
    }
}

pub(super) fn uneven_paths() -> Stop {
    Stop::NotApplicable("a side has no value after some draws, and so no mean".to_owned())
}
