//! What the theorems about the three forecasters share.

use super::prelude::*;
use crate::claim::game::monitor;
use crate::learner::{self, Parameter};
use crate::setting::Set;

/// The rates that searches try, up to this one. Far beyond it, doubles overflow.
pub(super) fn rates_up_to(most: i64) -> Vec<Parameter> {
    let rates = Set::closed(Number::ratio(1, 1000), most);
    vec![Parameter::new("eta", rates).default(Number::from(most.min(2)))]
}

/// The exponents that searches try.
pub(super) fn exponents() -> Vec<Parameter> {
    vec![Parameter::new("p", Set::closed(2, 50)).default("2")]
}

/// The tuning of a game with a convex loss and at least two experts, without a wrapper.
pub(super) fn convex_game<T: Real>(setup: &Setup) -> Result<Tuning<T>, Stop> {
    let loss = setup.expert_loss();
    let is_wrapped = setup.sleeping || (setup.gradient && loss.has_advice());
    Stop::unless(!is_wrapped, "it speaks of a forecaster without a wrapper")?;
    Stop::unless(setup.size >= 2, "it needs at least two experts")?;
    Stop::unless(loss.facts().is_convex, "the loss must be convex")?;
    Ok(Tuning::new(setup)?)
}

/// Requires a play that was not rounded, as the steps of the proofs do.
pub(super) fn require_unrounded<T>(step: &Step<T>) -> Result<(), Stop> {
    Stop::unless(!step.play.is_rounded, "the plays were rounded, and the step needs exact ones")
}

/// A monitor of rounds with experts.
pub(super) fn each_round<T: Real>(
    mut observe: impl FnMut(&Step<T>, &mut Judge<T>) -> Result<(), Stop> + Clone + Sync + 'static,
) -> Box<dyn Monitor<T>> {
    monitor(move |step, judge| match step {
        learner::Step::Experts(step) => observe(step, judge),
        _ => Err(Stop::OtherLearner("it speaks of a game with experts")),
    })
}
