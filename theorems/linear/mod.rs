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

use super::slides::Stated;
use crate::claim::linear::OnMistakes;

/// On data, the first mistake bound that speaks of a classifier steers the search for a comparator.
pub(super) const ALL: &[Stated] = &[
    Stated::Claim(&OnMistakes(linear_blackwell::LinearBlackwell)),
    Stated::Claim(&OnMistakes(hinge_dominates::HingeDominates)),
    Stated::Claim(&OnMistakes(legendre_update::LegendreUpdate)),
    Stated::Claim(&OnMistakes(p_norm_potential::PNormPotential)),
    Stated::Claim(&OnMistakes(PerceptronMistakes)),
    Stated::Claim(&OnMistakes(PNormMistakes)),
    Stated::Claim(&OnMistakes(PerceptronConvergence)),
    Stated::Claim(&OnMistakes(log_sum::LogSum)),
    Stated::Claim(&OnMistakes(winnow_potential::WinnowPotential)),
    Stated::Claim(&OnMistakes(WinnowTuned)),
    Stated::Claim(&OnMistakes(WinnowMistakes)),
    Stated::Claim(&OnMistakes(SparseTarget)),
    Stated::Claim(&OnMistakes(dense_target::DenseTarget)),
    Stated::Claim(&OnMistakes(dual_norms::DualNorms)),
    Stated::Claim(&OnMistakes(KernelMistakes)),
    Stated::Claim(&OnMistakes(kernel_linear::KernelLinear)),
    Stated::Claim(&OnMistakes(linear_blackwell_as_printed::LinearBlackwellAsPrinted)),
    Stated::Claim(&OnMistakes(hinge_dominates_as_printed::HingeDominatesAsPrinted)),
    Stated::Claim(&OnMistakes(p_norm_potential_as_printed::PNormPotentialAsPrinted)),
    Stated::Claim(&OnMistakes(p_norm_mistakes_as_printed::PNormMistakesAsPrinted)),
    Stated::Claim(&OnMistakes(log_sum_as_printed::LogSumAsPrinted)),
    Stated::Claim(&OnMistakes(winnow_potential_as_printed::WinnowPotentialAsPrinted)),
    Stated::Claim(&OnMistakes(winnow_mistakes_as_printed::WinnowMistakesAsPrinted)),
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
