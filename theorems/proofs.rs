//! The stored certificates of the catalogue, and the lemmas that a `use` line may name.

use std::fmt;

use serde::Serialize;

use super::Catalogue;
use super::catalogue::Texts;
use crate::language::TheoremFile;
use crate::learner::Learner;
use crate::proof::Lemma;
use crate::proof::induction::attempt::Found;
use crate::proof::induction::certificate::{Proof, Support};
use crate::setting::Setting;

/// The certificates, each by the id of its claim or the name of its lemma.
pub(super) const CERTIFICATES: Texts = include!(concat!(env!("OUT_DIR"), "/certificates.rs"));

/// The claims in Rust that a file restates for its proof. A test holds each file to its claim.
const TWINS: Texts = &[("mixable-square", include_str!("twins/mixable-square.regret"))];

/// The lemma that is beyond the prover, so that no time is spent on it.
const UNPROVED: &str = "p-smooth";

/// What the stored certificate of a claim says. `verify` checks that certificate.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "kebab-case", tag = "is")]
pub enum Standing {
    /// For every horizon and input.
    Proved {
        /// The losses that the proof covers, if the claim is about experts.
        losses: Vec<String>,
        /// The learner in Rust whose twin file the proof speaks of.
        twin_of: Option<String>,
    },
    /// It would be proved if these lemmas were.
    Follows {
        /// Their names.
        lemmas: Vec<String>,
    },
    /// It has no proof.
    Tested,
}

impl Standing {
    /// In a word or three.
    pub(crate) fn headline(&self) -> String {
        match self {
            Self::Proved { .. } => "proved".to_owned(),
            Self::Follows { lemmas } => format!("follows from {}", lemmas.join(" and ")),
            Self::Tested => "tested".to_owned(),
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.headline())?;
        match self {
            Self::Proved { losses, .. } if !losses.is_empty() => {
                write!(out, " for {}", losses.join(" and "))
            }
            _ => Ok(()),
        }
    }
}

impl Catalogue {
    /// The stored proof of the claim with this id, if it is of the catalogue's present file.
    pub(crate) fn stored_proof(&'static self, id: &str) -> Option<Support> {
        let stored = Support::read(self.certificate(id)?).ok()?;
        (stored.file().1 == self.file_to_prove(id)?.text()).then_some(stored)
    }

    /// Whether the claim with this id is proved, follows from a lemma, or is only tested.
    pub(crate) fn standing(&'static self, id: &str) -> Standing {
        let (Some(stored), Some(file)) = (self.stored_proof(id), self.file_to_prove(id)) else {
            return Standing::Tested;
        };
        let lemmas = stored.assumed();
        if !lemmas.is_empty() {
            return Standing::Follows { lemmas };
        }
        let mut losses = Vec::new();
        if let Support::Steps(certificate) = &stored
            && file.registered().learner.setting() == Setting::Experts
            && !file.is_lemma()
        {
            losses
                .extend(certificate.proofs.iter().flat_map(Proof::losses).map(|it| it.to_string()));
        }
        let native = file.linked().native().map(Learner::name);
        Standing::Proved { losses, twin_of: native.or(self.restated_in(&file)).map(str::to_owned) }
    }

    /// The learner in Rust that this file restates for the proof of a claim, if it is such a file.
    pub(crate) fn restated_in(&'static self, file: &TheoremFile) -> Option<&'static str> {
        let (id, _) = TWINS.iter().find(|(_, text)| *text == file.text())?;
        self.find(id).ok().map(|claim| claim.about().learner)
    }

    /// The lemmas that serve only `use` lines.
    pub(crate) fn further_lemmas(&'static self) -> impl Iterator<Item = TheoremFile> {
        self.further_lemma_texts.iter().filter_map(|(name, text)| self.parse(name, text).ok())
    }

    /// The text of the stored certificate with this name.
    fn certificate(&self, name: &str) -> Option<&'static str> {
        self.certificate_texts.iter().find(|(own, _)| *own == name).map(|(_, text)| *text)
    }

    /// Whether the claim with this id has one. `bernstein` names a lemma, and also another claim.
    pub(crate) fn has_certificate(&self, id: &str) -> bool {
        self.certificate(id).is_some() && self.lemma_names().all(|name| name != id)
    }

    /// Checks the text of a file that a certificate holds.
    pub(crate) fn parse_stored(
        &'static self,
        name: &str,
        text: &str,
    ) -> Result<TheoremFile, String> {
        self.parse(name, text).map_err(|cause| cause.to_string())
    }

    /// The file in which the claim or the learner with this name is proved, or else could be.
    pub(crate) fn file_to_prove(&'static self, name: &str) -> Option<TheoremFile> {
        let name = name.trim().to_lowercase();
        match TWINS.iter().find(|(id, _)| *id == name) {
            Some((id, text)) => self.parse(id, text).ok(),
            None => self.files_of_claim(&name).first().cloned(),
        }
    }

    pub(crate) fn lemma_names(&self) -> impl Iterator<Item = &'static str> {
        self.lemma_texts.iter().chain(self.further_lemma_texts).map(|(name, _)| *name)
    }

    /// The name and the text of the built-in lemma with this name, or with a claim of this id.
    pub(crate) fn lemma_file(&'static self, word: &str) -> Option<(&'static str, &'static str)> {
        let name = self.lemma(word).map_or(word.trim(), Lemma::name);
        let mut lemmas = self.lemma_texts.iter().chain(self.further_lemma_texts);
        lemmas.find(|(own, _)| own.eq_ignore_ascii_case(name)).copied()
    }

    /// That lemma, with its stored proof if there is one of this very text.
    pub(crate) fn usable_lemma(&'static self, name: &str) -> Result<Found, String> {
        let (_, text) = self.lemma_file(name).filter(|(own, _)| *own == name).ok_or_else(|| {
            let hint = crate::num::suggestion(name, self.lemma_names());
            format!("no built-in lemma is called '{name}', and there is no file {name}.regret beside this one{hint}")
        })?;
        if name == UNPROVED {
            let name = format!("{name}.regret");
            return Ok(Found::Stored(Support::Assumed { name, file: text.to_owned() }));
        }
        let stored = self.certificate(name).and_then(|json| Support::read(json).ok());
        match stored.filter(|stored| stored.file().1 == text) {
            Some(stored) => Ok(Found::Stored(stored)),
            None => self.parse_stored(&format!("{name}.regret"), text).map(Found::File),
        }
    }
}
