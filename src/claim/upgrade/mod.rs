//! Turns the witnesses of earlier releases into today's, from JSON to JSON.
//!
//! Nothing else knows their shapes. A witness that is up to date passes through unchanged.

use serde_json::{Map, Value};

mod contest;
mod experts;
mod linear;

/// The keys of a witness beside `format` and `claim`.
type Keys = Map<String, Value>;

/// Rewrites the keys of a witness of this claim, or says what is malformed.
type Upgrade = fn(&str, &mut Keys) -> Result<(), String>;

/// The upgrade for the witnesses of a claim, if they ever had another shape.
pub(super) fn of(claim: &str) -> Option<Upgrade> {
    let parts = [contest::of, experts::of, linear::of];
    parts.into_iter().find_map(|part| part(claim))
}
