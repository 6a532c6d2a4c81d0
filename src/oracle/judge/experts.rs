//! Hedge, the polynomial forecaster and greedy.

use super::shares::{Expectation, Target, movements, softmax_movements};
use super::{Allowance, Assessment, Phase, point, points, size};
use crate::claim::Patience;
use crate::claim::experts::Panel;
use crate::engine::Check;
use crate::engine::experts::final_bounds;
use crate::learner::Fault;
use crate::learner::experts::{Forecaster, Game, Reference, Tuning};
use crate::num::{Field, Interval, Number};
use crate::setting::experts::{Algorithm, Loss, Losses, Play, Rate, Round, Setup, Weights};

/// A play as a subject or a log shows it.
pub(in crate::oracle) struct Shown<'a> {
    /// In the data's own unit. Under linear loss a log shows the play's mean loss here.
    pub(in crate::oracle) prediction: Option<&'a Number>,
    /// Empty if there are none.
    pub(in crate::oracle) weights: &'a [f64],
    /// How far printing may have moved the prediction.
    pub(in crate::oracle) blur: f64,
}

pub(in crate::oracle) struct ExpertsJudge {
    game: Game<Interval>,
    panel: Panel<'static, Interval>,
    /// Whether plays still count for the bounds.
    is_open: bool,
    allowance: Allowance,
    /// The width of the range that is mapped onto [0, 1].
    unit: f64,
    /// The absolute error of a value that was mapped so.
    mapping_error: f64,
    /// S: at least every running total that a subject may keep.
    mass: f64,
    /// D: at least the error in any of those totals.
    drift: f64,
    pub(in crate::oracle) phase: Phase,
}

/// The advice of the open round on the [0, 1] scale, or the actions' losses.
struct Advice {
    x: Vec<Interval>,
    scale: f64,
    /// Whether a prediction is expected, and not only weights.
    is_averaged: bool,
    blur: f64,
}

impl ExpertsJudge {
    pub(in crate::oracle) fn new(
        setup: &Setup,
        horizon: usize,
        allowance: Allowance,
    ) -> Result<Self, Fault> {
        let tuning = Tuning::new(setup, horizon)?;
        let panel = Panel::new(final_bounds(), &tuning, Patience::LastRung);
        let range = setup.range.as_ref().map(|range| range.offset_and_width::<f64>());
        let epsilon = allowance.precision.epsilon();
        Ok(Self {
            game: Game::new(tuning),
            panel,
            is_open: true,
            allowance,
            unit: range.map_or(1.0, |(_, width)| width),
            mapping_error: range
                .map_or(0.0, |(lo, width)| 4.0 * epsilon * (1.0 + lo.abs() / width)),
            mass: 0.0,
            drift: 0.0,
            phase: Phase::Ordinary,
        })
    }

    pub(in crate::oracle) fn game(&self) -> &Game<Interval> {
        &self.game
    }

    /// Judges a play and closes the round with it. The assessment is on the [0, 1] scale.
    pub(in crate::oracle) fn observe(
        &mut self,
        round: &Round,
        shown: &Shown,
    ) -> Result<Assessment, Fault> {
        self.game.open(round)?;
        let x = self.game.step().x.to_vec();
        let (scale, blur) =
            (size(&Interval::largest(&x)).max(size(&Interval::smallest(&x))), shown.blur);
        let prediction = shown.prediction.map(|value| self.game.referee.onto_unit(value));
        let blur = blur / self.unit + self.mapping_error;
        let advice = Advice { x, scale, is_averaged: prediction.is_some(), blur };
        self.phase = self.phase.max(Phase::of_scale(scale));

        let (exact, expectations) = match self.game.tuning().p {
            Some(p) => (None, self.polynomial(p.approx(), &advice)?),
            None => self.exponential(&advice).map(|(exact, only)| (Some(exact), vec![only]))?,
        };
        let fixed = |e: Expectation| e.overridden(self.allowance.fixed, scale.max(1.0));
        let expectations: Vec<_> = expectations.into_iter().map(fixed).collect();
        let gaps: Option<Vec<_>> =
            expectations.iter().map(|allowed| allowed.gap(prediction, shown.weights)).collect();
        let spread = (Interval::largest(&advice.x) - Interval::smallest(&advice.x)).approx();
        let mut assessment = expectations[0].assessment(gaps.map(|gaps| gaps[0]), spread, scale);
        assessment.is_sharp &= expectations.len() == 1;

        let play = match prediction {
            Some(prediction) => Play::predicting(prediction),
            None => Play::average(Weights::new(points(shown.weights)), None),
        };
        let losses = self.game.price(&play);
        let slope = self.slope(&advice, assessment.expected.prediction);
        let excess = match (exact, &self.game.tuning().p) {
            (Some(exact), _) => self.loss_excess(&exact, &losses, slope * assessment.tolerance),
            (_, Some(p)) if assessment.gap.is_none() => {
                polynomial_excess(p, self.game.ledger(), &losses).hi()
            }
            _ => 0.0,
        };
        self.wear(&advice, &losses, slope);
        let play = Play { is_rounded: true, ..play };
        self.game.close(play);
        self.game.referee.allow(point(excess));
        if self.is_open {
            self.panel.observe(&self.game.step());
        }
        if let Some(eta) = self.game.tuning().rate(self.game.ledger()).ok().map(|eta| eta.approx())
        {
            let phase = Phase::of_exponents(&self.exponents(eta), self.allowance.precision);
            self.phase = self.phase.max(phase);
        }
        Ok(assessment)
    }

