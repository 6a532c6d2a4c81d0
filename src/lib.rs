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
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
pub mod oracle;
#[cfg(feature = "cli")]
mod report;
pub mod setting;
#[path = "../theorems/mod.rs"]
pub mod theorems;
