//! The inequalities in a few real variables on which the proofs of the catalogue rest.

use std::sync::LazyLock;

use crate::proof::Lemma;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!($name, ".regret")))),*] };
}

const FILES: &[(&str, &str)] = files![
    "hoeffding-lemma",
    "exp-chord",
    "log-tangent",
    "small-loss-factor",
    "cosh-bound",
    "root-telescope",
    "prod-inequality",
    "rate-change",
    "bernstein-moment",
    "positive-part-square",
    "predictive-step",
    "pinsker",
    "exp-of-loss",
    "exp-below-one",
    "implicit-exploration",
    "self-bounding",
    "bennett-to-bernstein",
    "lower-tail",
];

/// Every lemma of the catalogue.
pub fn lemmas() -> &'static [Lemma] {
    static LEMMAS: LazyLock<Vec<Lemma>> = LazyLock::new(|| {
        let parse = |(name, text): &(&str, &str)| Lemma::parse(name, text);
        FILES.iter().map(parse).collect::<Result<_, _>>().expect("a test reads every lemma")
    });
    &LEMMAS
}

/// The lemmas on which some claim of these groups rests.
#[cfg(feature = "cli")]
pub(crate) fn lemmas_of(groups: &[super::Group]) -> Vec<&'static Lemma> {
    let entries = groups.iter().flat_map(|group| group.entries);
    let ids: Vec<_> = entries.map(|entry| entry.about().id).collect();
    lemmas().iter().filter(|lemma| lemma.used_by().iter().any(|id| ids.contains(&&**id))).collect()
}

/// The lemma that has a claim with this id, in any letter case.
pub fn lemma(id: &str) -> Option<&'static Lemma> {
    lemmas().iter().find(|lemma| lemma.ids().any(|own| own.eq_ignore_ascii_case(id.trim())))
}
