//! Follows a classifier through every history of updates that its predictions leave possible.
//!
//! A subject shows only a sign. Where the score is zero or within rounding of it, a right
//! prediction does not show whether the subject updated, so both histories are kept.

use std::cmp::Ordering;
use std::rc::Rc;

use super::score::{Score, State};
use super::{Allowance, Assessment, Gap, Part, Phase, point, size};
use crate::limits::wire::HISTORIES;
use crate::num::{Field, Interval};
use crate::oracle::{Play, Start};
use crate::setting::linear::Tie;

/// The tie rules that a subject may still be following.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::oracle) struct Rules([bool; 3]);

impl Rules {
    pub(in crate::oracle) const ANY: Self = Self([true; 3]);
    const NONE: Self = Self([false; 3]);

    pub(in crate::oracle) fn iter(self) -> impl Iterator<Item = Tie> {
        Tie::ALL
            .into_iter()
            .zip(self.0)
            .filter_map(|(rule, is_possible)| is_possible.then_some(rule))
    }

    /// Such as "mistake or plus".
    pub(in crate::oracle) fn names(self) -> String {
        self.iter().map(|rule| rule.to_string()).collect::<Vec<_>>().join(" or ")
    }

    pub(in crate::oracle) fn and(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] && other.0[i]))
    }

    pub(in crate::oracle) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    fn only(self, keep: impl Fn(Tie) -> bool) -> Self {
        self.and(Self(Tie::ALL.map(keep)))
    }
}

pub(in crate::oracle) struct ClassifierJudge {
    start: Start,
    allowance: Allowance,
    /// Empty once the subject has departed, or too many histories were possible.
    histories: Vec<(Rules, State)>,
    pub(in crate::oracle) phase: Phase,
    /// Whether rounding may have decided a round.
    pub(in crate::oracle) is_rounded: bool,
}

impl ClassifierJudge {
    pub(in crate::oracle) fn new(start: &Start, allowance: Allowance) -> Self {
        let rules = Rules::ANY.only(|rule| start.tie.is_none_or(|pinned| pinned == rule));
        let histories = vec![(rules, State::new(start.for_classifier().dimension()))];
        Self {
            start: start.clone(),
            allowance,
            histories,
            phase: Phase::Ordinary,
            is_rounded: false,
        }
    }

    /// The rules that explain the run so far, unless the judge has lost track of it.
    pub(in crate::oracle) fn rules(&self) -> Option<Rules> {
        let is_possible = |i: usize| self.histories.iter().any(|(rules, _)| rules.0[i]);
        Some(Rules([0, 1, 2].map(is_possible))).filter(|rules| !rules.is_empty())
    }

    /// Whether one more round that hides an update could lose the track.
    pub(in crate::oracle) fn is_crowded(&self) -> bool {
        self.histories.len() > 4
    }

    /// The score of these features in one of the possible histories.
    pub(in crate::oracle) fn score(&self, x: &[Interval]) -> Option<Score> {
        let (_, state) = self.histories.first()?;
        Some(state.score(&self.start, self.allowance, &self.instance(x)))
    }

    fn instance(&self, x: &[Interval]) -> Rc<[Interval]> {
        let plain = x.iter().copied().chain(self.start.intercept.then(Interval::one));
        let mirror = plain.clone().filter(|_| self.start.signed).map(|value| -value);
        plain.chain(mirror).collect()
    }

    pub(in crate::oracle) fn observe(&mut self, x: &[Interval], y: f64, shown: f64) -> Assessment {
        self.phase = self.phase.max(Phase::of_scale(x.iter().map(size).fold(0.0, f64::max)));
        let x = self.instance(x);
        let mut assessment =
            Assessment { is_sharp: !self.histories.is_empty(), ..Default::default() };
        let mut margin = None;
        for (rules, mut state) in std::mem::take(&mut self.histories) {
            let score = state.score(&self.start, self.allowance, &x);
            let [negative, zero, positive] = score.signs();
            let is_blurred = zero && score.slack > 0.0;
            assessment.is_sharp &= !is_blurred;
            self.is_rounded |= is_blurred;
            let on_tie = |rule: Tie| rule.predict(Ordering::Equal).map(|label| label.times(1.0));
            let has_sign = (shown > 0.0 && positive) || (shown < 0.0 && negative);
            let is_explained = |rule: Tie| has_sign || (zero && on_tie(rule) == Some(shown));
            let updating = rules.only(|rule| match rule {
                Tie::Mistake if zero => true,
                _ => is_explained(rule) && shown != y,
            });
            let resting = rules.only(|rule| is_explained(rule) && shown == y);
            if assessment.expected.prediction.is_none() {
                let tied = rules.iter().next().and_then(on_tie).unwrap_or(0.0);
                let sign = if zero { tied } else { score.exact.approx().signum() };
                assessment.expected = Play::prediction(sign);
                margin = Some(score.exact.approx() / score.magnitude.max(f64::MIN_POSITIVE));
            }
            if !resting.is_empty() && updating.is_empty() {
                self.histories.push((resting, state));
            } else if !updating.is_empty() {
                self.histories.extend((!resting.is_empty()).then(|| (resting, state.clone())));
                state.update(&self.start, &x, y);
                self.phase = self.phase.max(state.phase(&self.start, self.allowance.precision));
                self.histories.push((updating, state));
            }
        }
        assessment.gap =
            assessment.expected.prediction.filter(|_| self.histories.is_empty()).map(|sign| Gap {
                part: Part::Prediction,
                expected: point(sign),
                received: shown,
                tolerance: 0.0,
                margin,
            });
        if self.histories.len() > HISTORIES {
            self.histories.clear();
        }
        assessment
    }
}
