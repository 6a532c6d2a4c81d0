//! Prediction with expert advice.

mod ledger;
mod loss;
mod play;
mod range;

pub use ledger::{Ledger, Losses};
pub use loss::{Advice, Facts, Loss};
pub use play::{Play, Weights};
pub use range::Range;

pub use super::Round;
