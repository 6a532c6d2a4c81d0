//! Wrong forecasters, which every bound under limited feedback must be able to refute.

use crate::claim::Mutation;
use crate::num::Real;
use crate::setting::matrix::{Outcome, Player};

/// The player with this error, or the same player.
pub(super) fn mutated<T: Real>(
    player: Box<dyn Player<T>>,
    mutation: Option<Mutation>,
) -> Box<dyn Player<T>> {
    match mutation {
        Some(mutation) => Box::new(Wrong(player, mutation)),
        None => player,
    }
}

struct Wrong<T>(Box<dyn Player<T>>, Mutation);

impl<T: Real> Player<T> for Wrong<T> {
    fn distribution(&self) -> &[T] {
        self.0.distribution()
    }

    fn query_probability(&self) -> Option<&T> {
        self.0.query_probability()
    }

    fn observe(&mut self, action: usize, queried: bool, outcome: &Outcome<'_, T>) {
        if self.1 == Mutation::WrongSign {
            let flip = |values: &[T]| values.iter().map(|x| T::one() - x).collect::<Vec<_>>();
            let losses = &flip(outcome.losses);
            let signals = &flip(outcome.signals);
            self.0.observe(action, queried, &Outcome { losses, signals });
        }
    }

    fn fork(&self) -> Box<dyn Player<T>> {
        Box::new(Self(self.0.fork(), self.1))
    }
}
