//! A claim about a bandit's draws, judged on seeded runs.
//!
//! The claim is computed in the judge's own number type on every run. So is the learner, for as long
//! as its enclosures stay narrow. After that a long game goes on with plays in doubles.

mod mean;
mod means;
mod tail;

use std::any::TypeId;
use std::cell::Cell;
use std::time::Instant;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::margin::UNROUNDED_ROUNDS;
use super::path::{End, Path, weights_of};
use crate::claim::{Comparison, Judge, Stop};
use crate::learner::{Driver, Learner};
use crate::limits::games::{FILE_EXACT_STEPS, FILE_PRECISE_STEPS, FILE_SIMULATION_STEPS};
use crate::num::{Field, Number, Precise, Real};
use crate::setting::experts::Weights;
use crate::setting::random::{pick, random_stream};
use crate::setting::{Game, Round};
pub(super) use means::judge_means;
pub(super) use tail::judge_tail;

/// The runs from which a search estimates how close a game comes.
const STEERING_RUNS: usize = 24;
/// The fewest runs behind a verdict.
const FIRST_RUNS: usize = 256;
/// The runs whose time is taken to tell whether the others can end in time.
const TIMED_RUNS: usize = 8;
/// The widest enclosure of a probability with which a long game goes on unrounded.
const NARROW: f64 = 1e-9;

/// The runs of one game.
pub(super) struct Simulation<'a, T: Real> {
    start: Path<T>,
    learner: &'a Learner,
    /// The learner in doubles, before the first round.
    doubles: Driver<f64>,
    rounds: &'a [Round],
    started: Instant,
    /// The first round in which some run was played in doubles.
    rounded_from: Cell<Option<usize>>,
}

/// Hears a round's number, from 1, and its comparisons.
type Visit<'a, T> = &'a mut dyn FnMut(usize, Vec<Comparison<T>>) -> Result<(), Stop>;

impl<'a, T: Real> Simulation<'a, T> {
    pub(super) fn new(start: Path<T>, learner: &'a Learner, game: &'a Game) -> Result<Self, Stop> {
        Ok(Self {
            doubles: Driver::new(learner, start.setup(), game.horizon())?,
            start,
            learner,
            rounds: &game.rounds,
            started: Instant::now(),
            rounded_from: Cell::new(None),
        })
    }

    fn steps(&self, runs: usize) -> f64 {
        runs as f64 * self.rounds.len() as f64 * self.start.setup().size as f64
    }

    /// Whether so many runs are within the limit.
    fn affords(&self, runs: usize) -> bool {
        let limit = if is_precise::<T>() { FILE_EXACT_STEPS } else { FILE_SIMULATION_STEPS };
        self.steps(runs) <= limit
    }

    /// Whether so many runs may be played again at the next precision.
    fn affords_precision(&self, runs: usize, judge: &Judge<T>) -> bool {
        let limit = if is_precise::<T>() { FILE_PRECISE_STEPS } else { FILE_EXACT_STEPS };
        judge.is_climbing() && self.steps(runs) <= limit
    }

    /// Ends the check unless the runs from `done` up to `runs` can be played.
    fn go_on(&self, done: usize, runs: usize, judge: &mut Judge<T>) -> Result<(), Stop> {
        if !self.affords(runs) {
            return Err(judge.give_up(format!("{runs} runs of this game are past the limit")));
        }
        let share_left = if done < TIMED_RUNS { 0.0 } else { (runs - done) as f64 / done as f64 };
        if !judge.has_time_for(self.started.elapsed().mul_f64(share_left)) {
            return Err(judge.give_up(format!("there was no time for {runs} runs of this game")));
        }
        Ok(())
    }

