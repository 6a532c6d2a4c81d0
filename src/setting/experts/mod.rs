//! Prediction with expert advice.

mod ledger;
mod loss;
mod play;
mod round;
mod setup;

pub use ledger::{Ledger, Losses};
pub use loss::Loss;
pub use play::{Play, Weights};
pub use round::{Round, Sequence};
pub use setup::{Algorithm, Range, Rate, Setup};
