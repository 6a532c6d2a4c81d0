//! Hedge on the losses of only those rounds that it asks to see.

use std::ops::Bound::{Included, Unbounded};
use std::sync::Arc;

use super::delta_parameter;
use super::weights::Weights;
use crate::learner::bandit::Step;
use crate::learner::{BanditLearner, Declaration, Definition, Fault, Parameter, State};
use crate::num::{Expr, Field, Precise, Real};
use crate::setting::{Set, Setting, Setup, experts};

/// Weights `exp(−√(8 ln N/m) × queried loss)`, for a budget of `m` queries.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LabelEfficient {
    /// Queries with probability `m/(2n)`, and stops at `m` queries.
    Capped,
    /// Queries with probability `m/n`, so `m` times in the mean.
    Uncapped,
    /// Restarts the capped form on epochs `k = 1, 2, …` of `2^k` rounds. The budget may be a formula
    /// of `k`, and counts up to `2^k`.
    InEpochs,
}

/// The epoch of a round, both from 1.
fn epoch_of(round: usize) -> usize {
    (round + 1).ilog2() as usize
}

impl LabelEfficient {
    /// The rounds and the budget of each epoch. The forms that never restart have one.
    pub(crate) fn epochs(self, setup: &Setup) -> Result<Vec<(usize, usize)>, String> {
        let rounds = setup.rounds();
        let budget = |epoch: usize| {
            let Some(given) = setup.parameters.get("budget") else {
                return Some(rounds.div_ceil(10));
            };
            let lookup = |name: &str| match name {
                "k" => Some(Precise::count(epoch)),
                "n" => Some(Precise::count(rounds)),
                "N" => Some(Precise::count(setup.size)),
                _ => None,
            };
            let value = given.to_string().parse::<Expr>().ok()?.evaluate(&lookup).ok()?;
            usize::try_from(value.to_number()?.to_integer()?).ok().filter(|budget| *budget > 0)
        };
        let epochs = if self == Self::InEpochs {
            let epoch = |k: usize| Some((1 << k, budget(k)?.min(1 << k)));
            (1..=epoch_of(rounds)).map(epoch).collect()
        } else {
            budget(1).filter(|budget| *budget <= rounds).map(|budget| vec![(rounds, budget)])
        };
        epochs.ok_or_else(|| "the budget must be from 1 to the number of rounds".to_owned())
    }
}

impl Definition for LabelEfficient {
    fn declaration(&self) -> Declaration {
        let name = match self {
            Self::Capped => "label-efficient",
            Self::Uncapped => "label-efficient-uncapped",
            Self::InEpochs => "label-efficient-in-epochs",
        };
        let budget = Parameter::new("budget", Set::Interval(Included(1.into()), Unbounded))
            .help("The most rounds whose losses it sees, up to n. By default a tenth of them");
        Declaration::new(name, Setting::Bandit, "Hedge on a budget of labels")
            .parameter(budget)
            .parameter(delta_parameter())
            .with_own_feedback()
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        let epochs: Arc<[_]> = self.epochs(setup)?.into();
        Ok(State::Bandit(Box::new(Querying::start(*self, setup.size, epochs, 0))))
    }

    fn sees_horizon(&self, _: &Setup) -> bool {
        true
    }

    fn has_feedback(&self, _: &Setup) -> bool {
        false
    }
}

/// The forecaster in the middle of an epoch.
#[derive(Clone)]
struct Querying<T> {
    form: LabelEfficient,
    epochs: Arc<[(usize, usize)]>,
    /// The place of this one.
    epoch: usize,
    rounds_left: usize,
    queries_left: usize,
    query_probability: T,
    weights: Weights<T>,
}

impl<T: Real> Querying<T> {
    fn start(
        form: LabelEfficient,
        size: usize,
        epochs: Arc<[(usize, usize)]>,
        epoch: usize,
    ) -> Self {
        let (rounds, budget) = epochs[epoch];
        let is_capped = form != LabelEfficient::Uncapped;
        let eta = (T::int(8) * T::count(size).ln() / T::count(budget)).sqrt();
        let trials = if is_capped { 2 * rounds } else { rounds };
        Self {
            form,
            epochs,
            epoch,
            rounds_left: rounds,
            queries_left: if is_capped { budget } else { usize::MAX },
            query_probability: T::count(budget) / T::count(trials),
            weights: Weights::uniform(size, eta, T::zero()),
        }
    }
}

impl<T: Real> BanditLearner<T> for Querying<T> {
    fn play(&mut self) -> Result<experts::Weights<T>, Fault> {
        Ok(experts::Weights::new(self.weights.distribution.clone()))
    }

    fn query_probability(&self) -> Option<&T> {
        (self.queries_left > 0).then_some(&self.query_probability)
    }

    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault> {
        if step.is_queried && self.queries_left > 0 {
            self.queries_left -= 1;
            self.weights.add(&step.losses.experts);
        }
        self.rounds_left = self.rounds_left.saturating_sub(1);
        if self.rounds_left == 0 && self.epoch + 1 < self.epochs.len() {
            let size = self.weights.losses.len();
            *self = Self::start(self.form, size, self.epochs.clone(), self.epoch + 1);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learner::{Driver, Learner};
    use crate::setting::Round;

    #[test]
    fn epochs_restart_after_rounds_2_and_6() {
        let learner = Learner::new(LabelEfficient::InEpochs);
        let setup = learner.setup(2).with("budget", "if(k = 3, 1, k + 1)");
        let mut driver = Driver::<f64>::new(&learner, &setup, 7).unwrap();
        let round = Round { queried: Some(true), ..Round::losses(vec![1.into(), 0.into()]) };
        let mut restarts = Vec::new();
        for t in 1..=7 {
            driver.round(&round).unwrap();
            if driver.play(&round).unwrap().weights().unwrap().relative()[0] == 0.5 {
                restarts.push((t, driver.query_probability().copied()));
            }
        }
        assert_eq!(restarts, [(2, Some(3.0 / 8.0)), (6, Some(1.0 / 16.0))]);
    }
}
