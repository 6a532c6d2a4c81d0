use std::sync::Arc;

use super::weights::Weights;
use crate::num::Real;
use crate::setting::matrix::{Outcome, Player};

/// Weights `exp(−√(8 ln N/m) × queried loss)`. It sees the losses only of rounds that it queries.
#[derive(Clone, Debug)]
pub struct LabelEfficient<T> {
    weights: Weights<T>,
    query_probability: T,
    queries_left: usize,
}

impl<T: Real> LabelEfficient<T> {
    /// Queries with probability `m/(2n)` and stops at `m` queries, where `1 ≤ m ≤ n`.
    pub fn capped(size: usize, budget: usize, rounds: usize) -> Self {
        let uncapped = Self::uncapped(size, budget, rounds);
        let query_probability = uncapped.query_probability / T::int(2);
        Self { weights: uncapped.weights, query_probability, queries_left: budget }
    }

    /// Queries with probability `m/n`, so `m` times in the mean, where `1 ≤ m ≤ n`.
    pub fn uncapped(size: usize, budget: usize, rounds: usize) -> Self {
        let eta = (T::int(8) * T::count(size).ln() / T::count(budget)).sqrt();
        let weights = Weights::uniform(size, eta, T::zero());
        let query_probability = T::count(budget) / T::count(rounds);
        Self { weights, query_probability, queries_left: usize::MAX }
    }
}

impl<T: Real> Player<T> for LabelEfficient<T> {
    fn distribution(&self) -> &[T] {
        &self.weights.distribution
    }

    fn query_probability(&self) -> Option<&T> {
        (self.queries_left > 0).then_some(&self.query_probability)
    }

    fn observe(&mut self, _: usize, queried: bool, outcome: &Outcome<'_, T>) {
        if queried && self.queries_left > 0 {
            self.queries_left -= 1;
            self.weights.add(outcome.losses);
        }
    }

    fn fork(&self) -> Box<dyn Player<T>> {
        Box::new(self.clone())
    }
}

/// Restarts [`LabelEfficient::capped`] on epochs `k = 1, 2, …` of `2^k` rounds.
#[derive(Clone, Debug)]
pub struct Epochs<T> {
    budgets: Arc<[usize]>,
    round: usize,
    current: LabelEfficient<T>,
}

impl<T: Real> Epochs<T> {
    /// `budgets[k−1]`, from 1 to `2^k`, is the budget of epoch `k`. Past them it stops querying.
    pub fn new(size: usize, budgets: &[usize]) -> Self {
        Self { budgets: budgets.into(), round: 1, current: Self::start(size, budgets, 1) }
    }

    /// The epoch of a round, both from 1.
    pub(crate) fn epoch_of(round: usize) -> usize {
        (round + 1).ilog2() as usize
    }

    fn start(size: usize, budgets: &[usize], epoch: usize) -> LabelEfficient<T> {
        match budgets.get(epoch - 1) {
            Some(&budget) => LabelEfficient::capped(size, budget, 1 << epoch),
            None => LabelEfficient { queries_left: 0, ..LabelEfficient::capped(size, 1, 1) },
        }
    }
}

impl<T: Real> Player<T> for Epochs<T> {
    fn distribution(&self) -> &[T] {
        self.current.distribution()
    }

    fn query_probability(&self) -> Option<&T> {
        self.current.query_probability()
    }

    fn observe(&mut self, action: usize, queried: bool, outcome: &Outcome<'_, T>) {
        self.current.observe(action, queried, outcome);
        self.round += 1;
        if (self.round + 1).is_power_of_two() {
            let size = self.distribution().len();
            self.current = Self::start(size, &self.budgets, Self::epoch_of(self.round));
        }
    }

    fn fork(&self) -> Box<dyn Player<T>> {
        Box::new(self.clone())
    }
}
