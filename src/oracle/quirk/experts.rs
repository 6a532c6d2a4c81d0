use super::{Exponentials, Mimic, Quirk, normalised};
use crate::num::Field;
use crate::oracle::case::Round;
use crate::oracle::{Algorithm, Play, Precision, Schedule, Start};
use crate::setting::experts::Loss;

pub(super) struct Forecaster {
    quirk: Quirk,
    start: Start,
    /// At the fixed η, or at 1 under a schedule.
    exponentials: Exponentials,
    regrets: Vec<f64>,
    /// The losses that a late learner has yet to apply, with its own first.
    pending: Option<(f64, Vec<f64>)>,
    rounds: f64,
    precision: Precision,
}

impl Forecaster {
    pub(super) fn new(quirk: Quirk, start: &Start, precision: Precision) -> Self {
        let exponentials = Exponentials::new(quirk, start.size, precision);
        let regrets = vec![0.0; start.size];
        Self {
            quirk,
            start: start.clone(),
            exponentials,
            regrets,
            pending: None,
            rounds: 0.0,
            precision,
        }
    }

    fn loss(&self) -> Loss {
        match (self.quirk, self.start.loss) {
            (Quirk::OtherLoss, Some(Loss::Square)) => Loss::Absolute,
            (Quirk::OtherLoss, _) => Loss::Square,
            (_, loss) => loss.unwrap_or(Loss::Linear),
        }
    }

    /// The part of η that is not in the exponents.
    fn rate(&self) -> f64 {
        let (lambda, best) =
            ((self.start.size as f64).ln(), -f64::largest(&self.exponentials.exponents));
        let rate = match self.start.schedule {
            Some(Schedule::Anytime) => (8.0 * lambda / (self.rounds + 1.0)).sqrt(),
            Some(Schedule::SmallLoss) => (lambda / best.max(lambda)).sqrt(),
            None => 1.0,
        };
        rate * self.quirk.factor()
    }

    fn weights(&self) -> Vec<f64> {
        let (size, top) = (self.start.size, f64::largest(&self.regrets));
        let raised = |p: f64| {
            let part =
                |r: &f64| if self.quirk == Quirk::AbsoluteRegrets { r.abs() } else { r.max(0.0) };
            self.regrets
                .iter()
                .map(|r| part(r).powf((p - 1.0) * self.quirk.factor()))
                .collect::<Vec<_>>()
        };
        match (self.quirk, self.start.p.map(raised)) {
            (Quirk::UnnormalisedStart, _) if self.rounds == 0.0 => vec![1.0; size],
            (Quirk::FollowTheLeader, _) => {
                normalised(&self.regrets.iter().map(|r| f64::from(*r == top)).collect::<Vec<_>>())
            }
            (_, None) => self.exponentials.weights(self.rate()),
            (_, Some(powers)) if f64::largest(&powers) == 0.0 => vec![1.0 / size as f64; size],
            (Quirk::Unnormalised, Some(powers)) => powers,
            (_, Some(powers)) => normalised(&powers),
        }
    }

    /// The forecaster's loss and the experts', as the quirk sees them.
    fn losses(&self, Round { x, y, .. }: &Round, shown: &Play) -> (f64, Vec<f64>) {
        let (loss, own) = (self.loss(), shown.prediction.unwrap_or(f64::dot(shown.shares(), x)));
        let slope = match loss {
            Loss::Square => 2.0 * (own - y),
            Loss::Entropy => (own - y) / (own * (1.0 - own)),
            _ => f64::from(own > *y) - f64::from(own < *y),
        };
        let price = |value: &f64| match self.quirk {
            Quirk::Linearised => slope * value,
            Quirk::Gains => -loss.of(value, y),
            Quirk::NeverLearns => 0.0,
            _ => loss.of(value, y),
        };
        (price(&own), x.iter().map(price).collect())
    }
}

impl Mimic for Forecaster {
    fn play(&mut self, x: &[f64]) -> Play {
        let weights = self.weights();
        if !self.start.shows_x() {
            return Play::weights(weights);
        }
        let mut prediction = f64::dot(&weights, x);
        if self.start.algorithm == Algorithm::Greedy && self.quirk != Quirk::Average {
            let (eta, loss) = (self.start.eta.unwrap_or(1.0) * self.rate(), self.loss());
            let factors =
                |y: f64| x.iter().map(|x| (-eta * loss.of(x, &y)).exp()).collect::<Vec<_>>();
            let [g0, g1] = [0.0, 1.0].map(|y| -f64::dot(&weights, &factors(y)).ln() / eta);
            prediction = if loss == Loss::Entropy {
                1.0 / (1.0 + (g1 - g0).exp())
            } else {
                (1.0 + g0 - g1) / 2.0
            };
        }
        Play::prediction(prediction)
    }

    fn learn(&mut self, round: &Round, shown: &Play) {
        let mut losses = Some(self.losses(round, shown));
        match self.quirk {
            Quirk::OneRoundLate => std::mem::swap(&mut losses, &mut self.pending),
            Quirk::LastRoundOnly => {
                *self = Self {
                    rounds: self.rounds,
                    ..Self::new(self.quirk, &self.start, self.precision)
                }
            }
            _ => {}
        }
        self.rounds += 1.0;
        let Some((own, losses)) = losses else { return };
        let (quirk, eta) = (self.quirk, self.start.eta.unwrap_or(1.0));
        self.exponentials.add(losses.iter().map(|loss| match quirk {
            Quirk::Base => eta.ln() * loss,
            Quirk::ComplementBase => (1.0 - eta).ln() * loss,
            Quirk::Prod => (1.0 - eta * loss).ln(),
            _ => -eta * loss,
        }));
        let floor = if quirk == Quirk::ClippedRegrets { 0.0 } else { f64::MIN };
        for (regret, loss) in self.regrets.iter_mut().zip(losses) {
            *regret = (*regret + own - loss).max(floor);
        }
    }
}
