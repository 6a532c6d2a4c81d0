//! A forecaster's regret, its weights, and each bound in the rounds in which a theorem compares it.

use super::{Curve, Measure, Shares, Side, Trace};
use crate::claim::Judge;
use crate::claim::experts::{AnyTheorem, Predicate, Rung, judge_step};
use crate::engine::Progress;
use crate::engine::experts::{Rounds, Run, final_bounds};
use crate::learner::Fault;
use crate::learner::experts::{Step, Tuning, driver_for};
use crate::limits::PRECISION_BITS;
use crate::num::{Interval, Precise};
use crate::setting::experts::{Algorithm, Play, Round, Setup};

/// Games of up to so many values are traced precisely, as `f64` intervals may grow useless in them.
const SHORT_GAME: usize = 2_000;
/// Rounds between two reports of progress.
const STRIDE: usize = 256;

impl Trace {
    /// The rounds of a finished run again, in the arithmetic that settled it.
    pub(crate) fn of_run(
        run: &Run,
        rounds: &dyn Rounds,
        progress: &dyn Progress,
    ) -> Result<Self, Fault> {
        let theorems = &final_bounds().collect::<Vec<_>>();
        Job { setup: &run.setup, rounds, length: run.rounds, theorems, progress }.trace(run.bits)
    }

    /// The reference on these rounds, beside the predictions that they may hold.
    pub(crate) fn of_game(
        setup: &Setup,
        rounds: &dyn Rounds,
        theorems: &[&dyn AnyTheorem],
        progress: &dyn Progress,
    ) -> Result<Self, Fault> {
        let job = Job { setup, rounds, length: rounds.count()?, theorems, progress };
        let is_short = job.length.saturating_mul(setup.size) <= SHORT_GAME;
        job.trace(is_short.then_some(PRECISION_BITS.0))
    }
}

struct Job<'a> {
    setup: &'a Setup,
    rounds: &'a dyn Rounds,
    length: usize,
    theorems: &'a [&'a dyn AnyTheorem],
    progress: &'a dyn Progress,
}

impl Job<'_> {
    fn trace(&self, bits: Option<usize>) -> Result<Trace, Fault> {
        let (trace, weights) =
            Shares::of_heaviest(self.setup.size, self.length, |shares| match bits {
                None => self.pass::<Interval>(shares),
                Some(bits) => Precise::with_bits(bits, || self.pass::<Precise>(shares)),
            })?;
        Ok(Trace { weights: Some(weights), ..trace })
    }

    fn pass<T: Rung>(&self, shares: &mut Shares) -> Result<Trace, Fault> {
        let tuning = Tuning::<T>::new(self.setup, self.setup.horizon.unwrap_or(self.length))?;
        let watch = |theorem| Watch::new(theorem, &tuning, self.length);
        let mut watches: Vec<_> = self.theorems.iter().copied().filter_map(watch).collect();
        let mut player = driver_for::<T>(self.setup, self.length, self.length > 32)?;
        let mut regret = Curve::new(0, self.length);
        regret.push(0, 0.0);
        let (blank, mut logged, mut logged_loss) = (regret.clone(), None, 0.0);

        self.progress.begin("plotting", self.length as u64);
        self.rounds.each(&mut |round| {
            // A log's prediction is no part of the reference's game, even if it is out of range.
            let foreign =
                round.prediction.as_ref().filter(|_| self.setup.algorithm != Algorithm::Recorded);
            match foreign {
                Some(_) => player.round(&Round { prediction: None, ..round.clone() }).map(drop)?,
                None => player.round(round).map(drop)?,
            }
            let Some(game) = player.experts() else { return Ok(()) };
            let step = game.step();
            let t = step.ledger.rounds();
            regret.push(t, step.ledger.regret().approx());
            if let Some(prediction) = foreign {
                logged_loss +=
                    game.price(&Play::predicting(game.onto_unit(prediction))).own.approx();
                let curve = logged.get_or_insert_with(|| blank.clone());
                curve.push(t, logged_loss - step.ledger.best_loss().approx());
            }
            if let Some(weights) = &step.play.weights {
                shares.push(t, &weights.relative().iter().map(T::approx).collect::<Vec<_>>());
            }
            // A theorem whose hypothesis fails in any round says nothing about this game.
            watches.retain_mut(|watch| watch.observe(&step));
            if t.is_multiple_of(STRIDE) {
                self.progress.advance(STRIDE as u64);
                if self.progress.is_cancelled() {
                    return Err(Fault::Invalid("interrupted".to_owned()));
                }
            }
            Ok(())
        })?;

        let mut trace = Trace { reference: Some(regret), logged, ..Trace::empty(Measure::Regret) };
        for Watch { id, inequalities, .. } in watches {
            for Inequality { label, lhs, rhs, is_about_regret } in inequalities {
                let side = Side { name: format!("{id}: {label}"), curve: rhs };
                match is_about_regret {
                    true => trace.bounds.push(side),
                    false => trace.others.push((lhs, side)),
                }
            }
        }
        Ok(trace)
    }
}

/// Records what one theorem compares.
struct Watch<'a, T> {
    id: &'static str,
    length: usize,
    predicate: Predicate<'a, T>,
    judge: Judge<T>,
    inequalities: Vec<Inequality>,
}

struct Inequality {
    label: &'static str,
    lhs: Curve,
    rhs: Curve,
    is_about_regret: bool,
}

impl<'a, T: Rung> Watch<'a, T> {
    fn new(theorem: &'a dyn AnyTheorem, tuning: &Tuning<T>, length: usize) -> Option<Self> {
        let (id, predicate) = (theorem.about().id, T::predicate(theorem, tuning).ok()?);
        Some(Self { id, length, predicate, judge: Judge::recording(), inequalities: Vec::new() })
    }

    /// Returns whether the theorem still applies.
    fn observe(&mut self, step: &Step<T>) -> bool {
        let applies = judge_step(&mut self.predicate, step, &mut self.judge).is_ok();
        let (round, regret) = (step.ledger.rounds(), step.ledger.regret().approx());
        for (label, lhs, rhs) in self.judge.take_recorded() {
            let known = self.inequalities.iter().position(|known| known.label == label);
            let at = known.unwrap_or_else(|| {
                let rhs = Curve::new(1, self.length);
                self.inequalities.push(Inequality {
                    label,
                    lhs: rhs.clone(),
                    rhs,
                    is_about_regret: true,
                });
                self.inequalities.len() - 1
            });
            let inequality = &mut self.inequalities[at];
            inequality.lhs.push(round, lhs);
            inequality.rhs.push(round, rhs);
            inequality.is_about_regret &= lhs.to_bits() == regret.to_bits();
        }
        applies
    }
}
