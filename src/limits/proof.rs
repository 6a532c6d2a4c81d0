//! Limits on lemmas and on the search for their proofs.

/// Variables in a lemma.
pub(crate) const LEMMA_VARIABLES: usize = 4;
/// Cases into which `abs`, `min`, `max`, `if`, `floor` and finite sets divide a lemma.
pub(crate) const LEMMA_CASES: usize = 2_000;
/// Symbols that are read in all those cases together, with each `let` written out.
pub(crate) const LEMMA_SYMBOLS: usize = 100_000;
/// Symbols and levels in one formula of a proof, such as a derivative.
pub(crate) const TERM_SIZE: (usize, usize) = (50_000, 300);
/// Products of monomials in one rewriting of a formula.
pub(crate) const ALGEBRA_STEPS: usize = 10_000;
/// Steps in one proof, open boxes included. They keep `prove` below 500 MiB.
pub(crate) const PROOF_STEPS: usize = 300_000;
