//! What a judge has seen, and the outcome that follows from it.

use super::comparison::Ruling;
use super::outcome::Unsettled;
use super::{Comparison, Evidence, Outcome, Sides, Stop, Verdict};
use crate::limits::TIE_BITS;
use crate::num::Field;

/// One comparison, where it was made, and how it came out.
pub(super) struct Seen<T> {
    pub(super) comparison: Comparison<T>,
    pub(super) round: Option<usize>,
    pub(super) ruling: Ruling,
}

/// What the comparisons so far have shown.
pub(super) struct Found<T> {
    pub(super) violation: Option<Seen<T>>,
    pub(super) open: Option<Seen<T>>,
    /// The first tie of each inequality that has none of its comparisons certified yet.
    tied: Vec<Seen<T>>,
    /// The inequalities that were certified at least once. Only the last rung needs them.
    certified: Vec<&'static str>,
    pub(super) shown: Option<Seen<T>>,
    pub(super) ratio: Option<f64>,
    ties: usize,
    pub(super) undefined_rounds: usize,
    pub(super) last_undefined: Option<Option<usize>>,
    pub(super) rounded_from: Option<usize>,
    pub(super) has_real_bound: bool,
    pub(super) has_vacuous_bound: bool,
    pub(super) has_unchecked_slack: bool,
    pub(super) is_statistical: bool,
    pub(super) sample_is_too_small: bool,
    /// Whether the game ended early, because the learner's next move turns on a tie.
    ends_at_tie: bool,
}

impl<T> Default for Found<T> {
    fn default() -> Self {
        Self {
            violation: None,
            open: None,
            tied: Vec::new(),
            certified: Vec::new(),
            shown: None,
            ratio: None,
            ties: 0,
            undefined_rounds: 0,
            last_undefined: None,
            rounded_from: None,
            has_real_bound: false,
            has_vacuous_bound: false,
            has_unchecked_slack: false,
            is_statistical: false,
            sample_is_too_small: false,
            ends_at_tie: false,
        }
    }
}

impl<T: Field> Found<T> {
    pub(super) fn note_tie(&mut self, seen: Seen<T>) {
        self.ties += 1;
        let label = seen.comparison.label;
        let is_noted = self.tied.iter().any(|tie| tie.comparison.label == label);
        if !is_noted && !self.certified.contains(&label) {
            self.tied.push(seen);
        }
    }

    pub(super) fn end_at_tie(&mut self) {
        self.ties += 1;
        self.ends_at_tie = true;
    }

    pub(super) fn note_certified(&mut self, label: &'static str) {
        if !self.certified.contains(&label) {
            self.certified.push(label);
            self.tied.retain(|tie| tie.comparison.label != label);
        }
    }

    /// The verdict, its reason, and what stands in the way of a final one.
    fn verdict(&self, end: Result<(), Stop>) -> (Verdict, Option<String>, Unsettled) {
        let undecided = |why: &str, unsettled| (Verdict::Undecided, Some(why.into()), unsettled);
        let not_applicable =
            |why: &str| (Verdict::NotApplicable, Some(why.into()), Unsettled::Nothing);
        if let Some(violation) = &self.violation {
            let unsettled = match self.has_unchecked_slack {
                true if violation.ruling.rests_on_slack => Unsettled::Slack,
                _ if self.open.is_some() => Unsettled::FirstRound,
                _ => Unsettled::Nothing,
            };
            let lead = "it fails with plays rounded to doubles, and no unrounded run confirms that";
            return match self.rounded_from {
                Some(_) => undecided(lead, Unsettled::Lead),
                None => (Verdict::Violated, None, unsettled),
            };
        }
        match (end, &self.open, &self.shown) {
            // An earlier comparison that is still open may yet be a violation.
            (Err(Stop::NotApplicable(why)), Some(_), _) => {
                (Verdict::NotApplicable, Some(why), Unsettled::Verdict)
            }
            (Err(Stop::NotApplicable(why)), ..) => not_applicable(&why),
            (Err(Stop::OtherLearner(why)), ..) => not_applicable(why),
            (Err(Stop::Undecided(why)), None, _) if self.ends_at_tie => {
                undecided(&why, Unsettled::Tie)
            }
            (Err(Stop::Undecided(why)), ..) => undecided(&why, Unsettled::Verdict),
            (_, Some(_), _) if self.sample_is_too_small => {
                undecided("the bound lies between the confidence limits", Unsettled::Nothing)
            }
            (_, Some(open), _) if !open.has_values() => {
                undecided("a side may have no value", Unsettled::Verdict)
            }
            (_, Some(_), _) => {
                undecided("the enclosures of the two sides overlap", Unsettled::Verdict)
            }
            _ if !self.tied.is_empty() => {
                let tie = "the two sides agree at the highest precision, which proves no equality";
                undecided(tie, Unsettled::Tie)
            }
            (Ok(()), _, Some(_)) if self.has_unchecked_slack => {
                (Verdict::Holds, None, Unsettled::Slack)
            }
            (Ok(()), _, Some(shown)) if shown.ruling.sign.is_none() => {
                (Verdict::Holds, None, Unsettled::Evidence)
            }
            (Ok(()), _, Some(_)) => (Verdict::Holds, None, Unsettled::Nothing),
            _ if self.undefined_rounds > 0 => not_applicable("the formula has no value here"),
            _ => not_applicable("there was nothing to compare"),
        }
    }

