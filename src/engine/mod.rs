//! The jobs: verifying the catalogue, and running learners on data.

mod check;
pub mod exhaustive;
pub mod experts;
#[cfg(feature = "cli")]
pub(crate) mod games;
pub mod hunt;
pub mod linear;
mod progress;
#[cfg(feature = "cli")]
pub(crate) mod prove;
#[cfg(feature = "cli")]
pub(crate) mod trace;
pub mod verify;

pub use check::{Check, Status};
pub use progress::Progress;
pub(crate) use progress::by_shares;
