use serde::{Deserialize, Serialize};

use super::{Round, Setup};

/// A whole game with expert advice: the case of every theorem about one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sequence {
    /// Who plays, and under which loss.
    pub setup: Setup,
    /// The rounds in order.
    #[serde(default)]
    pub rounds: Vec<Round>,
}

impl Sequence {
    /// A game of these rounds.
    pub fn new(setup: Setup, rounds: Vec<Round>) -> Self {
        Self { setup, rounds }
    }

    /// The n that a tuning sees: the setup's, or else the number of rounds.
    pub fn horizon(&self) -> usize {
        self.setup.horizon.unwrap_or(self.rounds.len())
    }

    /// Checks that the rounds fit the setup.
    pub(crate) fn check_shape(&self) -> Result<(), String> {
        let Setup { size, loss, .. } = self.setup;
        self.setup.validate()?;
        if self.horizon() < self.rounds.len() {
            return Err(format!("the setup has {} rounds, but more follow", self.horizon()));
        }
        let is_recorded = self.setup.algorithm == super::Algorithm::Recorded;
        for (round, t) in self.rounds.iter().zip(1..) {
            if round.x.len() != size {
                return Err(format!("round {t} has {} values, not {size}", round.x.len()));
            }
            if round.y.is_some() != loss.has_advice() {
                let keys = if round.y.is_some() { "\"losses\"" } else { "\"x\" and \"y\"" };
                return Err(format!("round {t} needs {keys} under {loss} loss"));
            }
            if is_recorded && round.prediction.is_none() {
                return Err(format!("round {t} needs the recorded \"prediction\""));
            }
        }
        Ok(())
    }
}
