//! The variants of a classifier.

use super::{Variant, Wrapper};
use crate::num::{Field, Rounded};
use crate::oracle::Play;
use crate::oracle::script::Round;
use crate::setting::linear::Tie;

impl Wrapper {
    /// The instance that the wrapped learner is shown. A feature √s acts as an intercept with step s.
    fn instance(&self, round: &Round) -> Round {
        let mut round = round.clone();
        let length = f64::dot(&round.x, &round.x).sqrt();
        let size = round.x.len() as f64;
        match self.variant {
            Variant::UnitInstances if length > 0.0 => {
                for x in &mut round.x {
                    *x /= length;
                }
            }
            Variant::Intercept(step) => round.x.push(step.sqrt()),
            Variant::InterceptPerFeature => round.x.push(size.sqrt()),
            _ => {}
        }
        round
    }

    fn own_score(&mut self, round: &Round) -> Rounded {
        let undefined = Rounded::around(f64::NAN, 0.0);
        self.reference.score(&round.exact(&self.start)).unwrap_or(undefined)
    }

    pub(super) fn classify(&mut self, round: &Round) -> Play {
        let mut round = self.instance(round);
        if let Variant::LostSigns = self.variant {
            for (x, sum) in round.x.iter_mut().zip(&self.sums) {
                *x *= sum.signum();
            }
        }
        self.score = match self.variant {
            Variant::Threshold { share, base } => {
                let rate = base.map_or(self.start.eta.unwrap_or(1.0), f64::ln);
                let weights: Vec<f64> = self.sums.iter().map(|sum| (rate * sum).exp()).collect();
                f64::dot(&weights, &round.x) - share * round.x.len() as f64
            }
            _ => Some(self.own_score(&round))
                .filter(|s| s.sign().is_some())
                .map_or(0.0, |s| s.approx()),
        };
        let is_lost =
            matches!(self.variant, Variant::Sigmoid) && 1.0 / (1.0 + (-self.score).exp()) == 0.5;
        let has_sign = !is_lost && self.score.abs() > 0.0;
        Play::prediction(if has_sign { self.score.signum() } else { 0.0 })
    }

    pub(super) fn learn_label(&mut self, round: &Round, shown: &Play) {
        let margin = round.y * self.score;
        let counts_ties = self.start.tie.unwrap_or_default() == Tie::Mistake;
        let is_mistake =
            margin < 0.0 || margin == 0.0 && (counts_ties || shown.prediction != Some(round.y));
        let updates = match self.variant {
            Variant::NeverLearns => return,
            Variant::RestsOnTies => margin < 0.0,
            Variant::ZeroOneLabels => is_mistake && round.y > 0.0,
            Variant::AlwaysUpdates => true,
            Variant::Margin => margin < 1.0,
            _ => is_mistake,
        };
        let round = self.instance(round);
        let score = self.own_score(&round);
        // A variant that cannot follow the subject stops learning, and so stops matching it.
        let _ = self.reference.learn(&round.exact(&self.start), score, updates);
        let entries = self.sums.iter_mut().zip(&round.x).filter(|_| updates);
        for (sum, x) in entries {
            *sum += round.y * x;
        }
    }
}
