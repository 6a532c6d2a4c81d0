//! What an attempt at one claim can find.

use serde::{Deserialize, Serialize};

use super::Checked;
use super::checker::algebra::Algebra;
use super::checker::term::Term;
use crate::limits::PRECISION_BITS;
use crate::num::{Field, Precise, Quantity};

/// The result for one claim of a lemma.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Finding {
    /// Both sides have a value, and the claim holds, at every point that meets the hypotheses.
    Proved(Checked),
    /// It certainly fails at this point.
    Refuted(Counterexample),
    /// Neither was shown.
    Undecided(Remainder),
    /// No point meets the hypotheses.
    Vacuous,
}

/// An exact point that meets the hypotheses, and a comparison that fails there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// Each variable with its value: a fraction, or a constant such as `1/e`.
    pub point: Vec<(String, String)>,
    /// The comparison as it was written.
    pub inequality: String,
    /// Its left side.
    pub lhs: Quantity,
    /// Its right side.
    pub rhs: Quantity,
}

/// What is left to show.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remainder {
    /// Why the attempt ended.
    pub reason: String,
    /// The boxes on which the search, unchecked, found a proof.
    pub proved_boxes: usize,
    /// Where it found none.
    pub unproved: Vec<Unproved>,
    /// A lower bound on the side claimed larger minus the other, wherever both have a value.
    pub margin: Quantity,
}

/// The boxes on which one goal is not proved.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unproved {
    /// What was to be shown.
    pub goal: String,
    /// How many they are.
    pub boxes: usize,
    /// For each variable, a range that holds them all, such as `x in [0, 1/2]`.
    pub within: Vec<String>,
}

impl Remainder {
    /// For a proof that the checker did not accept, of which nothing counts.
    pub(crate) fn unchecked(reason: String) -> Self {
        Self {
            reason,
            proved_boxes: 0,
            unproved: Vec::new(),
            margin: Quantity::between(None, None),
        }
    }
}

/// The values of two constants, with enough digits to show it if they differ.
pub(super) fn told_apart(lhs: &Term, rhs: &Term) -> (Quantity, Quantity) {
    let [lhs, rhs] =
        [lhs, rhs].map(|side| Algebra::new(Vec::new()).expanded(side).unwrap_or(side.clone()));
    let values = |bits| {
        Precise::with_bits(bits, || [&lhs, &rhs].map(|side| side.value::<Precise>(&[]).quantity()))
    };
    let (first, last) = PRECISION_BITS;
    let apart =
        [first, 4 * first, last].into_iter().map(values).find(|[lhs, rhs]| !lhs.overlaps(rhs));
    let [mut lhs, mut rhs] = apart.unwrap_or_else(|| values(first));
    lhs.tell_apart(&mut rhs);
    (lhs, rhs)
}
