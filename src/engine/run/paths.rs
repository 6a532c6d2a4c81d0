//! A plain claim about a bandit, on the sequences of draws other than the one that a run makes.

use crate::claim::game::OnGames;
use crate::claim::{Scope, Verdict, decide};
use crate::engine::Check;
use crate::setting::Game;

/// The most sequences of draws that are each judged.
const PATHS: usize = 4096;

/// Whether a game of this size and length has few enough sequences of draws to judge them all.
pub(super) fn are_few(size: usize, rounds: usize) -> bool {
    let paths = u32::try_from(rounds).ok().and_then(|rounds| size.checked_pow(rounds));
    paths.is_some_and(|paths| paths <= PATHS)
}

/// The check of the first sequence on which the claim fails, or else of one that is undecided.
pub(super) fn failing_path(claim: &OnGames, game: &Game) -> Option<Check> {
    let size = game.setup.size;
    let mut game = game.clone();
    let mut undecided = None;
    for path in 0..size.pow(game.rounds.len() as u32) {
        let mut digits = path;
        for round in &mut game.rounds {
            round.action = Some(digits % size);
            digits /= size;
        }
        let check = Check::new(claim.words().id, decide(claim, &game, &Scope::final_bounds()));
        match check.verdict {
            Verdict::Violated | Verdict::Error => return Some(check),
            Verdict::Undecided => undecided = undecided.or(Some(check)),
            // A path that draws an action of weight 0 is no game.
            Verdict::Holds | Verdict::NotApplicable => {}
        }
    }
    undecided
}
