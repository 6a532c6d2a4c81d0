//! The claims of witnesses that a search writes and the catalogue does not hold.

use serde::Deserialize;

use crate::claim::game::{CONJECTURE, OnGames};
use crate::learner::Learner;
use crate::num::Expr;
use crate::setting::{Set, Setting, Setup};
use crate::theorems;

/// The keys of such a witness that say what is claimed.
#[derive(Deserialize)]
struct Head {
    claim: String,
    bound: Option<Expr>,
    inputs: Option<Set>,
    setup: Setup,
}

/// The claim with this id among those that a run of a built-in learner is judged by.
pub(super) fn registered(learner: &str, id: &str) -> Option<&'static OnGames> {
    theorems::learner(learner).ok()?.claims.iter().find(|claim| claim.words().id == id)
}

/// The claim of a game that is about a typed bound, or about a forecaster under a wrapper.
///
/// # Errors
/// If the witness is of such a kind, but names no learner or has a bad formula.
pub(crate) fn stored_claim(json: &str) -> Result<Option<OnGames>, String> {
    let Ok(Head { claim, bound, inputs, setup }) = serde_json::from_str(json) else {
        return Ok(None);
    };
    match bound.filter(|_| claim == CONJECTURE) {
        Some(bound) => {
            let learner = match (setup.algorithm.as_str(), &setup.loss, &setup.domain) {
                ("any", Some(_), _) => Learner::any_with(Setting::Experts, setup.parameters.keys()),
                ("any", _, Some(_)) => Learner::any_with(Setting::Convex, setup.parameters.keys()),
                ("any", ..) => Learner::any_with(Setting::Classifier, setup.parameters.keys()),
                (name, ..) => theorems::learner(name).map_err(|it| it.to_string())?.learner.clone(),
            };
            let claim = OnGames::conjecture_on(learner, &bound, inputs);
            claim.map(Some).map_err(|cause| cause.to_string())
        }
        None if setup.gradient || setup.sleeping => {
            Ok(registered(&setup.algorithm, &claim).cloned())
        }
        None => Ok(None),
    }
}
