//! What a subject is told before a run.

use serde::{Deserialize, Serialize};

use super::{Algorithm, Family, Kernel, Schedule};
use crate::limits;
use crate::num::Number;
use crate::setting::experts::{self, Loss, Rate};
use crate::setting::linear::{self, KernelKind, Tie};

/// The `start` message: everything that is fixed before the first round of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// What to play.
    pub algorithm: Algorithm,
    /// The number of experts, actions or features.
    pub size: usize,
    /// The horizon n. The run may end sooner.
    #[serde(default)]
    pub rounds: usize,
    /// The loss of a forecaster with expert advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loss: Option<Loss>,
    /// The learning rate η.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eta: Option<f64>,
    /// A changing rate, in place of `eta`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// The exponent of the polynomial forecaster or the p-norm Perceptron.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p: Option<f64>,
    /// The share γ of uniform exploration.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gamma: Option<f64>,
    /// The δ of Exp3.P.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<f64>,
    /// For Exp3.P the optimism √(ln(N/δ)/(nN)); for Hedge, on request, the base exp(−η).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beta: Option<f64>,
    /// The tie rule, if it is not left to the subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tie: Option<Tie>,
    /// Whether the subject is to append a constant 1 to each instance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub intercept: bool,
    /// Whether it is then to double each instance to (x, −x).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub signed: bool,
    /// The kernel, which is linear if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<Kernel>,
}

/// The exact value of a finite double.
pub(super) fn exactly(value: f64) -> Number {
    Number::from_f64(value).unwrap_or(Number::ZERO)
}

impl Start {
    pub(super) fn new(algorithm: Algorithm, size: usize, rounds: usize) -> Self {
        Self {
            algorithm,
            size,
            rounds,
            loss: None,
            eta: None,
            schedule: None,
            p: None,
            gamma: None,
            delta: None,
            beta: None,
            tie: None,
            intercept: false,
            signed: false,
            kernel: None,
        }
    }

    /// Whether `predict` carries `x`, and the play is a prediction. Otherwise it is weights.
    pub(crate) fn shows_x(&self) -> bool {
        self.algorithm.family() != Family::Bandit && self.loss != Some(Loss::Linear)
    }

    /// Refuses a message that lacks a parameter, or has one outside its domain.
    pub(super) fn validate(&self) -> Result<(), String> {
        use Algorithm::*;
        let demand = |is_met: bool, what: &str| match is_met {
            true => Ok(()),
            false => Err(format!("{} needs {what}", self.algorithm)),
        };
        let is_one_of = |these: &[Algorithm]| these.contains(&self.algorithm);
        let within = |value: Option<f64>, lo, hi| value.is_some_and(|v| lo < v && v <= hi);
        let sizes = format!("a size from 1 to {}", limits::SIZE);
        demand((1..=limits::SIZE).contains(&self.size), &sizes)?;
        match self.algorithm.family() {
            Family::Experts => {
                demand(self.loss.is_some_and(|loss| Loss::CONVEX.contains(&loss)), "a loss")?;
            }
            _ => demand(self.loss.is_none() && self.schedule.is_none(), "no loss or schedule")?,
        }
        if self.algorithm == Greedy {
            let is_mixable = matches!(self.loss, Some(Loss::Square | Loss::Entropy));
            demand(is_mixable, "square loss or relative entropy")?;
        }
        if is_one_of(&[Hedge, Greedy, Winnow, Exp3, Exp3P]) && self.schedule.is_none() {
            demand(within(self.eta, 0.0, f64::MAX), "a positive eta")?;
        }
        if is_one_of(&[Polynomial, PNorm]) {
            demand(within(self.p, 1.0, f64::MAX), "a p above 1")?;
        }
        if is_one_of(&[Exp3Auer, Exp3P]) {
            demand(within(self.gamma, 0.0, 1.0), "a gamma above 0 and at most 1")?;
        }
        demand(self.algorithm != Exp3P || within(self.beta, 0.0, f64::MAX), "a positive beta")
    }

    pub(super) fn for_experts(&self) -> experts::Setup {
        let rate = match self.schedule {
            Some(Schedule::Anytime) => Rate::Anytime,
            Some(Schedule::SmallLoss) => Rate::SmallLoss,
            None => exactly(self.eta.unwrap_or(1.0)).into(),
        };
        let algorithm = match self.algorithm {
            Algorithm::Polynomial => {
                experts::Algorithm::Polynomial(exactly(self.p.unwrap_or(2.0)).into())
            }
            Algorithm::Greedy => experts::Algorithm::Greedy(rate),
            _ => experts::Algorithm::Hedge(rate),
        };
        experts::Setup::new(algorithm, self.size, self.loss.unwrap_or(Loss::Linear))
    }

    pub(super) fn for_classifier(&self) -> linear::Setup {
        let algorithm = match self.algorithm {
            Algorithm::PNorm => linear::Algorithm::PNorm(exactly(self.p.unwrap_or(2.0)).into()),
            Algorithm::Winnow => linear::Algorithm::Winnow(exactly(self.eta.unwrap_or(1.0)).into()),
            Algorithm::KernelPerceptron => linear::Algorithm::Kernel(match self.kernel {
                Some(Kernel::Polynomial(degree)) => KernelKind::Polynomial(degree),
                Some(Kernel::Gaussian(g)) => KernelKind::Gaussian(exactly(g)),
                _ => KernelKind::Linear,
            }),
            _ => linear::Algorithm::Perceptron,
        };
        let mut setup = linear::Setup::new(algorithm, self.size);
        (setup.intercept, setup.signed) = (self.intercept, self.signed);
        setup.tie = self.tie.unwrap_or_default();
        setup
    }

    /// η, γ and β of the Exp3 rule that all three forms share.
    pub(super) fn for_bandit(&self) -> (f64, f64, f64) {
        let [eta, gamma, beta] = [self.eta, self.gamma, self.beta].map(Option::unwrap_or_default);
        match self.algorithm {
            Algorithm::Exp3 => (eta, 0.0, 0.0),
            Algorithm::Exp3Auer => (gamma / self.size as f64, gamma, 0.0),
            _ => (eta, gamma, beta),
        }
    }
}
