//! A classifier's exact score after given updates, and how far rounding can move it.

use std::rc::Rc;

use super::{Allowance, Phase, point, size};
use crate::num::{Field, Interval, Real};
use crate::oracle::{Algorithm, Kernel, Precision, Start};

/// Up to one positive factor.
#[derive(Clone, Copy, Debug)]
pub(in crate::oracle) struct Score {
    pub(in crate::oracle) exact: Interval,
    pub(in crate::oracle) slack: f64,
    /// The sum of the magnitudes of its terms.
    pub(in crate::oracle) magnitude: f64,
}

impl Score {
    fn zero() -> Self {
        Self { exact: Interval::zero(), slack: 0.0, magnitude: 0.0 }
    }

    fn add(&mut self, term: Interval, error: f64) {
        self.exact = self.exact + term;
        self.slack += error;
        self.magnitude += size(&term);
    }

    /// Whether a rounded score may be negative, zero and positive.
    pub(in crate::oracle) fn signs(&self) -> [bool; 3] {
        let (lo, hi) = (self.exact.lo() - self.slack, self.exact.hi() + self.slack);
        if lo.is_nan() || hi.is_nan() {
            [true; 3]
        } else {
            [lo < 0.0, lo <= 0.0 && hi >= 0.0, hi > 0.0]
        }
    }
}

/// One coordinate of R, the sum of y·x over the updates.
#[derive(Clone, Copy)]
struct Coordinate {
    sum: Interval,
    /// The sum of the magnitudes, which bounds every partial sum in any order.
    mass: f64,
    /// A power of two that divides every term.
    grain: f64,
}

#[derive(Clone)]
pub(super) struct State {
    coordinates: Vec<Coordinate>,
    /// Each update's instance and label, under a kernel that is not linear.
    support: Vec<(Rc<[Interval]>, f64)>,
    updates: f64,
}

/// The largest power of two that divides a value, and 0 unless it is a double.
fn grain(value: &Interval) -> f64 {
    let (magnitude, bits) = (value.lo().abs(), value.lo().abs().to_bits());
    match (value.lo() == value.hi(), bits.trailing_zeros() >= f64::MANTISSA_DIGITS - 1) {
        (false, _) => 0.0,
        (true, true) => magnitude,
        (true, false) => magnitude - f64::from_bits(bits & (bits - 1)),
    }
}

fn curved(start: &Start) -> Option<Kernel> {
    start.kernel.filter(|k| start.algorithm == Algorithm::KernelPerceptron && *k != Kernel::Linear)
}

impl State {
    pub(super) fn new(dimension: usize) -> Self {
        let zero = Coordinate { sum: Interval::zero(), mass: 0.0, grain: f64::INFINITY };
        Self { coordinates: vec![zero; dimension], support: Vec::new(), updates: 0.0 }
    }

    pub(super) fn update(&mut self, start: &Start, x: &Rc<[Interval]>, y: f64) {
        self.updates += 1.0;
        self.support.extend(curved(start).map(|_| (Rc::clone(x), y)));
        for (own, x) in self.coordinates.iter_mut().zip(x.iter()).filter(|(_, x)| !x.is_zero()) {
            own.sum = if y > 0.0 { own.sum + x } else { own.sum - x };
            own.mass += size(x);
            own.grain = own.grain.min(grain(x));
        }
    }

    pub(super) fn phase(&self, start: &Start, precision: Precision) -> Phase {
        let Some(eta) = start.eta else { return Phase::Ordinary };
        let exponents: Vec<f64> = self.coordinates.iter().map(|c| eta * c.sum.approx()).collect();
        Phase::of_exponents(&exponents, precision)
    }

    pub(super) fn score(&self, start: &Start, allowance: Allowance, x: &[Interval]) -> Score {
        let precision = allowance.precision;
        let mut score = match (start.algorithm, curved(start)) {
            (_, Some(kernel)) => self.kernel(kernel, precision, x),
            (Algorithm::PNorm, _) => self.p_norm(start.p.unwrap_or(2.0), precision, x),
            (Algorithm::Winnow, _) => self.winnow(start.eta.unwrap_or(1.0), precision, x),
            _ => self.perceptron(precision, x),
        };
        if let Some(fixed) = allowance.fixed {
            score.slack = fixed * score.magnitude;
        }
        score
    }

