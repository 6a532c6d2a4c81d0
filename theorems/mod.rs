//! The catalogue. A claim is a theorem file, unless the language cannot state it.
//!
//! ```
//! use regretcheck::claim::{Draw, Scope, Verdict};
//!
//! let hoeffding = regretcheck::theorems::find("hoeffding-regret")?;
//! let trial = hoeffding.generated(&mut Draw::seeded(1, "example", 0));
//! assert_eq!(trial.decide(&Scope::default()).verdict, Verdict::Holds);
//! # Ok::<(), regretcheck::theorems::UnknownId>(())
//! ```

pub mod experts;
mod files;
pub mod games;
mod groups;
mod learners;
mod lemmas;
pub mod linear;
pub mod risk;
mod slides;
mod sources;
mod stored;
mod unchecked;

use crate::claim::Entry;
use crate::claim::game::Registered;
pub use files::{file, files, files_of_claim};
pub use groups::{Group, all, groups, slide_groups, slides};
#[cfg(feature = "cli")]
pub(crate) use learners::{Declared, declared};
pub use learners::{learner, learners};
#[cfg(feature = "cli")]
pub(crate) use lemmas::lemmas_of;
pub use lemmas::{lemma, lemmas};
pub use sources::SLIDES;
pub(crate) use stored::stored_learner;
pub use stored::{read_witness, tightest, witnesses};
pub use unchecked::UNCHECKED;

/// An id that names no checkable claim. The message suggests the nearest one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownId(String);

/// The claim with this id, in any letter case.
///
/// # Errors
/// If there is none.
pub fn find(id: &str) -> Result<&'static dyn Entry, UnknownId> {
    let wanted: String = id.trim().to_lowercase().chars().take(80).collect();
    // The slides come first, so that naming one of their claims reads no theorem file.
    let files = std::iter::once_with(all).flatten();
    if let Some(entry) = slides().chain(files).find(|entry| entry.about().id == wanted) {
        return Ok(entry);
    }
    if let Some(claim) = UNCHECKED.iter().find(|claim| claim.id == wanted) {
        return Err(UnknownId(format!("{} cannot be checked. {}", claim.id, claim.note)));
    }
    let likeness = |id: &&str| strsim::jaro_winkler(id, &wanted);
    let ids = all().map(|entry| entry.about().id);
    let nearest = ids.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
    Err(UnknownId(format!("no claim is called {wanted:?}; did you mean {nearest}?")))
}

/// The claims of the catalogue that speak of a learner.
pub fn about(known: &Registered) -> impl Iterator<Item = &'static dyn Entry> {
    all().filter(|entry| {
        let statement = entry.about();
        statement.learner.split(", ").any(|name| name == known.learner.name())
            || known.claims.iter().any(|claim| claim.words().id == statement.id)
    })
}
