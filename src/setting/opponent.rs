//! An opponent that may answer a bandit's draws, and the ways to account for all the draws.

use serde::{Deserialize, Serialize};

use super::{Game, Round};
use crate::limits::games::{RUNS, SIMULATION_STEPS};

/// Picks each round of a game from a few outcomes. It may use past draws, but not that of the round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opponent {
    pub(crate) outcomes: Vec<Round>,
    pub(crate) reply: Reply,
}

/// Which outcome comes next, by its place from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reply {
    /// These in turn, over and over.
    Cycle(Vec<usize>),
    /// The one that is listed for the action drawn last.
    AgainstLast(Vec<usize>),
    /// The one that is listed for the action drawn most often.
    AgainstFavourite(Vec<usize>),
    /// Whichever does most harm, given all the draws so far. Only a tree can find it.
    Worst,
}

/// How a mean or a probability over the draws is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Method {
    /// Every sequence of draws.
    Tree,
    /// The law of the total loss, for a learner and an opponent that both ignore the draws.
    Programme,
    /// Seeded runs: so many, or else as many as the claim needs.
    Simulation {
        seed: u64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        runs: Option<usize>,
    },
}

/// Refuses a number of runs that is past a limit, for a game of so many rounds times actions.
pub(crate) fn require_runs(runs: usize, values: usize) -> Result<(), String> {
    if !(2..=RUNS).contains(&runs) {
        return Err(format!("the number of runs must be from 2 to {RUNS}"));
    }
    if runs as f64 * values as f64 > SIMULATION_STEPS {
        return Err(format!(
            "it is past the limit of {SIMULATION_STEPS:e} runs × rounds × actions"
        ));
    }
    Ok(())
}

/// What an opponent remembers of the draws. Before the first it assumes action 0.
#[derive(Clone)]
pub(crate) struct History {
    pub(crate) rounds: usize,
    last: usize,
    favourite: usize,
    draws: Vec<usize>,
}

impl History {
    pub(crate) fn new(actions: usize) -> Self {
        Self { rounds: 0, last: 0, favourite: 0, draws: vec![0; actions] }
    }

    pub(crate) fn record(&mut self, action: usize) {
        self.rounds += 1;
        self.last = action;
        self.draws[action] += 1;
        if self.draws[action] > self.draws[self.favourite] {
            self.favourite = action;
        }
    }
}

impl Game {
    /// The number of rounds that are played.
    pub(crate) fn length(&self) -> usize {
        if self.opponent.is_some() { self.horizon() } else { self.rounds.len() }
    }

    /// Every round that may be played.
    pub(crate) fn outcomes(&self) -> &[Round] {
        self.opponent.as_ref().map_or(&self.rounds, |opponent| &opponent.outcomes)
    }

    /// Whether its rounds depend on the draws.
    pub(crate) fn is_adaptive(&self) -> bool {
        self.opponent.as_ref().is_some_and(|it| !matches!(it.reply, Reply::Cycle(_)))
    }

    pub(crate) fn has_worst_opponent(&self) -> bool {
        self.opponent.as_ref().is_some_and(|it| it.reply == Reply::Worst)
    }

    /// The outcomes that may follow so many rounds, whatever was drawn in them.
    pub(crate) fn outcomes_at(&self, rounds: usize) -> &[Round] {
        let place = match self.opponent.as_ref().map(|it| &it.reply) {
            None => rounds,
            Some(Reply::Cycle(places)) => places[rounds % places.len()],
            Some(_) => return self.outcomes(),
        };
        &self.outcomes()[place..=place]
    }

    /// The outcome that follows these draws, or all of them for the worst opponent.
    pub(crate) fn outcomes_after(&self, history: &History) -> &[Round] {
        let place = match self.opponent.as_ref().map(|it| &it.reply) {
            Some(Reply::AgainstLast(places)) => places[history.last],
            Some(Reply::AgainstFavourite(places)) => places[history.favourite],
            _ => return self.outcomes_at(history.rounds),
        };
        &self.outcomes()[place..=place]
    }

    /// The paths in its tree, if each round has so many draws.
    pub(crate) fn paths(&self, draws: usize) -> f64 {
        let replies = if self.has_worst_opponent() { self.outcomes().len() } else { 1 };
        (draws as f64 * replies as f64).powf(self.length() as f64)
    }

    /// The same as the limit counts them. A path carries a regret for each action, so it counts once
    /// for every ten of those.
    pub(crate) fn leaves(&self, draws: usize) -> f64 {
        self.paths(draws) * self.setup.size.div_ceil(10) as f64
    }
}
