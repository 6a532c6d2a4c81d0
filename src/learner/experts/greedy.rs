//! The prediction that makes the exponential potential grow least in the worst case.

use crate::learner::Fault;
use crate::num::Real;
use crate::setting::experts::{Loss, Play, Weights};

/// Above this rate, an expert whose weight has underflowed can still decide a round's mix loss.
const LARGE_RATE: f64 = 100.0;

/// The mix loss −ln(Σ wᵢ exp(−ηℓᵢ)) / η of one round, with the weights normalised.
pub fn mix_loss<T: Real>(weights: &Weights<T>, eta: &T, losses: &[T]) -> T {
    // Measuring from one expert's loss gives back unanimous losses exactly.
    let base = losses.get(weights.heaviest()).cloned().unwrap_or(T::zero());
    let factors: Vec<T> = losses.iter().map(|loss| ((base.clone() - loss) * eta).exp()).collect();
    base - weights.average(&factors).ln() / eta
}

/// The same for Hedge's weights on these totals, as the growth of the potential. It needs no
/// weight, and so no rate makes it overflow or underflow.
fn potential_growth<T: Real>(totals: &[T], eta: &T, losses: &[T]) -> T {
    let potential = |totals: &[T]| {
        let gains: Vec<T> = totals.iter().map(|total| -total.clone()).collect();
        // The largest term is exactly 1, though its enclosure may reach lower.
        let terms = T::sum(&T::relative_exps(&gains, eta)).larger(&T::one());
        T::smallest(totals) - terms.smaller(&T::count(totals.len())).ln() / eta
    };
    let next: Vec<T> =
        totals.iter().zip(losses).map(|(total, loss)| total.clone() + loss).collect();
    potential(&next) - potential(totals)
}

/// The largest η at which the loss is mixable, or else the tuned one.
pub(super) fn usual_rate(loss: Loss) -> &'static str {
    match loss {
        Loss::Square => "2",
        Loss::Entropy => "1",
        _ => "tuned",
    }
}

/// The greedy play under these weights, for a rate η > 0. `totals` are the losses that they stem
/// from, if those are known.
pub(crate) fn predict<T: Real>(
    weights: Weights<T>,
    (eta, totals): (&T, Option<&[T]>),
    loss: Loss,
    advice: Option<&[T]>,
) -> Result<Play<T>, Fault> {
    let advice = advice.ok_or(Fault::Invalid("greedy needs advice".to_owned()))?;
    let is_unanimous = advice.iter().all(|f| (f.clone() - &advice[0]).is_zero());
    // In both cases the formulas below reduce to the average, which loses no exactness.
    if loss == Loss::Entropy && (is_unanimous || (eta.clone() - T::one()).is_zero()) {
        return Ok(Play::average(weights, Some(advice)));
    }
    let mixed = |losses: &[T]| match totals.filter(|_| eta.approx() > LARGE_RATE) {
        Some(totals) => potential_growth(totals, eta, losses),
        None => mix_loss(&weights, eta, losses),
    };
    let [g0, g1] = [T::zero(), T::one()].map(|y| mixed(&loss.of_each(advice, &y)));
    let prediction = match loss {
        Loss::Entropy => T::one() / (T::one() + (g1 - g0).exp()),
        _ => (T::one() + g0 - g1) / T::int(2),
    };
    Ok(Play { weights: Some(weights), is_greedy: true, ..Play::predicting(prediction) })
}