    pub(super) fn into_outcome(self, end: Result<(), Stop>) -> Outcome {
        let (verdict, reason, unsettled) = self.verdict(end);
        let (holds, applies) = (verdict == Verdict::Holds, verdict != Verdict::NotApplicable);
        // A step has no ratio of its own, unless it is what failed.
        let failed_by = self.violation.as_ref().and_then(|seen| seen.comparison.closeness());
        let tied_at = (unsettled == Unsettled::Tie && !self.tied.is_empty()).then_some(1.0);
        let seen = self.violation.or(self.open).or(self.tied.into_iter().next()).or(self.shown);
        let seen = seen.filter(|_| applies);
        let is_exact =
            verdict != Verdict::Undecided && seen.as_ref().is_some_and(|seen| seen.ruling.is_exact);
        Outcome {
            verdict,
            evidence: match is_exact {
                _ if self.is_statistical => Evidence::Statistical,
                true => Evidence::Exact,
                false => Evidence::Interval,
            },
            ratio: failed_by.or(tied_at).or(self.ratio).filter(|_| applies),
            vacuous: holds && self.has_vacuous_bound && !self.has_real_bound,
            is_tight: holds && seen.as_ref().is_some_and(Seen::is_tight),
            sides: seen.map(Seen::sides),
            reason,
            ties: self.ties,
            undefined_rounds: self.undefined_rounds,
            rounded_from: self.rounded_from,
            unsettled,
        }
    }
}

impl<T: Field> Seen<T> {
    fn has_values(&self) -> bool {
        [&self.comparison.lhs, &self.comparison.rhs].iter().all(|x| x.magnitude().is_nonnegative())
    }

    pub(super) fn is_tie(&self) -> bool {
        self.ruling.is_true.is_none()
            && self.comparison.admits_equality()
            && self.comparison.agrees_to(TIE_BITS)
    }

    /// Whether a bound is met with equality. A step is no bound, and 0 ≤ 0 has no ratio.
    pub(super) fn is_tight(&self) -> bool {
        self.ruling.is_equality()
            && !self.comparison.is_step
            && self.comparison.closeness().is_some()
    }

    fn sides(self) -> Sides {
        let (mut lhs, mut rhs) = (self.comparison.lhs.quantity(), self.comparison.rhs.quantity());
        if self.ruling.is_equality() {
            // They are one number, so the narrower enclosure serves both.
            let narrower = if lhs.width() <= rhs.width() { lhs } else { rhs };
            (lhs, rhs) = (narrower.clone(), narrower);
        } else if self.ruling.is_true == Some(false) {
            lhs.tell_apart(&mut rhs);
        }
        Sides { inequality: self.comparison.label.to_owned(), round: self.round, lhs, rhs }
    }
}
