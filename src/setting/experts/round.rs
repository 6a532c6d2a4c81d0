use serde::{Deserialize, Serialize};

use super::{Loss, Setup};
use crate::num::Number;

/// What the adversary supplies in one round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
#[non_exhaustive]
pub struct Round {
    /// Each expert's advice, or under linear loss each action's loss.
    pub x: Vec<Number>,
    /// The outcome. There is none under linear loss.
    pub y: Option<Number>,
    /// The forecaster's prediction, where the algorithm is `recorded`.
    pub prediction: Option<Number>,
}

impl Round {
    /// A round of advice and an outcome.
    pub fn advice(x: Vec<Number>, y: Number) -> Self {
        Self { x, y: Some(y), prediction: None }
    }

    /// A round under linear loss.
    pub fn losses(losses: Vec<Number>) -> Self {
        Self { x: losses, y: None, prediction: None }
    }

    /// The advice and then the outcome.
    pub(crate) fn values(&self) -> impl Iterator<Item = &Number> {
        self.x.iter().chain(&self.y)
    }
}

/// A round under the keys of the wire protocol.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<Vec<Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prediction: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    losses: Option<Vec<Number>>,
}

impl From<Round> for Stored {
    fn from(Round { x, y, prediction }: Round) -> Self {
        let (x, losses) = if y.is_some() { (Some(x), None) } else { (None, Some(x)) };
        Self { x, prediction, y, losses }
    }
}

impl TryFrom<Stored> for Round {
    type Error = &'static str;

    fn try_from(Stored { x, prediction, y, losses }: Stored) -> Result<Self, Self::Error> {
        match (x, y, losses) {
            (Some(x), y @ Some(_), None) => Ok(Self { x, y, prediction }),
            (None, None, Some(losses)) => Ok(Self::losses(losses)),
            _ => Err("a round has either \"x\" and \"y\", or \"losses\""),
        }
    }
}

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
            if round.y.is_some() == (loss == Loss::Linear) {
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
