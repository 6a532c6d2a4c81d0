//! Searches in floats for the u that makes a bound smallest, and for the widest margin.

use super::descent::dot;
use super::matrix::Matrix;
use crate::learner::linear::Norms;
use crate::num::Real;

/// The half-widths over which the hinge is rounded off, from the first descent to the last.
const SMOOTHING: [f64; 6] = [0.3, 0.1, 0.03, 0.01, 0.002, 0.0004];
/// Evaluations in one descent.
const ALLOWANCE: usize = 500;

/// An upper bound on the hinge loss with a continuous slope, and that slope.
#[inline]
fn smooth_hinge(margin: f64, half_width: f64) -> (f64, f64) {
    let lack = 1.0 - margin;
    let slope = ((lack + half_width) / (2.0 * half_width)).clamp(0.0, 1.0);
    (if slope < 1.0 { slope * slope * half_width } else { lack }, -slope)
}

/// ‖u‖_q, with its gradient written.
fn norm(u: &[f64], q: f64, gradient: &mut [f64]) -> f64 {
    for (slope, weight) in gradient.iter_mut().zip(u) {
        *slope = match q {
            1.0 => 1.0,
            2.0 => *weight,
            _ => weight.abs().pow(&(q - 1.0)).copysign(*weight),
        };
    }
    let sum = dot(u, gradient);
    let length = sum.pow(&q.recip());
    for slope in gradient.iter_mut() {
        *slope *= if sum > 0.0 { length / sum } else { 0.0 };
    }
    length
}

/// A classifier's mistake bound in floats. It only steers: the theorem files judge what it finds.
pub(super) struct Bound {
    pub(super) norms: Norms<f64>,
    pub(super) radius: f64,
    /// Winnow's rate, unless it will be tuned to the comparator.
    pub(super) eta: Option<f64>,
    pub(super) dimension: f64,
    pub(super) passes: f64,
}

impl Bound {
    /// For a comparator with this hinge loss in one pass, and this norm.
    fn at(&self, hinge: f64, length: f64) -> f64 {
        let hinge = hinge * self.passes;
        let reach = (self.radius * length).powi(2);
        let entropy = Real::ln(&self.dimension);
        let polynomial = |square: f64| hinge + square + (square * hinge).sqrt();
        match (&self.norms, self.eta) {
            (Norms::Maximum, Some(eta)) => {
                let room = 1.0 - eta * length * self.radius.powi(2) / 2.0;
                if room > 0.0 { (hinge + length * entropy / eta) / room } else { f64::INFINITY }
            }
            (Norms::Maximum, None) => {
                let term = reach * entropy;
                hinge + term + (term * term + 2.0 * term * hinge).sqrt()
            }
            (Norms::Power(p), _) => polynomial((p - 1.0) * reach),
            _ => polynomial(reach),
        }
    }
}

/// The u with the smallest bound that a descent finds.
pub(super) fn smallest_bound(matrix: &Matrix, bound: &Bound, work: usize) -> Vec<f64> {
    let q = match bound.norms {
        Norms::Maximum => 1.0,
        Norms::Power(p) => p / (p - 1.0),
        _ => 2.0,
    };
    let is_winnow = q == 1.0;
    let radius = bound.radius;
    let units = matrix.units(radius * radius);
    // Winnow's weights are squares, which keeps them from going negative.
    let weights = |point: &[f64], u: &mut Vec<f64>| {
        u.clear();
        u.extend(
            point.iter().zip(&units).map(|(z, unit)| if is_winnow { z * z } else { *z } / unit),
        );
    };
    let mut u = Vec::new();
    let mut norm_slopes = units.clone();
    let mut effort = matrix.effort(work);
    let allowance = ALLOWANCE.min(effort.evaluations / (SMOOTHING.len() + 1));
    let mut descend = |point: &mut [f64], half_width, formula: &mut dyn FnMut(f64, f64) -> f64| {
        effort.descend(point, allowance, &mut |point, gradient| {
            weights(point, &mut u);
            let hinge = matrix.loss(&u, gradient, |margin| smooth_hinge(margin, half_width));
            // The offset keeps the slope of √D finite.
            let hinge = hinge + half_width * half_width;
            let length = norm(&u, q, &mut norm_slopes);
            let value = formula(hinge, length);
            let mut slope = |a: f64, b: f64| (value - formula(hinge - a, length - b)) / (a + b);
            let by_hinge = slope(1e-7 * hinge, 0.0);
            let by_norm = slope(0.0, 1e-7 * length + 1e-300);
            for (j, slope) in gradient.iter_mut().enumerate() {
                let chain = if is_winnow { 2.0 * point[j] } else { 1.0 } / units[j];
                *slope = (by_hinge * *slope + by_norm * norm_slopes[j]) * chain;
            }
            value
        });
    };

    let mut point = vec![0.0; matrix.width()];
    if is_winnow {
        let total = 1.0 / (radius * (radius * bound.eta.unwrap_or(0.0)).max(1.0));
        point = units.iter().map(|unit| (unit * total / units.len() as f64).sqrt()).collect();
    } else {
        // The bound has a local minimum at u = 0, so a convex problem comes first.
        descend(&mut point, 0.5, &mut |hinge, length| hinge + (radius * length).powi(2) / 4.0);
    }
    for half_width in SMOOTHING {
        descend(&mut point, half_width, &mut |hinge, length| bound.at(hinge, length));
    }
    weights(&point, &mut u);
    u
}

/// The shortest u with every y·u·x just above 1, if a separating one is found.
///
/// It follows the minimum of ridge·‖u‖² + Σ(1 − y·u·x)₊² as the ridge goes to zero.
pub(super) fn widest_margin(matrix: &Matrix, radius: f64, work: usize) -> Option<Vec<f64>> {
    let mut effort = matrix.effort(work);
    let mut u = vec![0.0; matrix.width()];
    let allowance = (2 * ALLOWANCE).min(effort.evaluations / 5);
    let mut best: Option<Vec<f64>> = None;
    for ridge in std::iter::successors(Some(radius * radius), |ridge| Some(ridge / 10.0)).take(24) {
        let units = matrix.units(ridge);
        let mut loss = 0.0;
        let mut point: Vec<f64> =
            u.iter().zip(&units).map(|(weight, unit)| weight * unit).collect();
        let weights = |point: &[f64], u: &mut [f64]| {
            for ((weight, z), unit) in u.iter_mut().zip(point).zip(&units) {
                *weight = z / unit;
            }
        };
        effort.descend(&mut point, allowance, &mut |point, gradient| {
            weights(point, &mut u);
            loss = matrix.loss(&u, gradient, |margin| {
                let lack = (1.0 - margin).max(0.0);
                (lack * lack, -2.0 * lack)
            });
            for ((slope, weight), unit) in gradient.iter_mut().zip(&u).zip(&units) {
                *slope = (*slope + 2.0 * ridge * weight) / unit;
            }
            loss + ridge * dot(&u, &u)
        });
        weights(&point, &mut u);
        let margin = matrix.worst_row(&u)?.1;
        let square = dot(&u, &u);
        if margin > 0.0
            && best.as_ref().is_none_or(|best| square / (margin * margin) < dot(best, best))
        {
            best = Some(u.iter().map(|weight| weight * (1.0 + 1e-8) / margin).collect());
        }
        let ridge_is_spent = ridge * square < 1e-7 * loss;
        if margin > 0.99999 || ridge_is_spent || effort.evaluations == 0 {
            break;
        }
    }
    best
}
