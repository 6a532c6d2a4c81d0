use super::Estimator;
use super::weights::Weights;
use crate::num::Real;
use crate::setting::matrix::{Monitoring, Outcome, Player};

/// Plays `(1−γ)·softmax(−ηL̃) + γ/N`, with `ℓ̃_i = k(i,I)·h(I,y)/p_I`. It sees only `h(I,y)`.
#[derive(Clone, Debug)]
pub struct PartialMonitor<T> {
    weights: Weights<T>,
    estimator: Estimator<T>,
}

impl<T: Real> PartialMonitor<T> {
    /// The forecaster over the `size` actions of `monitoring`, with given parameters.
    pub fn new(size: usize, monitoring: &Monitoring, eta: T, gamma: T) -> Self {
        let weights = Weights::uniform(size, eta, gamma);
        Self { weights, estimator: Estimator::monitoring(monitoring) }
    }

    /// Tuned for confidence `1−δ`: `γ = min(1, 2S/n)` and `η = 2Λ/S`, where `Λ = ln((N+2)/δ)` and
    /// `S = (n²NWΛ)^(1/3)`.
    pub fn confident(size: usize, monitoring: &Monitoring, rounds: usize, delta: &T) -> Self {
        Self::tuned_with(size, monitoring, rounds, (T::count(size + 2) / delta).ln(), T::int(2))
    }

    /// Tuned for the mean regret: `γ = min(1, T/n)` and `η = ln N/T`, where `T = (n²NW ln N)^(1/3)`.
    pub fn tuned(size: usize, monitoring: &Monitoring, rounds: usize) -> Self {
        Self::tuned_with(size, monitoring, rounds, T::count(size).ln(), T::one())
    }

    fn tuned_with(size: usize, monitoring: &Monitoring, rounds: usize, log: T, factor: T) -> Self {
        let n = T::count(rounds);
        let cube = n.square() * T::count(size) * T::of(monitoring.second_moment()) * &log;
        let scale = cube.pow(&T::ratio(1, 3));
        let gamma = (factor.clone() * &scale / n).smaller(&T::one());
        Self::new(size, monitoring, factor * log / scale, gamma)
    }

    /// The learning rate `η`.
    pub fn eta(&self) -> &T {
        &self.weights.eta
    }

    /// The share `γ` of uniform exploration.
    pub fn gamma(&self) -> &T {
        &self.weights.gamma
    }

    /// Ends a round in which `action` was drawn and shown `signal`.
    ///
    /// # Panics
    /// If there is no such action.
    pub fn update(&mut self, action: usize, signal: &T) {
        self.estimator.add(&mut self.weights.losses, &self.weights.distribution, action, signal);
        self.weights.refresh();
    }
}

impl<T: Real> Player<T> for PartialMonitor<T> {
    fn distribution(&self) -> &[T] {
        &self.weights.distribution
    }

    fn observe(&mut self, action: usize, _: bool, outcome: &Outcome<'_, T>) {
        self.update(action, &outcome.signals[action]);
    }

    fn fork(&self) -> Box<dyn Player<T>> {
        Box::new(self.clone())
    }
}
