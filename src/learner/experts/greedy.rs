//! The prediction that makes the exponential potential grow least in the worst case.

use crate::learner::Fault;
use crate::num::Real;
use crate::setting::experts::{Loss, Play, Weights};

/// The mix loss −ln(Σ wᵢ exp(−ηℓᵢ)) / η of one round, with the weights normalised.
pub fn mix_loss<T: Real>(weights: &Weights<T>, eta: &T, losses: &[T]) -> T {
    // Measuring from one expert's loss gives back unanimous losses exactly.
    let base = losses.get(weights.heaviest()).cloned().unwrap_or(T::zero());
    let factors: Vec<T> = losses.iter().map(|loss| ((base.clone() - loss) * eta).exp()).collect();
    base - weights.average(&factors).ln() / eta
}

/// The largest η at which the loss is mixable, or else the tuned one.
pub(super) fn usual_rate(loss: Loss) -> &'static str {
    match loss {
        Loss::Square => "2",
        Loss::Entropy => "1",
        _ => "tuned",
    }
}

/// The greedy play under these weights, for a rate η > 0.
pub(crate) fn predict<T: Real>(
    weights: Weights<T>,
    eta: &T,
    loss: Loss,
    advice: Option<&[T]>,
) -> Result<Play<T>, Fault> {
    let advice = advice.ok_or(Fault::Invalid("greedy needs advice".to_owned()))?;
    let is_unanimous = advice.iter().all(|f| (f.clone() - &advice[0]).is_zero());
    // In both cases the formulas below reduce to the average, which loses no exactness.
    if loss == Loss::Entropy && (is_unanimous || (eta.clone() - T::one()).is_zero()) {
        return Ok(Play::average(weights, Some(advice)));
    }
    let [g0, g1] =
        [T::zero(), T::one()].map(|y| mix_loss(&weights, eta, &loss.of_each(advice, &y)));
    let prediction = match loss {
        Loss::Entropy => T::one() / (T::one() + (g1 - g0).exp()),
        _ => (T::one() + g0 - g1) / T::int(2),
    };
    Ok(Play { weights: Some(weights), is_greedy: true, ..Play::predicting(prediction) })
}
