//! Witnesses: those of the catalogue, and the claim that any other one names.

use serde::Deserialize;

use super::Catalogue;
use super::catalogue::Texts;
use crate::claim::game::Registered;
use crate::claim::{Trial, Witness};

/// The witnesses by file name: `ID` for a claim's tightest known input, and `ID.NAME` for others.
pub(super) const WITNESSES: Texts = include!(concat!(env!("OUT_DIR"), "/witnesses.rs"));

/// The keys of a game that say whose it is.
#[derive(Deserialize)]
struct Head {
    file: Option<String>,
    setup: Player,
}

#[derive(Deserialize)]
struct Player {
    algorithm: String,
    #[serde(default)]
    gradient: bool,
    #[serde(default)]
    sleeping: bool,
}

impl Catalogue {
    /// The learner of a stored case: that of the theorem file whose text it holds, or a built-in one.
    ///
    /// If a line of that file's proof has this `id`, it is among the claims.
    pub(crate) fn stored_learner(
        &'static self,
        name: &str,
        text: Option<&str>,
        id: Option<&str>,
    ) -> Result<Registered, String> {
        match text {
            Some(text) => {
                let file = self.parse(&format!("{name}.regret"), text);
                let file = file.map_err(|cause| cause.to_string())?;
                let mut known = file.registered().clone();
                // A witness may be of a line of the proof. A fault in another such line is not its concern.
                let lines = file.proof_claims().into_iter().flatten();
                known.claims.extend(
                    lines.map(|tested| tested.claim).filter(|it| Some(it.words().id) == id),
                );
                Ok(known)
            }
            None => self.learner(name).cloned().map_err(|unknown| unknown.0),
        }
    }

    /// The case in the text of a witness, with the claim that it names.
    pub(crate) fn read_witness(&'static self, json: &str) -> Result<Trial<'static>, String> {
        let id = Witness::claim_in(json)?;
        // Several learners may share a claim, and a wrapper makes a forecaster's case a general game.
        let is_of_its_learner = |Head { file: text, setup }: &Head| {
            text.is_some()
                || setup.gradient
                || setup.sleeping
                || self.file(&setup.algorithm).is_some()
        };
        if let Some(head) = serde_json::from_str(json).ok().filter(is_of_its_learner) {
            let known = self.stored_learner(&head.setup.algorithm, head.file.as_deref(), Some(&id));
            match known.map(|known| known.claims.into_iter().find(|claim| claim.words().id == id)) {
                Ok(Some(claim)) => return Trial::read_owned(claim, json),
                _ if head.file.is_none() => {}
                Ok(None) => return Err(format!("its theorem file has no claim called {id:.80}")),
                Err(cause) => return Err(cause),
            }
        }
        self.find(&id).map_err(|unknown| unknown.0)?.read(json)
    }

    /// The texts of the stored witnesses of a claim.
    pub(crate) fn witnesses(&'static self, id: &str) -> impl Iterator<Item = &'static str> {
        let is_of_claim = move |(name, _): &&(&str, &str)| name.split('.').next() == Some(id);
        self.witness_texts.iter().filter(is_of_claim).map(|(_, text)| *text)
    }

    /// The tightest known input of a claim, or the counterexample of an erratum.
    pub(crate) fn tightest(&'static self, id: &str) -> Option<Trial<'static>> {
        self.witness_texts
            .iter()
            .find(|(name, _)| *name == id)
            .and_then(|(_, text)| self.read_witness(text).ok())
    }
}
