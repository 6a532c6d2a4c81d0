//! How a game with expert advice is shrunk. The forecaster and its parameters stay as they are.

use crate::claim::Case;
use crate::claim::game::{simpler_rounds, without_entries};
use crate::claim::phases::plainer_lists;
use crate::setting::experts::Sequence;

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
        let smaller =
            without_entries(&self.rounds, self.setup.size, 2).map(move |(gone, rounds)| {
                let mut case = of(rounds);
                case.setup.size -= gone.len();
                case
            });
        let shorter = plainer_lists(&self.rounds).map(of);
        Box::new(shorter.chain(smaller).chain(simpler_rounds(&self.rounds).map(of)))
    }
}
