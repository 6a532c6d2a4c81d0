//! A classifier trained on many seeded samples.

use serde::{Deserialize, Serialize};

use super::within;
use crate::claim::confidence::Limits;
use crate::claim::tail::confidence;
use crate::claim::{Case, Judge, Stop};
use crate::learner::Fault;
use crate::learner::linear::{Classifier, Tuning};
use crate::learner::risk::Ensemble;
use crate::limits::games::{CASE_ROUNDS, RUNS, SUPPORT, TRAINING_STEPS};
use crate::num::{Number, Real};
use crate::parallel;
use crate::setting::random::{pick, random_stream};
use crate::setting::risk::Training;
use crate::setting::{Round, Setup};

impl Training {
    /// The classifier that is trained.
    pub(crate) fn tuning(&self) -> Result<Tuning, Fault> {
        Tuning::new(&Setup { horizon: Some(self.horizon), ..self.support.setup.clone() })
    }

    /// The work of finding one hypothesis's risk, were its kernel to span the support.
    pub(crate) fn steps_per_risk(&self) -> f64 {
        let points = self.support.rounds.iter().filter_map(Round::example);
        let features: usize = points.map(|point| point.x.entries().len() + 1).sum();
        (features * self.weights.len()) as f64
    }

    pub(crate) fn check_shape(&self) -> Result<(), String> {
        self.support.validate()?;
        if self.weights.len() != self.points().len() || self.weights.len() > SUPPORT {
            return Err(format!("there must be one weight for each of at most {SUPPORT} points"));
        }
        if !(1..=CASE_ROUNDS).contains(&self.horizon) {
            return Err(format!("the horizon must be from 1 to {CASE_ROUNDS}"));
        }
        Ok(())
    }
}

/// Independent runs of one training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Simulation {
    pub(crate) seed: u64,
    pub(crate) runs: usize,
    pub(crate) delta: Number,
    pub(crate) training: Training,
}

/// How one run stands to its bound.
pub(crate) struct Standing {
    /// The largest `lhs / rhs`.
    pub(crate) ratio: f64,
    /// Whether its bound is below the trivial one.
    pub(crate) is_informative: bool,
}

impl Simulation {
    /// Judges that a run's ratio is at most 1 with probability `1−δ`.
    ///
    /// The bound depends on the run, and the case is vacuous unless it is informative in most.
    pub(crate) fn judge<T: Real>(
        &self,
        label: &'static str,
        standing: &(dyn Fn(&Ensemble) -> Standing + Sync),
        judge: &mut Judge<T>,
    ) -> Result<(), Stop> {
        let training = &self.training;
        let delta = confidence(Some(&self.delta))?;
        let classifier = Classifier::new(training.tuning()?);
        let points = training.points();
        let probabilities = training.weights.probabilities();
        let run = |run: usize| {
            let mut random = random_stream(self.seed, run);
            let sample = (0..training.horizon)
                .map(|_| pick(probabilities.iter().copied(), &mut random))
                .collect();
            Ensemble::train(classifier.clone(), &points, sample).map(|run| standing(&run))
        };
        let runs = parallel::map(self.runs, &run).into_iter().collect::<Result<Vec<_>, _>>()?;
        let is_vacuous = 2 * runs.iter().filter(|run| run.is_informative).count() <= self.runs;
        let quantile = Limits::of_quantile(runs.iter().map(|run| run.ratio).collect(), delta)?;
        quantile.judge(label, T::one(), is_vacuous, judge)
    }

    fn steps(&self) -> f64 {
        self.runs as f64 * self.training.horizon as f64 * self.training.steps_per_risk()
    }
}

impl Case for Simulation {
    fn size(&self) -> usize {
        (self.steps() / 100.0) as usize
    }

    fn validate(&self) -> Result<(), String> {
        self.training.check_shape()?;
        within(self.runs as f64, RUNS as f64, "runs")?;
        within(self.steps(), TRAINING_STEPS, "steps of training")
    }
}
