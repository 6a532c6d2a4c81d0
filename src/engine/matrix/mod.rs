//! Solving a game.

mod solve;

pub(crate) use solve::Solved;
