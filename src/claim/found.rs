//! What a judge has seen, and the outcome that follows from it.

use std::sync::Arc;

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

/// The rounds in which a term of the claim has no value.
struct Missing {
    /// The first such term, and its round.
    term: Arc<str>,
    round: Option<usize>,
    last_round: Option<usize>,
    rounds: usize,
}

/// What the comparisons so far have shown.
pub(super) struct Found<T> {
    pub(super) violation: Option<Seen<T>>,
    pub(super) open: Option<Seen<T>>,
    /// The first tie.
    pub(super) tie: Option<Seen<T>>,
    missing: Option<Missing>,
    pub(super) shown: Option<Seen<T>>,
    pub(super) ratio: Option<f64>,
    ties: usize,
    pub(super) rounded_from: Option<usize>,
    pub(super) has_real_bound: bool,
    pub(super) has_vacuous_bound: bool,
    pub(super) has_unchecked_slack: bool,
    pub(super) has_unsure_selection: bool,
    pub(super) has_play_on_edge: bool,
    pub(super) is_statistical: bool,
    pub(super) sample_is_too_small: bool,
    pub(super) runs: Option<usize>,
    /// Whether the check has ended in a way that no higher precision is to repeat.
    pub(super) has_given_up: bool,
}

impl<T> Default for Found<T> {
    fn default() -> Self {
        Self {
            violation: None,
            open: None,
            tie: None,
            missing: None,
            shown: None,
            ratio: None,
            ties: 0,
            rounded_from: None,
            has_real_bound: false,
            has_vacuous_bound: false,
            has_unchecked_slack: false,
            has_unsure_selection: false,
            has_play_on_edge: false,
            is_statistical: false,
            sample_is_too_small: false,
            runs: None,
            has_given_up: false,
        }
    }
}

/// A verdict, its reason, and what stands in the way of a final one.
type Reasoned = (Verdict, Option<String>, Unsettled);

fn undecided(reason: impl Into<String>, unsettled: Unsettled) -> Reasoned {
    (Verdict::Undecided, Some(reason.into()), unsettled)
}

fn not_applicable(reason: impl Into<String>) -> Reasoned {
    (Verdict::NotApplicable, Some(reason.into()), Unsettled::Nothing)
}

impl<T: Field> Found<T> {
    pub(super) fn note_tie(&mut self, seen: Seen<T>) {
        self.ties += 1;
        self.tie.get_or_insert(seen);
    }

    pub(super) fn note_missing(&mut self, term: &Arc<str>, round: Option<usize>) {
        let first = || Missing { term: term.clone(), round, last_round: round, rounds: 1 };
        let missing = self.missing.get_or_insert_with(first);
        if missing.last_round != round {
            missing.last_round = round;
            missing.rounds += 1;
        }
    }

    /// The only place where a case is given its verdict. It names every way in which a check can
    /// end, so a new way does not compile until it has a verdict here.
    fn verdict(&self, end: Result<(), Stop>) -> Reasoned {
        if let Some(violation) = &self.violation {
            return self.verdict_on(violation);
        }
        match end {
            Ok(()) => self.doubt().or_else(|| self.tied()).unwrap_or_else(|| self.pass()),
            Err(Stop::Illegal(cause)) if self.open.is_some() => {
                (Verdict::Error, Some(cause), Unsettled::FirstRound)
            }
            Err(Stop::Illegal(cause)) => (Verdict::Error, Some(cause), Unsettled::Nothing),
            Err(Stop::Undecided(cause)) if self.has_given_up => {
                undecided(cause, Unsettled::Nothing)
            }
            Err(Stop::Undecided(cause)) => undecided(cause, Unsettled::Verdict),
            Err(Stop::Tied(cause)) => {
                self.doubt().unwrap_or_else(|| undecided(cause, Unsettled::Tie))
            }
            // The rounds before a missed hypothesis are claimed all the same.
            Err(Stop::NotApplicable(cause)) => {
                self.doubt().unwrap_or_else(|| not_applicable(cause))
            }
            Err(Stop::OtherLearner(cause)) => not_applicable(cause),
            Err(Stop::Judged) => self
                .doubt()
                .unwrap_or_else(|| undecided("the check ended early", Unsettled::Verdict)),
        }
    }

    fn verdict_on(&self, violation: &Seen<T>) -> Reasoned {
        // A simulation claims no certainty, and its report says that it played in doubles.
        if self.rounded_from.is_some() && !self.is_statistical {
            let lead = "it fails with plays rounded to doubles, and no unrounded run confirms that";
            return undecided(lead, Unsettled::Lead);
        }
        let unsettled = if self.has_unchecked_slack && violation.ruling.rests_on_slack {
            Unsettled::Slack
        } else if self.open.is_some() {
            Unsettled::FirstRound
        } else {
            Unsettled::Nothing
        };
        (Verdict::Violated, None, unsettled)
    }

