//! Watches a learner's exponential weights, and computes them as a faulty program would.

use super::Precision;
use super::phase::Phase;
use crate::num::Field;

/// A known way to get exponential weights wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flaw {
    /// Weights are multiplied and normalised round by round, so one that underflows stays 0.
    Underflow,
    /// The same product, in a run where one factor overflows.
    Overflow,
    /// They all become 0 in one round, and are then divided by their sum or left alone.
    Vanishes { divides: bool },
    /// No normalised weight falls below this.
    Floor(f64),
    /// The largest exponent is not subtracted.
    Unshifted,
    /// Each round's factor exp(s) is this power of itself.
    Power(f64),
    /// Each round's factor is 1 + s.
    Linear,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Softmax {
    pub(super) flaw: Option<Flaw>,
    /// Whether the open round's weights are still to come. Only the first vector counts.
    pub(super) is_due: bool,
    /// The last exponents, and none if the learner has no exponential weights.
    pub(super) exponents: Vec<f64>,
    /// Whether the flaw has made every weight 0.
    pub(super) has_vanished: bool,
    precision: Precision,
    /// The weights of a program that multiplies them, or the exponents under another factor.
    kept: Vec<f64>,
}

impl Softmax {
    pub(super) fn new(precision: Precision) -> Self {
        Self { precision, ..Self::default() }
    }

    /// What the last exponents put a program's arithmetic through.
    pub(super) fn phase(&self) -> Phase {
        let top = f64::largest(&self.exponents);
        let bottom = f64::smallest(&self.exponents);
        match self.precision.exp_range() {
            range if top - bottom > range => Phase::Underflow,
            range if top.abs() > range => Phase::Overflow,
            _ => Phase::Ordinary,
        }
    }

    /// Takes note of the exponents, and returns the flawed weights if there is a flaw.
    pub(super) fn weights(&mut self, exponents: &[f64]) -> Option<Vec<f64>> {
        if !std::mem::take(&mut self.is_due) {
            return None;
        }
        let mut before = std::mem::replace(&mut self.exponents, exponents.to_vec());
        let flaw = self.flaw?;
        if before.len() != exponents.len() {
            let is_product = !matches!(flaw, Flaw::Power(_) | Flaw::Linear);
            let first = if is_product { 1.0 / exponents.len() as f64 } else { 0.0 };
            before = vec![0.0; exponents.len()];
            self.kept = vec![first; exponents.len()];
        }
        let held = |value: f64| self.precision.either(value, (value as f32).into());
        for ((kept, now), before) in self.kept.iter_mut().zip(exponents).zip(before) {
            let step = now - before;
            *kept = match flaw {
                _ if step == 0.0 => *kept,
                Flaw::Power(power) => *kept + power * step,
                Flaw::Linear => *kept + step.ln_1p(),
                _ => held(*kept * step.exp()),
            };
        }
        let exps = |exponents: &[f64], top: f64| {
            normalised(&exponents.iter().map(|a| held((a - top).exp())).collect::<Vec<_>>())
        };
        let shifted = |exponents: &[f64]| exps(exponents, f64::largest(exponents));
        let weights = match flaw {
            Flaw::Power(_) | Flaw::Linear => shifted(&self.kept),
            Flaw::Unshifted => exps(exponents, 0.0),
            Flaw::Vanishes { divides: true } if f64::largest(&self.kept) == 0.0 => {
                normalised(&self.kept)
            }
            _ if f64::largest(&self.kept) == 0.0 => self.kept.clone(),
            _ => {
                let floor = if let Flaw::Floor(floor) = flaw { floor } else { 0.0 };
                self.kept =
                    normalised(&self.kept).iter().map(|w| held(*w).larger(&floor)).collect();
                // Vanishing is a fault of its own, apart from the underflow of one weight.
                if let Flaw::Vanishes { .. } = flaw {
                    shifted(exponents)
                } else {
                    self.kept.clone()
                }
            }
        };
        self.has_vanished = weights.iter().all(|weight| *weight == 0.0);
        Some(weights)
    }
}

pub(super) fn normalised(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
