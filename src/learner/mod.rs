//! The algorithms, each written once over the number traits.

pub mod experts;
pub mod games;
pub mod linear;
pub mod potential;
pub mod risk;

/// Why a learner cannot make its next move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// This number type cannot tell a sign that the move depends on. More precision may.
    #[error("{0}")]
    Undecided(String),
    /// A parameter or an input is outside the algorithm's domain.
    #[error("{0}")]
    Invalid(String),
}
