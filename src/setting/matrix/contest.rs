//! A repeated game between a randomised forecaster and an opponent, as values.

use serde::{Deserialize, Serialize};

use super::{GameError, Matrix, Monitoring};
use crate::num::{Expr, Number};

/// A repeated game, and the way in which the forecaster's draws are accounted for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contest {
    pub(crate) horizon: usize,
    #[serde(default)]
    pub(crate) parameters: Parameters,
    pub(crate) method: Method,
    pub(crate) losses: Matrix,
    /// What each action is shown in partial monitoring. Without it, an action sees its own loss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) signals: Option<Matrix>,
    pub(crate) opponent: Opponent,
}

/// What a forecaster is told. Each takes those that it knows, and tunes the rest to the horizon.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Parameters {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) delta: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) eta: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) gamma: Option<Expr>,
    /// The optimism of Exp3.P.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) beta: Option<Number>,
    /// The budget of queries, or one for each epoch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) budgets: Vec<usize>,
}

/// How a probability or a mean is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Method {
    /// Every sequence of draws.
    Tree,
    /// The law of the total loss, for a forecaster and an opponent that both ignore the draws.
    Programme,
    Simulation {
        seed: u64,
        runs: usize,
    },
}

/// Picks each round's column. It may use past draws, but not that of the round.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Opponent {
    /// These columns in turn, over and over.
    Cycle(Vec<usize>),
    /// The column listed for the action drawn last.
    AgainstLast(Vec<usize>),
    /// The column listed for the action drawn most often.
    AgainstFavourite(Vec<usize>),
    /// Whichever adaptive opponent does most harm. Only a tree can find it.
    Worst,
}

/// What an opponent remembers of the draws. Before the first it assumes action 0.
#[derive(Clone, Debug)]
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

impl Contest {
    pub(crate) fn new(losses: Matrix, opponent: Opponent, horizon: usize, method: Method) -> Self {
        Self { horizon, parameters: Parameters::default(), method, losses, signals: None, opponent }
    }

    pub(crate) fn with_delta(mut self, delta: Number) -> Self {
        self.parameters.delta = Some(delta);
        self
    }

    pub(crate) fn with_budgets(mut self, budgets: Vec<usize>) -> Self {
        self.parameters.budgets = budgets;
        self
    }

    /// The number of actions.
    pub(crate) fn actions(&self) -> usize {
        self.losses.actions()
    }

    /// The solution of `L = KH`.
    pub(crate) fn monitoring(&self) -> Result<Monitoring, GameError> {
        let signals = self.signals.as_ref();
        signals.map_or(Ok(Monitoring::BANDIT), |signals| Monitoring::new(&self.losses, signals))
    }

    /// The columns that the opponent may play next: one, or all of them for the worst opponent.
    pub(crate) fn columns_after(&self, history: &History) -> std::ops::Range<usize> {
        let column = match &self.opponent {
            Opponent::Cycle(columns) => columns[history.rounds % columns.len()],
            Opponent::AgainstLast(replies) => replies[history.last],
            Opponent::AgainstFavourite(replies) => replies[history.favourite],
            Opponent::Worst => return 0..self.losses.outcomes(),
        };
        column..column + 1
    }

    /// The length of an interval that holds the regret to any one action, on every path.
    pub(crate) fn regret_spread(&self) -> f64 {
        let spread = |column: &Vec<f64>| {
            let lo = column.iter().copied();
            let hi = column.iter().copied();
            hi.fold(f64::MIN, f64::max) - lo.fold(f64::MAX, f64::min)
        };
        let spreads: Vec<_> = self.losses.columns_in().iter().map(spread).collect();
        match &self.opponent {
            Opponent::Cycle(columns) => {
                columns.iter().cycle().take(self.horizon).map(|&column| spreads[column]).sum()
            }
            _ => 2.0 * self.horizon as f64 * spreads.into_iter().fold(0.0, f64::max),
        }
    }
}
