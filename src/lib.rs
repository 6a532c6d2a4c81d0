//! Checks the theorems of online learning with certified arithmetic.

pub mod adversary;
pub mod claim;
pub mod engine;
pub mod io;
pub mod learner;
pub mod limits;
pub mod num;
pub mod report;
pub mod setting;
#[path = "../theorems/mod.rs"]
pub mod theorems;
