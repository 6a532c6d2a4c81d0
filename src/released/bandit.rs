//! Exp3 with its default tunings, which the registered learners now declare.

use crate::learner::games::{Exp3, usual_optimism};
use crate::num::Real;

#[doc(hidden)]
impl<T: Real> Exp3<T> {
    /// [`new`](Self::new) with `η = √(2 ln N/(nN))`.
    pub fn tuned(size: usize, rounds: usize) -> Self {
        let (actions, n) = (T::count(size), T::count(rounds));
        Self::new(size, (T::int(2) * actions.ln() / (n * actions)).sqrt())
    }

    /// [`optimistic`](Self::optimistic) with `β = √(ln(N/δ)/(nN))`, `η = 0.95√(ln N/(nN))` and
    /// `γ = min(1, 1.05√(N ln N/n))`.
    pub fn optimistic_tuned(size: usize, rounds: usize, delta: &T) -> Self {
        let actions = T::count(size);
        let rate = (actions.ln() / T::count(rounds) / &actions).sqrt();
        let gamma = (T::ratio(105, 100) * actions * &rate).smaller(&T::one());
        Self::optimistic(size, T::ratio(95, 100) * rate, gamma, usual_optimism(size, rounds, delta))
    }

    /// [`auer`](Self::auer) with `γ = min(1, √(N ln N/((e−1)n)))`.
    pub fn auer_tuned(size: usize, rounds: usize) -> Self {
        let (actions, n) = (T::count(size), T::count(rounds));
        let gamma = (actions.ln() * actions / (T::one().exp() - T::one()) / n).sqrt();
        Self::auer(size, gamma.smaller(&T::one()))
    }
}
