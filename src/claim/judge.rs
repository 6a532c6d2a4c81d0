use std::cmp::Ordering;

use super::comparison::Ruling;
use super::outcome::Unsettled;
use super::{Comparison, Evidence, Outcome, Sides, Verdict, at_most, equal};
use crate::learner::Fault;
use crate::num::{Field, Number};

/// Why a check ended before its last comparison.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The judge has seen enough. Only [`Judge`] makes this; pass it on with `?`.
    Judged,
    /// The claim speaks of another learner or tuning, so `run` does not list it.
    OtherLearner(&'static str),
    /// The data or a parameter misses a hypothesis.
    NotApplicable(String),
    /// This arithmetic cannot go on, for want of a sign.
    Undecided(String),
}

impl Stop {
    /// `Ok` if the hypothesis is met, and else not applicable with this reason.
    ///
    /// # Errors
    /// `is_met` is `None` where the arithmetic cannot tell, which is undecided.
    pub fn unless(is_met: impl Into<Option<bool>>, reason: &str) -> Result<(), Self> {
        match is_met.into() {
            Some(true) => Ok(()),
            Some(false) => Err(Self::NotApplicable(reason.to_owned())),
            None => Err(Self::Undecided(format!("cannot tell whether it applies: {reason}"))),
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Undecided(cause) => Self::Undecided(cause),
            Fault::Invalid(cause) => Self::NotApplicable(cause),
        }
    }
}

/// What to check. The default is everything, as stated.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scope {
    /// Skip the steps of the proofs, and report each bound's last round instead of its closest.
    pub final_bounds_only: bool,
    /// Multiply every bound by this, to show that a check can fail.
    pub scale: Option<Number>,
}

impl Scope {
    /// What `run`, `audit` and `conform` judge.
    pub fn final_bounds() -> Self {
        Self { final_bounds_only: true, scale: None }
    }

    /// Every bound multiplied by `factor`.
    pub fn scaled(factor: Number) -> Self {
        Self { final_bounds_only: false, scale: Some(factor) }
    }
}

/// When a judge tells the claim to stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Patience {
    /// At an open comparison too, because a higher precision follows.
    Climbing,
    /// At the first violation.
    LastRung,
    /// Never: floats only look for the largest ratio.
    Steering,
}

struct Seen<T> {
    comparison: Comparison<T>,
    round: Option<usize>,
    ruling: Ruling,
}

/// Collects the comparisons of one claim on one case, in memory that does not grow with them.
pub struct Judge<T> {
    patience: Patience,
    final_bounds_only: bool,
    scale: Option<T>,
    round: Option<usize>,
    violation: Option<Seen<T>>,
    open: Option<Seen<T>>,
    shown: Option<Seen<T>>,
    ratio: Option<f64>,
    has_real_bound: bool,
    has_vacuous_bound: bool,
    has_equality: bool,
    touches_equality: bool,
    has_rounding: bool,
    is_statistical: bool,
    sample_is_too_small: bool,
    /// The label and about both sides of each comparison, if they are recorded in place of a ruling.
    recorded: Option<Vec<(&'static str, f64, f64)>>,
}

impl<T: Field> Judge<T> {
    pub(crate) fn new(scope: &Scope, patience: Patience) -> Self {
        Self {
            patience,
            final_bounds_only: scope.final_bounds_only,
            scale: scope.scale.as_ref().map(T::of),
            round: None,
            violation: None,
            open: None,
            shown: None,
            ratio: None,
            has_real_bound: false,
            has_vacuous_bound: false,
            has_equality: false,
            touches_equality: false,
            has_rounding: false,
            is_statistical: false,
            sample_is_too_small: false,
            recorded: None,
        }
    }

    /// One that rules on nothing, and only notes the final bounds for a plot.
    #[cfg(feature = "cli")]
    pub(crate) fn recording() -> Self {
        Self { recorded: Some(Vec::new()), ..Self::new(&Scope::final_bounds(), Patience::LastRung) }
    }

