//! The catalogue. Each claim of the slides is a Rust file, and each later learner a theorem file.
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
pub mod games;
mod groups;
mod learners;
mod lemmas;
pub mod linear;
pub mod risk;
mod sources;
mod unchecked;

use crate::claim::game::Registered;
use crate::claim::{Entry, Trial, Witness};
pub use groups::{GROUPS, Group, all, groups, slides};
pub use learners::{learner, learners};
#[cfg(feature = "cli")]
pub(crate) use lemmas::lemmas_of;
pub use lemmas::{lemma, lemmas};
pub use sources::SLIDES;
pub use unchecked::UNCHECKED;

/// The witnesses by file name: `ID` for a claim's tightest known input, and `ID.NAME` for others.
const WITNESSES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/witnesses.rs"));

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

/// The case in the text of a witness, with the claim that it names.
///
/// # Errors
/// If it is malformed, past a limit, or of an unknown claim or format.
pub fn read_witness(json: &str) -> Result<Trial<'static>, String> {
    find(&Witness::claim_in(json)?).map_err(|unknown| unknown.0)?.read(json)
}

/// The texts of the stored witnesses of a claim.
pub fn witnesses(id: &str) -> impl Iterator<Item = &'static str> {
    let is_of_claim = move |(name, _): &&(&str, &str)| name.split('.').next() == Some(id);
    WITNESSES.iter().filter(is_of_claim).map(|(_, text)| *text)
}

/// The tightest known input of a claim, or the counterexample of an erratum.
pub fn tightest(id: &str) -> Option<Trial<'static>> {
    WITNESSES.iter().find(|(name, _)| *name == id).and_then(|(_, text)| read_witness(text).ok())
}
