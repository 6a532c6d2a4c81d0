//! Theorems about one game with expert advice.
//!
//! A [`Theorem`] judges a run and never calls a learner: it folds over the rounds as they arrive.
//! So one predicate serves the reference, a faulty learner, another process and a log.

mod greedy_gap;
mod hypotheses;
mod monitor;
mod sequence;
mod theorem;

#[doc(hidden)]
pub use theorem::AnyTheorem;
pub use theorem::{OnRuns, Predicate, Theorem};
pub(crate) use theorem::{judge_round, judge_step};

#[doc(hidden)]
pub use crate::released::forecaster::judge_forecaster;
