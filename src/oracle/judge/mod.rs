//! Judges each play against the exact next play, given the subject's own history.
//!
//! The exact play is enclosed in intervals. The tolerance around it bounds what rounding can do
//! to any sound way of writing the algorithm; `docs/tolerance.md` derives it.

mod bandit;
mod classifier;
mod draws;
mod experts;
mod score;
mod shares;

pub(super) use bandit::exp3;
pub(super) use classifier::{ClassifierJudge, Rules};
pub(super) use experts::{ExpertsJudge, Shown};

use super::case::Round;
use super::start::exactly;
use super::{Family, Kind, Play, Precision, Start};
use crate::engine::Check;
use crate::learner::Fault;
use crate::num::{Field, Interval};
use bandit::BanditJudge;

/// How far a play may lie from the exact one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance {
    pub(crate) precision: Precision,
    /// The user's tolerance, in place of the derived one.
    pub(crate) fixed: Option<f64>,
}

/// What a run has put the subject's arithmetic through. Findings are told apart by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    FirstRound,
    #[default]
    Ordinary,
    /// The inputs are far from 1 in magnitude.
    Scale,
    /// Even the leader's exponential is out of range, unless it is shifted.
    Overflow,
    /// Some weight has been too small for the precision.
    Underflow,
}

impl Phase {
    fn of_scale(largest: f64) -> Self {
        let is_ordinary = largest == 0.0 || largest.log2().abs() < 10.0;
        if is_ordinary { Self::Ordinary } else { Self::Scale }
    }

    /// Of weights `exp(exponent)`.
    fn of_exponents(exponents: &[f64], precision: Precision) -> Self {
        let (top, bottom) = (f64::largest(exponents), f64::smallest(exponents));
        match precision.exp_range() {
            range if top - bottom > range => Self::Underflow,
            range if top.abs() > range => Self::Overflow,
            _ => Self::Ordinary,
        }
    }
}

/// The part of a play that is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Prediction,
    Weight(usize),
    Total,
}

/// A value outside its tolerance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub(super) part: Part,
    pub(super) expected: Interval,
    pub(super) received: f64,
    pub(super) tolerance: f64,
    /// A classifier's exact score, as a share of the magnitude of its terms.
    pub(super) margin: Option<f64>,
}

/// The judgement of one play.
#[derive(Clone, Debug, Default)]
pub(super) struct Assessment {
    /// About the exact play.
    pub(super) expected: Play,
    /// The tolerance of the prediction, or else the largest of any weight.
    pub(super) tolerance: f64,
    /// Whether the tolerance is narrow enough to rule anything out.
    pub(super) is_sharp: bool,
    pub(super) gap: Option<Gap>,
    /// Evidence that the actions are not drawn from the weights.
    pub(super) bias: Option<String>,
}

pub(super) enum Judge {
    Experts(Box<ExpertsJudge>),
    Classifier(ClassifierJudge),
    Bandit(Box<BanditJudge>),
}

impl Judge {
    pub(super) fn new(start: &Start, allowance: Allowance) -> Result<Self, Fault> {
        Ok(match start.algorithm.family() {
            Family::Experts => {
                let judge = ExpertsJudge::new(&start.for_experts(), start.rounds, allowance)?;
                Self::Experts(Box::new(judge))
            }
            Family::Linear => Self::Classifier(ClassifierJudge::new(start, allowance)),
            Family::Bandit => Self::Bandit(Box::new(BanditJudge::new(start, allowance))),
        })
    }

    /// Judges a play that [`flaw`] has let through, and moves on to the next round.
    pub(super) fn observe(&mut self, round: &Round, play: &Play) -> Result<Assessment, Fault> {
        Ok(match self {
            Self::Experts(judge) => {
                let x = round.x.iter().copied().map(exactly).collect();
                let round = crate::setting::experts::Round::advice(x, exactly(round.y));
                let prediction = play.prediction.map(exactly);
                let weights = play.shares();
                judge.observe(
                    &round,
                    &Shown { prediction: prediction.as_ref(), weights, blur: 0.0 },
                )?
            }
            Self::Classifier(judge) => judge.observe(&points(&round.x), round.y, play.value(None)),
            Self::Bandit(judge) => judge.observe(round, play),
        })
    }

    /// About the right play in a round where the subject made none. The judge is spent after this.
    pub(super) fn expected(&mut self, round: &Round, start: &Start) -> Result<Play, Fault> {
        let mut stand_in = Play::weights(vec![1.0 / start.size as f64; start.size]);
        stand_in.prediction = start.shows_x().then_some(0.5);
        if let Self::Experts(judge) = self {
            judge.close_books();
        }
        self.observe(round, &stand_in).map(|assessment| assessment.expected)
    }

    /// The phase of the rounds so far, and of what is shown in this one.
    pub(super) fn phase_with(&self, round: &Round) -> Phase {
        let scale = Phase::of_scale(round.x.iter().fold(0.0, |top, x| x.abs().max(top)));
        match self {
            Self::Experts(judge) => judge.phase.max(scale),
            Self::Classifier(judge) => judge.phase.max(scale),
            Self::Bandit(judge) => judge.phase,
        }
    }

    /// The regret bounds on the subject's plays, and what rounding added to them.
    pub(super) fn guarantees(self) -> (Vec<Check>, f64) {
        match self {
            Self::Experts(judge) => judge.guarantees(),
            _ => (Vec::new(), 0.0),
        }
    }
}

pub(super) fn point(value: f64) -> Interval {
    Interval::new(value, value)
}

pub(super) fn points(values: &[f64]) -> Vec<Interval> {
    values.iter().copied().map(point).collect()
}

/// The largest magnitude in an interval.
fn size(value: &Interval) -> f64 {
    value.lo().abs().max(value.hi().abs())
}

/// Drops the keys that mean nothing in this setting, and says why the rest is no play, if it is none.
pub(super) fn flaw(start: &Start, play: &mut Play) -> Option<(Kind, String)> {
    let family = start.algorithm.family();
    play.prediction.take_if(|_| !start.shows_x());
    play.weights.take_if(|_| family == Family::Linear);
    play.action.take_if(|_| family != Family::Bandit);
    let (weights, size) = (play.shares(), start.size);
    let broken = |message: String| Some((Kind::Protocol, message));
    if start.shows_x() && play.prediction.is_none() {
        return broken("the play has no \"prediction\"; add it".to_owned());
    }
    if !start.shows_x() && play.weights.is_none() {
        return broken("the play has no \"weights\"; send one for each action".to_owned());
    }
    if play.weights.is_some() && weights.len() != size {
        let count = weights.len();
        return broken(format!("the weights have length {count}, but the size is {size}"));
    }
    if let Some(value) = play.prediction.iter().chain(weights).find(|value| !value.is_finite()) {
        let advice = "look for an overflow or a division by zero";
        return Some((Kind::NotFinite, format!("the play holds {value}; {advice}")));
    }
    match (play.prediction, play.action) {
        (Some(label), _) if family == Family::Linear && label != 0.0 && label.abs() != 1.0 => {
            broken(format!("the prediction is {label}; send -1 or 1, or 0 on a tie"))
        }
        (_, Some(action)) if action >= size => {
            broken(format!("the action is {action}; count the {size} actions from 0"))
        }
        (_, Some(action)) if weights[action] <= 0.0 => {
            Some((Kind::Draws, format!("it drew action {action}, to which it gave no weight")))
        }
        _ => None,
    }
}
