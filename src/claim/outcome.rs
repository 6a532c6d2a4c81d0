use serde::{Deserialize, Serialize};

use super::{Evidence, Verdict};
use crate::num::Quantity;

/// The two sides of one comparison, and where it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sides {
    /// The comparison as a reader knows it.
    pub inequality: String,
    /// The round, from 1, if it belongs to one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<usize>,
    /// The left side.
    pub lhs: Quantity,
    /// The right side.
    pub rhs: Quantity,
}

/// The certified result of one claim on one case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What was found.
    pub verdict: Verdict,
    /// How the closest comparison was settled.
    pub evidence: Evidence,
    /// The first comparison that failed or stayed open, else the closest (or the last, on request).
    pub sides: Option<Sides>,
    /// The largest `lhs / rhs` among the bounds. It is a float and no part of the verdict.
    pub ratio: Option<f64>,
    /// Whether no bound was better than the trivial one.
    pub vacuous: bool,
    /// Whether some comparison was an exact equality.
    pub is_tight: bool,
    /// Why the claim does not apply, or what could not be decided.
    pub reason: Option<String>,
    /// Whether more precision could tell more.
    pub(super) unsettled: Unsettled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unsettled {
    Nothing,
    /// It holds, but an enclosure touches equality.
    Evidence,
    /// A comparison is open.
    Verdict,
}

impl Outcome {
    /// Whether a higher precision could change the verdict or its first bad round.
    pub(crate) fn needs_precision(&self) -> bool {
        self.unsettled == Unsettled::Verdict
    }
}
