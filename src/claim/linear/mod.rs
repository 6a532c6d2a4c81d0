//! Claims about mistake-driven classifiers.
//!
//! A [`Theorem`] judges a [`Transcript`]: examples, and the rounds in which some classifier erred
//! on them. A [`Bound`] is a theorem that bounds the mistakes by a formula of [`Measures`].

mod conjecture;
mod hypothesis;
mod measures;
mod sequence;
mod theorem;
mod transcript;

pub(crate) use conjecture::MistakeBound;
pub(crate) use hypothesis::Hypothesis;
pub use measures::Measures;
pub(crate) use theorem::BoundInFloats;
pub use theorem::{Bound, OnMistakes, Theorem};
pub use transcript::Transcript;
