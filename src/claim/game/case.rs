//! A game as the case of a claim.

use super::OnGames;
use crate::claim::{Case, Claim, Draw, Judge, Statement, Stop};
use crate::num::Real;
use crate::setting::{Game, Round};

impl Case for Game {
    fn size(&self) -> usize {
        self.rounds.len().saturating_mul(self.setup.size)
    }

    fn validate(&self) -> Result<(), String> {
        if self.horizon() < self.rounds.len() {
            return Err(format!("the setup has {} rounds, but more follow", self.horizon()));
        }
        match self.rounds.iter().position(|round| round.x.len() != self.setup.size) {
            Some(at) => Err(format!("round {} needs {} values", at + 1, self.setup.size)),
            None => Ok(()),
        }
    }
}

impl Claim for OnGames {
    type Case = Game;

    fn statement(&self) -> Statement {
        self.words()
    }

    fn generate(&self, draw: &mut Draw) -> Game {
        let size = (*self.sizes().start()).max(2);
        let rounds = (0..draw.between(1..=20))
            .map(|_| Round::losses((0..size).map(|_| draw.unit()).collect()));
        Game::new(self.learner().setup(size), rounds.collect())
    }

    fn check<T: Real>(&self, game: &Game, judge: &mut Judge<T>) -> Result<(), Stop> {
        self.judge(game, judge)
    }
}
