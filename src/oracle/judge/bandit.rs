//! The three forms of Exp3. Each estimate divides by the probability that the subject announced.

use super::draws::Draws;
use super::shares::{Expectation, Target, softmax_movements};
use super::{Allowance, Assessment, Phase, point, points};
use crate::learner::games::Exp3;
use crate::num::{Field, Interval};
use crate::oracle::case::Round;
use crate::oracle::{Algorithm, Play, Start};
use crate::setting::games::Player;

pub(in crate::oracle) struct BanditJudge {
    exact: Exp3<Interval>,
    start: Start,
    allowance: Allowance,
    /// About η times each action's estimated gain, or minus its estimated loss.
    exponents: Vec<f64>,
    /// At least the error of each exponent.
    errors: Vec<f64>,
    rounds: f64,
    draws: Draws,
    pub(super) phase: Phase,
}

/// The library's Exp3 with the parameters of a `start` message.
pub(in crate::oracle) fn exp3<T: crate::num::Real>(start: &Start, lift: fn(f64) -> T) -> Exp3<T> {
    let (eta, gamma, beta) = start.for_bandit();
    match start.algorithm {
        Algorithm::Exp3 => Exp3::new(start.size, lift(eta)),
        Algorithm::Exp3Auer => Exp3::auer(start.size, lift(gamma)),
        _ => Exp3::optimistic(start.size, lift(eta), lift(gamma), lift(beta)),
    }
}

impl BanditJudge {
    pub(super) fn new(start: &Start, allowance: Allowance) -> Self {
        Self {
            exact: exp3(start, point),
            start: start.clone(),
            allowance,
            exponents: vec![0.0; start.size],
            errors: vec![0.0; start.size],
            rounds: 0.0,
            draws: Draws::default(),
            phase: Phase::Ordinary,
        }
    }

    pub(super) fn observe(&mut self, round: &Round, play: &Play) -> Assessment {
        let expectation = self.expectation().overridden(self.allowance.fixed, 1.0);
        let weights = play.shares();
        let mut assessment = expectation.assessment(expectation.gap(None, weights), 1.0, 1.0);
        assessment.bias = play.action.and_then(|action| self.draws.observe(weights, action));
        // A wrong weight may be zero or negative, and no estimate can divide by that.
        let believed =
            if assessment.gap.is_some() { assessment.expected.shares() } else { weights };
        let believed: Vec<f64> = believed.iter().map(|p| p.max(f64::MIN_POSITIVE)).collect();
        let action = round.action.unwrap_or(0);
        self.exact.update_drawn_from(&points(&believed), action, &point(round.x[action]));
        self.wear(&believed, action, round.x[action]);
        assessment
    }

    fn expectation(&self) -> Expectation {
        let (epsilon, size) = (self.allowance.precision.epsilon(), self.start.size as f64);
        let (eta, gamma, _) = self.start.for_bandit();
        let floor = epsilon * (size + 8.0);
        let leader = f64::largest(&self.exponents).abs() + eta * self.rounds;
        let gain = floor + 2.0 * epsilon * (leader + size.ln());
        // The last term is for a rounded base exp(−η).
        let error =
            |i: usize| self.errors[i] + epsilon * self.exponents[i].abs() * (4.0 + 1.0 / eta);
        let target = |(exact, by): (&Interval, f64)| Target {
            exact: *exact,
            tolerance: (1.0 - gamma) * by + gain * exact.hi() + floor,
        };
        let moves = softmax_movements(&self.exponents, error);
        let weights = self.exact.distribution().iter().zip(moves).map(target).collect();
        Expectation { prediction: None, weights, total: gain + floor }
    }

    fn wear(&mut self, weights: &[f64], action: usize, loss: f64) {
        let (epsilon, size) = (self.allowance.precision.epsilon(), self.start.size as f64);
        let (eta, _, beta) = self.start.for_bandit();
        let seen = if self.start.algorithm == Algorithm::Exp3 { -loss } else { 1.0 - loss };
        self.rounds += 1.0;
        for (i, exponent) in self.exponents.iter_mut().enumerate() {
            let step = eta * (if i == action { seen } else { 0.0 } + beta) / weights[i];
            *exponent += step;
            self.errors[i] += epsilon * (size + 16.0) * step.abs();
        }
        // A subject may add 1 to every gain, or subtract the leader's exponent.
        let common = f64::largest(&self.exponents).abs() + eta * self.rounds + size.ln() + 4.0;
        for (error, exponent) in self.errors.iter_mut().zip(&self.exponents) {
            *error += epsilon * (exponent.abs() + common);
        }
        self.phase = self.phase.max(Phase::of_exponents(&self.exponents, self.allowance.precision));
    }
}
