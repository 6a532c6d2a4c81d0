//! The stages of a run that strain a program's arithmetic in different ways.

/// What a run has put the subject's arithmetic through. Findings are told apart by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    FirstRound,
    #[default]
    Ordinary,
    /// The inputs are far from 1 in magnitude.
    Scale,
    /// Even the leader's exponential is out of range, unless it is shifted.
    Overflow,
    /// Some weight has been too small for the precision.
    Underflow,
}
