//! Mistake-driven classifiers: the Perceptron, the p-norm Perceptron, Winnow and kernels.
//!
//! A [`Scorer`] is a classifier's state in any number type, after any history of updates.
//! [`Classifier`] climbs from doubles to exact values until the sign of each score is certain.
//!
//! ```
//! use regretcheck::learner::linear::Run;
//! use regretcheck::setting::linear::*;
//!
//! let example = |x: [&str; 2]| Example {
//!     x: Vector::dense(x.map(|value| value.parse().unwrap())),
//!     y: Label::Plus,
//! };
//! // The second score is exactly zero.
//! let examples = vec![example(["0.3", "-0.1"]), example(["0.1", "0.3"])];
//! let run = Run::certified(&Sequence::new(Setup::new(Algorithm::Perceptron, 2), examples))?;
//! assert_eq!(run.mistakes(), [0, 1]);
//! # Ok::<(), regretcheck::learner::Fault>(())
//! ```

mod additive;
mod classifier;
mod exact;
mod kernel;
mod legendre;
mod reference;
mod run;
mod slides;
mod tuning;

pub use additive::{Additive, Link, Mirrored, Positive, Spherical};
pub use classifier::Classifier;
pub use kernel::{GaussianKernel, Kernel, KernelPerceptron, LinearKernel, PolynomialKernel};
pub(crate) use legendre::norm;
pub use legendre::{HalfSquaredNorm, Incremental, Legendre, SumOfExponentials};
pub use reference::Reference;
pub use run::Run;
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
