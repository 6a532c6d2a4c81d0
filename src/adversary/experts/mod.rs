//! Adversaries against forecasters with expert advice.

mod generator;
mod lower_bound;
mod stock;

pub use generator::Generator;
pub use lower_bound::{LowerBound, fair_coin_regret};
pub use stock::Adversary;
pub(crate) use stock::Watcher;
