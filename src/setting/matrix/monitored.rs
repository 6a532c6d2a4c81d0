//! The rules of a game of partial monitoring, as a setup holds them.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{GameError, Matrix, Monitoring};
use crate::num::{Number, Rational};
use crate::setting::{Round, Setup};

/// What each action loses and what it is shown, in each outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Monitored {
    losses: Matrix,
    signals: Matrix,
    /// It may take seconds, and a check starts the learner several times.
    #[serde(skip)]
    solved: Arc<OnceLock<Result<Monitoring, GameError>>>,
}

impl PartialEq for Monitored {
    fn eq(&self, other: &Self) -> bool {
        self.losses == other.losses && self.signals == other.signals
    }
}

impl Monitored {
    pub(crate) fn new(losses: Matrix, signals: Matrix) -> Self {
        Self { losses, signals, solved: Arc::default() }
    }

    /// Whether each of the rounds is one of its outcomes.
    pub(crate) fn has(&self, rounds: &[Round]) -> bool {
        let outcomes: BTreeSet<_> = self.losses.columns().zip(self.signals.columns()).collect();
        rounds.iter().all(|round| outcomes.contains(&(round.x.clone(), round.signals.clone())))
    }
}

impl Setup {
    /// The solution of `L = KH`, for the losses on the scale of [0, 1].
    pub(crate) fn monitoring(&self) -> Result<&Monitoring, String> {
        static BANDIT: Monitoring = Monitoring::BANDIT;
        let Some(Monitored { losses, signals, solved }) = self.monitored.as_deref() else {
            return Ok(&BANDIT);
        };
        if losses.actions() != self.size {
            return Err(format!("partial monitoring needs the losses of {} actions", self.size));
        }
        let solve = || {
            let scale = self.range.as_ref().map(|range| range.offset_and_width::<Rational>());
            let onto_unit = |action: usize, outcome: usize| {
                let loss = losses.rows()[action][outcome].to_rational();
                Number::from(scale.iter().fold(loss, |loss, (lo, width)| (loss - lo) / width))
            };
            Monitoring::new(&Matrix::from_fn(self.size, losses.outcomes(), onto_unit), signals)
        };
        solved.get_or_init(solve).as_ref().map_err(GameError::to_string)
    }
}