    /// Keeps further plays out of the bounds.
    pub(super) fn close_books(&mut self) {
        self.is_open = false;
    }

    /// The final bounds, and the excess that they carry.
    pub(in crate::oracle) fn guarantees(self) -> (Vec<Check>, f64) {
        let outcomes = self.panel.finish().into_iter();
        let checks = outcomes.map(|(claim, outcome)| Check::new(claim.id, outcome)).collect();
        let step = self.game.step();
        (checks, if step.is_in_range { step.excess.hi() } else { 0.0 })
    }

    fn setup(&self) -> &Setup {
        &self.game.tuning().setup
    }

    fn exponents(&self, eta: f64) -> Vec<f64> {
        self.game.ledger().expert_losses().iter().map(|loss| -eta * loss.approx()).collect()
    }

    /// How much the loss can change with the prediction, or with the largest change of a weight.
    fn slope(&self, advice: &Advice, expected: Option<f64>) -> f64 {
        match (self.setup().loss, expected) {
            (Loss::Square, _) => 2.0 * (advice.scale + size(self.game.step().y) + advice.blur),
            (Loss::Entropy, Some(p)) => 2.0 / p.min(1.0 - p),
            (Loss::Linear, None) => advice.scale * advice.x.len() as f64,
            _ => 1.0,
        }
    }

    /// What the play lost beyond the exact one, rounded up to the resolution of the totals.
    /// Only the part within the tolerance counts, or the term would excuse any learner.
    fn loss_excess(&self, exact: &Play<Interval>, losses: &Losses<Interval>, allowed: f64) -> f64 {
        let ledger = self.game.ledger();
        let measured = (losses.own - self.game.price(exact).own).hi().max(0.0);
        let totals = size(ledger.own_loss()) + size(ledger.best_loss()) + size(&losses.own) + 4.0;
        measured.min(allowed) + 4.0 * f64::EPSILON * totals
    }

    /// Adds this round's share to the totals and to their error.
    fn wear(&mut self, advice: &Advice, losses: &Losses<Interval>, slope: f64) {
        let (loss, is_polynomial) = (self.setup().loss, self.game.tuning().p.is_some());
        let largest = size(&Interval::largest(&losses.experts).larger(&Interval::zero()));
        let reach = advice.scale + size(self.game.step().y);
        // The largest term of any formula for a loss. Gains 1 − ℓ and cross-entropy are covered.
        let (term, total) = match loss {
            Loss::Linear => (advice.scale.max(1.0), advice.scale.max(1.0)),
            Loss::Square => (reach * reach, largest),
            Loss::Entropy => {
                let logs = |x: &Interval| -(x.lo() * (1.0 - x.hi())).ln();
                (2.0 + advice.x.iter().map(logs).fold(0.0, f64::max), largest + 1.0)
            }
            _ => (reach, largest),
        };
        self.mass += if is_polynomial { total } else { total.max(1.0) };
        // The polynomial forecaster's own loss, an average of N terms, enters its regrets.
        let operations = if is_polynomial { 8.0 + advice.x.len() as f64 } else { 8.0 };
        let input_error = if is_polynomial { advice.blur } else { 0.0 } + 2.0 * self.mapping_error;
        // Under relative entropy a rounding of the prediction is magnified by the slope.
        let magnified = if is_polynomial && loss == Loss::Entropy { slope } else { 0.0 };
        self.drift +=
            self.allowance.precision.epsilon() * (self.mass + operations * term + magnified);
        self.drift += if input_error > 0.0 { slope * input_error } else { 0.0 };
    }

    /// The average under `weights`, each of which may move so far and have this relative error.
    fn average(
        &self,
        weights: &Weights<Interval>,
        moves: &[f64],
        gain: f64,
        advice: &Advice,
    ) -> Expectation {
        let gain = gain + self.allowance.precision.epsilon() * (advice.x.len() + 8) as f64;
        let prediction = advice.is_averaged.then(|| {
            let exact = weights.average(&advice.x);
            let shift = advice.x.iter().zip(moves).map(|(x, by)| by * size(&(*x - exact)));
            Target { exact, tolerance: shift.sum::<f64>() + gain * advice.scale + advice.blur }
        });
        let floor = self.allowance.precision.epsilon() * (advice.x.len() + 8) as f64;
        let target = |(exact, by): (Interval, &f64)| Target {
            exact,
            tolerance: by + gain * exact.hi() + floor,
        };
        let weights = weights.normalised().into_iter().zip(moves).map(target).collect();
        Expectation { prediction, weights, total: gain + floor }
    }

