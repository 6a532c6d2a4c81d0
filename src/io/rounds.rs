//! A table of forecasts as the rounds of a game, and the table of predictions that comes out.

use std::io::Write;

use super::{Forecasts, InputError};
use crate::engine::Progress;
use crate::engine::experts::{Played, Rounds, Run};
use crate::learner::Fault;
use crate::num::{Number, Quantity};
use crate::setting::experts::{Loss, Round};

impl From<InputError> for Fault {
    fn from(error: InputError) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl Rounds for Forecasts {
    fn count(&self) -> Result<usize, Fault> {
        Ok(self.count_rows()?)
    }

    fn each(&self, visit: &mut dyn FnMut(&Round) -> Result<(), Fault>) -> Result<(), Fault> {
        let (mut rows, mut round) = (self.rows()?, Round::default());
        while let Some(row) = rows.next_row()? {
            std::mem::swap(&mut round.x, &mut row.x);
            (round.y, round.prediction) = (row.y.take(), row.prediction.take());
            visit(&round).map_err(|fault| match fault {
                Fault::Invalid(cause) => self.source().error(cause).in_row(row.line).into(),
                undecided => undecided,
            })?;
        }
        Ok(())
    }
}

impl Forecasts {
    /// Writes the columns `round,prediction,lo,hi`, and under linear loss each action's weight.
    ///
    /// # Errors
    /// If the table cannot be read again, or `out` cannot be written.
    pub fn write_predictions(
        &self,
        run: &Run,
        out: &mut dyn Write,
        progress: &dyn Progress,
    ) -> Result<(), Fault> {
        let failed = |cause| Fault::Invalid(format!("cannot write the predictions: {cause}"));
        let mut table = csv::Writer::from_writer(out);
        let actions = self.experts().iter().filter(|_| run.setup.loss == Loss::Linear);
        // The prefix also keeps a spreadsheet from reading a name as a formula.
        let weights = actions.map(|name| format!("weight of {name}"));
        let header = ["round", "prediction", "lo", "hi"].map(str::to_owned);
        table.write_record(header.into_iter().chain(weights)).map_err(failed)?;
        run.plays(self, progress, &mut |Played { round, prediction, weights }| {
            let (lo, hi) = decimal_bounds(&prediction);
            table.serialize((round, prediction.approx(), lo, hi, weights)).map_err(failed)
        })?;
        table.flush().map_err(|cause| failed(cause.into()))
    }
}

/// Doubles whose shortest decimals enclose the quantity. A spreadsheet would read `1/2` as a date.
fn decimal_bounds(quantity: &Quantity) -> (f64, f64) {
    let is_decimal = |value: &&Number| value.to_f64().to_string().parse().as_ref() == Ok(*value);
    if let Some(value) = quantity.exact().filter(is_decimal) {
        return (value.to_f64(), value.to_f64());
    }
    // A bound is within half a unit of its double, and so is a double of its shortest decimal.
    let lo = quantity.lo().map_or(f64::NEG_INFINITY, |lo| lo.to_f64().next_down());
    (lo, quantity.hi().map_or(f64::INFINITY, |hi| hi.to_f64().next_up()))
}
