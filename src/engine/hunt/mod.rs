//! Searches for the input that comes closest to a bound, or breaks it.
//!
//! Floats steer the search, and whatever it reports is certified. A claim about games with expert
//! advice or about classifiers is searched over strategies; any other over its generator's choices.
//!
//! ```
//! use regretcheck::claim::Verdict;
//! use regretcheck::engine::hunt::{Hunt, conjecture};
//! use regretcheck::setting::experts::{Algorithm, Loss, Rate};
//!
//! let plan = Hunt::new(0).cases(2_000).rounds(20);
//! let plan = plan.forecaster(Algorithm::Hedge(Rate::Taylor)).loss(Loss::Linear);
//! let found = conjecture(&"sqrt(n*ln(N)/2)".parse()?, &plan, &())?;
//! assert_eq!(found.check.verdict, Verdict::Violated);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choices;
mod climb;
mod conjecture;
mod coverage;
mod experts;
mod linear;
mod search;

use std::time::Duration;

use super::{Check, Progress};
use crate::claim::{Draw, Entry, Estimate, Trial, Witness};
use crate::learner::Fault;
use crate::num::Expr;
use crate::setting::experts::{Algorithm, Loss, Rate, Sequence};
use crate::setting::linear as classifiers;
pub use conjecture::conjecture;
#[cfg(feature = "cli")]
pub(crate) use conjecture::{CONJECTURE, replay_conjecture};
pub use coverage::Coverage;
pub(crate) use linear::Pins;

/// How long to search, and among which inputs.
#[derive(Clone, Debug)]
pub struct Hunt {
    seed: u64,
    time: Option<Duration>,
    cases: Option<u64>,
    size: Option<usize>,
    rounds: usize,
    seeks_worst: bool,
    forecaster: Option<Algorithm>,
    loss: Option<Loss>,
    rate: Option<Rate>,
    p: Option<Expr>,
    classifier: Option<classifiers::Setup>,
    pins: Pins,
}

impl Hunt {
    /// The time that a search takes if it has no other limit.
    const USUAL_TIME: Duration = Duration::from_secs(10);

    /// Ten seconds among inputs of any size and up to 10⁴ rounds.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            time: None,
            cases: None,
            size: None,
            rounds: 10_000,
            seeks_worst: false,
            forecaster: None,
            loss: None,
            rate: None,
            p: None,
            classifier: None,
            pins: Pins::default(),
        }
    }

    /// Ends after this time.
    #[must_use]
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Ends after about so many cases. Without a time limit the result then repeats exactly.
    #[must_use]
    pub fn cases(self, cases: impl Into<Option<u64>>) -> Self {
        Self { cases: cases.into(), ..self }
    }

    /// Only with so many experts or features.
    #[must_use]
    pub fn size(self, size: impl Into<Option<usize>>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// With at most so many rounds.
    #[must_use]
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds: rounds.max(1), ..self }
    }

    /// Goes on after the first counterexample, for the largest certified ratio.
    #[must_use]
    pub fn worst(self, seeks_worst: bool) -> Self {
        Self { seeks_worst, ..self }
    }

    /// Only against this forecaster.
    #[must_use]
    pub fn forecaster(self, forecaster: Algorithm) -> Self {
        Self { forecaster: Some(forecaster), ..self }
    }

    /// Only against this classifier, with its options. The number of features is still searched.
    #[must_use]
    pub fn classifier(self, classifier: classifiers::Setup) -> Self {
        Self { classifier: Some(classifier), ..self }
    }

    /// Only with these options, whichever classifier the claim speaks of.
    #[cfg(feature = "cli")]
    pub(crate) fn pins(self, pins: Pins) -> Self {
        Self { pins, ..self }
    }

    /// Only under this loss.
    #[must_use]
    pub fn loss(self, loss: impl Into<Option<Loss>>) -> Self {
        Self { loss: loss.into(), ..self }
    }

    /// Only with this rate or this p, whichever the forecaster has.
    #[cfg(feature = "cli")]
    pub(crate) fn parameters(self, rate: Option<Rate>, p: Option<Expr>) -> Self {
        Self { rate, p, ..self }
    }

    fn time_limit(&self) -> Option<Duration> {
        self.time.or(self.cases.is_none().then_some(Self::USUAL_TIME))
    }
}

/// The best that a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The certified result on the witness. `Holds` says nothing about other inputs.
    pub check: Check,
    /// A shrunk counterexample, or else the closest case.
    pub witness: Witness,
    /// How many cases were tried.
    pub cases: u64,
    /// What else a reader should know.
    pub notes: Vec<String>,
    /// The cases that were tried and to which a claim applied.
    pub scope: Coverage,
    /// The rounds of those cases that were skipped because a formula had no value in them.
    pub undefined_rounds: u64,
    /// How many cases could not be decided, such as those with an equality of irrational sides.
    pub undecided: u64,
    /// The best results for the other claims that were searched.
    pub others: Vec<Check>,
    /// Whether the search was asked to stop before its end.
    pub is_interrupted: bool,
}

impl Found {
    fn new(check: Check, witness: Witness, cases: u64) -> Self {
        Self {
            check,
            witness,
            cases,
            notes: Vec::new(),
            scope: Coverage::default(),
            undefined_rounds: 0,
            undecided: 0,
            others: Vec::new(),
            is_interrupted: false,
        }
    }
}

/// Maximises `lhs / rhs` over a claim's inputs and parameters, on all cores.
///
/// It starts from no stored witness, and ends early with a certified counterexample.
///
/// # Errors
/// If the claim applies to none of the cases that the limits allow.
pub fn hunt(claim: &dyn Entry, plan: &Hunt, progress: &dyn Progress) -> Result<Found, Fault> {
    let sample = claim.generated(&mut Draw::from_bytes(&[]));
    if sample.case::<Sequence>().is_some_and(|game| game.setup.algorithm != Algorithm::Recorded) {
        return experts::hunt(claim, plan, progress);
    }
    if is_about_classifiers(claim) {
        return linear::hunt(claim, plan, progress);
    }
    choices::hunt(claim, plan, progress)
}

fn estimated(trial: Trial) -> (Trial, Estimate) {
    let estimate = trial.estimate();
    (trial, estimate)
}

pub(crate) fn is_about_classifiers(claim: &dyn Entry) -> bool {
    claim.generated(&mut Draw::from_bytes(&[])).case::<classifiers::Sequence>().is_some()
}
