//! Checks the theorems of online learning with certified arithmetic.

pub mod adversary;
pub mod claim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod engine;
pub mod io;
pub mod learner;
pub mod limits;
pub mod num;
#[cfg(feature = "cli")]
mod report;
pub mod setting;
#[path = "../theorems/mod.rs"]
pub mod theorems;
