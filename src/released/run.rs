//! Runs Hedge, the polynomial or the greedy forecaster on data. [`crate::job`] runs any learner.
//!
//! ```
//! use regretcheck::engine::{Status, experts::run};
//! use regretcheck::setting::experts::{Algorithm, Loss, Rate, Round, Setup};
//!
//! let setup = Setup::new(Algorithm::Hedge(Rate::Base("1/2".parse()?)), 2, Loss::Linear);
//! let rounds = vec![Round::losses(vec![0.into(), 1.into()]); 2];
//! let run = run(&setup, &rounds, &())?;
//! assert_eq!(run.regret.exact(), Some(&"5/6".parse()?));
//! assert_eq!(Status::of(&run.checks), Status::Passed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use serde::Serialize;

use crate::engine::run::OnData;
pub use crate::engine::run::{Played, Rounds};
use crate::engine::{Check, Progress};
use crate::learner::Fault;
use crate::learner::experts::fixed_rate;
use crate::num::Quantity;
use crate::setting::experts::{Range, Setup};
use crate::{setting, theorems};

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
    /// The first round whose rounded play may be far from the forecaster's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strayed_from: Option<usize>,
    /// What the bounds allow for rounding, which is nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excess: Option<Quantity>,
    /// About the least and the largest value, if the data leaves its range.
    #[serde(skip)]
    pub span: Option<(f64, f64)>,
    /// The bounds that speak of this forecaster.
    pub checks: Vec<Check>,
    #[serde(skip)]
    bits: Option<usize>,
}

/// Hands the forecaster of a typed setup, with its bounds, to `work`.
fn on_data<R>(
    setup: &Setup,
    rounds: &dyn Rounds,
    progress: &dyn Progress,
    work: impl FnOnce(&OnData) -> Result<R, Fault>,
) -> Result<R, Fault> {
    setup.validate()?;
    // A `recorded` game has no learner.
    let (known, length) = (theorems::learner(setup.algorithm.name()).ok(), rounds.count()?);
    let setup = setting::Setup::from(setup.clone());
    let data = OnData::new(known.map(|known| &known.learner), &setup, (rounds, length), progress);
    work(&data.claiming(known.map_or(&[], |known| &known.claims)))
}

/// Plays the setup's forecaster and judges every bound that speaks of it, in every round.
///
/// # Errors
/// If the setup or a round is invalid, or no precision can tell a sign that a play depends on.
pub fn run(setup: &Setup, rounds: &dyn Rounds, progress: &dyn Progress) -> Result<Run, Fault> {
    let (run, eta) = on_data(setup, rounds, progress, |data| {
        Ok((data.run()?, fixed_rate(data.setup, data.length)))
    })?;
    let (figures, totals) = (&run.figures, run.figures.totals.clone());
    let (lo, hi) = setup.range.as_ref().unwrap_or(&Range::UNIT).ends();
    let mut span = (!figures.is_in_range).then(|| (lo.to_f64(), hi.to_f64()));
    if let Some((lo, hi)) = &mut span {
        rounds.each(&mut |round| {
            let values = round.values().map(|value| value.to_f64());
            values.for_each(|value| (*lo, *hi) = (lo.min(value), hi.max(value)));
            Ok(())
        })?;
    }
    let missing = || Fault::Invalid("this is no game with experts".to_owned());
    Ok(Run {
        setup: setup.clone(),
        rounds: figures.rounds,
        regret: totals.regret.ok_or_else(missing)?,
        loss: totals.loss,
        best_loss: totals.best_loss.ok_or_else(missing)?,
        best_expert: figures.best_expert.unwrap_or(0),
        eta,
        last_prediction: figures.last_prediction.clone(),
        rounded_from: figures.rounded_from,
        strayed_from: figures.strayed_from,
        excess: figures.excess.clone(),
        span,
        checks: run.checks.into_iter().map(|judged| judged.check).collect(),
        bits: run.bits,
    })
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
        on_data(&self.setup, rounds, progress, |data| data.plays(self.bits, false, visit))
    }
}

impl crate::io::Forecasts {
    /// Writes the columns `round,prediction,lo,hi`, and under linear loss each action's weight.
    ///
    /// # Errors
    /// If the table cannot be read again, or `out` cannot be written.
    #[doc(hidden)]
    pub fn write_predictions(
        &self,
        run: &Run,
        out: &mut dyn std::io::Write,
        progress: &dyn Progress,
    ) -> Result<(), Fault> {
        on_data(&run.setup, self, progress, |data| {
            crate::io::write_predictions(data, run.bits, self.experts(), out)
        })
    }
}
