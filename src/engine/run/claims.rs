//! The claims that need more than one pass over the data: a search, or a simulation of the draws.

use super::OnData;
use crate::claim::game::{Effort, OnGames};
use crate::claim::{Scope, decide};
use crate::engine::Check;
use crate::learner::Fault;
use crate::limits::games::HELD_FOR_CLAIMS;
use crate::setting::{Game, Round, Values};

impl<'a> OnData<'a> {
    /// Adds claims, each with the values that come closest to breaking it beside the `pinned` ones.
    ///
    /// One that speaks of all the draws of a bandit is judged at once, and its check is returned.
    pub(crate) fn claim_worst(
        &mut self,
        claims: &'a [OnGames],
        pinned: &Values,
    ) -> Result<Vec<(Check, Values)>, Fault> {
        let mut game = Game::new(self.setup.clone(), Vec::new());
        game.setup.horizon = Some(self.length);
        let mut judged = Vec::new();
        for claim in claims {
            let names: Vec<_> = claim.choices(&game.setup).into_iter().map(|it| it.0).collect();
            game.chosen = pinned.clone();
            game.chosen.retain(|name, _| names.contains(name));
            let is_open = game.chosen.len() < names.len();
            if game.rounds.is_empty() && (is_open || claim.is_about_draws(&game)) {
                game.rounds = self.first_rounds()?;
            }
            self.progress.begin("seeking the worst comparator", 0);
            game.chosen =
                claim.worst_choices(&game.setup, &game.chosen, &game.rounds, Effort::THOROUGH);
            let id = claim.words().id;
            let check = match claim.is_about_draws(&game) {
                true if game.rounds.len() < self.length => {
                    let limit =
                        format!("its draws are simulated on at most {HELD_FOR_CLAIMS} losses");
                    Check::not_applicable(id, &limit)
                }
                true => Check::new(id, decide(claim, &game, &Scope::final_bounds())),
                false => {
                    self.claims.push((claim, game.chosen.clone()));
                    continue;
                }
            };
            judged.push((check, game.chosen.clone()));
        }
        Ok(judged)
    }

    /// As many rounds as may be held in memory.
    fn first_rounds(&self) -> Result<Vec<Round>, Fault> {
        let most = (HELD_FOR_CLAIMS / self.setup.size.max(1)).max(1);
        let mut rounds = Vec::new();
        let ended = self.rounds.each(&mut |round| {
            let prediction = round.prediction.clone().filter(|_| !self.has_learner());
            rounds.push(Round { prediction, ..round.clone() });
            // `Rounds` can only be stopped by an error.
            if rounds.len() < most { Ok(()) } else { Err(Fault::Undecided(String::new())) }
        });
        if rounds.len() < most { ended.map(|()| rounds) } else { Ok(rounds) }
    }
}
