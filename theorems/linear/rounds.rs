//! What the theorems about a classifier's single rounds share.

pub(super) use crate::claim::game::{Monitor, OnGames, Theorem};
pub(super) use crate::claim::{Judge, Origin, Statement, Stop, equal};
pub(super) use crate::learner::classifier::Step;
pub(super) use crate::learner::linear::{MistakeDriven, Tuning};
pub(super) use crate::learner::{Learner, Parameter};
pub(super) use crate::num::{Number, Real};
pub(super) use crate::setting::linear::Example;
pub(super) use crate::setting::{Set, Setup, Values};
pub(super) use crate::theorems::sources;

use crate::claim::game::monitor;
use crate::learner;

/// A monitor of a classifier's rounds. It is handed each example as the classifier saw it.
pub(super) fn each_example<T: Real>(
    mut observe: impl FnMut(&Example, &Step<T>, &mut Judge<T>) -> Result<(), Stop>
    + Clone
    + Sync
    + 'static,
) -> Box<dyn Monitor<T>> {
    monitor(move |step, judge| match step {
        learner::Step::Classifier(step) => {
            observe(&Example { x: step.x.vector().clone(), y: step.y }, step, judge)
        }
        _ => Err(Stop::OtherLearner("it speaks of a classifier")),
    })
}
