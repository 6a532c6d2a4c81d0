//! Claims that speak of all the draws of a bandit together: of a mean, or of a probability.
//!
//! The losses are those of the game, whatever is drawn. A short game is judged on every sequence of
//! draws, and a longer one by simulation. Both follow the same [`Path`], so they differ only in how
//! they add the paths up.

use super::path::Path;
use super::simulation::{self, Simulation};
use super::theorem::Draws;
use super::tree;
use crate::claim::confidence::runs_for_tail;
use crate::claim::{Case, Judge, Mutation, Stop};
use crate::learner::Learner;
use crate::limits::games::FILE_TREE_LEAVES;
use crate::num::{Number, Real};
use crate::setting::Game;

/// Runs times rounds times actions in the simulation of a generated game.
const USUAL_STEPS: f64 = 4e5;

/// Judges a claim that is not about [`Draws::EveryPath`].
pub(super) fn judge_draws<T: Real>(
    start: Path<T>,
    learner: &Learner,
    game: &Game,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mutation = judge.or_wrong(None, Some(Mutation::WrongFormula));
    // A scale belongs to the bounds on each path, and not to the probability that they fail.
    let start = start.altered(mutation, judge.take_scale());
    let delta = match start.draws() {
        Draws::WithProbability(probability) => Some(chance_to_fail(probability)?),
        Draws::InTheMean | Draws::EveryPath => None,
    };
    match (delta, has_small_tree(game)) {
        (Some(delta), true) => tree::judge_tail(start, &game.rounds, delta, judge),
        (None, true) => tree::judge_means(start, &game.rounds, judge),
        (Some(delta), false) => {
            simulation::judge_tail(&Simulation::new(start, learner, game)?, delta, judge)
        }
        (None, false) => simulation::judge_means(&Simulation::new(start, learner, game)?, judge),
    }
}

/// δ, for a claim that holds with this probability.
fn chance_to_fail<T: Real>(probability: T) -> Result<T, Stop> {
    let delta = T::one() - &probability;
    if probability.is_negative() || delta.is_negative() {
        let value = probability.quantity();
        return Err(Stop::Illegal(format!("a probability lies in [0, 1], but this is {value}")));
    }
    if probability.approx().is_nan() {
        return Err(Stop::Undecided("the probability may have no value".to_owned()));
    }
    Ok(delta)
}

/// Whether the claim's δ is so small that the game's simulation would hold up a `verify`.
pub(super) fn needs_long_simulation(draws: &Draws<f64>, game: &Game) -> bool {
    let Draws::WithProbability(probability) = draws else { return false };
    let runs =
        Number::from_f64(1.0 - probability).map_or(usize::MAX, |delta| runs_for_tail(&delta));
    !has_small_tree(game) && runs as f64 * game.size() as f64 > USUAL_STEPS
}

fn has_small_tree(game: &Game) -> bool {
    (game.setup.size.max(2) as f64).powf(game.rounds.len() as f64) <= FILE_TREE_LEAVES
}
