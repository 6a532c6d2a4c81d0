//! Prediction with expert advice.

mod ledger;
mod loss;
mod play;
mod sequence;
mod setup;

pub use ledger::{Ledger, Losses};
pub use loss::{Advice, Facts, Loss};
pub use play::{Play, Weights};
pub use sequence::Sequence;
pub use setup::{Algorithm, Range, Rate, Setup};

pub use super::Round;
