//! Layer.

pub mod games;
pub mod linear;
pub mod risk;