    /// What was noted since the last call.
    #[cfg(feature = "cli")]
    pub(crate) fn take_recorded(&mut self) -> impl Iterator<Item = (&'static str, f64, f64)> {
        self.recorded.iter_mut().flat_map(|recorded| recorded.drain(..))
    }

    /// Attributes the next comparisons to this round, counted from 1.
    pub fn at_round(&mut self, round: usize) {
        self.round = (round > 0).then_some(round);
    }

    /// Whether steps of proofs count here, so that a claim can save computing them.
    pub fn wants_steps(&self) -> bool {
        !self.final_bounds_only && self.patience != Patience::Steering
    }

    /// Whether floats only look for the largest ratio.
    pub(crate) fn is_steering(&self) -> bool {
        self.patience == Patience::Steering
    }

    /// Judges one comparison.
    ///
    /// # Errors
    /// [`Stop::Judged`] once further comparisons can change nothing.
    pub fn check(&mut self, comparison: Comparison<T>) -> Result<(), Stop> {
        if comparison.is_step && !self.wants_steps() {
            return Ok(());
        }
        if let Some(recorded) = &mut self.recorded {
            recorded.push((comparison.label, comparison.lhs.approx(), comparison.rhs.approx()));
            return Ok(());
        }
        let comparison = match &self.scale {
            Some(factor) if !comparison.is_step => comparison.scaled(factor),
            _ => comparison,
        };
        // A false slack is otherwise dropped in silence, unless rounding hides its error.
        #[cfg(test)]
        assert!(self.is_steering() || !comparison.has_false_slack(), "{comparison:?}");
        let ruling = comparison.ruling();
        let is_shown = self.measure(&comparison, ruling);
        let seen = Seen { comparison, round: self.round, ruling };
        match ruling.is_true {
            Some(true) if is_shown => self.shown = Some(seen),
            Some(true) => {}
            Some(false) => drop(self.violation.get_or_insert(seen)),
            None => drop(self.open.get_or_insert(seen)),
        }
        match (self.patience, ruling.is_true) {
            (Patience::Climbing, None) | (Patience::Climbing | Patience::LastRung, Some(false)) => {
                Err(Stop::Judged)
            }
            _ => Ok(()),
        }
    }

    /// Judges a statement that is simply true or false, as a step of the proof.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn check_that(&mut self, label: &'static str, is_true: bool) -> Result<(), Stop> {
        let (has_equality, truth) = (self.has_equality, T::int(is_true.into()));
        let result = self.check(equal(label, truth, T::one()).step());
        self.has_equality = has_equality;
        result
    }

