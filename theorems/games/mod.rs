//! Games and limited feedback.
//!
//! n rounds, N ≥ 2 actions, losses in [0, 1]. R_i is the realised regret to action i, and R the
//! largest. The opponent may adapt to past draws but does not see that of the round.

mod contests;
mod game_value;
mod label_efficient;
mod minimax;
mod partial_monitoring;
mod regret_bound;
#[cfg(test)]
mod tests;

pub(crate) use game_value::GameValue;
pub(crate) use minimax::Minimax;
#[cfg(any(test, feature = "cli"))]
pub(crate) use minimax::judge_solution;

use super::slides::{Stated, files};

pub(super) const ALL: &[Stated] = &[
    Stated::Claim(&Minimax),
    Stated::Claim(&GameValue),
    Stated::Tried(&files!("hannan"), contests::hannan),
    Stated::Theorem(label_efficient::likely),
    Stated::Theorem(label_efficient::in_the_mean),
    Stated::Theorem(label_efficient::rate),
    Stated::Theorem(partial_monitoring::likely),
    Stated::Theorem(partial_monitoring::in_the_mean),
    Stated::Tried(&files!("exp3"), contests::exp3),
    Stated::Tried(&files!("exp3p"), contests::exp3p),
    Stated::Tried(&files!("exp3-auer"), contests::exp3_auer),
];

/// What nearly every file here uses.
mod prelude {
    pub(super) use crate::adversary::matrix::*;
    pub(super) use crate::claim::confidence::runs_for_tail;
    pub(super) use crate::claim::game::{Bounded, Contests, OnGames};
    pub(super) use crate::claim::{Case, Claim, Draw, Judge, Origin, Statement, Stop};
    pub(super) use crate::claim::{at_most, equal};
    pub(super) use crate::learner::Learner;
    pub(super) use crate::learner::matrix::*;
    pub(super) use crate::num::{Field, Number, Rational, Real};
    pub(super) use crate::setting::matrix::*;
    pub(super) use crate::setting::opponent::{Method, Reply};
    pub(super) use crate::setting::{Game, Setup};
    pub(super) use crate::theorems::sources;
}
