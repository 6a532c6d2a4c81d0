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

mod catalogue;
pub mod experts;
mod files;
pub mod games;
mod groups;
mod learners;
mod lemmas;
pub mod linear;
pub mod proofs;
mod risk;
mod slides;
mod sources;
mod stored;
mod unchecked;

pub use self::proofs::Standing;
use crate::claim::game::Registered;
use crate::claim::{Entry, Trial};
use crate::language::TheoremFile;
use crate::proof::Lemma;
pub(crate) use catalogue::Catalogue;
pub use groups::Group;
pub use sources::SLIDES;
pub use unchecked::UNCHECKED;

/// An id that names no checkable claim. The message suggests the nearest one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownId(String);

impl UnknownId {
    fn among<'a>(kind: &str, wanted: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let likeness = |name: &&str| strsim::jaro_winkler(name, wanted);
        let nearest = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
        Self(format!("no {kind} is called {wanted:?}; did you mean {nearest}?"))
    }
}

/// The claim with this id, in any letter case.
///
/// # Errors
/// If there is none.
pub fn find(id: &str) -> Result<&'static dyn Entry, UnknownId> {
    Catalogue::built_in().find(id)
}

/// The learner with this name, in any letter case.
///
/// # Errors
/// If there is none. The message suggests the nearest name.
pub fn learner(name: &str) -> Result<&'static Registered, UnknownId> {
    Catalogue::built_in().learner(name)
}

/// The case in the text of a witness, with the claim that it names.
///
/// # Errors
/// If it is malformed, past a limit, or of an unknown claim or format.
pub fn read_witness(json: &str) -> Result<Trial<'static>, String> {
    Catalogue::built_in().read_witness(json)
}

/// Every built-in learner, with the claims that a run of it is judged by.
pub fn learners() -> impl Iterator<Item = &'static Registered> {
    Catalogue::built_in().learners()
}

/// Every claim and erratum.
pub fn all() -> impl Iterator<Item = &'static dyn Entry> {
    Catalogue::built_in().all()
}

/// The claims of the slides, with their errata.
pub fn slides() -> impl Iterator<Item = &'static dyn Entry> {
    Catalogue::built_in().slides()
}

/// The whole catalogue by setting.
pub fn groups() -> &'static [Group] {
    Catalogue::built_in().groups()
}

/// The claims of the slides, by setting.
pub fn slide_groups() -> &'static [Group] {
    Catalogue::built_in().slide_groups()
}

/// The built-in files of the learners after the slides.
pub fn files() -> impl Iterator<Item = &'static TheoremFile> {
    Catalogue::built_in().files()
}

/// That of the learner or the claim with this name.
pub fn file(name: &str) -> Option<&'static TheoremFile> {
    Catalogue::built_in().file(name)
}

/// The files that state the claim with this id.
pub fn files_of_claim(id: &str) -> &'static [TheoremFile] {
    Catalogue::built_in().files_of_claim(id)
}

/// Every lemma of the catalogue.
pub fn lemmas() -> &'static [Lemma] {
    Catalogue::built_in().lemmas()
}

/// The texts of the stored witnesses of a claim.
pub fn witnesses(id: &str) -> impl Iterator<Item = &'static str> {
    Catalogue::built_in().witnesses(id)
}

/// The tightest known input of a claim, or the counterexample of an erratum.
pub fn tightest(id: &str) -> Option<Trial<'static>> {
    Catalogue::built_in().tightest(id)
}

/// Whether the claim with this id is proved, follows from a lemma, or is only tested.
pub fn standing(id: &str) -> Standing {
    Catalogue::built_in().standing(id)
}
