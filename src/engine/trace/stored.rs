//! The run in a witness.

use super::Trace;
use crate::claim::Witness;
use crate::engine::hunt::stored_claim;
use crate::setting::Game;
use crate::theorems::Catalogue;

impl Trace {
    /// The run of one learner. The cases of other claims are no single run.
    pub(crate) fn of_witness(witness: &Witness, catalogue: &'static Catalogue) -> Option<Self> {
        let json = witness.to_string();
        let game: Game =
            serde_json::from_str(&json).ok().filter(|it: &Game| !it.rounds.is_empty())?;
        let known = catalogue
            .stored_learner(&game.setup.algorithm, game.file.as_deref(), Some(witness.claim()))
            .ok();
        let of_catalogue = || {
            let mut forms = catalogue.find(witness.claim()).ok()?.variants().iter();
            forms.find(|form| form.learner().name() == game.setup.algorithm).cloned()
        };
        let mut claims = known.iter().flat_map(|known| &known.claims);
        let own = claims.find(|claim| claim.words().id == witness.claim()).cloned();
        let claim = stored_claim(&json, catalogue).ok()?.or(own).or_else(of_catalogue)?;
        Self::of_game(&claim, &game).ok()
    }
}