    /// Tells the judge of any rounding, and names the method for a label.
    fn method(&self, judge: &mut Judge<T>) -> &'static str {
        let Some(round) = self.rounded_from.get() else {
            return "confidence limits of a simulation";
        };
        judge.rounded_from(round);
        "confidence limits of a simulation with plays in doubles"
    }

    /// Plays one run. It has an end if it stops before the game does.
    fn run(&self, run: usize, visit: Visit<'_, T>) -> Result<Option<End>, Stop> {
        let may_round = self.rounds.len() > UNROUNDED_ROUNDS && is_certified::<T>();
        let mut path = self.start.clone();
        let mut random = random_stream(0, run);
        let mut actions = Vec::new();
        let mut doubles = None;
        let mut round = Round::losses(Vec::new());
        for (at, given) in self.rounds.iter().enumerate() {
            round.x.clone_from(&given.x);
            let mut action = None;
            if doubles.is_none() {
                match path.odds(&round) {
                    Ok(odds) if may_round && !is_narrow(&odds) => {}
                    Ok(odds) => action = certain_draw(&odds, random.random()),
                    Err(Stop::Undecided(_) | Stop::Tied(_)) if may_round => {}
                    Err(stop) => return End::of(stop).map(Some),
                }
            }
            let made = if let Some(action) = action {
                actions.push(action);
                round.action = Some(action);
                path.finish_round(&round)
            } else if may_round {
                let first = self.rounded_from.get().map_or(at + 1, |first| first.min(at + 1));
                self.rounded_from.set(Some(first));
                let learner = doubles.get_or_insert_with(|| self.doubles_after(&actions));
                let weights = learner
                    .as_mut()
                    .and_then(|learner| round_in_doubles(learner, &mut round, &mut random));
                // What fails in doubles may well have a value, so it is no error of the file.
                let lost = || Stop::Undecided(format!("doubles give no play in round {}", at + 1));
                weights.ok_or_else(lost).and_then(|weights| path.follow_round(&round, weights))
            } else {
                Err(Stop::Undecided(format!("cannot tell what is drawn in round {}", at + 1)))
            };
            match made {
                Ok(comparisons) => visit(at + 1, comparisons)?,
                Err(stop) => return End::of(stop).map(Some),
            }
        }
        Ok(None)
    }

    /// The learner in doubles after these draws, if it can make them.
    fn doubles_after(&self, actions: &[usize]) -> Option<Driver<f64>> {
        let mut learner = self.doubles.clone();
        for (round, action) in self.rounds.iter().zip(actions) {
            learner.round(&Round { action: Some(*action), ..round.clone() }).ok()?;
        }
        Some(learner)
    }
}

/// Draws the round's action from the learner's weights, and returns those as exact numbers.
fn round_in_doubles<T: Field>(
    learner: &mut Driver<f64>,
    round: &mut Round,
    random: &mut ChaCha8Rng,
) -> Option<Weights<T>> {
    let weights = weights_of(learner.play(round).ok()?).ok()?;
    let exact = |weight: &f64| Some(T::of(&Number::from_f64(*weight)?));
    let exact = weights.relative().iter().map(exact).collect::<Option<_>>()?;
    round.action = Some(pick(&weights.normalised(), random));
    learner.update(round, None).ok()?;
    Some(Weights::new(exact))
}

fn is_precise<T: 'static>() -> bool {
    TypeId::of::<T>() == TypeId::of::<Precise>()
}

fn is_certified<T: 'static>() -> bool {
    TypeId::of::<T>() != TypeId::of::<f64>()
}

/// It decides no verdict, and only when the plays are rounded.
fn is_narrow<T: Field>(odds: &[T]) -> bool {
    let most = Number::from_f64(1.0 + NARROW).map(|most| T::of(&most));
    most.is_some_and(|most| T::sum(odds).at_most(&most) == Some(true))
}

/// The action on which a `uniform` number from [0, 1) falls, if the enclosures can tell.
fn certain_draw<T: Field>(odds: &[T], uniform: f64) -> Option<usize> {
    let mut rest = T::of(&Number::from_f64(uniform)?);
    for (action, odds) in odds.iter().enumerate() {
        if !odds.at_most(&rest)? {
            return Some(action);
        }
        rest = rest - odds;
    }
    None
}
