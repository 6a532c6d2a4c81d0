//! Prediction with expert advice.
//!
//! n rounds, N ≥ 2 experts, λ = ln N. rₜ is a round's regret vector and Rₜ its running sum, R the
//! regret against the best expert, and L* that expert's loss.

mod blackwell;
mod forecaster;
mod greedy_gap;
mod hypotheses;
mod lower_bound;
mod mixable_entropy;
mod mixable_square;
mod no_free_lunch;
mod taylor_potential;
mod worked_example;

use super::slides::{Stated, files};

pub(super) const ALL: &[Stated] = &[
    Stated::Claim(&worked_example::WorkedExample),
    Stated::Claim(&no_free_lunch::NoFreeLunch),
    Stated::Theorem(blackwell::forms),
    files!("potential-inversion", "potential-inversion-p"),
    Stated::Theorem(taylor_potential::forms),
    files!("polynomial-regret"),
    files!("polynomial-tuned"),
    files!("exponential-regret"),
    files!("exponential-tuned"),
    files!("hoeffding-regret"),
    files!("anytime-regret"),
    files!("anytime-sharp"),
    files!("small-loss-regret"),
    Stated::Claim(&lower_bound::LowerBoundOnRegret),
    Stated::Theorem(mixable_square::forms),
    Stated::Theorem(mixable_entropy::forms),
    files!("absolute-not-mixable"),
    files!("taylor-potential-as-printed"),
    files!("polynomial-tuned-as-printed"),
];

/// What nearly every file here uses.
mod prelude {
    pub(super) use super::hypotheses::*;
    pub(super) use crate::claim::game::{Monitor, OnGames, Theorem};
    pub(super) use crate::claim::{Claim, Draw, Judge, Origin, Statement, Stop, at_most, equal};
    pub(super) use crate::learner::Learner;
    pub(super) use crate::learner::experts::{
        GreedyForecaster, Hedge, PolynomialForecaster, Step, Tuning,
    };
    pub(super) use crate::num::{Number, Real};
    pub(super) use crate::setting::experts::*;
    pub(super) use crate::setting::{Game, Setup, Values};
    pub(super) use crate::theorems::sources;
}