    fn exponential(&self, advice: &Advice) -> Result<(Play<Interval>, Expectation), Fault> {
        let (tuning, ledger) = (self.game.tuning(), self.game.ledger());
        let exact = Reference(tuning).play(ledger, self.game.advice())?;
        let (eta, lambda) = (tuning.rate(ledger)?.hi(), tuning.lambda.hi());
        let (epsilon, t) = (self.allowance.precision.epsilon(), ledger.rounds() as f64);
        let mut error =
            eta * self.drift + epsilon * ((4.0 * eta + 1.0) * self.mass + t * (lambda + 4.0));
        if tuning.setup.algorithm.rate() == Some(&Rate::SmallLoss) {
            // The rate itself depends on a rounded total.
            error += 20.0 * self.drift / ledger.best_loss().lo().max(lambda).max(0.5);
        }
        let gain = 2.0 * epsilon * (eta * self.mass + lambda);
        let moves = softmax_movements(&self.exponents(eta), |_| error);
        let uniform = Weights::uniform(advice.x.len());
        let mut expectation =
            self.average(exact.weights.as_ref().unwrap_or(&uniform), &moves, gain, advice);
        if let (Algorithm::Greedy(_), Some(exact)) = (&tuning.setup.algorithm, exact.prediction) {
            // Each mix loss is the logarithm of a weighted average, divided by η.
            let edge = advice.x.iter().fold(0.5, |edge, x| x.lo().min(1.0 - x.hi()).min(edge));
            let is_entropy = tuning.setup.loss == Loss::Entropy;
            let losses = if is_entropy { 2.0 - edge.ln() } else { (1.0 + advice.scale).powi(2) };
            let mix_error = (2.0 * error + expectation.total) / eta + 8.0 * epsilon * losses;
            let inputs = if is_entropy { 1.0 } else { 2.0 } * self.mapping_error;
            let tolerance = mix_error + inputs + advice.blur;
            expectation.prediction = Some(Target { exact, tolerance });
        }
        Ok((exact, expectation))
    }

    /// One expectation, or two if rounding decides whether any regret is positive.
    fn polynomial(&self, p: f64, advice: &Advice) -> Result<Vec<Expectation>, Fault> {
        let (precision, count) = (self.allowance.precision, advice.x.len());
        let widened = |regret: &Interval| (regret.lo() - self.drift, regret.hi() + self.drift);
        let regrets: Vec<_> = self.game.ledger().regrets().iter().map(widened).collect();
        let (surely, at_most) = regrets
            .iter()
            .fold((0.0, 0.0), |top, regret| (regret.0.max(top.0), regret.1.max(top.1)));
        if surely.powf(p) > precision.tiny() {
            let error = precision.epsilon() * p * (4.0 + at_most.ln().abs() + (count as f64).ln());
            let power = |regret: f64| (regret.max(0.0) / at_most).powf(p - 1.0);
            let bounds = |r: &(f64, f64)| (power(r.0) * (1.0 - error), power(r.1) * (1.0 + error));
            let moves = movements(&regrets.iter().map(bounds).collect::<Vec<_>>());
            let weights = self.game.tuning().weights(self.game.ledger())?;
            return Ok(vec![self.average(&weights, &moves, error, advice)]);
        }
        let uniform = self.average(&Weights::uniform(count), &vec![0.0; count], 0.0, advice);
        if at_most == 0.0 {
            return Ok(vec![uniform]);
        }
        // Any distribution over the experts whose regret may have been rounded above zero.
        let mut any = uniform.clone();
        let mut hull = (f64::INFINITY, f64::NEG_INFINITY);
        for ((target, regret), x) in any.weights.iter_mut().zip(&regrets).zip(&advice.x) {
            target.exact = Interval::new(0.0, if regret.1 > 0.0 { 1.0 } else { 0.0 });
            if regret.1 > 0.0 {
                hull = (x.lo().min(hull.0), x.hi().max(hull.1));
            }
        }
        any.prediction.iter_mut().for_each(|target| target.exact = Interval::new(hull.0, hull.1));
        Ok(vec![uniform, any])
    }
}

/// At least b = max(0, ∇Φ(R)·r), which a play that misses the Blackwell condition adds to Φ.
fn polynomial_excess(
    p: &Interval,
    past: &crate::setting::experts::Ledger<Interval>,
    losses: &Losses<Interval>,
) -> Interval {
    let (potential, regrets) = (crate::learner::potential::Polynomial(*p), past.regrets());
    let step = losses.regrets();
    match potential.gradient(&regrets) {
        Some(gradient) => Interval::dot(&gradient, &step).positive_part(),
        // R₊ is within rounding of zero, and Hölder's inequality gives b ≤ 2‖R₊‖ₚ‖r‖ₚ.
        None => {
            let square = potential.value(&regrets) * potential.squared_norm(&step);
            Interval::int(2) * crate::num::Real::sqrt(&square)
        }
    }
}
