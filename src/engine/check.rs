use serde::{Deserialize, Serialize};

use crate::claim::{Evidence, Outcome, Sides, Verdict};

/// One claim's result, as reports hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// The claim.
    pub id: String,
    /// What was found.
    pub verdict: Verdict,
    /// How it was settled.
    pub evidence: Evidence,
    /// The comparison that failed, stayed open or came closest.
    #[serde(flatten)]
    pub sides: Option<Sides>,
    /// `lhs / rhs`, as a float that is no part of the verdict, and 0 if nothing was compared.
    pub ratio: f64,
    /// Whether the bound is no better than the trivial one.
    pub vacuous: bool,
    /// Why the claim does not apply, or what could not be decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Check {
    /// The outcome of the claim with this id.
    pub fn new(id: &str, outcome: Outcome) -> Self {
        let Outcome { verdict, evidence, sides, ratio, vacuous, reason, .. } = outcome;
        let (id, ratio) = (id.to_owned(), ratio.unwrap_or(0.0));
        Self { id, verdict, evidence, sides, ratio, vacuous, reason }
    }

    /// A claim whose hypotheses are not met.
    pub fn not_applicable(id: &str, reason: &str) -> Self {
        Self {
            id: id.to_owned(),
            verdict: Verdict::NotApplicable,
            evidence: Evidence::Interval,
            sides: None,
            ratio: 0.0,
            vacuous: false,
            reason: Some(reason.to_owned()),
        }
    }
}

/// How a whole job came out. Of two, the larger one prevails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Something was checked, and all came out as expected.
    Passed,
    /// Nothing is violated, but a check is undecided or nothing applied.
    Inconclusive,
    /// A violation or a mismatch.
    Failed,
}

impl Status {
    /// Of checks that are all expected to hold.
    pub fn of<'a>(checks: impl IntoIterator<Item = &'a Check>) -> Self {
        let status = |check: &Check| match check.verdict {
            Verdict::Holds => Some(Self::Passed),
            Verdict::Violated => Some(Self::Failed),
            Verdict::Undecided => Some(Self::Inconclusive),
            Verdict::NotApplicable => None,
        };
        checks.into_iter().filter_map(status).max().unwrap_or(Self::Inconclusive)
    }

    /// The exit code of the command-line tool.
    pub fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Inconclusive => 3,
        }
    }
}
