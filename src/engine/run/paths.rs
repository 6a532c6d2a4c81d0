//! A plain claim about a bandit, on every sequence of draws.

use crate::claim::game::{Effort, OnGames, every_choice};
use crate::claim::{Scope, Verdict, decide};
use crate::engine::Check;
use crate::setting::{Game, Values};

/// The most sequences of draws that are each judged.
const PATHS: usize = 4096;
/// Sequences times choices, up to which every choice is judged on every sequence.
const GAMES: usize = 100_000;

/// How many sequences of draws a game of this size and length has, if they are few enough to judge.
pub(super) fn few_paths(size: usize, rounds: usize) -> Option<usize> {
    size.checked_pow(u32::try_from(rounds).ok()?).filter(|paths| *paths <= PATHS)
}

/// The sequence of draws and the choice under which a claim fares worst.
pub(super) struct WorstPath {
    pub(super) check: Check,
    pub(super) chosen: Values,
    /// The names whose values were searched for, as there were too many to judge.
    pub(super) searched: Vec<String>,
}

/// The game holds the values that the user has pinned. `likely` is a choice that is always tried.
pub(super) fn worst_path(claim: &OnGames, mut game: Game, likely: &Values) -> Option<WorstPath> {
    let size = game.setup.size;
    let paths = few_paths(size, game.rounds.len())?;
    let pinned = game.chosen.clone();
    let mut sets = claim.choices(&game.setup);
    sets.retain(|(name, _)| !pinned.contains_key(name));
    let all = every_choice(&sets, &game.setup, &pinned, GAMES / paths.max(1));
    let effort = Effort::THOROUGH.shared_by(paths);

    let mut worst: Option<(Check, Values)> = None;
    for path in 0..paths {
        let mut digits = path;
        for round in &mut game.rounds {
            round.action = Some(digits % size);
            digits /= size;
        }
        let choices = all.clone().unwrap_or_else(|| {
            vec![
                likely.clone(),
                claim.worst_choices(&game.setup, &pinned, &game.rounds, &[], effort),
            ]
        });
        for chosen in choices {
            game.chosen = chosen;
            // A path that draws an action of weight 0 is no game, and so is not applicable.
            let check = Check::new(claim.words().id, decide(claim, &game, &Scope::final_bounds()));
            if worst.as_ref().is_none_or(|(other, _)| check.severity() > other.severity()) {
                worst = Some((check, game.chosen.clone()));
            }
        }
        let is_settled =
            |check: &Check| matches!(check.verdict, Verdict::Violated | Verdict::Error);
        if worst.as_ref().is_some_and(|(check, _)| is_settled(check)) {
            break;
        }
    }
    let (check, chosen) = worst?;
    let searched = sets.into_iter().filter(|_| all.is_none()).map(|(name, _)| name).collect();
    Some(WorstPath { check, chosen, searched })
}
