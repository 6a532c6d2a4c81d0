//! `game`, and `run` of a forecaster with limited feedback.

mod feedback;
mod game;

pub(crate) use feedback::FeedbackReport;
pub(crate) use game::GameReport;
