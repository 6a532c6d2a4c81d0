//! Linear classification: sparse vectors, labelled examples and kernels.

mod coordinates;
mod example;
mod kernel;
mod vector;

pub(crate) use coordinates::Coordinates;
pub use example::{Example, Label, Term, Tie};
pub use kernel::KernelKind;
pub(crate) use vector::{NEAR, common_grid};
pub use vector::{Sparse, Vector};
