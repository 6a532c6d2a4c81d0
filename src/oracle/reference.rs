//! The library's own learners as a subject.

use super::judge::exp3;
use super::start::exactly;
use super::{Family, Feedback, Halt, Link, Play, Precision, Start};
use crate::learner::experts::{self, Forecaster};
use crate::learner::games::Exp3;
use crate::learner::{Fault, linear};
use crate::setting::experts::{Ledger, Loss, Losses};
use crate::setting::games::Player;
use crate::setting::linear::{Example, Label, Vector};

enum Learner {
    Experts(Box<experts::Tuning<f64>>, Ledger<f64>),
    Linear(Box<linear::Classifier>),
    Bandit(Exp3<f64>),
}

/// Classifies with certified signs, and forecasts in doubles.
#[derive(Default)]
pub(crate) struct Reference {
    run: Option<(Start, Learner)>,
    /// The `x` of the round that awaits its update.
    open: Option<Vec<f64>>,
}

fn refused<T>(cause: &str) -> Result<T, Halt> {
    Err(Halt::Abort(Fault::Invalid(cause.to_owned())))
}

fn vector(x: &[f64]) -> Vector {
    Vector::dense(x.iter().copied().map(exactly))
}

impl Link for Reference {
    fn precision(&self) -> Precision {
        Precision::F64
    }

    fn start(&mut self, start: &Start) -> Result<bool, Halt> {
        start.validate().or_else(|cause| refused(&cause))?;
        let learner = match start.algorithm.family() {
            Family::Experts => experts::Tuning::new(&start.for_experts(), start.rounds)
                .map(|tuning| Learner::Experts(Box::new(tuning), Ledger::new(start.size))),
            Family::Linear => linear::Tuning::online(&start.for_classifier(), start.rounds)
                .map(|tuning| Learner::Linear(Box::new(linear::Classifier::new(tuning)))),
            Family::Bandit => Ok(Learner::Bandit(exp3(start, |value| value))),
        };
        *self = Self { run: Some((start.clone(), learner.map_err(Halt::Abort)?)), open: None };
        Ok(true)
    }

    fn predict(&mut self, x: Option<&[f64]>) -> Result<Play, Halt> {
        let Some((start, learner)) = &mut self.run else { return refused("no run has started") };
        let x = x.filter(|_| start.shows_x());
        if start.shows_x() && x.is_none_or(|x| x.len() != start.size) {
            return refused(&format!("\"x\" must hold {} numbers", start.size));
        }
        let values = x.unwrap_or_default();
        if start.loss == Some(Loss::Entropy) && values.iter().any(|x| *x <= 0.0 || *x >= 1.0) {
            return refused("relative entropy needs advice strictly between 0 and 1");
        }
        self.open = Some(values.to_vec());
        Ok(match learner {
            Learner::Experts(tuning, ledger) => {
                let play = experts::Reference(tuning).play(ledger, x).map_err(Halt::Abort)?;
                let weights = play.weights.map(|weights| weights.normalised());
                Play { prediction: play.prediction, weights, action: None }
            }
            Learner::Linear(classifier) => {
                let label = classifier.predict(&vector(values)).map_err(Halt::Abort)?;
                Play::prediction(label.map_or(0.0, |label| label.times(1.0)))
            }
            Learner::Bandit(exp3) => Play::weights(exp3.distribution().to_vec()),
        })
    }

    fn update(&mut self, feedback: &Feedback) -> Result<(), Halt> {
        let (Some((start, learner)), Some(x)) = (&mut self.run, self.open.take()) else {
            return refused("an update must follow a predict");
        };
        let (loss, size) = (start.loss.unwrap_or(Loss::Linear), start.size);
        let record = |tuning: &_, ledger: &mut Ledger<f64>, values: &[f64], y: f64| {
            let advice = start.shows_x().then_some(values);
            let play = experts::Reference(tuning).play(ledger, advice).map_err(Halt::Abort)?;
            ledger.record(&Losses::under(loss, &play, values, &y));
            Ok(())
        };
        match (learner, feedback) {
            (Learner::Experts(tuning, ledger), Feedback::Outcome(y)) if loss != Loss::Linear => {
                record(tuning, ledger, &x, *y)
            }
            (Learner::Experts(tuning, ledger), Feedback::Losses(losses))
                if loss == Loss::Linear && losses.len() == size =>
            {
                record(tuning, ledger, losses, 0.0)
            }
            (Learner::Linear(classifier), Feedback::Outcome(y)) if y.abs() == 1.0 => {
                let y = if *y > 0.0 { Label::Plus } else { Label::Minus };
                classifier.play(&Example { x: vector(&x), y }).map(drop).map_err(Halt::Abort)
            }
            (Learner::Bandit(exp3), Feedback::Bandit { action, loss })
                if exp3.distribution().get(*action).is_some_and(|chance| *chance > 0.0) =>
            {
                exp3.update(*action, loss);
                Ok(())
            }
            _ => refused(
                "this update does not fit the run: send \"y\" (-1 or 1 to a classifier), one of \
                 \"losses\" for each action, or an \"action\" that has weight and its \"loss\"",
            ),
        }
    }
}
