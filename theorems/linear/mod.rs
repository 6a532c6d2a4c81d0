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
mod rounds;

use super::slides::{Stated, files};

pub(super) const ALL: &[Stated] = &[
    Stated::Theorem(linear_blackwell::forms),
    files!("hinge-dominates"),
    Stated::Theorem(legendre_update::forms),
    files!("p-norm-potential"),
    files!("perceptron-mistakes"),
    files!("p-norm-mistakes"),
    files!("perceptron-convergence"),
    files!("log-sum"),
    files!("winnow-potential"),
    files!("winnow-tuned"),
    files!("winnow-mistakes"),
    files!("sparse-target", "sparse-target-winnow"),
    Stated::Claim(&dense_target::DenseTarget),
    files!("dual-norms"),
    Stated::Theorem(kernel_mistakes::forms),
    Stated::Theorem(kernel_linear::forms),
    Stated::Theorem(linear_blackwell_as_printed::forms),
    files!("hinge-dominates-as-printed"),
    files!("p-norm-potential-as-printed"),
    files!("p-norm-mistakes-as-printed"),
    files!("log-sum-as-printed"),
    files!("winnow-potential-as-printed"),
    files!("winnow-mistakes-as-printed"),
];
