use super::weights::Weights;
use crate::num::Real;
use crate::setting::matrix::{Outcome, Player};

/// Draws from Hedge with `η_t = √(8 ln N / t)`, and sees every loss.
#[derive(Clone, Debug)]
pub struct Randomised<T> {
    weights: Weights<T>,
    eight_log_size: T,
    round: usize,
}

impl<T: Real> Randomised<T> {
    /// The forecaster over `size` actions.
    pub fn new(size: usize) -> Self {
        let eight_log_size = T::int(8) * T::count(size).ln();
        let weights = Weights::uniform(size, eight_log_size.sqrt(), T::zero());
        Self { weights, eight_log_size, round: 1 }
    }

    /// Ends a round with these losses.
    pub fn update(&mut self, losses: &[T]) {
        self.round += 1;
        self.weights.eta = (self.eight_log_size.clone() / T::count(self.round)).sqrt();
        self.weights.add(losses);
    }
}

impl<T: Real> Player<T> for Randomised<T> {
    fn distribution(&self) -> &[T] {
        &self.weights.distribution
    }

    fn observe(&mut self, _: usize, _: bool, outcome: &Outcome<'_, T>) {
        self.update(outcome.losses);
    }

    fn fork(&self) -> Box<dyn Player<T>> {
        Box::new(self.clone())
    }
}