    /// Why some comparison is neither true nor false, unless it is a tie.
    fn doubt(&self) -> Option<Reasoned> {
        let is_open = self.open.is_some() && !self.sample_is_too_small;
        // An open comparison may yet be a violation, which counts for more than a missing value.
        let unsettled = if is_open { Unsettled::Verdict } else { Unsettled::Nothing };
        let reason = match (&self.missing, &self.open) {
            (None, None) => return None,
            (Some(Missing { term, round, .. }), _) => {
                let place = round.map_or("here".to_owned(), |round| format!("in round {round}"));
                format!("{term} has no value {place}; add 'when' to say where the claim applies")
            }
            _ if self.sample_is_too_small => "the bound lies between the confidence limits".into(),
            (_, Some(open)) if !open.comparison.has_values() => "a side may have no value".into(),
            (_, Some(_)) => "the enclosures of the two sides overlap".into(),
        };
        Some(undecided(reason, unsettled))
    }

    fn tied(&self) -> Option<Reasoned> {
        let tie = "the two sides agree at the highest precision, which proves no equality";
        self.tie.as_ref().map(|_| undecided(tie, Unsettled::Tie))
    }

    /// The verdict on a game that was played to its end, with every comparison certified true.
    fn pass(&self) -> Reasoned {
        let Some(shown) = &self.shown else {
            if self.has_unsure_selection {
                let reason = "cannot tell whether its condition is ever met".to_owned();
                return (Verdict::NotApplicable, Some(reason), Unsettled::Verdict);
            }
            return not_applicable("there was nothing to compare");
        };
        let unsettled = if self.has_unchecked_slack {
            Unsettled::Slack
        } else if self.has_play_on_edge {
            Unsettled::Edge
        } else if shown.ruling.sign.is_none() {
            Unsettled::Evidence
        } else {
            Unsettled::Nothing
        };
        (Verdict::Holds, None, unsettled)
    }

    pub(super) fn into_outcome(self, end: Result<(), Stop>) -> Outcome {
        let ties = self.ties + usize::from(matches!(end, Err(Stop::Tied(_))));
        let (verdict, reason, unsettled) = self.verdict(end);
        let holds = verdict == Verdict::Holds;
        let has_sides = match verdict {
            Verdict::Holds | Verdict::Violated => true,
            Verdict::Undecided => self.missing.is_none(),
            Verdict::NotApplicable | Verdict::Error => false,
        };
        // A step has no ratio of its own, unless it is what failed.
        let failed_by = self.violation.as_ref().and_then(|seen| seen.comparison.closeness());
        let tied_at = (unsettled == Unsettled::Tie && self.tie.is_some()).then_some(1.0);
        let seen = self.violation.or(self.open).or(self.tie).or(self.shown).filter(|_| has_sides);
        let is_exact =
            verdict != Verdict::Undecided && seen.as_ref().is_some_and(|seen| seen.ruling.is_exact);
        let evidence = if self.is_statistical {
            Evidence::Statistical
        } else if self.rounded_from.is_some() {
            Evidence::Rounded
        } else if is_exact {
            Evidence::Exact
        } else {
            Evidence::Interval
        };
        Outcome {
            verdict,
            evidence,
            ratio: failed_by.or(tied_at).or(self.ratio).filter(|_| has_sides),
            vacuous: holds && self.has_vacuous_bound && !self.has_real_bound,
            is_tight: holds && seen.as_ref().is_some_and(Seen::is_tight),
            sides: seen.map(Seen::sides),
            reason,
            ties,
            undefined_rounds: self.missing.map_or(0, |missing| missing.rounds),
            rounded_from: self.rounded_from,
            runs: self.runs.filter(|_| self.is_statistical),
            unsettled,
        }
    }
}

impl<T: Field> Seen<T> {
    pub(super) fn is_tie(&self) -> bool {
        self.ruling.is_true.is_none()
            && self.comparison.admits_equality()
            && self.comparison.agrees_to(TIE_BITS)
    }

    /// Whether a bound is met with equality. A step is no bound, and 0 ≤ 0 has no ratio.
    pub(super) fn is_tight(&self) -> bool {
        self.ruling.is_equality()
            && !self.comparison.is_step
            && self.comparison.approx().iter().all(|side| !side.is_infinite())
            && self.comparison.closeness().is_some()
    }

    fn sides(self) -> Sides {
        let [mut lhs, mut rhs] = self.comparison.quantities();
        if self.ruling.is_equality() {
            // They are one number, so the narrower enclosure serves both.
            let narrower = if lhs.width() <= rhs.width() { lhs } else { rhs };
            lhs = narrower.clone();
            rhs = narrower;
        } else if self.ruling.is_true == Some(false) {
            lhs.tell_apart(&mut rhs);
        }
        Sides { inequality: self.comparison.label.to_owned(), round: self.round, lhs, rhs }
    }
}
