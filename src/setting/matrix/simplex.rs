//! The simplex method on integers.
//!
//! With every loss made positive, the row player's problem is: maximise `Σx` subject to
//! `Σ_i x_i ℓ(i,y) ≤ 1` for each outcome `y`. The optimum is `1/V`, and the dual solution is the
//! column player's strategy. Each entry of the tableau is a minor of the first one, so all the
//! divisions are exact and no fraction is ever reduced (Edmonds' integer pivoting).

use dashu_base::{BitTest, EstimatedLog2, Gcd};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{GameError, Matrix, Solution};
use crate::limits::games::{GAME_CELLS, GAME_EFFORT};
use crate::num::Number;

/// Pivots without progress after which Bland's rule, which cannot cycle, takes over.
const PATIENCE: usize = 20;

struct Tableau {
    /// A line per constraint, then the objective. The last entry of each is its right-hand side.
    lines: Vec<Vec<IBig>>,
    denominator: IBig,
    /// The variable of each line and of each column: the actions first, then the slacks.
    basic: Vec<usize>,
    free: Vec<usize>,
}

impl Matrix {
    pub(super) fn simplex(&self, on_pivot: &mut dyn FnMut(f64)) -> Result<Solution, GameError> {
        let actions = self.actions();
        let outcomes = self.outcomes();
        let mut lines = self.constraints()?;
        let scales: Vec<_> = lines.iter().map(|line| line[actions].clone()).collect();
        lines.push((0..=actions).map(|i| -IBig::from(i < actions)).collect());

        let free = (0..actions).collect();
        let basic = (actions..actions + outcomes).collect();
        let mut tableau = Tableau { lines, denominator: IBig::ONE, basic, free };
        tableau.optimise(on_pivot);

        let objective = &tableau.lines[outcomes];
        let share = |part: IBig| RBig::from_parts_signed(part, objective[actions].clone());
        let mut row = vec![Number::ZERO; actions];
        let mut column = vec![Number::ZERO; outcomes];
        for (line, &variable) in tableau.lines.iter().zip(&tableau.basic) {
            if let Some(probability) = row.get_mut(variable) {
                *probability = Number::from_dashu(share(line[actions].clone()));
            }
        }
        for (price, variable) in objective.iter().zip(&tableau.free) {
            if let Some(y) = variable.checked_sub(actions) {
                column[y] = Number::from_dashu(share(price * &scales[y]));
            }
        }
        let above_least =
            (share(tableau.denominator.clone()) - RBig::ONE) * self.spread().to_dashu();
        let value = Number::from_dashu(above_least + self.range().0.to_dashu());
        Ok(Solution { value, row, column })
    }

    /// One line for each outcome, with the losses mapped onto [1,2].
    pub(super) fn constraints(&self) -> Result<Vec<Vec<IBig>>, GameError> {
        let cells = self.actions() * self.outcomes();
        let shorter = self.actions().min(self.outcomes());
        if cells > GAME_CELLS {
            return Err(GameError::TooManyCells);
        }
        let most_words = ((GAME_EFFORT / (cells * shorter) as f64).sqrt() - 16.0) / shorter as f64;
        let unit = self.in_unit_range();
        let constraint = |y: usize| {
            let losses = unit.rows().iter().map(|row| row[y].to_dashu() + RBig::ONE);
            integer_line(losses.collect(), 64.0 * most_words)
        };
        (0..self.outcomes()).map(constraint).collect()
    }
}

/// The constraint `coefficients · x ≤ 1`, multiplied by its common denominator.
fn integer_line(coefficients: Vec<RBig>, most_bits: f64) -> Result<Vec<IBig>, GameError> {
    let unit = coefficients.iter().map(RBig::denominator).try_fold(UBig::ONE, |unit, next| {
        let unit = next / next.gcd(&unit) * unit;
        if unit.bit_len() as f64 > most_bits { Err(GameError::TooHard) } else { Ok(unit) }
    })?;
    let whole = |value: &RBig| value.numerator() * (&unit / value.denominator());
    Ok(coefficients.iter().chain([&RBig::ONE]).map(whole).collect())
}

impl Tableau {
    fn optimise(&mut self, on_pivot: &mut dyn FnMut(f64)) {
        let mut stalled = 0;
        let mut pivots = 0.0;
        while let Some(column) = self.entering(stalled >= PATIENCE) {
            // The pivots to come are not known. Each column that still improves counts as one.
            let objective = &self.lines[self.basic.len()];
            let improving = objective.iter().filter(|price| **price < IBig::ZERO).count();
            on_pivot(pivots / (pivots + improving as f64));
            pivots += 1.0;
            let line = self.leaving(column);
            stalled = if self.lines[line][self.free.len()].is_zero() { stalled + 1 } else { 0 };
            self.pivot(line, column);
        }
    }

    fn entering(&self, is_stalled: bool) -> Option<usize> {
        let objective = &self.lines[self.basic.len()];
        let improving = (0..self.free.len()).filter(|&column| objective[column] < IBig::ZERO);
        if is_stalled {
            return improving.min_by_key(|&column| self.free[column]);
        }
        // The steepest edge, roughly. Any improving column is right; this one takes fewer pivots.
        let length = |column: usize| {
            let gain = objective[column].log2_est();
            let entries = self.lines.iter().map(|line| &line[column]).chain([&self.denominator]);
            let squares = entries.map(|entry| pxfm::f_exp2f(2.0 * (entry.log2_est() - gain)));
            (squares.sum::<f32>(), column)
        };
        improving.map(length).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, column)| column)
    }

    fn leaving(&self, column: usize) -> usize {
        let last = self.free.len();
        let binding = (0..self.basic.len()).filter(|&line| self.lines[line][column] > IBig::ZERO);
        let tightest = binding.min_by(|&a, &b| {
            let first = &self.lines[a];
            let second = &self.lines[b];
            let ratios = (&first[last] * &second[column]).cmp(&(&second[last] * &first[column]));
            ratios.then(self.basic[a].cmp(&self.basic[b]))
        });
        tightest.expect("positive losses bound the programme")
    }

    fn pivot(&mut self, at: usize, column: usize) {
        let mut pivot_line = std::mem::take(&mut self.lines[at]);
        let pivot = pivot_line[column].clone();
        for line in self.lines.iter_mut().filter(|line| !line.is_empty()) {
            let factor = line[column].clone();
            for (entry, above) in line.iter_mut().zip(&pivot_line) {
                *entry = (&*entry * &pivot - above * &factor) / &self.denominator;
            }
            line[column] = -factor;
        }
        pivot_line[column] = std::mem::replace(&mut self.denominator, pivot);
        self.lines[at] = pivot_line;
        std::mem::swap(&mut self.basic[at], &mut self.free[column]);
    }
}
