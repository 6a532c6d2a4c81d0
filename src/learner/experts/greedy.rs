use super::{Forecaster, WeightedAverage};
use crate::learner::Fault;
use crate::learner::potential::Exponential;
use crate::num::Real;
use crate::setting::experts::{Ledger, Loss, Play, Weights};

/// The mix loss −ln(Σ wᵢ exp(−ηℓᵢ)) / η of one round, with the weights normalised.
pub fn mix_loss<T: Real>(weights: &Weights<T>, eta: &T, losses: &[T]) -> T {
    // Measuring from one expert's loss gives back unanimous losses exactly.
    let base = losses.get(weights.heaviest()).cloned().unwrap_or(T::zero());
    let factors: Vec<T> = losses.iter().map(|loss| ((base.clone() - loss) * eta).exp()).collect();
    base - weights.average(&factors).ln() / eta
}

/// The forecaster that minimises the worst-case growth of the exponential potential.
#[derive(Clone, Debug)]
pub struct Greedy<T> {
    eta: T,
    loss: Loss,
}

impl<T: Real> Greedy<T> {
    /// For a rate η > 0 and a loss with advice.
    pub fn new(eta: T, loss: Loss) -> Self {
        Self { eta, loss }
    }
}

impl<T: Real> Forecaster<T> for Greedy<T> {
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        let Self { eta, loss } = self;
        let advice = advice.ok_or(Fault::Invalid("greedy needs advice".to_owned()))?;
        let weights = WeightedAverage(Exponential(eta.clone())).weights(past)?;
        let is_unanimous = advice.iter().all(|f| (f.clone() - &advice[0]).is_zero());
        // In both cases the formulas below reduce to the average, which loses no exactness.
        if *loss == Loss::Entropy && (is_unanimous || (eta.clone() - T::one()).is_zero()) {
            return Ok(Play::average(weights, Some(advice)));
        }
        let [g0, g1] = [T::zero(), T::one()].map(|y| {
            mix_loss(&weights, eta, &advice.iter().map(|f| loss.of(f, &y)).collect::<Vec<_>>())
        });
        let prediction = match loss {
            Loss::Entropy => T::one() / (T::one() + (g1 - g0).exp()),
            _ => (T::one() + g0 - g1) / T::int(2),
        };
        Ok(Play { weights: Some(weights), is_greedy: true, ..Play::predicting(prediction) })
    }
}
