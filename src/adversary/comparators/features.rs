//! A kernel's feature space in coordinates, by pivoted Cholesky factorisation of the Gram matrix.
//!
//! The search for a linear comparator then serves kernels too, and f rests on the pivots alone.

use super::descent::dot;
use super::matrix::Matrix;
use crate::learner::linear::Kernel;
use crate::setting::linear::{Example, KernelKind, Sparse};

/// Entries of the factor, and the fewest and most pivots that they allow.
const ENTRIES: usize = 1_000_000;
const PIVOTS: (usize, usize) = (10, 600);
/// A pivot below this share of κ would make the coefficients too large to round.
const SMALLEST_PIVOT: f64 = 1e-9;

pub(super) struct Features {
    pub(super) matrix: Matrix,
    /// The coordinates of the pivots: a lower triangle.
    triangle: Vec<Vec<f64>>,
}

impl Features {
    pub(super) fn new(kernel: &KernelKind, instances: &[Example]) -> Self {
        let points: Vec<Sparse<f64>> = instances.iter().map(|e| e.x.to_field()).collect();
        let mut residuals: Vec<f64> = points.iter().map(|x| kernel.diagonal(x)).collect();
        let floor = SMALLEST_PIVOT * residuals.iter().copied().fold(0.0, f64::max);
        let most = (ENTRIES / points.len().max(1)).clamp(PIVOTS.0, PIVOTS.1);
        let mut rows = vec![Vec::new(); points.len()];
        let mut pivots = Vec::new();
        while pivots.len() < most
            && let Some((pivot, &square)) =
                residuals.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))
            && square > floor
        {
            let known = rows[pivot].clone();
            for ((row, x), residual) in rows.iter_mut().zip(&points).zip(&mut residuals) {
                let value = (kernel.value(x, &points[pivot]) - dot(row, &known)) / square.sqrt();
                *residual -= value * value;
                row.push(value);
            }
            pivots.push(pivot);
        }
        let mut matrix = Matrix::default();
        for (row, example) in rows.iter().zip(instances) {
            let entries = (0..).zip(row).filter(|entry| entry.1.abs() > 1e-100);
            matrix.push(entries.map(|(column, value)| (column, example.y.times(*value))));
        }
        let triangle = pivots.iter().map(|&pivot| std::mem::take(&mut rows[pivot])).collect();
        matrix.origins = pivots;
        Self { matrix, triangle }
    }

    /// The α for which Σ αⱼK(zⱼ, ·) over the pivots has the coordinates `u`.
    pub(super) fn coefficients(&self, mut u: Vec<f64>) -> Vec<f64> {
        for (j, row) in self.triangle.iter().enumerate().rev() {
            let alpha = u[j] / row[j];
            for (rest, value) in u[..j].iter_mut().zip(row) {
                *rest -= alpha * value;
            }
            u[j] = alpha;
        }
        u
    }
}
