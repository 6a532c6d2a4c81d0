//! The claims of the slides, in the order of the catalogue.

use std::sync::LazyLock;

use super::files::check_built_in;
use super::{experts, games, linear, risk};
use crate::claim::Entry;
use crate::claim::game::{OnGames, Variants};
use crate::language::TheoremFile;

/// How a claim is stated.
pub(super) enum Stated {
    /// In theorem files, by their names and texts: one for each learner that it speaks of.
    Files(&'static [(&'static str, &'static str)]),
    /// As a [`Theorem`](crate::claim::game::Theorem), for each of its learners.
    Theorem(fn() -> Vec<OnGames>),
    /// As a claim that makes its own experiments.
    Claim(&'static dyn Entry),
}

/// The claim in the files of these names, which lie beside the module that names them.
macro_rules! files {
    ($($name:literal),+) => {
        $crate::theorems::slides::Stated::Files(&[$(($name, include_str!(concat!($name, ".regret")))),+])
    };
}
pub(super) use files;

/// A claim of the slides, with the files that state it.
pub(super) struct Slide {
    pub(super) entry: &'static dyn Entry,
    pub(super) files: Vec<TheoremFile>,
}

impl Slide {
    fn of(stated: &Stated) -> Self {
        let entry = |forms: Vec<OnGames>| -> &'static dyn Entry {
            Box::leak(Box::new(Variants::new(forms)))
        };
        match stated {
            Stated::Files(texts) => {
                let files: Vec<_> = texts.iter().map(check_built_in).collect();
                let forms = files.iter().flat_map(TheoremFile::attached_claims).cloned().collect();
                Self { entry: entry(forms), files }
            }
            Stated::Theorem(forms) => Self { entry: entry(forms()), files: Vec::new() },
            Stated::Claim(entry) => Self { entry: *entry, files: Vec::new() },
        }
    }
}

type Part = LazyLock<Vec<Slide>>;

// Each part is read only when it is needed, since most commands need one.
pub(super) static EXPERTS: Part = LazyLock::new(|| experts::ALL.iter().map(Slide::of).collect());
pub(super) static GAMES: Part = LazyLock::new(|| games::ALL.iter().map(Slide::of).collect());
pub(super) static LINEAR: Part = LazyLock::new(|| linear::ALL.iter().map(Slide::of).collect());
pub(super) static RISK: Part = LazyLock::new(|| risk::ALL.iter().map(Slide::of).collect());

pub(super) fn all() -> impl Iterator<Item = &'static Slide> {
    [&EXPERTS, &GAMES, &LINEAR, &RISK].into_iter().flat_map(|part| part.iter())
}
