//! Linear classification: labelled examples, and the options of the mistake-driven classifiers.

mod coordinates;
mod example;
mod setup;
mod stored;
mod vector;

pub(crate) use coordinates::Coordinates;
pub use example::{Comparator, Example, Label, Sequence, Tie};
pub use setup::{Algorithm, Eta, KernelKind, Setup};
pub(crate) use vector::{NEAR, common_grid};
pub use vector::{Sparse, Vector};
