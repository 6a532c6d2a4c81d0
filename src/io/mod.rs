//! Reading and writing files.

pub mod games;
