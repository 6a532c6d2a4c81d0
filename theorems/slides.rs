//! The claims of the slides, in the order of the catalogue.

use std::sync::OnceLock;

use super::catalogue::Texts;
use super::{Catalogue, Group, experts, games, groups, linear, risk};
use crate::claim::Entry;
use crate::claim::game::{OnGames, Variants};
use crate::language::TheoremFile;

/// How a claim is stated.
pub(super) enum Stated {
    /// In theorem files, by their names and texts: one for each learner that it speaks of.
    Files(Texts),
    /// The same, with what this function adds to each form, such as the games to try it on.
    Tried(&'static Stated, fn(OnGames) -> OnGames),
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
    fn of(stated: &Stated, catalogue: &'static Catalogue) -> Self {
        let entry = |forms: Vec<OnGames>| -> &'static dyn Entry {
            Box::leak(Box::new(Variants::new(forms)))
        };
        match stated {
            Stated::Files(texts) => {
                let files = catalogue.check_all(texts);
                let forms = files.iter().flat_map(TheoremFile::attached_claims).collect();
                Self { entry: entry(forms), files }
            }
            Stated::Tried(stated, tried) => {
                let Self { entry: plain, files } = Self::of(stated, catalogue);
                Self { entry: entry(plain.variants().iter().cloned().map(tried).collect()), files }
            }
            Stated::Theorem(forms) => Self { entry: entry(forms()), files: Vec::new() },
            Stated::Claim(entry) => Self { entry: *entry, files: Vec::new() },
        }
    }
}

/// The slides' claims of one group.
pub(super) struct Part {
    pub(super) group: Group,
    stated: &'static [Stated],
    read: OnceLock<Vec<Slide>>,
}

pub(super) fn parts() -> Vec<Part> {
    let part = |group, stated| Part { group, stated, read: OnceLock::new() };
    vec![
        part(groups::EXPERTS, experts::ALL),
        part(groups::GAMES, games::ALL),
        part(groups::LINEAR, linear::ALL),
        part(groups::RISK, risk::ALL),
    ]
}

impl Catalogue {
    /// Each part is read only when it is needed, since most commands need one.
    pub(super) fn slides_in(&'static self, part: &'static Part) -> &'static [Slide] {
        part.read.get_or_init(|| part.stated.iter().map(|it| Slide::of(it, self)).collect())
    }

    pub(super) fn stated_slides(&'static self) -> impl Iterator<Item = &'static Slide> {
        self.parts.iter().flat_map(|part| self.slides_in(part))
    }
}
