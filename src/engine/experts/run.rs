use serde::Serialize;

use super::Rounds;
use crate::claim::experts::{AnyTheorem, Panel, Rung};
use crate::claim::{Patience, Verdict, precisions};
use crate::engine::{Check, Progress};
use crate::learner::experts::{Step, Tuning, driver_for};
use crate::learner::{self, Driver, Fault};
use crate::num::{Interval, Precise, Quantity, Real};
use crate::setting::experts::{Rate, Round, Setup};
use crate::theorems;

/// Games of up to so many values start in exact arithmetic, and more if their plays are rational.
const EXACT_FIRST: (usize, usize) = (400, 20_000);
/// A regret enclosed less tightly than this share of its size is worth another pass.
const USELESS_WIDTH: f64 = 1e-4;
/// Rounds between two reports of progress.
const STRIDE: usize = 256;

/// A certified run of a forecaster. Losses and regret are on the [0, 1] scale.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// Who played.
    pub setup: Setup,
    /// The number of rounds.
    pub rounds: usize,
    /// The forecaster's loss less the best expert's.
    pub regret: Quantity,
    /// The forecaster's total loss.
    pub loss: Quantity,
    /// The best expert's total loss.
    pub best_loss: Quantity,
    /// The index of the best expert, or of one whose loss is within rounding of the best.
    #[serde(skip)]
    pub best_expert: usize,
    /// η, if it is fixed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eta: Option<Quantity>,
    /// The last round's prediction, in the data's own unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_prediction: Option<Quantity>,
    /// The first round whose play was rounded to a double.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounded_from: Option<usize>,
    /// What that rounding adds to the potential, and so to the bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excess: Option<Quantity>,
    /// About the least and the largest value, if the data leaves its range.
    #[serde(skip)]
    pub span: Option<(f64, f64)>,
    /// The bounds that speak of this forecaster.
    pub checks: Vec<Check>,
    /// The precision that settled it, if `f64` intervals did not.
    #[serde(skip)]
    pub(in crate::engine) bits: Option<usize>,
}

/// One round's play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// The round, from 1.
    pub round: usize,
    /// The prediction in the data's own unit, or under linear loss the play's mean loss.
    pub prediction: Quantity,
    /// About the distribution over actions, under linear loss.
    pub weights: Vec<f64>,
}

/// The theorems that bound the regret of a whole run.
pub(crate) fn final_bounds() -> impl Iterator<Item = &'static dyn AnyTheorem> {
    let claims = theorems::all().filter(|entry| entry.about().expected() == Verdict::Holds);
    claims.filter_map(|entry| entry.expert_theorem()).filter(|theorem| !theorem.is_only_a_step())
}

/// Plays the setup's forecaster and judges every bound that speaks of it, in every round.
///
/// # Errors
/// If the setup or a round is invalid, or no precision can tell a sign that a play depends on.
pub fn run(setup: &Setup, rounds: &dyn Rounds, progress: &dyn Progress) -> Result<Run, Fault> {
    let job = Job { setup, rounds, length: rounds.count()?, progress };
    let is_rational = matches!(setup.algorithm.rate(), Some(Rate::Base(_)));
    let exact_up_to = if is_rational { EXACT_FIRST.1 } else { EXACT_FIRST.0 };
    let mut attempt = match job.length.saturating_mul(setup.size) <= exact_up_to {
        true => Err(Fault::Undecided(String::new())),
        false => job.judge::<Interval>(None, Patience::Climbing),
    };
    for (bits, patience) in precisions() {
        if let Ok((_, true)) | Err(Fault::Invalid(_)) = attempt {
            break;
        }
        attempt = Precise::with_bits(bits, || job.judge::<Precise>(Some(bits), patience));
    }
    attempt.map(|(run, _)| run)
}

impl Run {
    /// Plays the same rounds again, and hands over each play.
    ///
    /// # Errors
    /// If the rounds cannot be read, or `visit` fails.
    pub fn plays(
        &self,
        rounds: &dyn Rounds,
        progress: &dyn Progress,
        visit: &mut dyn FnMut(Played) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let job = Job { setup: &self.setup, rounds, length: self.rounds, progress };
        match self.bits {
            None => job.plays::<Interval>(visit),
            Some(bits) => Precise::with_bits(bits, || job.plays::<Precise>(visit)),
        }
    }
}