    fn pairs<'a>(
        &'a self,
        x: &'a [Interval],
    ) -> impl Iterator<Item = (&'a Coordinate, &'a Interval)> {
        self.coordinates.iter().zip(x).filter(|(_, x)| !x.is_zero())
    }

    fn perceptron(&self, precision: Precision, x: &[Interval]) -> Score {
        let (mut score, mut mass, mut finest) = (Score::zero(), 0.0, f64::INFINITY);
        for (own, x) in self.pairs(x).filter(|(own, _)| own.mass > 0.0) {
            if !own.sum.is_zero() {
                score.add(own.sum * x, 0.0);
            }
            mass += own.mass * size(x);
            finest = finest.min(own.grain * grain(x));
        }
        // Then every partial sum, in any order, is a whole number of grains that the format holds.
        let is_exact = mass * precision.epsilon() <= finest;
        if !is_exact {
            score.slack = precision.epsilon() * (self.updates + x.len() as f64 + 4.0) * mass;
        }
        score
    }

    fn p_norm(&self, p: f64, precision: Precision, x: &[Interval]) -> Score {
        let (epsilon, d) = (precision.epsilon(), x.len() as f64);
        // The incremental form maps the weights there and back in every update.
        let error = |own: &Coordinate| match own.mass > 0.0 {
            true => {
                epsilon * (self.updates + 1.0) * own.mass * (d + p * (4.0 + own.mass.ln().abs()))
            }
            false => 0.0,
        };
        let unit = self.coordinates.iter().fold(0.0, |top, c| (size(&c.sum) + error(c)).max(top));
        let exponent = point(p) - Interval::one();
        let mut score = Score::zero();
        for (own, x) in self.pairs(x).filter(|(own, _)| own.mass > 0.0) {
            let share = own.sum / point(unit);
            let weight =
                share.positive_part().pow(&exponent) - (-share).positive_part().pow(&exponent);
            let power = |value: f64| (value.abs() / unit).powf(p - 1.0).copysign(value);
            let moved = power(own.sum.hi() + error(own)) - power(own.sum.lo() - error(own));
            let underflow = precision.tiny() / unit.min(1.0).powf(p) * (1.0 + size(x));
            score.add(weight * x, moved * size(x) + underflow);
        }
        score.slack += epsilon * (d + 8.0) * score.magnitude;
        score
    }

    fn winnow(&self, eta: f64, precision: Precision, x: &[Interval]) -> Score {
        let (epsilon, d) = (precision.epsilon(), x.len() as f64);
        let top = self.coordinates.iter().fold(f64::MIN, |top, own| own.sum.hi().max(top));
        let mass = self.coordinates.iter().fold(0.0, |top, own| own.mass.max(top));
        // The last term is for a rounded base exp(η).
        let error = epsilon * ((self.updates + 4.0) * (2.0 * eta * mass + d.ln() + 4.0) + mass);
        let relative = error.exp_m1() + epsilon * (d + 8.0);
        let mut score = Score::zero();
        for (own, x) in self.pairs(x) {
            let weight = ((own.sum - point(top)) * point(eta)).exp();
            score.add(
                weight * x,
                (weight.hi() * relative + precision.tiny()) * size(x) + precision.tiny(),
            );
        }
        score
    }

    fn kernel(&self, kernel: Kernel, precision: Precision, x: &[Interval]) -> Score {
        let (epsilon, d) = (precision.epsilon(), x.len() as f64);
        let mut score = Score::zero();
        for (z, y) in &self.support {
            let pairs = || x.iter().zip(z.iter());
            let (value, error) = match kernel {
                Kernel::Gaussian(g) => {
                    let distance = Interval::total(pairs().map(|(x, z)| (*x - z).square()));
                    // ‖x‖² + ‖z‖² − 2x·z is a usual way to get the distance.
                    let expanded: f64 = pairs().map(|(x, z)| (size(x) + size(z)).powi(2)).sum();
                    let value = (-distance * point(g)).exp();
                    let relative = (epsilon * (d + 8.0) * (g * expanded + 1.0)).exp_m1();
                    (value, value.hi() * relative + precision.tiny())
                }
                Kernel::Polynomial(degree) => {
                    let mass = 1.0 + pairs().map(|(x, z)| size(x) * size(z)).sum::<f64>();
                    let relative =
                        epsilon * f64::from(degree) * (d + 8.0 + mass.ln() + self.updates);
                    let value = (Interval::dot(x, z) + Interval::one()).power(degree.into());
                    (value, relative * mass.powf(degree.into()))
                }
                Kernel::Linear => unreachable!("the linear kernel keeps no support"),
            };
            score.add(value * point(*y), error);
        }
        score.slack += epsilon * (self.updates + 4.0) * score.magnitude;
        score
    }
}
