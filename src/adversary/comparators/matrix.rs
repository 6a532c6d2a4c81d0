use std::collections::HashMap;

use super::descent::Effort;
use crate::setting::linear::Example;

/// The fewest and the most evaluations in one search.
const EVALUATIONS: (usize, usize) = (70, 20_000);

/// The rows y·x in doubles, over only the columns that occur.
#[derive(Default)]
pub(super) struct Matrix {
    ends: Vec<usize>,
    /// The non-zeros of all rows, each with its column.
    entries: Vec<(u32, f64)>,
    /// What each column stands for: a coordinate, or with a kernel an example.
    pub(super) origins: Vec<usize>,
}

impl Matrix {
    pub(super) fn of(instances: &[Example]) -> Self {
        let mut matrix = Self::default();
        let mut known = HashMap::new();
        let mut origins = Vec::new();
        for Example { x, y } in instances {
            matrix.push(x.doubles().map(|(index, value)| {
                let column = *known.entry(index as u32).or_insert_with(|| {
                    origins.push(index);
                    origins.len() as u32 - 1
                });
                (column, y.times(value))
            }));
        }
        Self { origins, ..matrix }
    }

    pub(super) fn push(&mut self, row: impl Iterator<Item = (u32, f64)>) {
        self.entries.extend(row);
        self.ends.push(self.entries.len());
    }

    pub(super) fn width(&self) -> usize {
        self.origins.len()
    }

    fn rows(&self) -> impl Iterator<Item = &[(u32, f64)]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&from, &to)| &self.entries[from..to])
    }

    /// Σ loss(y·u·x), where `loss` also gives its derivative. The gradient is written.
    pub(super) fn loss(
        &self,
        u: &[f64],
        gradient: &mut [f64],
        loss: impl Fn(f64) -> (f64, f64),
    ) -> f64 {
        gradient.fill(0.0);
        let mut total = 0.0;
        for row in self.rows() {
            let (value, slope) = loss(margin(row, u));
            total += value;
            if slope != 0.0 {
                for (column, x) in row {
                    gradient[*column as usize] += slope * x;
                }
            }
        }
        total
    }

    /// The row with the smallest y·u·x, and that margin.
    pub(super) fn worst_row(&self, u: &[f64]) -> Option<(usize, f64)> {
        let margins = self.rows().map(|row| margin(row, u));
        margins.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The length of each column with `ridge` added to its square: the unit that a search uses.
    pub(super) fn units(&self, ridge: f64) -> Vec<f64> {
        let mut squares = vec![ridge; self.width()];
        for (column, x) in &self.entries {
            squares[*column as usize] += x * x;
        }
        squares.into_iter().map(f64::sqrt).collect()
    }

    /// What so many multiplications buy, in memory that stays in proportion to the non-zeros.
    pub(super) fn effort(&self, work: usize) -> Effort {
        let memory = (self.entries.len() / self.width().max(1)).clamp(3, 40);
        let cost = 2 * self.entries.len() + (4 * memory + 20) * self.width() + 1;
        Effort { evaluations: (work / cost).clamp(EVALUATIONS.0, EVALUATIONS.1), memory }
    }
}

#[inline]
fn margin(row: &[(u32, f64)], u: &[f64]) -> f64 {
    // Two sums, so that neither waits for the other.
    let (pairs, rest) = row.as_chunks();
    let term = |(column, x): &(u32, f64)| u[*column as usize] * x;
    let mut sums = [rest.first().map_or(0.0, term), 0.0];
    for [first, second] in pairs {
        sums[0] += term(first);
        sums[1] += term(second);
    }
    sums[0] + sums[1]
}