struct Job<'a> {
    setup: &'a Setup,
    rounds: &'a dyn Rounds,
    length: usize,
    progress: &'a dyn Progress,
}

impl Job<'_> {
    fn tuning<T: Real>(&self) -> Result<Tuning<T>, Fault> {
        Tuning::new(self.setup, self.setup.horizon.unwrap_or(self.length))
    }

    fn in_own_unit<T: Real>(&self, value: &T) -> T {
        let scale = self.setup.range.iter().map(|range| range.offset_and_width::<T>());
        scale.fold(value.clone(), |value, (offset, width)| value * width + offset)
    }

    fn pass<T: Real>(
        &self,
        stage: &str,
        mut after_round: impl FnMut(&Step<T>, &Round) -> Result<(), Fault>,
    ) -> Result<Driver<T>, Fault> {
        let mut player = driver_for(self.setup, self.length, self.length > 32)?;
        self.progress.begin(stage, self.length as u64);
        self.rounds.each(&mut |round| {
            let learner::Step::Experts(step) = player.round(round)? else { return Ok(()) };
            if step.ledger.rounds().is_multiple_of(STRIDE) {
                self.progress.advance(STRIDE as u64);
                if self.progress.is_cancelled() {
                    return Err(Fault::Invalid("interrupted".to_owned()));
                }
            }
            after_round(&step, round)
        })?;
        Ok(player)
    }

    /// The run in one number type, and whether that settles it.
    fn judge<T: Rung>(
        &self,
        bits: Option<usize>,
        patience: Patience,
    ) -> Result<(Run, bool), Fault> {
        let mut panel = Panel::<T>::new(final_bounds(), &self.tuning()?, patience);
        let mut span = None;
        let stage = bits.map_or("playing".to_owned(), |bits| format!("playing at {bits} bits"));
        let player = self.pass(&stage, |step, round| {
            panel.observe(step);
            if !step.is_in_range {
                let ends =
                    || [T::zero(), T::one()].map(|end| self.in_own_unit(&end).approx()).into();
                let (lo, hi): &mut (f64, f64) = span.get_or_insert_with(ends);
                for value in round.values().map(|value| value.to_f64()) {
                    (*lo, *hi) = (lo.min(value), hi.max(value));
                }
            }
            Ok(())
        })?;
        let outcomes = panel.finish();
        let learner::Step::Experts(step) = player.step() else { return Err(String::new().into()) };
        let ledger = step.ledger;
        let (regret, losses) = (ledger.regret().quantity(), ledger.expert_losses());
        let is_narrow = regret.width() <= USELESS_WIDTH * regret.approx().abs().max(1.0);
        let is_settled =
            is_narrow && !outcomes.iter().any(|(_, outcome)| outcome.needs_precision());
        let by_loss = |a: &usize, b: &usize| losses[*a].approx().total_cmp(&losses[*b].approx());
        let prediction = step.play.prediction.as_ref().filter(|_| ledger.rounds() > 0);
        let run = Run {
            setup: self.setup.clone(),
            rounds: ledger.rounds(),
            regret,
            loss: ledger.own_loss().quantity(),
            best_loss: ledger.best_loss().quantity(),
            best_expert: (0..losses.len()).min_by(by_loss).unwrap_or(0),
            eta: self.tuning::<T>()?.eta.as_ref().map(T::quantity),
            last_prediction: prediction.map(|value| self.in_own_unit(value).quantity()),
            rounded_from: player.rounded_from(),
            excess: player.rounded_from().map(|_| step.excess.quantity()),
            span,
            checks: outcomes
                .into_iter()
                .map(|(claim, outcome)| Check::new(claim.id, outcome))
                .collect(),
            bits,
        };
        Ok((run, is_settled))
    }

    fn plays<T: Real>(
        &self,
        visit: &mut dyn FnMut(Played) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let each = |step: &Step<T>, _: &Round| {
            let (value, weights) = match (&step.play.prediction, &step.play.weights) {
                (None, Some(weights)) => (&step.losses.own, weights.normalised()),
                (prediction, _) => (prediction.as_ref().unwrap_or(&step.losses.own), Vec::new()),
            };
            visit(Played {
                round: step.ledger.rounds(),
                prediction: self.in_own_unit(value).quantity(),
                weights: weights.iter().map(T::approx).collect(),
            })
        };
        self.pass("writing predictions", each).map(drop)
    }
}
