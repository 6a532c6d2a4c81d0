//! The catalogue by setting.

use std::sync::LazyLock;

use super::files::file_claims;
use super::slides::{self, Slide};
use crate::claim::game::OnGames;
use crate::claim::{Draw, Entry, Trial};
use crate::setting::Setting;

/// The claims of one setting.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Group {
    /// Its name in `--setting`, and that of its fuzz target.
    pub name: &'static str,
    /// Its heading in the catalogue.
    pub title: &'static str,
    /// Its claims and errata.
    pub entries: &'static [&'static dyn Entry],
    /// The setting of the learners that it speaks of, if they have one.
    pub setting: Option<Setting>,
}

impl Group {
    const fn new(name: &'static str, title: &'static str, setting: Option<Setting>) -> Self {
        Self { name, title, entries: &[], setting }
    }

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

const EXPERTS: Group = Group::new("experts", "Experts", Some(Setting::Experts));
const CONVEX: Group = Group::new("convex", "Linear losses on a convex set", Some(Setting::Convex));
const GAMES: Group = Group::new("games", "Games and limited feedback", Some(Setting::Bandit));
const LINEAR: Group = Group::new("linear", "Linear classification", Some(Setting::Classifier));
const RISK: Group = Group::new("risk", "From mistakes to risk", None);

/// The claims of the slides, by setting. [`groups`] has the whole catalogue.
pub fn slide_groups() -> &'static [Group] {
    static ALL: LazyLock<[Group; 4]> = LazyLock::new(|| {
        let with = |group: Group, slides: &[Slide]| Group {
            entries: Vec::from_iter(slides.iter().map(|slide| slide.entry)).leak(),
            ..group
        };
        [
            with(EXPERTS, &slides::EXPERTS),
            with(GAMES, &slides::GAMES),
            with(LINEAR, &slides::LINEAR),
            with(RISK, &slides::RISK),
        ]
    });
    &*ALL
}

/// The whole catalogue by setting: first the claims of the slides, then those of the theorem files.
pub fn groups() -> &'static [Group] {
    static ALL: LazyLock<Vec<Group>> = LazyLock::new(|| {
        let whole = |group: Group| {
            let slides = slide_groups().iter().filter(|slides| slides.name == group.name);
            let is_in_group = |claim: &&OnGames| Some(claim.learner().setting()) == group.setting;
            let files = file_claims().filter(is_in_group).map(|claim| claim as &dyn Entry);
            let entries = slides.flat_map(|slides| slides.entries).copied().chain(files);
            Group { entries: entries.collect::<Vec<_>>().leak(), ..group }
        };
        let all = [EXPERTS, CONVEX, GAMES, LINEAR, RISK].map(whole);
        all.into_iter().filter(|group| !group.entries.is_empty()).collect()
    });
    &ALL
}

/// The claims of the slides, with their errata.
pub fn slides() -> impl Iterator<Item = &'static dyn Entry> {
    slides::all().map(|slide| slide.entry)
}

/// Every claim and erratum.
pub fn all() -> impl Iterator<Item = &'static dyn Entry> {
    groups().iter().flat_map(|group| group.entries.iter().copied())
}
