//! A table with a row of losses for each round, and perhaps another with the signals.

use std::collections::BTreeMap;

use crate::io::{Forecasts, InputError, quoted};
use crate::limits::games::{CASE_ROUNDS, HELD_CELLS, MONITORED_OUTCOMES};
use crate::num::{Number, Rational};
use crate::setting::experts::Range;
use crate::setting::matrix::{Contest, GameError, Matrix, Method, Opponent};

pub(crate) struct LossTable {
    pub(crate) losses: Forecasts,
    signals: Option<Forecasts>,
    range: Option<Range>,
    pub(crate) rounds: usize,
}

impl LossTable {
    pub(crate) fn new(
        losses: Forecasts,
        signals: Option<Forecasts>,
        range: Option<Range>,
    ) -> Result<Self, InputError> {
        let rounds = losses.count_rows()?;
        let actions = losses.experts().len();
        if actions < 2 {
            return Err(losses
                .source()
                .error("needs a column of losses for each of 2 or more actions"));
        }
        if let Some(signals) = &signals
            && (signals.count_rows()?, signals.experts().len()) != (rounds, actions)
        {
            let cause = format!("must have {rounds} rows of {actions} signals, like the losses");
            return Err(signals.source().error(cause));
        }
        Ok(Self { losses, signals, range, rounds })
    }

    /// Whether [`contest`](Self::contest) holds every round.
    pub(crate) fn fits_in_memory(&self) -> bool {
        self.rounds <= CASE_ROUNDS && self.rounds * self.losses.experts().len() <= HELD_CELLS
    }

    /// Shows each round's losses, mapped onto [0,1], and signals, which are else the losses.
    pub(crate) fn each_round<E: From<InputError>>(
        &self,
        mut visit: impl FnMut(&[Number], &[Number]) -> Result<(), E>,
    ) -> Result<(), E> {
        let scale = self.range.as_ref().map(Range::offset_and_width::<Rational>);
        let scale =
            scale.map(|(lo, width)| (Number::from(lo).to_dashu(), Number::from(width).to_dashu()));
        let (lo, hi) = self.range.as_ref().unwrap_or(&Range::UNIT).ends();
        let mut rows = self.losses.rows()?;
        let mut signals = self.signals.as_ref().map(Forecasts::rows).transpose()?;
        while let Some(row) = rows.next_row()? {
            if let Some(at) = row.x.iter().position(|loss| loss < lo || hi < loss) {
                let cause = format!(
                    "the loss {} lies outside [{lo}, {hi}]; give the span of the losses with --range LO:HI",
                    quoted(row.x[at].to_string())
                );
                let column = &self.losses.experts()[at];
                return Err(InputError::at(self.losses.name(), row.line, column, cause).into());
            }
            if let Some((offset, width)) = &scale {
                let mapped = |loss: &Number| Number::from_dashu((loss.to_dashu() - offset) / width);
                for loss in &mut row.x {
                    *loss = mapped(loss);
                }
            }
            let shown = signals.as_mut().map(|rows| rows.next_row()).transpose()?.flatten();
            visit(&row.x, shown.map_or(&row.x, |shown| &shown.x))?;
        }
        Ok(())
    }

    /// The rounds as a contest. Of a long file it holds only what a forecaster's tuning needs.
    pub(crate) fn contest(&self) -> Result<Contest, InputError> {
        let size = self.losses.experts().len();
        let is_whole = self.fits_in_memory();
        let mut losses = vec![Vec::new(); size];
        let mut signals = vec![Vec::new(); size];
        let mut known = BTreeMap::new();
        let mut sequence = Vec::new();
        let push = |matrix: &mut [Vec<Number>], column: &[Number]| {
            for (row, cell) in matrix.iter_mut().zip(column) {
                row.push(cell.clone());
            }
        };
        if !is_whole && self.signals.is_none() {
            let losses = Matrix::from_fn(size, 1, |_, _| Number::ZERO);
            return Ok(Contest::new(losses, Opponent::Worst, self.rounds, Method::Tree));
        }
        self.each_round(|lost, shown| {
            let next = losses[0].len();
            let mut column = losses[0].len();
            // Only `L = KH` needs the distinct outcomes.
            if let Some(table) = &self.signals {
                column = *known.entry([lost, shown].concat()).or_insert(next);
                if column == MONITORED_OUTCOMES {
                    return Err(table.source().error(GameError::TooManyOutcomes));
                }
            }
            if column == next {
                push(&mut losses, lost);
                if self.signals.is_some() {
                    push(&mut signals, shown);
                }
            }
            sequence.extend(is_whole.then_some(column));
            Ok(())
        })?;
        let losses = Matrix::try_from(losses).map_err(|cause| self.losses.source().error(cause))?;
        let contest = Contest::new(losses, Opponent::Cycle(sequence), self.rounds, Method::Tree);
        Ok(Contest { signals: Matrix::try_from(signals).ok(), ..contest })
    }
}
