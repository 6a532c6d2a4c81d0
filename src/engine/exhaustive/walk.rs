//! The tree of all games from one start. Each game adds one round to the state of its prefix.

use std::sync::atomic::{AtomicU64, Ordering};

use super::games::Games;
use crate::claim::game::Watch;
use crate::claim::{Judge, Outcome, Patience, Scope, Statement, Verdict};
use crate::engine::verify::Verification;
use crate::engine::{Check, Progress};
use crate::learner::Driver;
use crate::num::{Interval, Precise, Real};
use crate::parallel;
use crate::setting::Game;

/// Games from this length on are walked by one thread.
pub(super) const SHARED_DEPTH: usize = 3;
/// The precision at which a round is judged again, if intervals of doubles do not settle it alone.
const BITS: usize = 256;
/// About the work of such a round, and of a whole game on the ladder, in rounds of intervals.
const WORK: (u64, u64) = (64, 4_096);

pub(super) struct Walk<'a> {
    games: &'a Games<'a>,
    start: &'a Game,
    statement: Statement,
    rounds: usize,
    scope: &'a Scope,
    progress: &'a dyn Progress,
    work: AtomicU64,
}

/// A game in progress in one number type.
#[derive(Clone)]
struct Played<T: Real> {
    driver: Driver<T>,
    watch: Watch<T>,
}

/// A game in intervals, and precisely from the first round that needed it. Either may have stopped.
#[derive(Clone)]
struct State {
    enclosed: Option<Played<Interval>>,
    precise: Option<Played<Precise>>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        games: &'a Games<'a>,
        start: &'a Game,
        rounds: usize,
        scope: &'a Scope,
        progress: &'a dyn Progress,
    ) -> Self {
        let statement = games.claim.words();
        let work = AtomicU64::new(0);
        Self { games, start, statement, rounds, scope, progress, work }
    }

    /// What all the games show, and the work that they took.
    pub(super) fn finish(self) -> (Verification, u64) {
        let enclosed = self.begin();
        let mut result = match self.rounds {
            0 => Verification::of(self.on_the_ladder(&[]), 0, self.statement.expected()),
            _ => self.below(&[], &State { enclosed, precise: None }, 0),
        };
        if result.check.verdict.has_witness() {
            let trial = self.games.trial(self.start, &self.letters(result.case), self.rounds);
            result.witness = Some(trial.witness());
        }
        (result, self.work.into_inner())
    }

    fn begin<T: Real>(&self) -> Option<Played<T>> {
        let claim = self.games.claim;
        let driver = Driver::new(claim.learner(), &self.start.setup, self.rounds).ok()?;
        let watch = claim.watch(driver.setup(), &self.start.chosen).ok()?;
        Some(Played { driver, watch })
    }

    /// The game with this index. Games are numbered by length, and then by their letters.
    fn letters(&self, mut index: usize) -> Vec<usize> {
        let mut letters = Vec::new();
        let alphabet = self.games.alphabet.len();
        while index > 0 && letters.len() < self.rounds {
            letters.insert(0, (index - 1) % alphabet);
            index = (index - 1) / alphabet;
        }
        letters
    }

    /// All games that go on from this one.
    fn below(&self, letters: &[usize], state: &State, index: usize) -> Verification {
        let id = self.statement.id;
        let expected = self.statement.expected();
        let empty = || Verification::empty(id, expected);
        let alphabet = self.games.alphabet.len();
        let branch = |letter: usize| {
            let letters = [letters, &[letter]].concat();
            let index = index * alphabet + letter + 1;
            let mut state = state.clone();
            let (check, goes_on) = self.step(&letters, &mut state);
            let here = Verification::of(check, index, expected);
            if letters.len() <= SHARED_DEPTH {
                self.progress.advance(1);
            }
            if letters.len() < self.rounds && goes_on && !self.progress.is_cancelled() {
                here.merge(self.below(&letters, &state, index))
            } else {
                here
            }
        };
        if letters.len() < SHARED_DEPTH {
            parallel::map(alphabet, &branch).into_iter().fold(empty(), Verification::merge)
        } else {
            (0..alphabet).map(branch).reduce(Verification::merge).unwrap_or_else(empty)
        }
    }

    /// Judges a game's last round, and tells whether longer games can show anything more.
    ///
    /// A counterexample stays one however the game goes on, and so do an error and a missed hypothesis.
    fn step(&self, letters: &[usize], state: &mut State) -> (Check, bool) {
        let (last, earlier) = letters.split_last().map_or((0, letters), |(a, b)| (*a, b));
        let is_settled = |(outcome, _): &(Outcome, bool)| {
            let is_final = matches!(outcome.verdict, Verdict::Holds | Verdict::NotApplicable);
            is_final && !outcome.needs_precision()
        };
        self.work.fetch_add(1, Ordering::Relaxed);
        let enclosed = self.advance(&mut state.enclosed, last, Patience::Climbing);
        let enclosed = enclosed.filter(|end| is_settled(end) && !end.0.has_play_on_edge());
        let precise = (enclosed.is_none() || state.precise.is_some()).then(|| {
            self.work.fetch_add(WORK.0, Ordering::Relaxed);
            Precise::with_bits(BITS, || {
                if state.precise.is_none() {
                    state.precise = self.begin();
                    for letter in earlier {
                        self.advance(&mut state.precise, *letter, Patience::LastRung);
                    }
                }
                self.advance(&mut state.precise, last, Patience::LastRung)
            })
        });
        match enclosed.or(precise.flatten().filter(is_settled)) {
            Some((outcome, goes_on)) => (Check::new(self.statement.id, outcome), goes_on),
            None => {
                let check = self.on_the_ladder(letters);
                let goes_on = !check.verdict.has_witness();
                (check, goes_on)
            }
        }
    }

    /// The outcome of one more round, and whether the game can go on after it.
    fn advance<T: Real>(
        &self,
        played: &mut Option<Played<T>>,
        letter: usize,
        patience: Patience,
    ) -> Option<(Outcome, bool)> {
        let mut judge = Judge::new(self.scope, patience);
        let Played { driver, watch } = played.as_mut()?;
        let end = watch.play(&self.games.alphabet[letter], driver, &mut judge);
        played.take_if(|_| end.is_err());
        Some((judge.finish(end), played.is_some()))
    }

    fn on_the_ladder(&self, letters: &[usize]) -> Check {
        self.work.fetch_add(WORK.1, Ordering::Relaxed);
        let trial = self.games.trial(self.start, letters, self.rounds);
        Check::new(self.statement.id, trial.decide(self.scope))
    }
}
