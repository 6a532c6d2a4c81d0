//! Known faults and conventions, each as a learner in plain doubles.
//!
//! They explain a subject's plays and choose test vectors. No verdict rests on them.

mod bandit;
mod catalogue;
mod experts;
mod linear;

pub(super) use catalogue::Quirk;

use super::case::Round;
use super::{Family, Feedback, Play, Precision, Start, Subject};
use crate::num::Field;

/// A learner with a quirk.
pub(super) trait Mimic {
    fn play(&mut self, x: &[f64]) -> Play;

    /// Learns as though `shown` had been its own play, so that it follows a subject's history.
    fn learn(&mut self, round: &Round, shown: &Play);
}

impl Quirk {
    pub(super) fn mimic(self, start: &Start, precision: Precision) -> Box<dyn Mimic> {
        match start.algorithm.family() {
            Family::Experts => Box::new(experts::Forecaster::new(self, start, precision)),
            Family::Linear => Box::new(linear::Classifier::new(self, start, precision)),
            Family::Bandit => Box::new(bandit::Bandit::new(self, start, precision)),
        }
    }

    /// The factor on the rate, or on the exponent of the weights.
    fn factor(self) -> f64 {
        if let Self::Scaled(factor) = self { factor } else { 1.0 }
    }
}

/// Exponential weights, kept in the way that a quirk keeps them.
struct Exponentials {
    quirk: Quirk,
    precision: Precision,
    exponents: Vec<f64>,
    /// The weights of a learner that multiplies them round by round.
    products: Vec<f64>,
}

impl Exponentials {
    fn new(quirk: Quirk, size: usize, precision: Precision) -> Self {
        Self {
            quirk,
            precision,
            exponents: vec![0.0; size],
            products: vec![1.0 / size as f64; size],
        }
    }

    fn held(&self, value: f64) -> f64 {
        self.precision.either(value, (value as f32).into())
    }

    fn add(&mut self, steps: impl Iterator<Item = f64>) {
        for (i, step) in steps.enumerate() {
            self.exponents[i] += step;
            self.products[i] = self.held(self.products[i] * step.exp());
        }
        if self.quirk != Quirk::Unnormalised && self.products.iter().any(|weight| *weight > 0.0) {
            let floor = if let Quirk::Floor(floor) = self.quirk { floor } else { 0.0 };
            let weights = normalised(&self.products).into_iter();
            self.products = weights.map(|weight| self.held(weight).max(floor)).collect();
        }
    }

    /// The weights at `rate` times the exponents.
    fn weights(&self, rate: f64) -> Vec<f64> {
        let top = if self.quirk == Quirk::Unshifted { 0.0 } else { f64::largest(&self.exponents) };
        let weight = |exponent: &f64| self.held((rate * (exponent - top)).exp());
        match self.quirk {
            Quirk::Underflow | Quirk::Unnormalised => self.products.clone(),
            Quirk::Vanishes { divides } if f64::largest(&self.products) == 0.0 => {
                vec![if divides { f64::NAN } else { 0.0 }; self.products.len()]
            }
            Quirk::Floor(_) => normalised(&self.products),
            _ => normalised(&self.exponents.iter().map(weight).collect::<Vec<_>>()),
        }
    }
}

fn normalised(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// A quirk as a subject of its own.
pub(super) struct Quirky {
    quirk: Quirk,
    run: Option<(Box<dyn Mimic>, usize)>,
    x: Vec<f64>,
    shown: Play,
}

impl Quirky {
    pub(super) fn new(quirk: Quirk) -> Self {
        Self { quirk, run: None, x: Vec::new(), shown: Play::default() }
    }
}

impl Subject for Quirky {
    fn start(&mut self, start: &Start) -> bool {
        self.run = Some((self.quirk.mimic(start, Precision::F64), start.size));
        self.quirk.suits(start)
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        self.x = x.to_vec();
        self.shown = self.run.as_mut().map(|(mimic, _)| mimic.play(x)).unwrap_or_default();
        self.shown.clone()
    }

    fn update(&mut self, feedback: &Feedback) {
        let Some((mimic, size)) = &mut self.run else { return };
        let round = match feedback {
            Feedback::Outcome(y) => Round::new(std::mem::take(&mut self.x), *y),
            Feedback::Losses(losses) => Round::new(losses.clone(), 0.0),
            Feedback::Bandit { action, loss } => {
                Round { x: vec![*loss; *size], y: 0.0, action: Some(*action) }
            }
        };
        mimic.learn(&round, &self.shown);
    }
}
