//! Forecasters without state, and the referee that was driven by hand.

use crate::claim::experts::{Theorem, judge_step};
use crate::claim::{Judge, Stop};
use crate::learner::Fault;
use crate::learner::experts::{Referee, Step, Tuning, WeightedAverage, greedy, majority};
use crate::learner::potential::{Exponential, Potential};
use crate::num::{Field, Real};
use crate::setting::Round;
use crate::setting::experts::{Algorithm, Ledger, Loss, Losses, Play, Sequence};

/// A rule that turns the totals so far and this round's advice into a play.
///
/// [`ExpertLearner`](crate::learner::ExpertLearner) replaces it.
#[doc(hidden)]
pub trait Forecaster<T: Field> {
    /// The next play. There is no advice under linear loss.
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault>;
}

impl<T: Field, P: Potential<T>> Forecaster<T> for WeightedAverage<P> {
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        Ok(Play::average(self.weights(past)?, advice))
    }
}

/// [`GreedyForecaster`](crate::learner::experts::GreedyForecaster) replaces it.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Greedy<T>(T, Loss);

impl<T: Real> Greedy<T> {
    /// For a rate η > 0 and a loss with advice.
    pub fn new(eta: T, loss: Loss) -> Self {
        Self(eta, loss)
    }
}

impl<T: Real> Forecaster<T> for Greedy<T> {
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        let weights = WeightedAverage(Exponential(self.0.clone())).weights(past)?;
        greedy::predict(weights, (&self.0, None), self.1, advice)
    }
}

/// The forecaster that a setup names. [`Driver`](crate::learner::Driver) replaces it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a, T>(pub &'a Tuning<T>);

impl<T: Real> Forecaster<T> for Reference<'_, T> {
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        let (Self(tuning), loss) = (self, self.0.setup.loss);
        let play = match tuning.setup.algorithm {
            Algorithm::Greedy(_) => Greedy::new(tuning.rate(past)?, loss).play(past, advice)?,
            _ => Play::average(tuning.weights(past)?, advice),
        };
        if loss == Loss::ZeroOne { majority(play) } else { Ok(play) }
    }
}

/// A referee that is driven by hand. [`Driver`](crate::learner::Driver) replaces it.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Game<T> {
    tuning: Tuning<T>,
    pub(crate) referee: Referee<T>,
}

impl<T: Real> Game<T> {
    /// Before the first round.
    pub fn new(tuning: Tuning<T>) -> Self {
        Self { referee: Referee::new(&tuning.setup.clone().into()), tuning }
    }

    /// The parameters.
    pub fn tuning(&self) -> &Tuning<T> {
        &self.tuning
    }

    /// The totals.
    pub fn ledger(&self) -> &Ledger<T> {
        self.referee.ledger()
    }

    /// Opens a round.
    pub fn open(&mut self, round: &Round) -> Result<(), Fault> {
        self.referee.open(round).and_then(|()| self.referee.reveal(round))
    }

    /// The advice of the open round. There is none under linear loss.
    pub fn advice(&self) -> Option<&[T]> {
        self.referee.advice()
    }

    /// What a play would cost in the open round.
    pub fn price(&self, play: &Play<T>) -> Losses<T> {
        self.referee.price(play)
    }

    /// Closes the open round with this play.
    pub fn close(&mut self, play: Play<T>) {
        self.referee.record(play);
    }

    /// The round that was closed last.
    pub fn step(&self) -> Step<'_, T> {
        self.referee.step()
    }
}

/// Judges any forecaster as though it were the one that the case's setup names.
/// [`OnGames`](crate::claim::game::OnGames) replaces it.
#[doc(hidden)]
pub fn judge_forecaster<T: Real>(
    theorem: &impl Theorem,
    forecaster: &dyn Forecaster<T>,
    case: &Sequence,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mut game = Game::new(Tuning::new(&case.setup, case.horizon())?);
    let mut predicate = theorem.predicate(game.tuning())?;
    if case.rounds.is_empty() {
        return judge_step(&mut predicate, &game.step(), judge);
    }
    case.rounds.iter().try_for_each(|round| {
        game.open(round)?;
        game.close(forecaster.play(game.ledger(), game.advice())?);
        judge_step(&mut predicate, &game.step(), judge)
    })
}
