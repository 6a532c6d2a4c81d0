//! Linear classification.
//!
//! M mistakes, D the total hinge loss of a comparator u, Xₚ = max ‖xₜ‖ₚ, 1/p + 1/q = 1, and R the
//! sum of y·x over the mistakes. Each bound holds for every u and under every tie rule.

#![expect(non_snake_case, reason = "the names are those of the mathematics")]

mod dense_target;
mod kernel_linear;
mod kernel_mistakes;
mod legendre_update;
mod linear_blackwell;
mod linear_blackwell_as_printed;
mod p_norm_mistakes;
mod perceptron_convergence;
mod perceptron_mistakes;
mod rounds;
mod sparse_target;
mod winnow_mistakes;
mod winnow_tuned;

pub use kernel_mistakes::KernelMistakes;
pub use p_norm_mistakes::PNormMistakes;
pub use perceptron_convergence::PerceptronConvergence;
pub use perceptron_mistakes::PerceptronMistakes;
pub use sparse_target::SparseTarget;
pub use winnow_mistakes::WinnowMistakes;
pub use winnow_tuned::WinnowTuned;

use super::slides::{Stated, files};
use crate::claim::linear::OnMistakes;

/// On data, the first mistake bound that speaks of a classifier steers the search for a comparator.
pub(super) const ALL: &[Stated] = &[
    Stated::Theorem(linear_blackwell::forms),
    files!("hinge-dominates"),
    Stated::Theorem(legendre_update::forms),
    files!("p-norm-potential"),
    Stated::Claim(&OnMistakes(PerceptronMistakes)),
    Stated::Claim(&OnMistakes(PNormMistakes)),
    Stated::Claim(&OnMistakes(PerceptronConvergence)),
    files!("log-sum"),
    files!("winnow-potential"),
    Stated::Claim(&OnMistakes(WinnowTuned)),
    Stated::Claim(&OnMistakes(WinnowMistakes)),
    Stated::Claim(&OnMistakes(SparseTarget)),
    Stated::Claim(&OnMistakes(dense_target::DenseTarget)),
    files!("dual-norms"),
    Stated::Claim(&OnMistakes(KernelMistakes)),
    Stated::Theorem(kernel_linear::forms),
    Stated::Theorem(linear_blackwell_as_printed::forms),
    files!("hinge-dominates-as-printed"),
    files!("p-norm-potential-as-printed"),
    files!("p-norm-mistakes-as-printed"),
    files!("log-sum-as-printed"),
    files!("winnow-potential-as-printed"),
    files!("winnow-mistakes-as-printed"),
];

/// What the mistake bounds use.
mod prelude {
    pub(super) use crate::adversary::linear as cases;
    pub(super) use crate::claim::linear::{Bound, Measures, Theorem, Transcript};
    pub(super) use crate::claim::{Draw, Judge, Origin, Statement, Stop, at_most, equal};
    pub(super) use crate::num::{Number, Real};
    pub(super) use crate::setting::linear::*;
    pub(super) use crate::theorems::sources;
}
