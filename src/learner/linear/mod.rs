//! Mistake-driven classifiers: the Perceptron, the p-norm Perceptron, Winnow and kernels.
//!
//! A [`Scorer`] is a classifier's state in any number type, after any history of updates.
//! [`Classifier`] climbs from doubles to exact values until the sign of each score is certain.
//!
//! ```
//! use regretcheck::learner::linear::{Classifier, Tuning};
//! use regretcheck::setting::Setup;
//! use regretcheck::setting::linear::{Label, Vector};
//!
//! let point = |x: [&str; 2]| Vector::dense(x.map(|value| value.parse().unwrap()));
//! let mut perceptron = Classifier::new(Tuning::new(&Setup::new("perceptron", 2))?);
//! perceptron.update(&point(["0.3", "-0.1"]), Label::Plus);
//! // This score is exactly zero.
//! assert!(perceptron.sign(&point(["0.1", "0.3"]))?.is_eq());
//! # Ok::<(), regretcheck::learner::Fault>(())
//! ```

mod additive;
mod classifier;
mod exact;
mod hindsight;
mod hypothesis;
mod kernel;
mod legendre;
mod measures;
mod reference;
mod slides;
mod tuning;

pub use additive::{Additive, Link, Mirrored, Positive, Spherical};
pub use classifier::Classifier;
pub(crate) use hindsight::Hindsight;
pub(crate) use hypothesis::Hypothesis;
pub use kernel::{GaussianKernel, Kernel, KernelPerceptron, LinearKernel, PolynomialKernel};
pub(crate) use legendre::norm;
pub use legendre::{HalfSquaredNorm, Incremental, Legendre, SumOfExponentials};
pub(crate) use measures::{Measures, Norms};
pub use reference::Reference;
pub use slides::MistakeDriven;
pub use tuning::Tuning;

use super::Fault;
use crate::num::Field;
use crate::setting::linear::{Label, Vector};

/// A classifier's state. The caller decides when it is updated.
pub trait Scorer<T: Field> {
    /// The summands of the score of `x`, up to one positive factor.
    ///
    /// # Errors
    /// If they depend on a sign that `T` cannot tell.
    fn terms(&self, x: &Vector) -> Result<Vec<T>, Fault>;

    /// Learns from a mistake on `x`, whose label is `y`.
    fn update(&mut self, x: &Vector, y: Label);

    /// A positive multiple of the score of `x`.
    ///
    /// # Errors
    /// As [`terms`](Self::terms).
    fn score(&self, x: &Vector) -> Result<T, Fault> {
        self.terms(x).map(T::total)
    }
}
