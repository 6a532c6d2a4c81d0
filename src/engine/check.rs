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
    /// The comparisons whose sides still agree at the highest precision. They verify nothing.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub ties: usize,
    /// The rounds in which a term of the claim has no value. One is enough to leave it undecided.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub undefined_rounds: usize,
    /// The first round whose play was rounded to doubles. The figures are those of that run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounded_from: Option<usize>,
    /// Whether it is undecided only because of ties.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_ties: bool,
}

pub(super) fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Check {
    /// The outcome of the claim with this id.
    pub(crate) fn new(id: &str, outcome: Outcome) -> Self {
        Self {
            id: id.to_owned(),
            only_ties: outcome.is_tie(),
            verdict: outcome.verdict,
            evidence: outcome.evidence,
            sides: outcome.sides,
            ratio: outcome.ratio.unwrap_or(0.0),
            vacuous: outcome.vacuous,
            reason: outcome.reason,
            ties: outcome.ties,
            undefined_rounds: outcome.undefined_rounds,
            rounded_from: outcome.rounded_from,
        }
    }

    /// A claim whose hypotheses are not met.
    pub(crate) fn not_applicable(id: &str, reason: &str) -> Self {
        Self {
            id: id.to_owned(),
            verdict: Verdict::NotApplicable,
            evidence: Evidence::Interval,
            sides: None,
            ratio: 0.0,
            vacuous: false,
            reason: Some(reason.to_owned()),
            ties: 0,
            undefined_rounds: 0,
            rounded_from: None,
            only_ties: false,
        }
    }

    /// Orders the checks of one claim. Of those that hold, a report shows the last round's closest.
    pub(crate) fn severity(&self) -> (u8, Option<usize>, f64) {
        let round = self.sides.as_ref().and_then(|sides| sides.round);
        match self.verdict {
            Verdict::NotApplicable => (0, None, 0.0),
            Verdict::Holds => (1, round, self.ratio),
            Verdict::Undecided => (2, None, 0.0),
            Verdict::Violated => (3, None, self.ratio),
            Verdict::Error => (4, None, 0.0),
        }
    }

    /// What the verdict leaves out, as sentences without their full stops.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let Self { ties, undefined_rounds, .. } = *self;
        let caveats = [
            (undefined_rounds > 1)
                .then(|| format!("the claim has no value in {undefined_rounds} rounds")),
            (ties > 0).then(|| {
                format!(
                    "{ties} tie{}, whose sides agree at the highest precision, verified nothing",
                    plural(ties)
                )
            }),
            self.rounded_from.map(|round| {
                format!("these figures are of a run whose plays are rounded from round {round} on")
            }),
        ];
        caveats.into_iter().flatten().collect()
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
    /// A learner or a theorem file is in error, so its claims could not be judged.
    Error,
}

impl Status {
    /// Of checks that are expected to hold wherever they apply. One of them must apply.
    pub(crate) fn of<'a>(checks: impl IntoIterator<Item = &'a Check>) -> Self {
        let applies = |check: &&Check| check.verdict != Verdict::NotApplicable;
        Self::of_required(checks.into_iter().filter(applies))
    }

    /// Of checks that were each asked for, so that none can stand in for another.
    pub(crate) fn of_required<'a>(checks: impl IntoIterator<Item = &'a Check>) -> Self {
        let status = |check: &Check| match check.verdict {
            Verdict::Holds => Self::Passed,
            Verdict::Undecided | Verdict::NotApplicable => Self::Inconclusive,
            Verdict::Violated => Self::Failed,
            Verdict::Error => Self::Error,
        };
        checks.into_iter().map(status).max().unwrap_or(Self::Inconclusive)
    }

    /// The exit code of the command-line tool.
    pub fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Error => 2,
            Self::Inconclusive => 3,
        }
    }
}
