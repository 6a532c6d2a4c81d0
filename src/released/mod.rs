//! Adapters that keep earlier releases' items working. Nothing new goes through them.
//!
//! Each is exported under its released path.

#![allow(deprecated)]

mod bandit;
pub(crate) mod classifier;
pub(crate) mod forecaster;
pub mod run;
