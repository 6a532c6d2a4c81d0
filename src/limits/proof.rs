//! Limits on proofs.

/// Variables in a lemma that is proved by boxes.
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
/// Monomials in one polynomial of a proof about a learner or about vectors.
pub(crate) const MONOMIALS: usize = 500;
/// Products of two terms in one multiplication of such polynomials.
pub(crate) const PRODUCTS: usize = 2_500;
/// Cases into which the conditions of a file divide such a proof at any one line.
pub(crate) const PROOF_CASES: usize = 2_000;
/// Levels of operations below one value, and of steps within steps, in such a proof.
pub(crate) const PROOF_DEPTH: usize = 150;
/// Lemmas in a chain of `use` lines.
pub(crate) const LEMMA_DEPTH: usize = 12;
/// Lemmas in one certificate, counted wherever they are used.
pub(crate) const USED_LEMMAS: usize = 500;
