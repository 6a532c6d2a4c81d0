use super::{Exponentials, Mimic, Quirk};
use crate::oracle::case::Round;
use crate::oracle::{Algorithm, Play, Precision, Start};

pub(super) struct Bandit {
    quirk: Quirk,
    exponentials: Exponentials,
    eta: f64,
    gamma: f64,
    beta: f64,
    is_on_losses: bool,
}

impl Bandit {
    pub(super) fn new(quirk: Quirk, start: &Start, precision: Precision) -> Self {
        let (eta, gamma, beta) = match (quirk, start.for_bandit()) {
            (Quirk::Swapped, (eta, gamma, beta)) => (gamma, eta, beta),
            (Quirk::NoExploration, (eta, _, beta)) => (eta, 0.0, beta),
            (Quirk::NoOptimism, (eta, gamma, _)) => (eta, gamma, 0.0),
            (Quirk::NeverLearns, (_, gamma, beta)) => (0.0, gamma, beta),
            (_, (eta, gamma, beta)) => (eta * quirk.factor(), gamma, beta),
        };
        let is_on_losses = (start.algorithm == Algorithm::Exp3) != (quirk == Quirk::OtherEstimate);
        let exponentials = Exponentials::new(quirk, start.size, precision);
        Self { quirk, exponentials, eta, gamma, beta, is_on_losses }
    }
}

impl Mimic for Bandit {
    fn play(&mut self, _: &[f64]) -> Play {
        let weights = self.exponentials.weights(1.0);
        let size = weights.len();
        let share = |i: usize| match self.quirk {
            Quirk::ExploreOne { is_last } => f64::from(i == if is_last { size - 1 } else { 0 }),
            _ => 1.0 / size as f64,
        };
        let mixed =
            |(i, weight): (usize, &f64)| (1.0 - self.gamma) * weight + self.gamma * share(i);
        Play::weights(weights.iter().enumerate().map(mixed).collect())
    }

    fn learn(&mut self, round: &Round, shown: &Play) {
        let action = round.action.unwrap_or(0);
        let seen = match (self.quirk, self.is_on_losses) {
            (Quirk::Gains, _) => round.x[action],
            (_, true) => -round.x[action],
            (_, false) => 1.0 - round.x[action],
        };
        let step =
            |(i, chance): (usize, &f64)| match self.beta + if i == action { seen } else { 0.0 } {
                0.0 => 0.0,
                gain if self.quirk == Quirk::NoImportance => self.eta * gain,
                gain => self.eta * gain / chance,
            };
        self.exponentials.add(shown.shares().iter().enumerate().map(step));
    }
}
