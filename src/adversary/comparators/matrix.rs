use std::collections::HashMap;

use super::descent::Effort;
use crate::setting::linear::Example;

/// The fewest and the most evaluations in one search.
const EVALUATIONS: (usize, usize) = (70, 20_000);

/// The rows y·x in doubles, over only the columns that occur.
#[derive(Default)]
pub(super) struct Matrix {
    ends: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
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
        for (column, value) in row {
            self.columns.push(column);
            self.values.push(value);
        }
        self.ends.push(self.values.len());
    }

    pub(super) fn width(&self) -> usize {
        self.origins.len()
    }

    fn rows(&self) -> impl Iterator<Item = (&[u32], &[f64])> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&from, &to)| (&self.columns[from..to], &self.values[from..to]))
    }

    /// Σ loss(y·u·x), where `loss` also gives its derivative. The gradient is written.
    pub(super) fn loss(
        &self,
        u: &[f64],
        gradient: &mut [f64],
        loss: impl Fn(f64) -> (f64, f64),
    ) -> f64 {
        gradient.fill(0.0);
        let row_loss = |(columns, values): (&[u32], &[f64])| {
            let (value, slope) = loss(margin(columns, values, u));
            if slope != 0.0 {
                for (&j, x) in columns.iter().zip(values) {
                    gradient[j as usize] += slope * x;
                }
            }
            value
        };
        self.rows().map(row_loss).sum()
    }

    /// The row with the smallest y·u·x, and that margin.
    pub(super) fn worst_row(&self, u: &[f64]) -> Option<(usize, f64)> {
        let margins = self.rows().map(|(columns, values)| margin(columns, values, u));
        margins.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The length of each column with `ridge` added to its square: the unit that a search uses.
    pub(super) fn units(&self, ridge: f64) -> Vec<f64> {
        let mut squares = vec![ridge; self.width()];
        for (&j, x) in self.columns.iter().zip(&self.values) {
            squares[j as usize] += x * x;
        }
        squares.into_iter().map(f64::sqrt).collect()
    }

    /// What so many multiplications buy, in memory that stays in proportion to the non-zeros.
    pub(super) fn effort(&self, work: usize) -> Effort {
        let memory = (self.values.len() / self.width().max(1)).clamp(3, 40);
        let cost = 2 * self.values.len() + (4 * memory + 20) * self.width() + 1;
        Effort { evaluations: (work / cost).clamp(EVALUATIONS.0, EVALUATIONS.1), memory }
    }
}

#[inline]
fn margin(columns: &[u32], values: &[f64], u: &[f64]) -> f64 {
    columns.iter().zip(values).map(|(&j, x)| u[j as usize] * x).sum()
}
