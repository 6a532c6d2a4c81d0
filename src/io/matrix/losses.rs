//! A table with a row of losses for each round, and perhaps another with the signals.

use std::collections::BTreeSet;

use crate::io::{Forecasts, InputError, quoted};
use crate::limits::games::MONITORED_OUTCOMES;
use crate::setting::experts::Range;
use crate::setting::matrix::{GameError, Matrix, Monitored};

/// Refuses a table that has one action only, or a loss outside the range.
pub(crate) fn require_losses(losses: &Forecasts, range: &Range) -> Result<(), InputError> {
    if losses.experts().len() < 2 {
        let cause = "needs a column of losses for each of 2 or more actions";
        return Err(losses.source().error(cause));
    }
    let (lo, hi) = range.ends();
    let mut rows = losses.rows()?;
    while let Some(row) = rows.next_row()? {
        if let Some(at) = row.x.iter().position(|loss| loss < lo || hi < loss) {
            let cause = format!(
                "the loss {} lies outside [{lo}, {hi}]; give the span of the losses with --range LO:HI",
                quoted(row.x[at].to_string())
            );
            return Err(InputError::at(losses.name(), row.line, &losses.experts()[at], cause));
        }
    }
    Ok(())
}

/// The distinct outcomes of two tables of one shape, in the order in which they first occur.
pub(crate) fn monitored(losses: &Forecasts, signals: &Forecasts) -> Result<Monitored, InputError> {
    let rounds = losses.count_rows()?;
    let actions = losses.experts().len();
    if (signals.count_rows()?, signals.experts().len()) != (rounds, actions) {
        let cause = format!("must have {rounds} rows of {actions} signals, like the losses");
        return Err(signals.source().error(cause));
    }
    let mut known = BTreeSet::new();
    let mut outcomes = Vec::new();
    let mut lost = losses.rows()?;
    let mut shown = signals.rows()?;
    while let Some((lost, shown)) = lost.next_row()?.zip(shown.next_row()?) {
        let outcome = [&lost.x[..], &shown.x].concat();
        if known.insert(outcome.clone()) {
            outcomes.push(outcome);
        }
        if outcomes.len() > MONITORED_OUTCOMES {
            return Err(signals.source().error(GameError::TooManyOutcomes));
        }
    }
    let matrix = |first: usize| {
        let row = |action: usize| outcomes.iter().map(|it| it[first + action].clone()).collect();
        let rows: Vec<Vec<_>> = (0..actions).map(row).collect();
        Matrix::try_from(rows).map_err(|cause| losses.source().error(cause))
    };
    Ok(Monitored::new(matrix(0)?, matrix(actions)?))
}
