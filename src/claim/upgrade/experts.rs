//! The witnesses of the claims about experts.

use serde_json::json;

use super::{Keys, Upgrade};

pub(super) fn of(claim: &str) -> Option<Upgrade> {
    (claim == "absolute-not-mixable").then_some(mixable_attempt)
}

/// The rate and the prediction stood at the top.
fn mixable_attempt(claim: &str, keys: &mut Keys) -> Result<(), String> {
    if let (Some(eta), Some(p)) = (keys.shift_remove("eta"), keys.shift_remove("prediction")) {
        keys.insert("setup".to_owned(), json!({"algorithm": claim, "size": 1}));
        keys.insert("for".to_owned(), json!({"eta": eta, "p": p}));
    }
    Ok(())
}
