//! The worst tail among the martingales on a lattice.

use serde::{Deserialize, Serialize};

use super::within;
use crate::claim::Case;
use crate::limits::games::{PROGRAMME_STATES, PROGRAMME_STEPS};
use crate::num::{Field, Number, Rational};

/// All martingales, of any length, that pick each step from a menu, knowing the past, or stop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Martingales {
    pub(crate) grid: u16,
    /// `(a, b)` is the step of mean 0 that is `a/grid` or `−b/grid`. Its variance is `ab/grid²`.
    pub(crate) steps: Vec<(u16, u16)>,
    /// `S`
    pub(crate) sum: Number,
    /// `K`
    pub(crate) variance: Number,
}

impl Martingales {
    /// `S` rounded up to the lattice of sums, and `K` rounded down to that of variances.
    fn in_units(&self) -> (usize, usize) {
        let grid = Rational::int(self.grid.into());
        let whole = |value: Rational| usize::try_from(value.to_integer()).unwrap_or(usize::MAX);
        let sum = (self.sum.to_rational() * &grid).ceil();
        (whole(sum), whole(self.variance.to_rational() * grid.square()))
    }

    /// The largest `P(ΣZ ≥ S and V ≤ K)`.
    ///
    /// The state is the variance left and the distance to `S`. Each step spends variance, at least
    /// as much as it moves, so time needs no axis and only distances up to the variance matter.
    pub(crate) fn worst_tail<T: Field>(&self) -> T {
        let (target, budget) = self.in_units();
        let law = |&(a, b): &(u16, u16)| {
            let chance = |part: u16| T::ratio(part.into(), i64::from(a) + i64::from(b));
            (usize::from(a), usize::from(b), chance(b), chance(a))
        };
        let steps: Vec<_> = self.steps.iter().map(law).collect();
        let mut tails: Vec<Vec<T>> = Vec::new();
        let tail = |row: &[T], distance: usize| row.get(distance).cloned().unwrap_or_else(T::zero);
        for left in 0..=budget {
            let worst = |distance: usize| {
                let affordable = steps.iter().filter(|(a, b, ..)| a * b <= left);
                affordable.fold(T::zero(), |worst, (a, b, up, down)| {
                    let row = &tails[left - a * b];
                    let nearer = tail(row, distance.saturating_sub(*a));
                    worst.larger(&(nearer * up + tail(row, distance + b) * down))
                })
            };
            let farthest = left.min(target.saturating_add(budget - left));
            tails.push(std::iter::once(T::one()).chain((1..=farthest).map(worst)).collect());
        }
        tail(&tails[budget], target)
    }

    fn states(&self) -> f64 {
        (self.in_units().1 as f64 + 1.0).square() / 2.0
    }
}

impl Case for Martingales {
    fn size(&self) -> usize {
        (self.states() * self.steps.len() as f64 / 20.0) as usize + 2
    }

    fn validate(&self) -> Result<(), String> {
        let is_bounded = |part: &u16| (1..=self.grid).contains(part);
        if self.steps.is_empty() || !self.steps.iter().all(|(a, b)| is_bounded(a) && is_bounded(b))
        {
            return Err("the steps must be pairs of numbers from 1 to the grid".into());
        }
        if self.sum <= Number::ZERO || self.variance <= Number::ZERO {
            return Err("the sum and the variance must be positive".into());
        }
        within(self.states(), PROGRAMME_STATES, "states in a programme")?;
        within(self.states() * self.steps.len() as f64, PROGRAMME_STEPS, "steps in a programme")
    }
}
