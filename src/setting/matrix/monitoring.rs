//! Partial monitoring: the exact solution of `L = KH`.

use dashu_ratio::RBig;

use super::{GameError, Matrix};
use crate::limits::games::{MONITORED_ACTIONS, MONITORED_OUTCOMES};
use crate::num::Number;

/// The matrix `K` that turns signals into losses, and the constant `W` of the regret bounds.
#[derive(Clone, Debug)]
pub struct Monitoring {
    /// `None` is the identity, of any size.
    factor: Option<Matrix>,
    second_moment: Number,
}

impl Monitoring {
    /// Bandit feedback: each action's signal is its own loss, in [0, 1].
    pub(crate) const BANDIT: Self = Self { factor: None, second_moment: Number::ONE };

    /// Solves `losses = K × signals`.
    ///
    /// # Errors
    /// If there is no such `K`, or the matrices differ in shape or are too large.
    pub fn new(losses: &Matrix, signals: &Matrix) -> Result<Self, GameError> {
        let actions = losses.actions();
        let outcomes = losses.outcomes();
        if (actions, outcomes) != (signals.actions(), signals.outcomes()) {
            return Err(GameError::ShapesDiffer);
        }
        if actions > MONITORED_ACTIONS || outcomes > MONITORED_OUTCOMES {
            return Err(GameError::TooManyOutcomes);
        }
        // One equation per outcome, `h(·,y) · k_i = ℓ(i,y)`, for all the rows `k_i` at once.
        let equation = |y: usize| {
            signals.rows().iter().chain(losses.rows()).map(|row| row[y].to_dashu()).collect()
        };
        let mut equations: Vec<Vec<RBig>> = (0..outcomes).map(equation).collect();
        let pivots = eliminate(&mut equations, actions);
        let is_unmet =
            |&i: &usize| equations[pivots.len()..].iter().any(|e| !e[actions + i].is_zero());
        if let Some(action) = (0..actions).find(is_unmet) {
            return Err(GameError::NoFactor { action });
        }
        let factor = Matrix::from_fn(actions, actions, |i, j| {
            let solved = pivots.iter().position(|&pivot| pivot == j);
            solved.map_or(Number::ZERO, |at| Number::from_dashu(equations[at][actions + i].clone()))
        });
        Ok(Self { second_moment: second_moment(&factor, signals), factor: Some(factor) })
    }

    /// `K`, unless the feedback is that of a bandit.
    pub fn factor(&self) -> Option<&Matrix> {
        self.factor.as_ref()
    }

    /// `W = max(1, max_{i,y} Σ_j (k_ij h_jy)²)`.
    pub fn second_moment(&self) -> &Number {
        &self.second_moment
    }

    /// The signals of the pricing game: 1 for a sale, when the price `i` is at most the limit `y`.
    pub fn sales(prices: usize) -> Matrix {
        Matrix::from_fn(prices, prices, |price, limit| Number::from(i64::from(price <= limit)))
    }
}

/// Gauss–Jordan elimination on the first `unknowns` columns. Returns the column of each pivot.
fn eliminate(equations: &mut [Vec<RBig>], unknowns: usize) -> Vec<usize> {
    let mut pivots = Vec::new();
    for column in 0..unknowns {
        let rank = pivots.len();
        let Some(found) = (rank..equations.len()).find(|&at| !equations[at][column].is_zero())
        else {
            continue;
        };
        equations.swap(rank, found);
        let unit: Vec<_> = equations[rank].iter().map(|e| e / &equations[rank][column]).collect();
        for equation in equations.iter_mut().filter(|equation| !equation[column].is_zero()) {
            let factor = equation[column].clone();
            for (entry, unit) in equation.iter_mut().zip(&unit) {
                *entry -= unit * &factor;
            }
        }
        equations[rank] = unit;
        pivots.push(column);
    }
    pivots
}

fn second_moment(factor: &Matrix, signals: &Matrix) -> Number {
    let mut largest = RBig::ONE;
    for k in factor.rows() {
        let mut sums = vec![RBig::ZERO; signals.outcomes()];
        for (k, h) in k.iter().zip(signals.rows()).filter(|(k, _)| !k.is_zero()) {
            let k = k.to_dashu();
            for (sum, h) in sums.iter_mut().zip(h) {
                *sum += (&k * h.to_dashu()).sqr();
            }
        }
        largest = sums.into_iter().fold(largest, RBig::max);
    }
    Number::from_dashu(largest)
}
