//! The kinds of fault that a subject can have.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A play is further from the exact one than rounding explains.
    Mismatch,
    /// A play holds NaN or an infinity.
    NotFinite,
    /// The tie rule changes from run to run.
    Tie,
    /// The actions are not drawn from the stated weights.
    Draws,
    /// A reply is not the message that the protocol asks for.
    Protocol,
    /// The subject ended or panicked.
    Crash,
    /// The subject did not reply in time.
    Hang,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// Where to look for a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Blame {
    /// It would be wrong in exact arithmetic too.
    Formula,
    /// The formula is right, but floating point defeats it.
    Numerics,
    /// It is another algorithm, or another convention for this one.
    Convention,
}
