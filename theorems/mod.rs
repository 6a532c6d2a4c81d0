//! The catalogue: every claim, one file each.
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
mod learners;
pub mod linear;
pub mod risk;
mod sources;
mod unchecked;

use crate::claim::{Draw, Entry, Trial, Witness};
pub use learners::{learner, learners};
pub use sources::SLIDES;
pub use unchecked::UNCHECKED;

/// The witnesses by file name: `ID` for a claim's tightest known input, and `ID.NAME` for others.
const WITNESSES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/witnesses.rs"));

/// The claims of one setting.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Group {
    /// The name of its folder and its fuzz target.
    pub name: &'static str,
    /// Its heading in the catalogue.
    pub title: &'static str,
    /// Its claims and errata.
    pub entries: &'static [&'static dyn Entry],
}

impl Group {
    /// The claim and the case that a fuzzer's bytes choose, with the claim's index.
    pub fn trial_from(&self, bytes: &[u8]) -> (usize, Trial<'static>) {
        // A fuzzer begins with a few bytes, and the zeros after them would make every case trivial.
        let mut filler = Draw::seeded(0, "filler", 0);
        let bytes = [bytes, &[0; 128].map(|_| filler.below(256) as u8)].concat();
        let draw = &mut Draw::from_bytes(&bytes);
        let index = draw.between(0..=self.entries.len() - 1);
        (index, self.entries[index].generated(draw))
    }
}

/// The catalogue by setting.
pub const GROUPS: &[Group] = &[
    Group { name: "experts", title: "Experts", entries: experts::ALL },
    Group { name: "games", title: "Games and limited feedback", entries: games::ALL },
    Group { name: "linear", title: "Linear classification", entries: linear::ALL },
    Group { name: "risk", title: "From mistakes to risk", entries: risk::ALL },
];

/// Every claim and erratum.
pub fn all() -> impl Iterator<Item = &'static dyn Entry> {
    GROUPS.iter().flat_map(|group| group.entries.iter().copied())
}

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
    if let Some(entry) = all().find(|entry| entry.about().id == wanted) {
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
