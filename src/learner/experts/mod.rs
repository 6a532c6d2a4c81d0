//! Prediction with expert advice: the learner's trait, and the forecasters that use a potential.

mod average;
pub(crate) mod greedy;
mod referee;
mod slides;
mod step;
mod tuning;

pub use average::WeightedAverage;
pub use greedy::mix_loss;
pub(crate) use referee::{Referee, majority};
pub use slides::{GreedyForecaster, Hedge, PolynomialForecaster};
pub(crate) use slides::{driver_for, driver_of, fixed_rate, forecaster, typed};
pub use step::{ExpertLearner, Fed, Step};
pub use tuning::Tuning;

#[doc(hidden)]
pub use crate::released::forecaster::{Forecaster, Game, Greedy, Reference};
