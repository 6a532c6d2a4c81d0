//! From errors in unnormalised weights to the range of plays that they allow.

use super::{Assessment, Gap, Part, point};
use crate::num::{Field, Interval};
use crate::oracle::Play;

/// An exact value and how far a subject may miss it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub(super) exact: Interval,
    pub(super) tolerance: f64,
}

impl Target {
    fn gap(&self, part: Part, received: Interval) -> Option<Gap> {
        let Self { exact, tolerance } = *self;
        let is_outside = (received - exact).magnitude().lo() > tolerance;
        let received = received.approx();
        is_outside.then_some(Gap { part, expected: exact, received, tolerance, margin: None })
    }
}

/// The plays that conform in one round.
#[derive(Clone, Debug)]
pub(super) struct Expectation {
    pub(super) prediction: Option<Target>,
    pub(super) weights: Vec<Target>,
    /// How far the weights may be from adding up to 1.
    pub(super) total: f64,
}

impl Expectation {
    /// Puts the user's tolerance in place of the derived ones. Predictions have this `scale`.
    pub(super) fn overridden(mut self, fixed: Option<f64>, scale: f64) -> Self {
        if let Some(fixed) = fixed {
            self.prediction.iter_mut().for_each(|target| target.tolerance = fixed * scale);
            self.weights.iter_mut().for_each(|target| target.tolerance = fixed);
            self.total += fixed * self.weights.len() as f64;
        }
        self
    }

    /// The prediction if it is outside its tolerance, else the weight that is furthest outside.
    pub(super) fn gap(&self, prediction: Option<Interval>, weights: &[f64]) -> Option<Gap> {
        let total: f64 = weights.iter().sum();
        // Weights beside a prediction need not be normalised.
        let unit = if prediction.is_some() && total > 0.0 { total } else { 1.0 };
        let weight = |(i, (target, weight)): (usize, (&Target, &f64))| {
            target.gap(Part::Weight(i), point(weight / unit))
        };
        let distance = |gap: &Gap| (gap.received - gap.expected.approx()).abs();
        let worst = || {
            let gaps = self.weights.iter().zip(weights).enumerate().filter_map(weight);
            gaps.reduce(|worst, gap| if distance(&gap) > distance(&worst) { gap } else { worst })
        };
        let one = Target { exact: Interval::one(), tolerance: self.total };
        (self.prediction.zip(prediction))
            .and_then(|(target, received)| target.gap(Part::Prediction, received))
            .or_else(worst)
            .or_else(|| one.gap(Part::Total, point(total)).filter(|_| prediction.is_none()))
    }

    /// The assessment of a play, where the advice spans this `spread` and has this `scale`.
    pub(super) fn assessment(&self, gap: Option<Gap>, spread: f64, scale: f64) -> Assessment {
        let widest = self.weights.iter().fold(0.0, |top, target| target.tolerance.max(top));
        let (tolerance, is_sharp) = match self.prediction {
            Some(Target { tolerance, .. }) => {
                (tolerance, tolerance <= f64::max(spread / 4.0, scale / 1000.0))
            }
            None => (widest, widest <= 0.25),
        };
        let expected = Play {
            prediction: self.prediction.map(|target| target.exact.approx()),
            ..Play::weights(self.weights.iter().map(|target| target.exact.approx()).collect())
        };
        Assessment { expected, tolerance, is_sharp, gap, bias: None }
    }
}

/// How far each normalised weight can move while the unnormalised ones stay within `bounds`.
pub(super) fn movements(bounds: &[(f64, f64)]) -> Vec<f64> {
    // The sum of the others is built from both ends, since total − own would cancel.
    let add = |sum: (f64, f64), next: &(f64, f64)| (sum.0 + next.0, sum.1 + next.1);
    let mut after = vec![(0.0, 0.0); bounds.len() + 1];
    for (i, own) in bounds.iter().enumerate().rev() {
        after[i] = add(after[i + 1], own);
    }
    let mut before = (0.0, 0.0);
    let movement = |(own, after): (&(f64, f64), &(f64, f64))| {
        let others = add(before, after);
        before = add(before, own);
        let width = own.1 / (own.1 + others.0) - own.0 / (own.0 + others.1);
        if width.is_nan() { 1.0 } else { width.max(0.0) }
    };
    bounds.iter().zip(&after[1..]).map(movement).collect()
}

/// [`movements`] of the softmax of `exponents`, each of which may be off by `error(i)`.
pub(super) fn softmax_movements(exponents: &[f64], error: impl Fn(usize) -> f64) -> Vec<f64> {
    let highest: Vec<f64> = exponents.iter().enumerate().map(|(i, a)| a + error(i)).collect();
    let top = f64::largest(&highest);
    let bounds = |(i, a): (usize, &f64)| ((a - error(i) - top).exp(), (highest[i] - top).exp());
    movements(&exponents.iter().enumerate().map(bounds).collect::<Vec<_>>())
}
