//! All that a proof trusts beside the parser, the resolution of names and [`Precise`](crate::num::Precise). Nothing here
//! searches, and nothing here imports the search.

pub(super) mod algebra;
mod cases;
pub(super) mod certificate;
pub(super) mod enclosure;
pub(super) mod goal;
pub(super) mod lemma;
mod obligation;
pub(super) mod region;
pub(super) mod rule;
pub(super) mod term;
