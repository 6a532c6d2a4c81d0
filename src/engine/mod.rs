//! The jobs: verifying the catalogue, and running learners on data.

mod check;
pub mod experts;
pub mod games;
pub mod linear;
mod progress;
pub mod risk;
pub mod verify;

pub use check::{Check, Status};
pub use progress::Progress;
