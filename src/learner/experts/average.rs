use crate::learner::Fault;
use crate::learner::potential::Potential;
use crate::num::Field;
use crate::setting::experts::{Ledger, Weights};

/// The weighted average forecaster of a potential. With the exponential potential it is Hedge.
#[derive(Clone, Debug)]
pub struct WeightedAverage<P>(pub P);

impl<P> WeightedAverage<P> {
    /// The experts' weights after the rounds in the ledger.
    ///
    /// # Errors
    /// As [`Potential::weights`].
    pub fn weights<T: Field>(&self, past: &Ledger<T>) -> Result<Weights<T>, Fault>
    where
        P: Potential<T>,
    {
        let regrets = if !self.0.ignores_common_shift() {
            past.regrets()
        } else if T::IS_ROUNDED {
            // Another program may start from the totals as they are, and overflow on them.
            past.expert_losses().iter().map(|total| -total.clone()).collect()
        } else {
            past.relative_regrets()
        };
        self.0.weights(&regrets).map(Weights::new)
    }
}
