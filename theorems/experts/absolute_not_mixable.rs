use serde::{Deserialize, Serialize};

use super::prelude::*;
use crate::claim::{Case, below};
use crate::learner::experts::mix_loss;

/// `absolute-not-mixable`
pub struct AbsoluteNotMixable;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    eta: Number,
    prediction: Number,
}

impl Case for Attempt {
    fn size(&self) -> usize {
        2
    }
}

impl Claim for AbsoluteNotMixable {
    type Case = Attempt;

    fn statement(&self) -> Statement {
        Statement::new("absolute-not-mixable", Origin::Printed)
            .cites(sources::BOOK)
            .source("Which losses are mixable?")
            .given("Any η > 0, absolute loss, advice (0,1) and equal weights")
            .claims("Every prediction loses more than the mix loss on some outcome")
            .note("Any prediction's losses on 0 and 1 add up to 1, and the mix losses to less.")
    }

    fn generate(&self, draw: &mut Draw) -> Attempt {
        let eta = Number::ratio(draw.integer(1..=1000), 10i64.pow(draw.below(13) as u32));
        Attempt { eta, prediction: draw.unit() }
    }

    fn landmarks(&self) -> Vec<Attempt> {
        let halfway = |eta| Attempt { eta, prediction: Number::ratio(1, 2) };
        ["1e-30", "1", "1e6"].iter().flat_map(|eta| eta.parse()).map(halfway).collect()
    }

    fn check<T: Real>(&self, case: &Attempt, judge: &mut Judge<T>) -> Result<(), Stop> {
        Stop::unless(case.eta > Number::ZERO, "η must be positive")?;
        let (eta, p) = (T::of(&case.eta), T::of(&case.prediction));
        // The two outcomes mirror each other, so they have one mix loss.
        let mix = mix_loss(&Weights::uniform(2), &eta, &[T::zero(), T::one()]);
        judge.check(below("G(0) + G(1) < 1", T::int(2) * &mix, T::one()).step())?;
        let loss = judge.or_wrong(Loss::Absolute, Loss::Square);
        let [on_zero, on_one] = [T::zero(), T::one()].map(|y| loss.of(&p, &y));
        judge.check(below("G(y) < ℓ(p,y) for some y", mix, on_zero.larger(&on_one)))
    }
}
