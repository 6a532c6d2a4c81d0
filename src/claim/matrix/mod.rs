//! Experiments on a contest, which is a matrix game that a randomised forecaster plays many times.
//!
//! A bound on the mean or the tail of the regret is judged on the whole probability tree, by a
//! dynamic programme, or by a simulation.

mod case;
#[cfg(feature = "cli")]
mod contestant;
mod estimates;
mod experiment;
mod programme;
mod promise;
mod self_play;
mod simulation;
mod symbols;
mod tree;
mod wrong;

#[cfg(feature = "cli")]
pub(crate) use contestant::Contestant;
pub(crate) use estimates::check_unbiased;
pub(crate) use experiment::Experiment;
pub(crate) use promise::{Promise, Stage};
pub(crate) use self_play::judge_self_play;
pub(crate) use symbols::Symbols;
