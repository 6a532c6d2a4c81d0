//! Solving a game, and running a forecaster with limited feedback on a fixed sequence.

mod feedback;
mod solve;

pub(crate) use feedback::{Playthrough, Realised, check_on_sequence, promised};
pub(crate) use solve::Solved;
