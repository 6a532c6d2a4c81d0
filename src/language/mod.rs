//! Theorem files: a learner and what is claimed of it, as a paper would state them.
#![allow(dead_code)]

mod source;
pub(crate) mod syntax;

pub use source::FileError;
