//! Runs as values, and as witnesses.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::start::exactly;
use super::{Family, Feedback, Precision, Start};
use crate::claim::Witness;
use crate::num::Number;
use crate::setting::experts::Loss;

/// The `claim` of a witness against a subject.
pub(crate) const CLAIM: &str = "conformance";
/// The keys of a setup whose numbers a witness spells as exact strings.
const PARAMETERS: [&str; 5] = ["eta", "p", "gamma", "delta", "beta"];

/// The adversary's side of one round.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Round {
    /// The advice, the instance, or every action's loss.
    pub(super) x: Vec<f64>,
    /// The outcome or the label, where `x` is shown.
    pub(super) y: f64,
    /// The action of a bandit, unless it draws its own.
    pub(super) action: Option<usize>,
}

impl Round {
    pub(super) fn new(x: Vec<f64>, y: f64) -> Self {
        Self { x, y, action: None }
    }

    pub(super) fn feedback(&self, start: &Start) -> Feedback {
        match self.action {
            Some(action) => Feedback::Bandit { action, loss: self.x[action] },
            None if start.shows_x() => Feedback::Outcome(self.y),
            None => Feedback::Losses(self.x.clone()),
        }
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.x.iter_mut().chain([&mut self.y])
    }

    pub(super) fn fit(&mut self, precision: Precision) {
        self.values_mut().for_each(|value| *value = precision.fit(*value));
    }

    fn validate(&self, start: &Start) -> Result<(), String> {
        let is_unit = |value: &f64| (0.0..=1.0).contains(value);
        let demand = |is_met: bool, what: &str| is_met.then_some(()).ok_or(what.to_owned());
        if self.x.len() != start.size {
            return Err(format!("has {} values, not {}", self.x.len(), start.size));
        }
        demand(self.x.iter().chain([&self.y]).all(|v| v.is_finite()), "is beyond the doubles")?;
        match (start.algorithm.family(), start.loss) {
            (Family::Linear, _) => demand(self.y.abs() == 1.0, "needs a label of -1 or 1"),
            (Family::Bandit, _) => demand(
                self.x.iter().all(is_unit) && self.action.is_none_or(|i| i < start.size),
                "needs losses in [0,1] and an action below the size",
            ),
            (_, Some(Loss::Entropy)) => demand(
                self.x.iter().all(|x| 0.0 < *x && *x < 1.0) && is_unit(&self.y),
                "needs advice strictly between 0 and 1, and an outcome in [0,1]",
            ),
            _ => Ok(()),
        }
    }
}

/// One run.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Script {
    pub(super) start: Start,
    pub(super) rounds: Vec<Round>,
}

impl Script {
    pub(super) fn validate(&self) -> Result<(), String> {
        self.start.validate()?;
        self.rounds.iter().zip(1..).try_for_each(|(round, t)| {
            round.validate(&self.start).map_err(|cause| format!("round {t} {cause}"))
        })
    }
}

/// A run to play against a subject, after any earlier runs that it needs in the same process.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub(super) earlier: Vec<Script>,
    pub(super) run: Script,
}

impl Case {
    pub(super) fn alone(run: Script) -> Self {
        Self { earlier: Vec::new(), run }
    }

    /// What the subject is told before the last run.
    pub fn start(&self) -> &Start {
        &self.run.start
    }

    /// The case as a file that `regretcheck replay` reads.
    pub fn witness(&self) -> Witness {
        let mut stored = StoredRun::of(&self.run);
        stored.earlier = self.earlier.iter().map(StoredRun::of).collect();
        Witness::new(CLAIM, serde_json::to_value(stored).unwrap_or_default())
    }

    /// Reads the text of a witness. Each number means its nearest double.
    ///
    /// # Errors
    /// If it is no witness of conformance, or its rounds do not fit its setup.
    pub fn from_witness(json: &str) -> Result<Self, String> {
        if Witness::claim_in(json)? != CLAIM {
            return Err(format!("its claim is not {CLAIM:?}"));
        }
        let stored: StoredRun = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
        let earlier = stored.earlier.iter().map(StoredRun::script).collect::<Result<_, _>>()?;
        Ok(Self { earlier, run: stored.script()? })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredRun {
    setup: Map<String, Value>,
    rounds: Vec<StoredRound>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<StoredRun>,
}

/// A bandit's round keeps every loss, because a subject that draws may draw otherwise next time.
#[derive(Default, Serialize, Deserialize)]
struct StoredRound {
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<Vec<Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    loss: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    losses: Option<Vec<Number>>,
}

impl StoredRun {
    fn of(Script { start, rounds }: &Script) -> Self {
        let Ok(Value::Object(mut setup)) = serde_json::to_value(start) else {
            unreachable!("a struct is an object")
        };
        for (_, value) in setup.iter_mut().filter(|(key, _)| PARAMETERS.contains(&key.as_str())) {
            *value = exactly(value.as_f64().unwrap_or_default()).to_string().into();
        }
        let stored = |Round { x, y, action }: &Round| {
            let values = Some(x.iter().copied().map(exactly).collect());
            if start.shows_x() {
                return StoredRound { x: values, y: Some(exactly(*y)), ..StoredRound::default() };
            }
            let loss = action.map(|action| exactly(x[action]));
            StoredRound { action: *action, loss, losses: values, ..StoredRound::default() }
        };
        Self { setup, rounds: rounds.iter().map(stored).collect(), earlier: Vec::new() }
    }

    fn script(&self) -> Result<Script, String> {
        let mut setup = self.setup.clone();
        for (key, value) in setup.iter_mut().filter(|(key, _)| PARAMETERS.contains(&key.as_str())) {
            if let Some(text) = value.as_str() {
                let number = text.parse::<Number>().map_err(|cause| format!("{key:?} {cause}"))?;
                *value = number.to_f64().into();
            }
        }
        let mut start: Start = serde_json::from_value(setup.into()).map_err(|e| e.to_string())?;
        start.validate()?;
        start.rounds = start.rounds.max(self.rounds.len());
        let is_bandit = start.algorithm.family() == Family::Bandit;
        let doubles = |values: &[Number]| values.iter().map(Number::to_f64).collect();
        let round = |(stored, t): (&StoredRound, usize)| match (start.shows_x(), stored) {
            (true, StoredRound { x: Some(x), y: Some(y), .. }) => {
                Ok(Round::new(doubles(x), y.to_f64()))
            }
            (false, StoredRound { losses: Some(losses), action, .. }) => {
                Ok(Round { x: doubles(losses), y: 0.0, action: action.filter(|_| is_bandit) })
            }
            (true, _) => Err(format!("round {t} needs \"x\" and \"y\"")),
            (false, _) => Err(format!("round {t} needs \"losses\"")),
        };
        let rounds = self.rounds.iter().zip(1..).map(round).collect::<Result<_, _>>()?;
        let script = Script { start, rounds };
        script.validate().map(|()| script)
    }
}