    /// Judges `x ≤ bound.rhs` for an `x` between two confidence limits: `lower` and `bound.lhs`.
    ///
    /// It holds if the upper limit is within the bound and fails if the lower one is beyond it.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn check_statistically(&mut self, lower: T, bound: Comparison<T>) -> Result<(), Stop> {
        self.is_statistical = true;
        let limit = self.scale.iter().fold(bound.rhs.clone(), |limit, factor| limit * factor);
        if lower.at_most(&limit) == Some(false) {
            return self.check(at_most(bound.label, lower, bound.rhs));
        }
        if bound.lhs.at_most(&limit) != Some(false) {
            return self.check(bound);
        }
        self.sample_is_too_small = true;
        let comparison = at_most(bound.label, bound.lhs, limit);
        let ruling = Ruling { is_true: None, sign: None, is_exact: false };
        self.measure(&comparison, ruling);
        self.open.get_or_insert(Seen { comparison, round: self.round, ruling });
        Ok(())
    }

    /// Notes how close a comparison came, and tells whether it is now the one to show.
    fn measure(&mut self, comparison: &Comparison<T>, ruling: Ruling) -> bool {
        let is_equality = ruling.sign == Some(Ordering::Equal);
        let closeness = comparison.closeness().map(|ratio| match ruling.is_true {
            // The float must not contradict the certified ruling.
            _ if is_equality => 1.0,
            Some(true) if self.patience != Patience::Steering => ratio.min(1.0),
            _ => ratio,
        });
        self.has_rounding |= !ruling.is_exact;
        self.has_equality |= is_equality && closeness.is_some();
        self.touches_equality |= ruling.sign.is_none();
        if comparison.is_step {
            return self.shown.is_none();
        }
        let is_vacuous = comparison.is_vacuous();
        self.has_vacuous_bound |= is_vacuous;
        self.has_real_bound = !is_vacuous || (self.has_real_bound && !self.final_bounds_only);
        let is_closest = closeness >= self.ratio;
        if is_closest || self.final_bounds_only {
            self.ratio = closeness;
        }
        is_closest || self.final_bounds_only
    }

    pub(crate) fn ratio(&self) -> Option<f64> {
        self.ratio
    }

    /// The outcome, given how the claim's check ended.
    pub(crate) fn finish(self, end: Result<(), Stop>) -> Outcome {
        let (verdict, reason) = match (end, &self.violation, &self.open, &self.shown) {
            (Err(Stop::OtherLearner(why)), ..) => (Verdict::NotApplicable, Some(why.to_owned())),
            (Err(Stop::NotApplicable(why)), ..) => (Verdict::NotApplicable, Some(why)),
            (_, Some(_), ..) => (Verdict::Violated, None),
            (Err(Stop::Undecided(why)), ..) => (Verdict::Undecided, Some(why)),
            (_, _, Some(_), _) if self.sample_is_too_small => {
                (Verdict::Undecided, Some("the bound lies between the confidence limits".into()))
            }
            (_, _, Some(_), _) => {
                (Verdict::Undecided, Some("the enclosures of the two sides overlap".into()))
            }
            (Ok(()), .., Some(_)) => (Verdict::Holds, None),
            _ => (Verdict::NotApplicable, Some("there was nothing to compare".into())),
        };
        let is_exact = match (&self.violation, verdict) {
            (Some(seen), _) => seen.ruling.is_exact,
            (_, Verdict::Holds) => self.has_equality || !self.has_rounding,
            _ => false,
        };
        let unsettled = match verdict {
            Verdict::Undecided if !self.sample_is_too_small => Unsettled::Verdict,
            Verdict::Holds if self.touches_equality && !is_exact => Unsettled::Evidence,
            _ => Unsettled::Nothing,
        };
        // A step has no ratio of its own, unless it is what failed.
        let failed_by = self.violation.as_ref().and_then(|seen| seen.comparison.closeness());
        let applies = verdict != Verdict::NotApplicable;
        Outcome {
            verdict,
            evidence: match is_exact {
                _ if self.is_statistical => Evidence::Statistical,
                true => Evidence::Exact,
                false => Evidence::Interval,
            },
            ratio: failed_by.or(self.ratio).filter(|_| applies),
            vacuous: verdict == Verdict::Holds && self.has_vacuous_bound && !self.has_real_bound,
            is_tight: verdict == Verdict::Holds && self.has_equality,
            sides: self.violation.or(self.open).or(self.shown).filter(|_| applies).map(Seen::sides),
            reason,
            unsettled,
        }
    }
}

impl<T: Field> Seen<T> {
    fn sides(self) -> Sides {
        let (mut lhs, mut rhs) = (self.comparison.lhs.quantity(), self.comparison.rhs.quantity());
        if self.ruling.sign == Some(Ordering::Equal) {
            // They are one number, so the narrower enclosure serves both.
            let narrower = if lhs.width() <= rhs.width() { lhs } else { rhs };
            (lhs, rhs) = (narrower.clone(), narrower);
        } else if self.ruling.is_true == Some(false) {
            lhs.tell_apart(&mut rhs);
        }
        Sides { inequality: self.comparison.label.to_owned(), round: self.round, lhs, rhs }
    }
}
