use std::cmp::Ordering;

use super::exact::Exact;
use super::{MistakeDriven, Reference, Scorer, Tuning};
use crate::learner::Fault;
use crate::num::{Field, Interval};
use crate::setting::linear::{Example, Label, NEAR, Vector, common_grid};

/// The classifier that a tuning names, with every sign certified.
///
/// Its instances have their intercept and doubling already. A clone is the hypothesis of that moment.
#[derive(Clone, Debug)]
pub struct Classifier {
    tuning: Tuning,
    enclosed: Reference<Interval>,
    /// The exact state lags behind by these updates, because most runs never consult it.
    exact: Exact,
    pending: Vec<Example>,
    /// A whole number whose product with every coordinate of R is whole.
    grid: Option<u64>,
}

impl Classifier {
    /// The classifier before any update.
    pub fn new(tuning: Tuning) -> Self {
        let enclosed = Reference::new(&tuning);
        let exact = Exact::new(tuning.kernel.as_ref());
        Self { tuning, enclosed, exact, pending: Vec::new(), grid: Some(1) }
    }

    /// The sign of the score of `x`.
    ///
    /// # Errors
    /// If the highest precision cannot tell it.
    pub fn sign(&mut self, x: &Vector) -> Result<Ordering, Fault> {
        if let Some(sign) = self.sign_in_doubles(x).or_else(|| self.sign_in_intervals(x)) {
            return Ok(sign);
        }
        for Example { x, y } in self.pending.drain(..) {
            self.exact.update(&x, y);
        }
        let sign = self.exact.sign(x, &self.tuning);
        sign.ok_or_else(|| Fault::Undecided("cannot tell the sign of the score".to_owned()))
    }

    /// The label for `x` under the tie rule. `None` is a tie that counts as a mistake.
    ///
    /// # Errors
    /// As [`sign`](Self::sign).
    pub(crate) fn predict(&mut self, x: &Vector) -> Result<Option<Label>, Fault> {
        self.sign(x).map(|sign| self.tuning.tie.predict(sign))
    }

    /// Learns as from a mistake on `x`, whatever the prediction was.
    pub fn update(&mut self, x: &Vector, y: Label) {
        self.enclosed.update(x, y);
        self.grid = common_grid(self.grid, x.grid());
        self.pending.push(Example { x: x.clone(), y });
    }

    /// Predicts, updates if that was wrong, and returns the prediction.
    ///
    /// # Errors
    /// As [`sign`](Self::sign).
    pub fn play(&mut self, Example { x, y }: &Example) -> Result<Option<Label>, Fault> {
        let prediction = self.predict(x)?;
        if prediction != Some(*y) {
            self.update(x, *y);
        }
        Ok(prediction)
    }

    pub(super) fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    fn is_perceptron(&self) -> bool {
        self.tuning.kind == MistakeDriven::Perceptron
    }

    /// The Perceptron's sign from one inner product of doubles and a bound on its error.
    ///
    /// Each Rᵢ is within its interval's width of the lower end, and each xᵢ within `NEAR` of its
    /// double. Adding k products errs by at most kε of their magnitudes, and by less than the
    /// smallest normal double through underflow. The factor 2 covers the rounding of the bound
    /// itself. After an overflow the bound is infinite or NaN, and decides nothing.
    fn sign_in_doubles(&self, x: &Vector) -> Option<Ordering> {
        let sums = self.enclosed.plain_weights().filter(|_| !x.has_extremes())?;
        let mut score = 0.0;
        let mut magnitude = 0.0;
        let mut spread = 0.0;
        for (index, value) in x.doubles() {
            let sum = sums.get(index);
            score += sum.lo() * value;
            magnitude += (sum.lo() * value).abs();
            spread += (sum.hi() - sum.lo()) * value.abs();
        }
        let relative = NEAR + (x.values().len() + 2) as f64 * f64::EPSILON;
        let error: f64 = 2.0 * (spread + relative * magnitude) + f64::MIN_POSITIVE;
        (f64::abs(score) > error).then(|| score.total_cmp(&0.0))
    }

    fn sign_in_intervals(&self, x: &Vector) -> Option<Ordering> {
        let score = self.enclosed.score(x).ok()?;
        score.sign().or_else(|| {
            // The Perceptron's score times both grids is whole, so below 1 it is 0.
            let grid = self.grid.filter(|_| self.is_perceptron())?.checked_mul(x.grid()?)?;
            let whole = score.magnitude() * Interval::int(grid.try_into().ok()?);
            (whole.hi() < 1.0).then_some(Ordering::Equal)
        })
    }
}
