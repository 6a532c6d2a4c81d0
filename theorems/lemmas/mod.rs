//! The inequalities on which the proofs of the catalogue rest.

use super::Catalogue;
use super::catalogue::Texts;
use crate::proof::Lemma;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!($name, ".regret")))),*] };
}

/// These are in a few real variables, and `verify` proves them anew.
pub(super) const FILES: Texts = files![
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

/// These serve only `use` lines. Most are about vectors, or proved from others. `p-smooth` has no proof.
pub(super) const FURTHER: Texts = files![
    "bernstein",
    "bernstein-point",
    "capped-rate",
    "capped-root",
    "cauchy-schwarz",
    "exp-convex",
    "exp-monotone",
    "exp-tangent",
    "greedy-range",
    "greedy-square",
    "greedy-square-round",
    "hoeffding",
    "hoeffding-bit",
    "holder",
    "jensen-exp",
    "log-telescope",
    "mix-below-best",
    "norm-entry",
    "norm-monotone",
    "norm-of-ones",
    "one-entry",
    "one-expert",
    "power-mean",
    "power-monotone",
    "rate-change-e",
    "root-of-power",
    "small-loss-end",
    "small-loss-rate",
    "small-loss-round",
    "soft-threshold",
    "solve-root",
    "square-mix",
    "square-tangent",
    "weighted-power-mean",
    "winnow-solve",
    "young",
    "young-c",
    "young-scaled",
    "p-smooth",
];

impl Catalogue {
    /// Every lemma of the catalogue.
    pub(crate) fn lemmas(&'static self) -> &'static [Lemma] {
        self.read.lemmas.get_or_init(|| {
            let parse = |(name, text): &(&str, &str)| Lemma::parse(name, text);
            self.lemma_texts
                .iter()
                .map(parse)
                .collect::<Result<_, _>>()
                .expect("a test reads every lemma")
        })
    }

    /// The lemmas on which some claim of these groups rests.
    pub(crate) fn lemmas_of(&'static self, groups: &[super::Group]) -> Vec<&'static Lemma> {
        let entries = groups.iter().flat_map(|group| group.entries);
        let ids: Vec<_> = entries.map(|entry| entry.about().id).collect();
        self.lemmas()
            .iter()
            .filter(|lemma| lemma.used_by().iter().any(|id| ids.contains(&&**id)))
            .collect()
    }

    /// The lemma that has a claim with this id, in any letter case.
    pub(crate) fn lemma(&'static self, id: &str) -> Option<&'static Lemma> {
        self.lemmas()
            .iter()
            .find(|lemma| lemma.ids().any(|own| own.eq_ignore_ascii_case(id.trim())))
    }
}
