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
    /// How the comparison in `sides` was settled.
    pub evidence: Evidence,
    /// The first comparison that failed or stayed open, else the closest (or the last, on request).
    pub sides: Option<Sides>,
    /// The largest `lhs / rhs` among the bounds. It is a float and no part of the verdict.
    pub ratio: Option<f64>,
    /// Whether no bound was better than the trivial one.
    pub vacuous: bool,
    /// Whether the comparison in `sides` is a bound that is met with exact equality.
    pub is_tight: bool,
    /// Why the claim does not apply, or what could not be decided.
    pub reason: Option<String>,
    /// The comparisons whose sides still agree at the highest precision. They verify nothing.
    pub ties: usize,
    /// The rounds in which a term of the claim has no value. One is enough to leave it undecided.
    pub undefined_rounds: usize,
    /// The first round whose play was rounded to doubles. The figures are those of that run.
    pub rounded_from: Option<usize>,
    /// The simulated runs behind it.
    pub(crate) runs: Option<usize>,
    /// Whether more precision could tell more.
    pub(super) unsettled: Unsettled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unsettled {
    Nothing,
    /// It holds, but the enclosure of the closest comparison touches equality.
    Evidence,
    /// It holds, but a play may lie just outside its domain.
    Edge,
    /// It is violated or in error, but a comparison before that one is open.
    FirstRound,
    /// A ruling rests on a slack that no higher precision has compared with the two sides.
    Slack,
    /// A comparison is open.
    Verdict,
    /// A comparison is tied, or a tie ended the game. Nothing else is open.
    Tie,
    /// It is violated on rounded plays, which only an unrounded run can confirm.
    Lead,
}

impl Outcome {
    /// Whether a higher precision could change the verdict.
    pub(crate) fn needs_precision(&self) -> bool {
        matches!(self.unsettled, Unsettled::Verdict | Unsettled::Slack)
    }

    /// Whether a play may lie just outside its domain.
    pub(crate) fn has_play_on_edge(&self) -> bool {
        self.unsettled == Unsettled::Edge
    }

    /// Whether it is undecided only because of ties.
    pub fn is_tie(&self) -> bool {
        self.unsettled == Unsettled::Tie
    }

    /// Whether it is undecided only because its violation was seen on rounded plays.
    pub fn is_lead(&self) -> bool {
        self.unsettled == Unsettled::Lead
    }
}
