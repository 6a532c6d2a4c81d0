use super::{Exponentials, Mimic, Quirk};
use crate::num::Field;
use crate::oracle::case::Round;
use crate::oracle::{Algorithm, Kernel, Play, Precision, Start};
use crate::setting::linear::Tie;

/// A score below this share of its terms is taken for a tie.
const NOISE: f64 = 1e-13;

pub(super) struct Classifier {
    quirk: Quirk,
    start: Start,
    sums: Vec<f64>,
    intercept: f64,
    exponentials: Exponentials,
    support: Vec<(Vec<f64>, f64)>,
    /// Of the open round.
    score: f64,
}

impl Classifier {
    pub(super) fn new(quirk: Quirk, start: &Start, precision: Precision) -> Self {
        let mut start = start.clone();
        start.intercept &= !matches!(quirk, Quirk::Intercept(_) | Quirk::InterceptPerFeature);
        if quirk == Quirk::PlainPerceptron {
            start.algorithm = Algorithm::Perceptron;
        }
        let size = start.for_classifier().dimension();
        let exponentials = Exponentials::new(quirk, size, precision);
        Self {
            quirk,
            start,
            sums: vec![0.0; size],
            intercept: 0.0,
            exponentials,
            support: Vec::new(),
            score: 0.0,
        }
    }

    fn instance(&self, x: &[f64]) -> Vec<f64> {
        let length = if self.quirk == Quirk::UnitInstances { f64::dot(x, x).sqrt() } else { 0.0 };
        let unit = if length > 0.0 { length } else { 1.0 };
        let plain = x.iter().map(|x| x / unit).chain(self.start.intercept.then_some(1.0));
        plain.clone().chain(plain.filter(|_| self.start.signed).map(|x| -x)).collect()
    }

    fn terms(&self, x: &[f64]) -> Vec<f64> {
        let against =
            |weights: &[f64]| weights.iter().zip(x).map(|(w, x)| w * x).collect::<Vec<_>>();
        let kernel = |value: &dyn Fn(&[f64]) -> f64| {
            self.support.iter().map(|(z, y)| y * value(z)).collect()
        };
        match (self.start.algorithm, self.start.kernel) {
            (Algorithm::KernelPerceptron, Some(Kernel::Polynomial(degree))) => {
                kernel(&|z| (1.0 + f64::dot(x, z)).powf(degree.into()))
            }
            (Algorithm::KernelPerceptron, Some(Kernel::Gaussian(g))) => {
                kernel(&|z| (-g * x.iter().zip(z).map(|(x, z)| (x - z).powi(2)).sum::<f64>()).exp())
            }
            (Algorithm::Winnow, _) if self.quirk == Quirk::Threshold => {
                let weights: Vec<f64> =
                    self.exponentials.exponents.iter().map(|a| a.exp()).collect();
                [against(&weights), vec![-(x.len() as f64)]].concat()
            }
            (Algorithm::Winnow, _) => against(&self.exponentials.weights(self.quirk.factor())),
            (Algorithm::PNorm, _) => {
                let exponent = (self.start.p.unwrap_or(2.0) - 1.0) * self.quirk.factor();
                let sign = |r: f64| if self.quirk == Quirk::LostSigns { 1.0 } else { r };
                against(
                    &self
                        .sums
                        .iter()
                        .map(|r| r.abs().powf(exponent).copysign(sign(*r)))
                        .collect::<Vec<_>>(),
                )
            }
            _ => [against(&self.sums), vec![self.intercept]].concat(),
        }
    }
}

impl Mimic for Classifier {
    /// It predicts 0 on a tie, which stands for whatever the subject shows there.
    fn play(&mut self, x: &[f64]) -> Play {
        let terms = self.terms(&self.instance(x));
        let score: f64 = terms.iter().sum();
        let is_tie = score.abs() <= NOISE * terms.iter().map(|term| term.abs()).sum::<f64>();
        self.score = if is_tie || score.is_nan() { 0.0 } else { score };
        let is_lost = self.quirk == Quirk::Sigmoid && 1.0 / (1.0 + (-score).exp()) == 0.5;
        Play::prediction(if is_lost || self.score == 0.0 { 0.0 } else { score.signum() })
    }

    fn learn(&mut self, round: &Round, shown: &Play) {
        let margin = round.y * self.score;
        let is_mistake = margin < 0.0
            || margin == 0.0
                && (self.start.tie.unwrap_or_default() == Tie::Mistake
                    || shown.prediction != Some(round.y));
        let step = match self.quirk {
            Quirk::NeverLearns => 0.0,
            Quirk::RestsOnTies => f64::from(margin < 0.0),
            Quirk::ZeroOneLabels => f64::from(is_mistake && round.y > 0.0),
            Quirk::AlwaysUpdates => 1.0,
            Quirk::Margin => f64::from(margin < 1.0),
            _ => f64::from(is_mistake),
        } * round.y;
        if step == 0.0 {
            return;
        }
        let (x, eta) = (self.instance(&round.x), self.start.eta.unwrap_or(1.0));
        self.sums.iter_mut().zip(&x).for_each(|(sum, x)| *sum += step * x);
        self.exponentials.add(x.iter().map(|x| eta * step * x));
        self.intercept += step
            * match self.quirk {
                Quirk::Intercept(size) => size,
                Quirk::InterceptPerFeature => x.len() as f64,
                _ => 0.0,
            };
        self.support.push((x, step));
    }
}
