//! The mix loss less the greedy forecaster's loss, in a form that keeps its sign however small.
//!
//! Once one expert, with advice f, has nearly all the weight, both are nearly ℓ(f, y). Here every
//! term is measured from that, so it is as small as the other weights and has a relative error.

use crate::learner::experts::Step;
use crate::num::Real;
use crate::setting::experts::Loss;

/// Below this the series' first bounds are narrower than rounding. Either way the result encloses.
const SMALL: f64 = 1e-8;

/// The gap, if the play is the greedy one by construction.
pub(super) fn greedy_gap<T: Real>(step: &Step<'_, T>, loss: Loss, eta: &T) -> Option<T> {
    let w = step.play.weights.as_ref().filter(|_| step.play.is_greedy)?;
    let f = step.x.get(w.heaviest())?;
    let y = step.y;
    // δ(y) = G(y) − ℓ(f, y)
    let delta = |y: &T| {
        let own = loss.of(f, y);
        let term = |i: usize| {
            if i == w.heaviest() || (step.x[i].clone() - f).is_zero() {
                T::zero()
            } else {
                ((own.clone() - loss.of(&step.x[i], y)) * eta).exp() - T::one()
            }
        };
        -ln_1p(w.average_of(term)) / eta
    };
    let on_zero = delta(&T::zero());
    let on_one = delta(&T::one());
    // ℓ(p, y) − ℓ(f, y)
    let cost = if loss == Loss::Entropy {
        let against = |value: &T| T::one() - value;
        let total = exp_m1(-on_one.clone()) * f + exp_m1(-on_zero.clone()) * against(f);
        on_one * y + on_zero * against(y) + ln_1p(total)
    } else {
        let shift = (on_zero - on_one) / T::int(2);
        (T::int(2) * (f.clone() - y) + &shift) * shift
    };
    Some(delta(y) - cost)
}

/// ln(1 + x), which lies between x/(1 + x) and x.
fn ln_1p<T: Real>(x: T) -> T {
    let whole = T::one() + &x;
    if x.approx().abs() < SMALL && whole.is_positive() {
        x.hull(&(x.clone() / whole))
    } else {
        whole.ln()
    }
}

/// exp(x) − 1, which lies between x and x/(1 − x) for x < 1.
fn exp_m1<T: Real>(x: T) -> T {
    let rest = T::one() - &x;
    if x.approx().abs() < SMALL && rest.is_positive() {
        x.hull(&(x.clone() / rest))
    } else {
        x.exp() - T::one()
    }
}
