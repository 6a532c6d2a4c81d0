//! A user's own bound, given as a formula.

use serde::Deserialize;

use super::{Found, Hunt, hunt};
use crate::claim::experts::{OnRuns, RegretBound};
use crate::claim::{Entry, Scope};
use crate::engine::{Check, Progress};
use crate::learner::Fault;
use crate::num::Expr;
use crate::setting::experts::Algorithm;

/// The claim that a conjecture's witness names. Its formula is under the key `bound`.
pub(crate) const CONJECTURE: &str = RegretBound::ID;

/// Hunts for a counterexample to a bound on the regret of the plan's forecaster.
///
/// # Errors
/// If the plan names no learner, or the formula has a variable that the learner lacks.
pub fn conjecture(bound: &Expr, plan: &Hunt, progress: &dyn Progress) -> Result<Found, Fault> {
    let invalid = |cause: crate::num::ExprError| Fault::Invalid(cause.to_string());
    let forecaster = plan.forecaster.as_ref().ok_or(Fault::Invalid("name a learner".to_owned()))?;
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
    found.witness.prepend("bound", bound.to_string().into());
    Ok(found)
}

/// Judges the witness of a conjecture again.
pub(crate) fn replay_conjecture(json: &str, scope: &Scope) -> Result<Check, String> {
    #[derive(Deserialize)]
    struct Head {
        bound: Expr,
    }
    let Head { bound } = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
    let claim = OnRuns(RegretBound(bound));
    Ok(Check::new(CONJECTURE, claim.read(json)?.decide(scope)))
}
