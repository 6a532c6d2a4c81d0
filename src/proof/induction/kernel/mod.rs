//! All that a proof by induction trusts, beside the reading of its file and exact fractions. Nothing
//! here searches, and nothing here imports the search.
//!
//! From the bottom up: `polynomial` has the terms, `context` the facts, `derivation` and `step` the
//! rules, `functions` and `reader` the meaning of a formula, `round` the rules of each game, and
//! `obligations` what must be shown. Only the last can make a [`Proved`].

mod condition;
pub(super) mod context;
pub(super) mod derivation;
mod functions;
mod instance;
pub(super) mod obligations;
pub(super) mod polynomial;
pub(super) mod reader;
#[cfg(test)]
mod real_runs;
pub(super) mod round;
mod sets;
pub(super) mod step;
mod value;

/// Why a line is not read to its end.
#[derive(Debug)]
pub(crate) enum Halt {
    /// It must be read once for each of so many cases.
    Fork(usize),
    /// No game is in this case.
    Empty,
    /// It cannot be proved, for this reason.
    Unproved(String),
}

impl From<&str> for Halt {
    fn from(reason: &str) -> Self {
        Self::Unproved(reason.to_owned())
    }
}
