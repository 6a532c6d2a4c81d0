//! Adversaries against forecasters with expert advice.

mod generator;
mod lower_bound;
mod stock;
mod strategy;

pub use generator::Generator;
pub use lower_bound::{LowerBound, fair_coin_regret};
pub use stock::Adversary;
pub(crate) use stock::Watcher;
pub(crate) use strategy::{Phase, Rule, Strategy};
