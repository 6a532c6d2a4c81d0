//! How a game with expert advice is shrunk. The forecaster and its parameters stay as they are.

use crate::claim::{Case, shorter_lists, simpler_numbers};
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
        let shorter =
            shorter_lists(&self.rounds).map(|rounds| Self::new(self.setup.clone(), rounds));
        let narrower = (0..self.setup.size).rev().filter(|_| self.setup.size > 2);
        let rounder = (0..self.rounds.len()).flat_map(move |t| {
            let values = self.rounds[t].values().enumerate();
            values.flat_map(move |(i, value)| {
                simpler_numbers(value).map(move |simpler| self.with_value(t, i, simpler))
            })
        });
        Box::new(shorter.chain(narrower.map(|expert| self.without_expert(expert))).chain(rounder))
    }
}

impl Sequence {
    fn without_expert(&self, expert: usize) -> Self {
        let mut case = self.clone();
        case.setup.size -= 1;
        case.rounds.iter_mut().for_each(|round| drop(round.x.remove(expert)));
        case
    }

    fn with_value(&self, round: usize, index: usize, value: Number) -> Self {
        let mut case = self.clone();
        let Round { x, y, .. } = &mut case.rounds[round];
        if let Some(slot) = x.iter_mut().chain(y).nth(index) {
            *slot = value;
        }
        case
    }
}
