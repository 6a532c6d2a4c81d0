//! A plan for a whole run, in a few numbers that a search can vary.

use super::{Rule, Target};
use crate::learner::linear::{Reference, Scorer, Tuning, norm};
use crate::num::Number;
use crate::setting::linear::{Algorithm, Example, KernelKind, Label, Sequence, Setup, Tie, Vector};

/// How often a run is played at most, until an η that looks ahead agrees with it.
const REPLAYS: usize = 4;

/// A stretch of rounds under one rule.
#[derive(Clone, Debug)]
pub(crate) struct Phase {
    pub(crate) rule: Rule,
    pub(crate) length: usize,
    /// How many first coordinates it uses.
    pub(crate) width: usize,
    /// A factor on its instances.
    pub(crate) gain: f64,
    /// Whether each instance is brought to norm 1 first, in the classifier's own norm.
    pub(crate) is_normalised: bool,
}

impl Phase {
    pub(crate) fn new(rule: Rule, length: usize, width: usize) -> Self {
        let is_normalised = matches!(rule, Rule::Boundary { .. });
        Self { rule, length, width, gain: 1.0, is_normalised }
    }
}

/// Phases that are played in turn against the classifier in floats, and a comparator for them.
#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub(crate) setup: Setup,
    pub(crate) phases: Vec<Phase>,
    /// Last rounds that repeat the comparator's easiest example.
    pub(crate) padding: usize,
    pub(crate) target: Target,
    /// A factor on every instance.
    pub(crate) scale: f64,
    /// The decimal places of an instance of scale 1.
    pub(crate) places: i32,
}

impl Strategy {
    pub(crate) fn new(setup: Setup, phases: Vec<Phase>, target: Target) -> Self {
        Self { setup, phases, padding: 0, target, scale: 1.0, places: 6 }
    }

    /// The examples of one pass.
    pub(crate) fn length(&self) -> usize {
        self.phases.iter().map(|phase| phase.length).sum::<usize>() + self.padding
    }

    /// The parameter as it would be if the comparator were as planned and erred in every round.
    pub(crate) fn first_tuning(&self) -> Option<Tuning> {
        let horizon = self.length().saturating_mul(self.setup.passes);
        let measures = [self.scale, self.target.margin / self.scale, horizon as f64];
        Tuning::assuming(&self.setup, horizon, measures).ok()
    }

    /// The case, unless the classifier's parameter is not defined for it.
    pub(crate) fn case(&self) -> Option<Sequence> {
        let mut tuning = self.first_tuning()?;
        let mut case = self.played(&tuning);
        for _ in (1..REPLAYS).take_while(|_| self.setup.algorithm.looks_ahead()) {
            let next = Tuning::estimated(&case).ok()?;
            let change: f64 = next.parameter::<f64>()? / tuning.parameter::<f64>()? - 1.0;
            if change.abs() < 1e-7 {
                break;
            }
            tuning = next;
            case = self.played(&tuning);
        }
        Some(case)
    }

    fn played(&self, tuning: &Tuning) -> Sequence {
        let mut opponent = Opponent::new(tuning);
        let mut examples = Vec::with_capacity(self.length());
        let mut mistakes = Vec::new();
        for phase in &self.phases {
            let width = phase.width.min(self.setup.size);
            let ones = Vector::dense(vec![Number::ONE; phase.rule.values(width)]);
            for t in 0..phase.length {
                let (example, is_mistake) = self.example(phase, t, width, &ones, &opponent);
                if is_mistake {
                    opponent.classifier.update(&example.x, example.y);
                    mistakes.push(example.clone());
                }
                examples.push(example);
            }
        }
        let (comparator, easiest) =
            self.target.fitted(&self.setup, opponent.p, &examples, &mistakes);
        examples.extend(easiest.into_iter().cycle().take(self.padding));
        Sequence::new(self.setup.clone(), examples).against(comparator)
    }

    /// The example of a phase's round `t`, and whether it is a mistake.
    fn example(
        &self,
        phase: &Phase,
        t: usize,
        width: usize,
        ones: &Vector,
        opponent: &Opponent,
    ) -> (Example, bool) {
        let is_adaptive = matches!(phase.rule, Rule::Boundary { .. });
        let (weights, bias) = if is_adaptive || self.setup.intercept {
            opponent.weights(ones)
        } else {
            (Vec::new(), 0.0)
        };
        let row = phase.rule.row(t, width, &weights);
        let length = if phase.is_normalised && opponent.p.is_finite() {
            norm(&row.iter().map(|entry| entry.1).collect::<Vec<_>>(), &opponent.p)
        } else {
            1.0
        };
        let places = (self.places - self.scale.log10().floor() as i32).clamp(0, 18);
        let steps = self.scale * phase.gain * 10u64.pow(places as u32) as f64 / length.max(1e-9);
        let x = |y: Label| {
            Vector::rising(row.iter().map(|&(i, value)| {
                // Rounding against the weights keeps the score from rising above zero.
                let digits = match weights.get(i).filter(|_| is_adaptive) {
                    Some(weight) if *weight > 0.0 => (value * steps).floor(),
                    Some(weight) if *weight < 0.0 => (value * steps).ceil(),
                    _ => (value * steps).round(),
                };
                (i, Number::decimal(y.times(digits) as i64, places))
            }))
        };
        let loses_ties = if self.setup.tie == Tie::Plus { Label::Minus } else { Label::Plus };
        if opponent.is_curved {
            let x = x(Label::Plus);
            let y = opponent.predict(&x).map_or(loses_ties, |label| -label);
            return (Example { x, y }, true);
        }
        let y =
            Label::of_sign((-bias).total_cmp(&0.0)).filter(|_| bias != 0.0).unwrap_or(loses_ties);
        let x = x(y);
        let is_mistake = is_adaptive || opponent.predict(&x) != Some(y);
        (Example { x, y }, is_mistake)
    }
}

/// The classifier in floats, as the strategy sees it.
struct Opponent<'a> {
    setup: &'a Setup,
    classifier: Reference<f64>,
    /// The norm in which X is measured.
    p: f64,
    /// Whether a kernel keeps the score from being linear in x.
    is_curved: bool,
}

impl<'a> Opponent<'a> {
    fn new(tuning: &'a Tuning) -> Self {
        let setup = tuning.setup();
        let p = match setup.algorithm {
            Algorithm::Winnow(_) => f64::INFINITY,
            _ => tuning.parameter().unwrap_or(2.0),
        };
        let is_curved =
            matches!(&setup.algorithm, Algorithm::Kernel(k) if *k != KernelKind::Linear);
        Self { setup, classifier: Reference::for_steering(tuning), p, is_curved }
    }

    fn predict(&self, x: &Vector) -> Option<Label> {
        self.setup.tie.predict(self.classifier.likely_sign(x))
    }

    /// The weights of the coordinates in `ones` and of the intercept, with any doubling undone.
    fn weights(&self, ones: &Vector) -> (Vec<f64>, f64) {
        let width = ones.span();
        let plain = width + usize::from(self.setup.intercept);
        let terms = (!self.is_curved).then(|| self.classifier.terms(ones).ok()).flatten();
        let mut weights = terms.unwrap_or_else(|| vec![0.0; plain]);
        for i in plain..weights.len() {
            weights[i - plain] += weights[i];
        }
        let bias = if self.setup.intercept { weights[width] } else { 0.0 };
        weights.truncate(width);
        (weights, bias)
    }
}
