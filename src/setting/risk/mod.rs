//! Examples drawn independently from a distribution of finite support.

use serde::{Deserialize, Serialize};

use super::linear::Example;
use super::{Game, Round};
use crate::num::Field;

/// A distribution over finitely many points, as whole weights, so that every risk is a rational.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<u32>")]
pub(crate) struct Weights(Vec<u32>);

impl TryFrom<Vec<u32>> for Weights {
    type Error = &'static str;

    fn try_from(weights: Vec<u32>) -> Result<Self, Self::Error> {
        let is_proper = !weights.is_empty() && !weights.contains(&0);
        is_proper.then_some(Self(weights)).ok_or("the weights must be positive whole numbers")
    }
}

impl Weights {
    /// At least one weight. Any zero becomes 1.
    pub(crate) fn new(weights: impl IntoIterator<Item = u32>) -> Self {
        Self(weights.into_iter().map(|weight| weight.max(1)).collect())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The probability of the points that are marked.
    pub(crate) fn mass<T: Field>(&self, marked: &[bool]) -> T {
        let weights = self.0.iter().zip(marked).filter(|(_, is_marked)| **is_marked);
        T::ratio(weights.map(|(&weight, _)| i64::from(weight)).sum(), self.total())
    }

    pub(crate) fn probabilities<T: Field>(&self) -> Vec<T> {
        let total = self.total();
        self.0.iter().map(|&weight| T::ratio(weight.into(), total)).collect()
    }

    fn total(&self) -> i64 {
        self.0.iter().map(|&weight| i64::from(weight)).sum()
    }
}

/// A classifier that is trained on `horizon` independent draws from its `support`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Training {
    pub(crate) horizon: usize,
    pub(crate) weights: Weights,
    pub(crate) support: Game,
}

impl Training {
    /// The points, as the classifier sees them.
    pub(crate) fn points(&self) -> Vec<Example> {
        let Game { setup, rounds, .. } = &self.support;
        rounds.iter().filter_map(Round::example).map(|point| setup.example(&point)).collect()
    }
}
