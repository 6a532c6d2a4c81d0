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

use super::verify::Verification;
use super::{Check, Progress};
use crate::claim::experts::{AnyTheorem, Predicate, judge_round};
use crate::claim::{Draw, Entry, Judge, Patience, Scope, Statement, Trial, Verdict};
use crate::learner::experts::{Tuning, driver_for};
use crate::learner::{Driver, Fault};
use crate::limits::{ENUMERATED_EXPERTS, ENUMERATED_GAMES};
use crate::num::{Interval, Number};
use crate::parallel;
use crate::setting::experts::{Loss, Round, Sequence, Setup};

/// The games per claim that decide the length, unless it is given: 4¹⁰ and their prefixes.
const USUAL_GAMES: u64 = 1_400_000;
/// Games from this length on are walked by one thread.
const SHARED_DEPTH: usize = 3;

/// Judges a claim on every game of `size` experts with up to `rounds` rounds of extreme values.
///
/// The forecaster is the simplest one that the claim speaks of. The result's `scope` says exactly
/// what was tried. There is no result for a claim that is not about such games.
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
    let sample = claim.generated(&mut Draw::from_bytes(&[]));
    let (Some(theorem), Some(game)) = (claim.expert_theorem(), sample.case::<Sequence>()) else {
        return Ok(None);
    };
    let mut setup = Setup { size, ..game.setup.clone() };
    if !(2..=ENUMERATED_EXPERTS).contains(&size) {
        return Err(Fault::Invalid(format!("the size must be from 2 to {ENUMERATED_EXPERTS}")));
    }
    let games = |rounds: usize| {
        (0..rounds.min(64)).fold(0u64, |games, _| games.saturating_add(1).saturating_mul(1 << size))
    };
    let rounds = rounds.unwrap_or((1..).take_while(|n| games(*n) <= USUAL_GAMES).count()).max(1);
    if games(rounds) > ENUMERATED_GAMES {
        let cause = format!("that is past the limit of {ENUMERATED_GAMES} games for one claim");
        return Err(Fault::Invalid(cause));
    }
    setup.horizon = setup.algorithm.sees_horizon().then_some(rounds);

    let (alphabet, values) = alphabet(&setup);
    let statement = claim.about();
    let walk =
        Walk { claim, statement, setup: &setup, alphabet: &alphabet, rounds, scope, progress };
    progress.begin(statement.id, games(rounds.min(SHARED_DEPTH)));
    let mut result = walk.below(&[], walk.start(theorem, rounds).as_ref(), 0);
    if let Some(trial) = walk.trial(&walk.letters(result.case)).filter(|_| result.violations > 0) {
        result.witness = Some(trial.witness());
    }
    let longest = games(rounds) - games(rounds - 1);
    result.scope = Some(format!(
        "{setup}; N = {size}, {values}; all {longest} games of {rounds} rounds, and their prefixes"
    ));
    Ok(Some(result))
}

/// Every round of extreme values, and the same in words.
///
/// The outcome 1 only mirrors the outcome 0, since every loss and forecaster here treats them alike.
fn alphabet(setup: &Setup) -> (Vec<Round>, &'static str) {
    let (quarters, words) = match setup.loss {
        Loss::Linear => ([0, 4], "losses of 0 or 1"),
        Loss::Entropy => ([1, 3], "advice of 1/4 or 3/4 and the outcome 0"),
        _ => ([0, 4], "advice of 0 or 1 and the outcome 0"),
    };
    let round = |bits: usize| {
        let x = (0..setup.size).map(|i| Number::ratio(quarters[bits >> i & 1], 4)).collect();
        if setup.loss == Loss::Linear { Round::losses(x) } else { Round::advice(x, Number::ZERO) }
    };
    ((0..1 << setup.size).map(round).collect(), words)
}

struct Walk<'a> {
    claim: &'a dyn Entry,
    statement: Statement,
    setup: &'a Setup,
    alphabet: &'a [Round],
    rounds: usize,
    scope: &'a Scope,
    progress: &'a dyn Progress,
}

/// A game in progress, in `f64` intervals.
type State<'a> = (Driver<Interval>, Predicate<'a, Interval>);

impl<'a> Walk<'a> {
    fn start(&self, theorem: &'a dyn AnyTheorem, rounds: usize) -> Option<State<'a>> {
        let tuning = Tuning::new(self.setup, rounds).ok()?;
        let predicate = theorem.in_intervals(&tuning).ok()?;
        Some((driver_for(self.setup, rounds, false).ok()?, predicate))
    }

    fn trial(&self, letters: &[usize]) -> Option<Trial<'a>> {
        let rounds = letters.iter().map(|&letter| self.alphabet[letter].clone()).collect();
        self.claim.trial_of(Box::new(Sequence::new(self.setup.clone(), rounds)))
    }

    /// The game with this index. Games are numbered by length, and then by their letters.
    fn letters(&self, mut index: usize) -> Vec<usize> {
        let mut letters = Vec::new();
        while index > 0 && letters.len() < self.rounds {
            letters.insert(0, (index - 1) % self.alphabet.len());
            index = (index - 1) / self.alphabet.len();
        }
        letters
    }

    /// All games that go on from this one.
    fn below(&self, letters: &[usize], state: Option<&State<'a>>, index: usize) -> Verification {
        let empty = || Verification::empty(self.statement.id, self.statement.expected());
        let branch = |letter: usize| {
            let (letters, index) =
                ([letters, &[letter]].concat(), index * self.alphabet.len() + letter + 1);
            let (state, check) = self.step(&letters, state.cloned());
            let here = Verification::of(check, index, self.statement.expected());
            if letters.len() <= SHARED_DEPTH {
                self.progress.advance(1);
            }
            // A counterexample stays one however the game goes on.
            match letters.len() < self.rounds && here.violations == 0 {
                true => here.merge(self.below(&letters, state.as_ref(), index)),
                false => here,
            }
        };
        let all = 0..self.alphabet.len();
        match letters.len() < SHARED_DEPTH {
            true => {
                parallel::map(all.len(), &branch).into_iter().fold(empty(), Verification::merge)
            }
            false => all.map(branch).reduce(Verification::merge).unwrap_or_else(empty),
        }
    }

    /// Judges a game's last round. What intervals leave open goes up the ladder as a whole game.
    fn step(&self, letters: &[usize], state: Option<State<'a>>) -> (Option<State<'a>>, Check) {
        let mut judge = Judge::new(self.scope, Patience::LastRung);
        let state = state.and_then(|(mut driver, mut predicate)| {
            driver.round(&self.alphabet[*letters.last()?]).ok()?;
            judge_round(&mut predicate, &driver, &mut judge).ok()?;
            Some((driver, predicate))
        });
        let outcome =
            Some(judge.finish(Ok(()))).filter(|o| state.is_some() && o.verdict == Verdict::Holds);
        let outcome = outcome.or_else(|| Some(self.trial(letters)?.decide(self.scope)));
        let id = self.statement.id;
        (
            state,
            outcome.map_or_else(
                || Check::not_applicable(id, "it is about other cases"),
                |o| Check::new(id, o),
            ),
        )
    }
}
