//! Linear classification.
//!
//! M mistakes, D the total hinge loss of a comparator u, Xₚ = max ‖xₜ‖ₚ, 1/p + 1/q = 1, and R the
//! sum of y·x over the mistakes. Each bound holds for every u and under every tie rule.

#![expect(non_snake_case, reason = "the names are those of the mathematics")]

mod dense_target;
mod dual_norms;
mod hinge_dominates;
mod hinge_dominates_as_printed;
mod kernel_linear;
mod kernel_mistakes;
mod legendre_update;
mod linear_blackwell;
mod linear_blackwell_as_printed;
mod log_sum;
mod log_sum_as_printed;
mod p_norm_mistakes;
mod p_norm_mistakes_as_printed;
mod p_norm_potential;
mod p_norm_potential_as_printed;
mod perceptron_convergence;
mod perceptron_mistakes;
mod sparse_target;
mod winnow_mistakes;
mod winnow_mistakes_as_printed;
mod winnow_potential;
mod winnow_potential_as_printed;
mod winnow_tuned;

pub use kernel_mistakes::KernelMistakes;
pub use p_norm_mistakes::PNormMistakes;
pub use perceptron_convergence::PerceptronConvergence;
pub use perceptron_mistakes::PerceptronMistakes;
pub use sparse_target::SparseTarget;
pub use winnow_mistakes::WinnowMistakes;
pub use winnow_tuned::WinnowTuned;

use crate::claim::Entry;
use crate::claim::linear::OnMistakes;

/// On data, the first mistake bound that speaks of a classifier steers the search for a comparator.
pub(super) const ALL: &[&dyn Entry] = &[
    &OnMistakes(linear_blackwell::LinearBlackwell),
    &OnMistakes(hinge_dominates::HingeDominates),
    &OnMistakes(legendre_update::LegendreUpdate),
    &OnMistakes(p_norm_potential::PNormPotential),
    &OnMistakes(PerceptronMistakes),
    &OnMistakes(PNormMistakes),
    &OnMistakes(PerceptronConvergence),
    &OnMistakes(log_sum::LogSum),
    &OnMistakes(winnow_potential::WinnowPotential),
    &OnMistakes(WinnowTuned),
    &OnMistakes(WinnowMistakes),
    &OnMistakes(SparseTarget),
    &OnMistakes(dense_target::DenseTarget),
    &OnMistakes(dual_norms::DualNorms),
    &OnMistakes(KernelMistakes),
    &OnMistakes(kernel_linear::KernelLinear),
    &OnMistakes(linear_blackwell_as_printed::LinearBlackwellAsPrinted),
    &OnMistakes(hinge_dominates_as_printed::HingeDominatesAsPrinted),
    &OnMistakes(p_norm_potential_as_printed::PNormPotentialAsPrinted),
    &OnMistakes(p_norm_mistakes_as_printed::PNormMistakesAsPrinted),
    &OnMistakes(log_sum_as_printed::LogSumAsPrinted),
    &OnMistakes(winnow_potential_as_printed::WinnowPotentialAsPrinted),
    &OnMistakes(winnow_mistakes_as_printed::WinnowMistakesAsPrinted),
];

/// What nearly every file here uses.
mod prelude {
    pub(super) use crate::adversary::linear as cases;
    pub(super) use crate::claim::linear::{Bound, Measures, Theorem, Transcript};
    pub(super) use crate::claim::{Draw, Judge, Origin, Statement, Stop, at_most, equal};
    pub(super) use crate::learner::linear::norm;
    pub(super) use crate::learner::potential::Exponential;
    pub(super) use crate::num::{Number, Real};
    pub(super) use crate::setting::linear::*;
    pub(super) use crate::theorems::sources;
}
