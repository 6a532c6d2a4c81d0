//! Proves the claims of a theorem file for every game, and lemmas about vectors for every N.
//!
//! The `kernel` states the obligations and takes the steps, and a `certificate` holds those steps.
//! The rest is not trusted: the `search` finds steps, an `attempt` leads it through a file, and
//! `states` looks for the reason why an obligation is left.

pub(crate) mod attempt;
pub(crate) mod certificate;
mod kernel;
mod search;
pub(crate) mod states;
#[cfg(test)]
mod traps;

pub(crate) use self::kernel::obligations::{Open, Phase, Subject};
pub(crate) use self::kernel::round::Losses;
pub(crate) use self::search::Clock;
