use super::Estimator;
use super::weights::Weights;
use crate::num::Real;

/// The three forms of Exp3. Each sees only the loss, in [0, 1], of the action drawn.
#[derive(Clone, Debug)]
pub struct Exp3<T> {
    pub(super) weights: Weights<T>,
    pub(super) estimator: Estimator<T>,
}

impl<T: Real> Exp3<T> {
    /// Exp3 on losses: `p = softmax(−ηL̃)`, with `ℓ̃_i = ℓ_i·1{I=i}/p_i`.
    pub fn new(size: usize, eta: T) -> Self {
        Self { weights: Weights::uniform(size, eta, T::zero()), estimator: Estimator::Loss }
    }

    /// Exp3.P: `p = (1−γ)·softmax(ηG̃) + γ/N`, with `g̃_i = ((1−ℓ_i)·1{I=i} + β)/p_i`.
    pub fn optimistic(size: usize, eta: T, gamma: T, beta: T) -> Self {
        Self { weights: Weights::uniform(size, eta, gamma), estimator: Estimator::Gain { beta } }
    }

    /// Auer's Exp3, the form that most libraries ship: Exp3.P with `β = 0` and `η = γ/N`.
    pub fn auer(size: usize, gamma: T) -> Self {
        Self::optimistic(size, gamma.clone() / T::count(size), gamma, T::zero())
    }

    /// The probability of each action in this round.
    pub fn distribution(&self) -> &[T] {
        &self.weights.distribution
    }

    /// Ends a round in which `action` was drawn from this player's distribution and lost `loss`.
    ///
    /// # Panics
    /// If there is no such action.
    pub fn update(&mut self, action: usize, loss: &T) {
        self.estimator.add(&mut self.weights.losses, &self.weights.distribution, action, loss);
        self.weights.refresh();
    }
}
