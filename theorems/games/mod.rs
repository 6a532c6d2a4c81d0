//! Games and limited feedback.
//!
//! n rounds, N ≥ 2 actions, losses in [0, 1]. R_i is the realised regret to action i, and R the
//! largest. The opponent may adapt to past draws but does not see that of the round.

#[cfg(feature = "cli")]
mod contestants;
mod exp3;
mod exp3_auer;
mod exp3p;
mod game_value;
mod hannan;
mod label_efficient;
mod label_efficient_mean;
mod label_efficient_rate;
mod minimax;
mod partial_monitoring;
mod partial_monitoring_mean;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub(crate) use contestants::{contestant, contestants};
pub(crate) use game_value::GameValue;
pub(crate) use minimax::Minimax;
#[cfg(any(test, feature = "cli"))]
pub(crate) use minimax::judge_solution;

use super::slides::Stated;

pub(super) const ALL: &[Stated] = &[
    Stated::Claim(&Minimax),
    Stated::Claim(&GameValue),
    Stated::Claim(&hannan::Hannan),
    Stated::Claim(&label_efficient::LabelEfficientRegret),
    Stated::Claim(&label_efficient_mean::LabelEfficientMean),
    Stated::Claim(&label_efficient_rate::LabelEfficientRate),
    Stated::Claim(&partial_monitoring::PartialMonitoring),
    Stated::Claim(&partial_monitoring_mean::PartialMonitoringMean),
    Stated::Claim(&exp3::Exp3Regret),
    Stated::Claim(&exp3p::Exp3P),
    Stated::Claim(&exp3_auer::Exp3Auer),
];

/// What nearly every file here uses.
mod prelude {
    pub(super) use crate::adversary::matrix::*;
    pub(super) use crate::claim::confidence::runs_for_tail;
    pub(super) use crate::claim::matrix::*;
    pub(super) use crate::claim::{Case, Claim, Draw, Judge, Origin, Statement, Stop};
    pub(super) use crate::claim::{at_most, equal};
    pub(super) use crate::learner::matrix::*;
    pub(super) use crate::num::{Field, Number, Rational, Real};
    pub(super) use crate::setting::matrix::*;
    pub(super) use crate::theorems::sources;

    /// How many contests a claim generates unless the user says.
    pub(super) const USUAL_CONTESTS: usize = 30;
}
