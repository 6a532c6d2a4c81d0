//! Prediction with expert advice.
//!
//! n rounds, N ≥ 2 experts, λ = ln N. rₜ is a round's regret vector and Rₜ its running sum, R the
//! regret against the best expert, and L* that expert's loss.

mod absolute_not_mixable;
mod anytime_regret;
mod anytime_sharp;
mod blackwell;
mod exponential_regret;
mod exponential_tuned;
mod hoeffding_regret;
mod lower_bound;
mod mixable_entropy;
mod mixable_square;
mod no_free_lunch;
mod polynomial_regret;
mod polynomial_tuned;
mod polynomial_tuned_as_printed;
mod potential_inversion;
mod small_loss_regret;
mod taylor_potential;
mod taylor_potential_as_printed;
mod worked_example;

pub use anytime_regret::AnytimeRegret;
pub use anytime_sharp::AnytimeSharp;
pub use blackwell::Blackwell;
pub use exponential_regret::ExponentialRegret;
pub use exponential_tuned::ExponentialTuned;
pub use hoeffding_regret::HoeffdingRegret;
pub use mixable_entropy::MixableEntropy;
pub use mixable_square::MixableSquare;
pub use polynomial_regret::PolynomialRegret;
pub use polynomial_tuned::PolynomialTuned;
pub use small_loss_regret::SmallLossRegret;

use crate::claim::Entry;
use crate::claim::experts::OnRuns;

pub(super) const ALL: &[&dyn Entry] = &[
    &worked_example::WorkedExample,
    &no_free_lunch::NoFreeLunch,
    &OnRuns(Blackwell),
    &OnRuns(potential_inversion::PotentialInversion),
    &OnRuns(taylor_potential::TaylorPotential),
    &OnRuns(PolynomialRegret),
    &OnRuns(PolynomialTuned),
    &OnRuns(ExponentialRegret),
    &OnRuns(ExponentialTuned),
    &OnRuns(HoeffdingRegret),
    &OnRuns(AnytimeRegret),
    &OnRuns(AnytimeSharp),
    &OnRuns(SmallLossRegret),
    &lower_bound::LowerBoundOnRegret,
    &OnRuns(MixableSquare),
    &OnRuns(MixableEntropy),
    &absolute_not_mixable::AbsoluteNotMixable,
    &OnRuns(taylor_potential_as_printed::TaylorPotentialAsPrinted),
    &OnRuns(polynomial_tuned_as_printed::PolynomialTunedAsPrinted),
];

/// What nearly every file here uses.
mod prelude {
    pub(super) use crate::adversary::experts::Generator;
    pub(super) use crate::claim::experts::{Predicate, Theorem};
    pub(super) use crate::claim::game::UNROUNDED_ROUNDS;
    pub(super) use crate::claim::{Claim, Draw, Judge, Origin, Statement, Stop, at_most, equal};
    pub(super) use crate::learner::experts::{Step, Tuning};
    pub(super) use crate::num::{Number, Real};
    pub(super) use crate::setting::experts::*;
    pub(super) use crate::theorems::sources;
}
