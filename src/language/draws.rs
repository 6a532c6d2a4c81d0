//! The clauses of a claim that speak of a bandit's draws.

use super::check::Checker;
use super::graph::Id;
use super::syntax::{Claim, Draws};
use crate::num::Flaw;
use crate::setting::Setting;

impl Checker {
    pub(super) fn draws(&mut self, claim: &Claim) -> Result<Draws<Id>, Flaw> {
        match &claim.over {
            Draws::EveryPath => Ok(Draws::EveryPath),
            _ if self.lowering.setting != Some(Setting::Bandit) => {
                let cause = "only a claim of 'setting bandit' speaks of draws";
                Err((claim.condition.span.end, cause.to_owned()))
            }
            Draws::InTheMean => Ok(Draws::InTheMean),
            Draws::WithProbability(odds) => {
                self.lowering.scalar(odds, "a probability")?;
                self.lowering.constant(odds, "a probability").map(Draws::WithProbability)
            }
        }
    }
}
