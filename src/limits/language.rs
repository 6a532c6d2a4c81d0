//! Limits on theorem files.

/// Bytes in a theorem file.
pub(crate) const FILE_BYTES: usize = 64 << 10;
/// Files in a chain of `learner` lines.
pub(crate) const LEARNER_DEPTH: usize = 8;
/// Operations in one round of a file, with those of the learners that it names.
pub(crate) const OPERATIONS: usize = 5_000;
/// Numbers that a file holds at once: its operations on vectors times N, and its table of `shifting`.
pub(crate) const HELD_VALUES: usize = 20_000_000;
