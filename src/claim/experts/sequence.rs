//! How a game with expert advice is shrunk. The forecaster and its parameters stay as they are.

use std::ops::Range;

use crate::claim::Case;
use crate::claim::case::{simpler_numbers, simpler_values};
use crate::claim::phases::{cuts, plainer_lists, with_simpler_rounds};
use crate::num::Number;
use crate::setting::experts::{Round, Sequence};

impl Case for Sequence {
    fn size(&self) -> usize {
        self.rounds.len() * self.setup.size
    }

    fn validate(&self) -> Result<(), String> {
        self.check_shape()
    }

    fn up_to(&self, round: usize) -> Option<Self> {
        let rounds = self.rounds.get(..round).filter(|_| round < self.rounds.len())?;
        let mut case = Self::new(self.setup.clone(), rounds.to_vec());
        case.setup.horizon = self.setup.algorithm.sees_horizon().then(|| self.horizon());
        Some(case)
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Self> + '_> {
        let of = |rounds| Self::new(self.setup.clone(), rounds);
        let size = self.setup.size;
        let last_experts = cuts(size.saturating_sub(2)).map(move |cut| size - cut..size);
        let single_experts = (0..size - 1).rev().filter(move |_| size > 2).map(|i| i..i + 1);
        let values = simpler_values(self.rounds.iter().flat_map(Round::values));
        let rounder = values.map(move |(old, new)| {
            let replaced = |_, value: &Number| if value == old { &new } else { value }.clone();
            of(self.rounds.iter().map(|round| changed(round, &replaced)).collect())
        });
        Box::new(
            (plainer_lists(&self.rounds).map(of))
                .chain(last_experts.chain(single_experts).map(|experts| self.without(experts)))
                .chain(rounder)
                .chain(with_simpler_rounds(&self.rounds, simpler_rounds).map(of)),
        )
    }
}

impl Sequence {
    fn without(&self, experts: Range<usize>) -> Self {
        let mut case = self.clone();
        case.setup.size -= experts.len();
        case.rounds.iter_mut().for_each(|round| drop(round.x.drain(experts.clone())));
        case
    }
}

fn simpler_rounds(round: &Round) -> impl Iterator<Item = Round> {
    round.values().enumerate().flat_map(move |(place, value)| {
        simpler_numbers(value).map(move |new| {
            changed(round, &|index, old| if index == place { &new } else { old }.clone())
        })
    })
}

/// The round with each piece of advice, and then the outcome, changed according to its index.
fn changed(round: &Round, change: &dyn Fn(usize, &Number) -> Number) -> Round {
    let mut round = round.clone();
    let values = round.x.iter_mut().chain(&mut round.y).enumerate();
    values.for_each(|(index, value)| *value = change(index, value));
    round
}
