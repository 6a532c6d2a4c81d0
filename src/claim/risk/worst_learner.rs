//! The learner that is most likely to break a bound on its total risk.

use serde::{Deserialize, Serialize};

use super::within;
use crate::claim::{Case, Stop};
use crate::limits::games::{PROGRAMME_STATES, PROGRAMME_STEPS};
use crate::num::{Field, Number, Real, floor};

/// Probabilities are multiples of `1 / UNIT`, which leaves room to multiply by any grid.
const UNIT: u64 = 1 << 47;

/// All learners that pick each next risk from the multiples of `1 / grid`, knowing their mistakes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GridLearners {
    pub(crate) horizon: usize,
    pub(crate) grid: u16,
    pub(crate) delta: Number,
}

impl GridLearners {
    /// The largest probability that the total risk ever exceeds `bound(M)`, with `M` mistakes so far.
    ///
    /// The state is `M` and the total risk. The induction runs in whole numbers and rounds down,
    /// so each round loses less than one unit, and the result encloses the true value.
    pub(crate) fn worst_failure<T: Real>(&self, bound: &dyn Fn(usize) -> T) -> Result<T, Stop> {
        let n = self.horizon;
        let grid = usize::from(self.grid);
        let most_allowed = |mistakes: usize| {
            let total = floor(&(bound(mistakes) * T::count(grid)).smaller(&T::count(n * grid)));
            total.ok_or_else(|| Stop::Undecided("the bound is too near a point of the grid".into()))
        };
        let allowed = (0..=n).map(most_allowed).collect::<Result<Vec<_>, _>>()?;
        let ended = |&allowed: &i64| -> Vec<u64> {
            (0..=n * grid).map(|total| if total as i64 > allowed { UNIT } else { 0 }).collect()
        };
        let mut failure: Vec<_> = allowed.iter().map(ended).collect();
        for t in (0..n).rev() {
            // In rising order each entry is replaced only after its last use.
            for mistakes in 0..=t {
                let [right, wrong] = &mut failure[mistakes..mistakes + 2] else { continue };
                let unbroken = usize::try_from(allowed[mistakes] + 1).unwrap_or(0);
                for total in 0..unbroken.min(t * grid + 1) {
                    let next = right[total..=total + grid].iter().zip(&wrong[total..]).zip(0..);
                    let mix = |((right, wrong), risk)| (grid as u64 - risk) * right + risk * wrong;
                    right[total] = next.map(mix).max().unwrap_or(0) / grid as u64;
                }
            }
        }
        let probability = |units: u64| T::ratio(units as i64, UNIT as i64);
        Ok(probability(failure[0][0]).hull(&probability(failure[0][0] + n as u64)))
    }

    fn steps(&self) -> f64 {
        (self.horizon as f64).power(3) * (f64::from(self.grid) + 1.0).square() / 3.0
    }
}

impl Case for GridLearners {
    fn size(&self) -> usize {
        (self.steps() / 200.0) as usize + 3
    }

    fn validate(&self) -> Result<(), String> {
        if self.horizon == 0 || self.grid == 0 {
            return Err("the horizon and the grid must be positive".into());
        }
        let states = (self.horizon as f64).square() * f64::from(self.grid);
        within(states, PROGRAMME_STATES, "states in a programme")?;
        within(self.steps(), PROGRAMME_STEPS, "steps in a programme")
    }
}
