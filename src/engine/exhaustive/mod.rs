//! Every game over a small alphabet, up to a length. Games that share a prefix share its work.
//!
//! ```
//! use regretcheck::engine::exhaustive::exhaust;
//!
//! let claim = regretcheck::theorems::find("anytime-regret")?;
//! let result = exhaust(claim, 2, Some(3), &Default::default(), &())?.unwrap();
//! assert_eq!((result.cases, result.violations), (4 + 16 + 64, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod games;
mod walk;

use super::Progress;
use super::verify::Verification;
use crate::claim::game::OnGames;
use crate::claim::{Entry, Scope};
use crate::learner::Fault;
use crate::limits::{ENUMERATED_EXPERTS, ENUMERATED_GAMES};
use games::{Games, USUAL_WORK};
use walk::{SHARED_DEPTH, Walk};

/// The games of this length show how much work a game of the claim takes.
const PROBED_ROUNDS: usize = 2;

/// Judges a claim on every game of this `size` with up to `rounds` rounds of extreme values.
///
/// The learner is the simplest one that the claim speaks of. The result's `scope` says exactly
/// what was tried. There is no result for a claim that is not about such games. Without `rounds`,
/// the games are as long as keeps the work to a few seconds.
///
/// # Errors
/// If there would be more games than the limit.
pub fn exhaust(
    claim: &dyn Entry,
    size: usize,
    rounds: Option<usize>,
    scope: &Scope,
    progress: &dyn Progress,
) -> Result<Option<Verification>, Fault> {
    if !(1..=ENUMERATED_EXPERTS).contains(&size) {
        return Err(format!("the size must be from 1 to {ENUMERATED_EXPERTS}").into());
    }
    // Regret matching plays fractions, which settle an equality at once.
    let in_fractions = claim.variants().iter().find(|form| form.learner().name() == "polynomial");
    in_fractions
        .or(claim.on_games())
        // A bound with long games of its own is vacuous on those that could be enumerated.
        .filter(|claim| !claim.has_contests())
        .map(|claim| of_games(claim, size, rounds, scope, progress))
        .transpose()
}

fn of_games(
    claim: &OnGames,
    size: usize,
    rounds: Option<usize>,
    scope: &Scope,
    progress: &dyn Progress,
) -> Result<Verification, Fault> {
    let games = Games::of(claim, size)?;
    let usual = || {
        if games.count(PROBED_ROUNDS) > USUAL_WORK {
            return 1;
        }
        let (_, work) = walk_all(&games, PROBED_ROUNDS.min(claim.most_rounds()), scope, &());
        let affordable = USUAL_WORK / work.div_ceil(games.count(PROBED_ROUNDS)).max(1);
        (1..64).take_while(|rounds| games.count(*rounds) <= affordable).count()
    };
    let rounds = rounds.unwrap_or_else(usual).max(1).min(claim.most_rounds());
    if games.count(rounds) > ENUMERATED_GAMES {
        return Err(
            format!("that is past the limit of {ENUMERATED_GAMES} games for one claim").into()
        );
    }
    progress.begin(claim.about().id, games.count(rounds.min(SHARED_DEPTH)));
    let (mut result, _) = walk_all(&games, rounds, scope, progress);
    result.scope = Some(games.in_words(rounds));
    Ok(result)
}

/// What the games of up to so many rounds show, and the work that they took.
fn walk_all(
    games: &Games,
    rounds: usize,
    scope: &Scope,
    progress: &dyn Progress,
) -> (Verification, u64) {
    let statement = games.claim.about();
    let nothing = (Verification::empty(statement.id, statement.expected()), 0);
    games.starts.iter().fold(nothing, |(whole, total), start| {
        let (result, work) = Walk::new(games, start, rounds, scope, progress).finish();
        (whole.merge(result), total + work)
    })
}
