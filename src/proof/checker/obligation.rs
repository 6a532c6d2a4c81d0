//! What must be shown for a claim of a lemma.

use super::goal::Goal;
use super::term::Term;

/// That a formula has a value, or that a comparison holds, in one case.
#[derive(Clone)]
pub(crate) struct Obligation {
    pub(crate) goal: Goal,
    pub(crate) formula: String,
    /// Those of the comparison, if it is one.
    pub(crate) sides: Option<Sides>,
}

#[derive(Clone)]
pub(crate) struct Sides {
    pub(crate) text: String,
    pub(crate) lhs: Term,
    pub(crate) rhs: Term,
}

impl Obligation {
    pub(crate) fn shows(&self) -> String {
        if self.sides.is_some() {
            self.formula.clone()
        } else {
            format!("{} has a value", self.formula)
        }
    }
}
