//! The run in a witness.

use serde::Deserialize;

use super::Trace;
use crate::claim::Witness;
use crate::claim::experts::{AnyTheorem, RegretBound};
use crate::engine::Check;
use crate::learner::linear::Run;
use crate::num::Expr;
use crate::setting::{experts, linear};
use crate::theorems;

impl Trace {
    /// The run of a forecaster or a classifier. The cases of other claims are no single run.
    pub(crate) fn of_witness(witness: &Witness, check: &Check) -> Option<Self> {
        let json = witness.to_string();
        if let Ok(case) = serde_json::from_str::<linear::Sequence>(&json) {
            let run = Run::certified(&case).ok()?;
            let mistakes = case.mistakes.as_deref().unwrap_or(run.mistakes());
            let trace = Self::of_mistakes(run.rounds(), mistakes.iter().copied());
            return Some(trace.with_mistake_bounds(run.rounds(), std::slice::from_ref(check)));
        }
        let case: experts::Sequence = serde_json::from_str(&json).ok()?;
        let conjecture = witness.get("bound").and_then(|bound| Expr::deserialize(bound).ok());
        let conjecture = conjecture.map(RegretBound);
        let theorem: Option<&dyn AnyTheorem> = match &conjecture {
            Some(conjecture) => Some(conjecture),
            None => theorems::find(witness.claim()).ok()?.expert_theorem(),
        };
        Self::of_game(&case.setup, &case.rounds, theorem.as_slice(), &()).ok()
    }
}
