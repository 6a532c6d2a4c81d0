//! The rules of each game: what a round holds, what it costs, and which options a run has.

pub mod experts;
pub mod games;
pub mod linear;
pub mod risk;
