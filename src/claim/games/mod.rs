//! Bounds on the mean or the tail of a randomised forecaster's regret, and the three ways to judge
//! them: the whole probability tree, a dynamic programme, and a simulation.

mod case;
mod confidence;
mod programme;
mod self_play;
mod simulation;
mod theorem;
mod tree;
mod wrong;

#[cfg(feature = "cli")]
pub(crate) use confidence::runs_for_mean;
pub(crate) use confidence::{
    Limits, Moments, chance_at_least, chance_at_most, runs_for_tail, sampled,
};
pub(crate) use self_play::judge_self_play;
pub(crate) use theorem::{OnContests, Promise, Stage, Symbols, Theorem, confidence, failure};
pub(crate) use theorem::{check_unbiased, tail_at_most};
