//! Limited-memory BFGS. It only proposes comparators, so nothing certified depends on it.

use std::collections::VecDeque;

const LINE_SEARCH_STEPS: usize = 40;
/// Three steps in a row that gain less than this share of the value end a descent.
const STALL: f64 = 1e-10;

/// Returns the value at a point and writes the gradient. Outside its domain the value is infinite.
pub(super) type Objective<'a> = dyn FnMut(&[f64], &mut [f64]) -> f64 + 'a;

/// How much work a search may do. It counts evaluations, so that results repeat on any machine.
pub(super) struct Effort {
    pub(super) evaluations: usize,
    pub(super) memory: usize,
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(target: &mut [f64], factor: f64, step: &[f64]) {
    for (value, step) in target.iter_mut().zip(step) {
        *value += factor * step;
    }
}

/// One move, the change of the gradient over it, and their inner product.
struct Secant(Vec<f64>, Vec<f64>, f64);

fn direction(gradient: &[f64], history: &VecDeque<Secant>) -> Vec<f64> {
    let mut direction: Vec<f64> = gradient.iter().map(|value| -value).collect();
    let mut shares = Vec::with_capacity(history.len());
    for Secant(step, change, curvature) in history.iter().rev() {
        shares.push(dot(step, &direction) / curvature);
        add(&mut direction, -shares[shares.len() - 1], change);
    }
    let scale = match history.back() {
        Some(Secant(_, change, curvature)) => curvature / dot(change, change),
        None => 1.0 / dot(gradient, gradient).sqrt().max(1.0),
    };
    for value in direction.iter_mut() {
        *value *= scale;
    }
    for (Secant(step, change, curvature), share) in history.iter().zip(shares.iter().rev()) {
        let correction = share - dot(change, &direction) / curvature;
        add(&mut direction, correction, step);
    }
    direction
}

impl Effort {
    /// Moves `point` downhill, spending at most `allowance` of the evaluations that are left.
    pub(super) fn descend(&mut self, point: &mut [f64], allowance: usize, f: &mut Objective) {
        let floor = self.evaluations.saturating_sub(allowance);
        let mut gradient = vec![0.0; point.len()];
        let mut history = VecDeque::new();
        let mut value = f(point, &mut gradient);
        let mut trial = point.to_vec();
        let mut trial_gradient = gradient.clone();
        let mut stalls = 0;
        while self.evaluations > floor && stalls < 3 {
            let mut step = direction(&gradient, &history);
            let slope = dot(&step, &gradient);
            if !(slope < 0.0 && value.is_finite()) {
                return;
            }
            // Bisection for the weak Wolfe conditions, which suits nearly kinked functions.
            let mut short = 0.0;
            let mut long = f64::INFINITY;
            let mut length = 1.0;
            let found = (0..LINE_SEARCH_STEPS).find_map(|_| {
                trial.copy_from_slice(point);
                add(&mut trial, length, &step);
                let trial_value = f(&trial, &mut trial_gradient);
                self.evaluations = self.evaluations.saturating_sub(1);
                let has_fallen = trial_value <= value + 1e-4 * length * slope;
                if has_fallen && dot(&step, &trial_gradient) >= 0.9 * slope {
                    return Some(trial_value);
                }
                *(if has_fallen { &mut short } else { &mut long }) = length;
                length = if long.is_finite() { short.midpoint(long) } else { 4.0 * length };
                None
            });
            let Some(lower) = found else { return add(point, short, &step) };
            stalls = if value - lower <= STALL * value.abs() { stalls + 1 } else { 0 };
            for value in step.iter_mut() {
                *value *= length;
            }
            let change: Vec<f64> =
                trial_gradient.iter().zip(&gradient).map(|(a, b)| a - b).collect();
            let curvature = dot(&step, &change);
            if history.len() == self.memory {
                history.pop_front();
            }
            history.push_back(Secant(step, change, curvature));
            point.copy_from_slice(&trial);
            gradient.copy_from_slice(&trial_gradient);
            value = lower;
        }
    }
}
