//! The table of predictions that comes out of a run.

use std::io::Write;

use super::Forecasts;
use super::error::printable;
use crate::engine::Progress;
use crate::engine::experts::{Played, Run};
use crate::learner::Fault;
use crate::setting::experts::Loss;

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
        let actions = if run.setup.loss == Loss::Linear { self.experts() } else { &[] };
        table.write_record(predictions_header(actions)).map_err(failed)?;
        // A failure to write is no fault of the row that was being read.
        let mut written = Ok(());
        let played = run.plays(self, progress, &mut |Played { round, prediction, weights }| {
            written = table.serialize((round, prediction.to_decimals().map(with_point), weights));
            written.as_ref().copied().map_err(|_| Fault::Invalid(String::new()))
        });
        written.map_err(failed).and(played)?;
        table.flush().map_err(|cause| failed(cause.into()))
    }
}

/// The header of a table of predictions, with a column for the weight of each action.
pub(crate) fn predictions_header(actions: &[String]) -> impl Iterator<Item = String> {
    // The prefix also keeps a spreadsheet from reading a name as a formula.
    let weights = actions.iter().map(|name| format!("weight of {}", printable(name)));
    ["round", "prediction", "lo", "hi"].map(str::to_owned).into_iter().chain(weights)
}

/// With a point in every cell, a column is read as floats even if all its values are whole.
fn with_point(decimal: String) -> String {
    let is_whole = decimal.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit());
    if is_whole { decimal + ".0" } else { decimal }
}
