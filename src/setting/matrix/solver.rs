//! The cost of an exact pivot grows with the square of the digits. So a game of long numbers is
//! first solved roughly, and then exactly on the actions that matter, adding any that do better.

use dashu_base::BitTest;
use dashu_ratio::RBig;

use super::{GameError, Matrix, Solution};
use crate::num::Number;

/// Bits to which the rough game is rounded.
const ROUGH_BITS: usize = 14;

impl Matrix {
    /// The exact value and optimal strategies of the game in which these are the row player's losses.
    ///
    /// # Errors
    /// If the game is past `GAME_CELLS` or
    /// `GAME_EFFORT`.
    pub fn solve(&self) -> Result<Solution, GameError> {
        self.solve_with_progress(&mut |_| {})
    }

    /// `on_pivot` hears an estimate of the share of the work that is done. It hears 0 each time
    /// that the simplex method starts, on the game or on a part of it.
    pub(crate) fn solve_with_progress(
        &self,
        on_pivot: &mut dyn FnMut(f64),
    ) -> Result<Solution, GameError> {
        let constraints = self.constraints()?;
        if constraints.iter().flatten().all(|entry| entry.bit_len() <= 2 * ROUGH_BITS) {
            return self.simplex(on_pivot);
        }
        let unit = self.in_unit_range();
        let rounded = |i: usize, y: usize| {
            Number::from((unit.rows()[i][y].to_f64() * f64::from(1 << ROUGH_BITS)) as i64)
        };
        let rough = Self::from_fn(self.actions(), self.outcomes(), rounded).simplex(on_pivot)?;
        let mut rows = support(&rough.row);
        let mut columns = support(&rough.column);
        loop {
            let cell = |i: usize, y: usize| self.rows()[rows[i]][columns[y]].clone();
            let part = Self::from_fn(rows.len(), columns.len(), cell).simplex(on_pivot)?;
            let value = part.value.to_dashu();
            let against_q = |i: usize| mean(&part.column, |y| &self.rows()[i][columns[y]]);
            let against_p = |y: usize| mean(&part.row, |i| &self.rows()[rows[i]][y]);
            let better_rows = others(self.actions(), &rows, |i| against_q(i) < value);
            let better_columns = others(self.outcomes(), &columns, |y| against_p(y) > value);
            if better_rows.is_empty() && better_columns.is_empty() {
                let row = spread_over(self.actions(), &rows, part.row);
                let column = spread_over(self.outcomes(), &columns, part.column);
                return Ok(Solution { value: part.value, row, column });
            }
            rows.extend(better_rows);
            columns.extend(better_columns);
        }
    }

    /// Refuses a game that is past a limit, without solving it.
    pub(crate) fn check_solvable(&self) -> Result<(), GameError> {
        self.constraints().map(drop)
    }
}

fn support(strategy: &[Number]) -> Vec<usize> {
    (0..strategy.len()).filter(|&at| !strategy[at].is_zero()).collect()
}

fn mean<'a>(strategy: &[Number], loss: impl Fn(usize) -> &'a Number) -> RBig {
    let terms = strategy.iter().enumerate().map(|(at, p)| p.to_dashu() * loss(at).to_dashu());
    terms.fold(RBig::ZERO, |sum, term| sum + term)
}

fn others(size: usize, used: &[usize], is_better: impl Fn(usize) -> bool) -> Vec<usize> {
    (0..size).filter(|at| !used.contains(at) && is_better(*at)).collect()
}

fn spread_over(size: usize, used: &[usize], probabilities: Vec<Number>) -> Vec<Number> {
    let mut strategy = vec![Number::ZERO; size];
    for (&at, probability) in used.iter().zip(probabilities) {
        strategy[at] = probability;
    }
    strategy
}
