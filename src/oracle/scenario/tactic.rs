//! How a scenario's rounds adapt to the subject's plays.

use crate::adversary::Draw;
use crate::num::Field;
use crate::oracle::case::Round;
use crate::oracle::judge::{ClassifierJudge, Judge, points};
use crate::oracle::{Algorithm, Family, Play, Precision, Start};

/// Halvings of the segment between two instances of opposite sign.
const BISECTIONS: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::oracle) enum Tactic {
    /// Exactly the script.
    Fixed,
    /// The script, but for labels that would hide too many of a classifier's updates.
    Plain,
    /// The same, on a run on which the mistake bounds are judged.
    Separable,
    /// The outcome that costs the subject most.
    Hostile,
    /// The outcome that costs it least.
    Friendly,
    /// Labels that contradict a classifier, and from this round on instances near its boundary.
    Probe { from: usize },
    /// A bandit is told that it drew its least likely action.
    Rarest,
    /// A bandit's first action gains until it has this weight, and then nothing changes.
    Steady { lead: f64 },
    /// One unlikely draw sinks a log-weight by `depth`, and from then on that action is the best.
    Bury { depth: f64, is_done: bool },
}

/// What a tactic may consult.
pub(in crate::oracle) struct View<'a> {
    pub(in crate::oracle) start: &'a Start,
    pub(in crate::oracle) precision: Precision,
    pub(in crate::oracle) judge: &'a Judge,
    pub(in crate::oracle) t: usize,
}

impl Tactic {
    /// Changes what the subject is about to be shown.
    pub(in crate::oracle) fn before(&self, round: &mut Round, view: &View, draw: &mut Draw) {
        if let (Self::Probe { from }, Judge::Classifier(judge)) = (self, view.judge)
            && view.t >= *from
            && let Some(x) = near_boundary(judge, &round.x, view.precision, draw)
        {
            round.x = x;
        }
    }

    /// Changes the rest of the round, once the play is known.
    pub(in crate::oracle) fn after(
        &mut self,
        round: &mut Round,
        play: &Play,
        view: &View,
        draw: &mut Draw,
    ) {
        if view.start.algorithm.family() == Family::Bandit {
            self.settle_bandit(round, play, view, draw);
        }
        let (weights, shown) = (play.shares(), play.value(None));
        let heaviest = f64::largest(weights);
        let mut lose_if = |is_lost: &dyn Fn(f64) -> bool| {
            round.x = weights.iter().map(|weight| f64::from(is_lost(*weight))).collect();
        };
        match (*self, view.judge, view.start.shows_x()) {
            (Self::Fixed, ..) => return,
            (Self::Probe { from }, ..) if view.t < from && shown != 0.0 => round.y = -shown,
            (_, Judge::Classifier(judge), _) if judge.is_crowded() && shown != 0.0 => {
                let may_tie = judge.score(&points(&round.x)).is_some_and(|score| score.signs()[1]);
                round.y = if may_tie { -shown } else { round.y };
            }
            (Self::Hostile, _, true) => round.y = f64::from(shown < 0.5),
            (Self::Friendly, _, true) => round.y = shown.clamp(0.0, 1.0),
            (Self::Hostile, _, false) if view.t > 0 => lose_if(&|weight| weight == heaviest),
            (Self::Friendly, _, false) if view.t > 0 => lose_if(&|weight| weight < heaviest),
            _ => {}
        }
        round.fit(view.precision);
    }

    fn settle_bandit(&mut self, round: &mut Round, play: &Play, view: &View, draw: &mut Draw) {
        let (weights, last) = (play.shares(), view.start.size - 1);
        // No sound subject need survive dividing by less.
        let is_drawable = |i: &usize| weights[*i] >= view.precision.either(1e-9, 1e-4);
        let rarest =
            (0..=last).filter(is_drawable).min_by(|a, b| weights[*a].total_cmp(&weights[*b]));
        let wanted = match self {
            Self::Rarest => rarest,
            Self::Bury { is_done: false, .. } => Some(last),
            _ => round.action,
        };
        let action =
            play.action.or(wanted.filter(is_drawable)).unwrap_or_else(|| drawn(weights, draw));
        round.action = Some(action);

        let is_on_losses = view.start.algorithm == Algorithm::Exp3;
        // The loss that lowers the drawn action's log-weight by 1, under Exp3 on losses.
        let nat = weights[action].abs() / view.start.for_bandit().0;
        match self {
            Self::Rarest if is_on_losses => {
                round.x[action] = (2.0 * round.x[action] * nat).min(1.0)
            }
            Self::Steady { lead } if weights[0] >= *lead => round.x.fill(f64::from(!is_on_losses)),
            Self::Steady { .. } => round.x = (0..=last).map(|i| f64::from(i > 0)).collect(),
            Self::Bury { is_done: true, .. } => {
                round.x = (0..=last).map(|i| f64::from(i < last)).collect()
            }
            Self::Bury { depth, is_done } => {
                *is_done = action == last && *depth * nat <= 1.0;
                round.x.fill(0.0);
                if action == last {
                    round.x[last] = if *is_done { *depth * nat } else { nat.min(1.0) };
                }
            }
            _ => {}
        }
    }
}

fn drawn(weights: &[f64], draw: &mut Draw) -> usize {
    let mut rest = draw.double() * weights.iter().map(|weight| weight.max(0.0)).sum::<f64>();
    let is_reached = |weight: &f64| {
        rest -= weight.max(0.0);
        rest < 0.0
    };
    weights.iter().position(is_reached).unwrap_or(0)
}

/// An instance whose score has a certain sign but is a tiny share of its terms.
///
/// A classifier shows only signs, so a small error in its weights shows nowhere else.
fn near_boundary(
    judge: &ClassifierJudge,
    from: &[f64],
    precision: Precision,
    draw: &mut Draw,
) -> Option<Vec<f64>> {
    let score = |x: &[f64]| judge.score(&points(x)).filter(|score| !score.signs()[1]);
    let side = score(from)?.exact.is_positive();
    let margin = 10f64.powf(-15.0 * draw.double());
    let mut random = || from.iter().map(|_| 2.0 * draw.double() - 1.0).collect::<Vec<_>>();
    let is_opposite =
        |x: &Vec<f64>| score(x).is_some_and(|score| score.exact.is_positive() != side);
    let mut ends = [from.to_vec(), (0..8).map(|_| random()).find(is_opposite)?];
    let mut nearest = None;
    for _ in 0..if from.len() > 1 { BISECTIONS } else { 4 } {
        let halfway = |(a, b): (&f64, &f64)| precision.fit((a + b) / 2.0);
        let middle: Vec<f64> = ends[0].iter().zip(&ends[1]).map(halfway).collect();
        let Some(score) = score(&middle) else { break };
        ends[usize::from(score.exact.is_positive() != side)].clone_from(&middle);
        nearest = Some(middle);
        if score.exact.approx().abs() <= margin * score.magnitude {
            break;
        }
    }
    nearest
}
