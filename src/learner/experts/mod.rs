//! Prediction with expert advice: the learner's trait, and the forecasters that use a potential.

mod average;
pub(crate) mod greedy;
mod rate;
mod referee;
mod slides;
mod step;
mod tuning;

pub use average::WeightedAverage;
pub use greedy::mix_loss;
pub(crate) use rate::Rate;
pub(crate) use referee::Referee;
pub use slides::{GreedyForecaster, Hedge, PolynomialForecaster};
pub(crate) use slides::{fixed_rate, with_rate_named};
pub use step::{ExpertLearner, Fed, Step};
pub(crate) use tuning::Tuning;
