//! `game`.

mod game;

pub(crate) use game::GameReport;
