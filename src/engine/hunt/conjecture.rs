//! A user's own bound, given as a formula.

use super::{Found, Hunt, hunt};
use crate::claim::experts::{OnRuns, RegretBound};
use crate::claim::linear::{MistakeBound, OnMistakes};
#[cfg(feature = "cli")]
use crate::claim::{Entry, Scope};
use crate::engine::{Check, Progress};
use crate::learner::Fault;
use crate::num::{Expr, ExprError};
use crate::setting::experts::Algorithm;
use crate::setting::linear;

/// The claim that a conjecture's witness names. Its formula is under the key `bound`.
#[cfg(feature = "cli")]
pub(crate) const CONJECTURE: &str = RegretBound::ID;

/// Hunts for a counterexample to a bound on the regret of the plan's forecaster, or on the
/// mistakes of its classifier.
///
/// # Errors
/// If the plan names no learner, or the formula has a variable that the learner lacks.
pub fn conjecture(bound: &Expr, plan: &Hunt, progress: &dyn Progress) -> Result<Found, Fault> {
    let mut found = match (&plan.forecaster, &plan.classifier) {
        (Some(forecaster), None) => on_regret(bound, forecaster, plan, progress)?,
        (None, Some(setup)) => on_mistakes(bound, &setup.algorithm, plan, progress)?,
        _ => return Err(Fault::Invalid("name one learner".to_owned())),
    };
    spell_out(&mut found.check, bound);
    found.witness.prepend("bound", bound.to_string().into());
    Ok(found)
}

/// Puts the user's own formula into the inequality that is shown.
fn spell_out(check: &mut Check, bound: &Expr) {
    if let Some(sides) = &mut check.sides {
        sides.inequality = sides.inequality.replace("the conjectured bound", &bound.to_string());
    }
}

fn invalid(cause: ExprError) -> Fault {
    Fault::Invalid(cause.to_string())
}

fn on_mistakes(
    bound: &Expr,
    classifier: &linear::Algorithm,
    plan: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    bound.allow_only(&MistakeBound::variables(classifier)).map_err(invalid)?;
    let mut found = hunt(&OnMistakes(MistakeBound(bound.clone())), plan, progress)?;
    found.notes.push(
        match bound.uses("D") {
            true => "the ratio is (M − D)/(bound − D), as a large D alone would bring it near 1",
            false => "the bound has no D, yet it is held against comparators of any hinge loss",
        }
        .to_owned(),
    );
    Ok(found)
}

fn on_regret(
    bound: &Expr,
    forecaster: &Algorithm,
    plan: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    bound.allow_only(&RegretBound::variables(forecaster)).map_err(invalid)?;
    let mut found = hunt(&OnRuns(RegretBound(bound.clone())), plan, progress)?;

    let rounds = found.witness.get("rounds").and_then(|rounds| rounds.as_array()).map(Vec::len);
    if matches!(forecaster, Algorithm::Polynomial(_))
        && rounds > Some(RegretBound::UNROUNDED_ROUNDS)
    {
        found.notes.push(
            "this long game is certified for plays that are rounded to doubles, as in `run`"
                .to_owned(),
        );
    }
    Ok(found)
}

/// Judges the witness of a conjecture again.
#[cfg(feature = "cli")]
pub(crate) fn replay_conjecture(json: &str, scope: &Scope) -> Result<Check, String> {
    use serde::Deserialize;

    #[derive(Deserialize)]
    struct Head {
        bound: Expr,
        setup: Learner,
    }
    #[derive(Deserialize)]
    struct Learner {
        algorithm: String,
    }
    let Head { bound, setup } = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
    let claim: &dyn Entry = match linear::Algorithm::NAMES.contains(&setup.algorithm.as_str()) {
        true => &OnMistakes(MistakeBound(bound.clone())),
        false => &OnRuns(RegretBound(bound.clone())),
    };
    let mut check = Check::new(CONJECTURE, claim.read(json)?.decide(scope));
    spell_out(&mut check, &bound);
    Ok(check)
}
