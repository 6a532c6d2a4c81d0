use serde::{Deserialize, Serialize};

use crate::limits::games::{GAME_CELLS, MONITORED_ACTIONS, MONITORED_OUTCOMES};
use crate::num::{Field, Number};

/// Exact numbers with a row for each action and a column for each outcome. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<Number>>")]
pub struct Matrix(Vec<Vec<Number>>);

/// Why a game cannot be set up or solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// No cells, or rows of different lengths.
    #[error("a matrix needs at least one cell, and rows of one length")]
    NotRectangular,
    /// More than `GAME_CELLS` cells.
    #[error("the game has more than the limit of {GAME_CELLS} cells")]
    TooManyCells,
    /// Past `GAME_EFFORT`.
    #[error(
        "the game is past the limit for an exact solution at its size and number of digits; \
         round the payoffs or remove actions"
    )]
    TooHard,
    /// The loss and feedback matrices differ in shape.
    #[error("the losses and the signals must have the same actions and outcomes")]
    ShapesDiffer,
    /// Past `MONITORED_ACTIONS` or `MONITORED_OUTCOMES`.
    #[error(
        "partial monitoring is limited to {MONITORED_ACTIONS} actions and {MONITORED_OUTCOMES} \
         distinct outcomes"
    )]
    TooManyOutcomes,
    /// No `K` has `L = KH`.
    #[error(
        "no matrix K has L = KH: the losses of action {} are not a linear combination of the \
         actions' signals, so they have no unbiased estimate",
        .action + 1
    )]
    NoFactor {
        /// The first action, from 0, whose losses the signals do not determine.
        action: usize,
    },
}

impl TryFrom<Vec<Vec<Number>>> for Matrix {
    type Error = GameError;

    fn try_from(rows: Vec<Vec<Number>>) -> Result<Self, GameError> {
        let width = rows.first().map_or(0, Vec::len);
        if width == 0 || rows.iter().any(|row| row.len() != width) {
            Err(GameError::NotRectangular)
        } else {
            Ok(Self(rows))
        }
    }
}

impl Matrix {
    /// The matrix whose cells are `cell(row, column)`, called row by row.
    ///
    /// # Panics
    /// If there are no rows or no columns.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut cell: impl FnMut(usize, usize) -> Number,
    ) -> Self {
        assert!(rows > 0 && columns > 0, "a matrix needs at least one cell");
        Self((0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect())
    }

    /// The number of rows.
    pub(crate) fn actions(&self) -> usize {
        self.0.len()
    }

    /// The number of columns.
    pub(crate) fn outcomes(&self) -> usize {
        self.0[0].len()
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<Number>] {
        &self.0
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = Vec<Number>> {
        (0..self.outcomes()).map(|y| self.0.iter().map(|row| row[y].clone()).collect())
    }

    pub(crate) fn rows_in<T: Field>(&self) -> Vec<Vec<T>> {
        self.0.iter().map(|row| row.iter().map(T::of).collect()).collect()
    }

    pub(crate) fn columns_in<T: Field>(&self) -> Vec<Vec<T>> {
        let column = |y: usize| self.0.iter().map(|row| T::of(&row[y])).collect();
        (0..self.outcomes()).map(column).collect()
    }

    /// The smallest and the largest cell.
    pub(crate) fn range(&self) -> (&Number, &Number) {
        let first = &self.0[0][0];
        self.0.iter().flatten().fold((first, first), |(lo, hi), cell| (lo.min(cell), hi.max(cell)))
    }

    /// The largest cell less the smallest.
    pub(crate) fn spread(&self) -> Number {
        let (lo, hi) = self.range();
        Number::from_dashu(hi.to_dashu() - lo.to_dashu())
    }

    /// The same game with its cells moved and scaled to run from 0 to 1, or all 0.
    pub(crate) fn in_unit_range(&self) -> Self {
        let lo = self.range().0.to_dashu();
        let spread = self.spread().to_dashu();
        Self::from_fn(self.actions(), self.outcomes(), |row, column| {
            if spread.is_zero() {
                Number::ZERO
            } else {
                Number::from_dashu((self.0[row][column].to_dashu() - &lo) / &spread)
            }
        })
    }
}
