//! The jobs: verifying the catalogue, and running learners on data.

mod check;
pub mod exhaustive;

pub mod hunt;
#[cfg(feature = "cli")]
pub(crate) mod matrix;
mod progress;
#[cfg(feature = "cli")]
pub(crate) mod prove;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
pub(crate) mod run;
#[cfg(feature = "cli")]
pub(crate) mod trace;
pub mod verify;

pub use check::{Check, Status};
pub use progress::Progress;
pub(crate) use progress::by_shares;
pub use run::Rounds;
