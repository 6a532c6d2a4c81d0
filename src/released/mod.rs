//! Adapters that keep earlier releases' items working. Nothing new goes through them.
//!
//! Each is exported under its released path.

#![allow(deprecated)]

mod bandit;
pub(crate) mod classifier;
pub(crate) mod forecaster;
#[cfg(feature = "cli")]
mod loss;
pub mod run;
