use std::fmt;

use serde::{Deserialize, Serialize};

/// What a check found. Only `Holds` is a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every comparison is certified true on what was tried.
    Holds,
    /// A comparison is certified false.
    Violated,
    /// The arithmetic or the sample could not settle a comparison.
    Undecided,
    /// The hypotheses are not met, so nothing was checked.
    NotApplicable,
    /// The learner's play has no value or is illegal, or an index is out of range.
    Error,
}

impl Verdict {
    /// Whether one case settles the matter, so that a search ends at it and makes it smaller.
    pub(crate) fn has_witness(self) -> bool {
        matches!(self, Self::Violated | Self::Error)
    }
}

/// How the closest comparison of a check was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Evidence {
    /// Without any rounding. Only this can confirm an equality.
    Exact,
    /// By enclosures that are rounded outward.
    Interval,
    /// By enclosures, on plays in doubles that a model of their errors keeps near the learner's own.
    Rounded,
    /// By confidence limits from a seeded simulation.
    Statistical,
    /// For all values, by a certificate that the checker accepted.
    Proof,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Holds => "holds",
            Self::Violated => "violated",
            Self::Undecided => "undecided",
            Self::NotApplicable => "not-applicable",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Exact => "exact",
            Self::Interval => "interval",
            Self::Rounded => "rounded",
            Self::Statistical => "statistical",
            Self::Proof => "proof",
        })
    }
}
