//! How a classifier's case is shrunk. The algorithm and its parameter stay as they are.

use crate::claim::phases::{plainer_lists, with_simpler_rounds};
use crate::claim::{Case, shorter_lists, simpler_numbers};
use crate::num::Number;
use crate::setting::linear::{Algorithm, Comparator, Example, Sequence, Setup, Vector};

impl Case for Sequence {
    fn size(&self) -> usize {
        // With a kernel each round meets the earlier mistakes, at a small part of its own cost.
        let is_kernel = matches!(self.setup.algorithm, Algorithm::Kernel(_));
        let values: usize = self.rounds.iter().map(|example| example.x.values().len() + 1).sum();
        // Unused features cost a little too, until the dimension is high enough to be kept sparse.
        (values + self.setup.size.min(2_048) / 16)
            * self.setup.passes.min(10)
            * if is_kernel { 1 + self.rounds.len() / 32 } else { 1 }
    }

    fn validate(&self) -> Result<(), String> {
        self.check_shape()
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Self> + '_> {
        // Another program's mistakes belong to exactly these examples.
        if self.mistakes.is_some() {
            return Box::new(std::iter::empty());
        }
        let one_pass = (self.setup.passes > 1)
            .then(|| Self { setup: Setup { passes: 1, ..self.setup.clone() }, ..self.clone() });
        let of = |rounds| Self { rounds, ..self.clone() };
        let shorter = plainer_lists(&self.rounds).map(of);
        let features = (0..self.setup.size).rev().filter(|_| self.setup.size > 1);
        let rounder = with_simpler_rounds(&self.rounds, simpler_examples).map(of);
        let weights = self.comparator.iter().filter_map(|comparator| match comparator {
            Comparator::Weights(u) => Some(u),
            Comparator::Expansion(_) => None,
        });
        let against = |u| self.clone().against(Comparator::Weights(u));
        let terms = self.comparator.iter().filter_map(|comparator| match comparator {
            Comparator::Weights(_) => None,
            Comparator::Expansion(terms) => Some(terms),
        });
        let fewer_terms = terms.flat_map(|terms| shorter_lists(terms)).map(Comparator::Expansion);
        Box::new(
            (one_pass.into_iter().chain(shorter))
                .chain(features.map(|feature| self.without_feature(feature)))
                .chain(fewer_terms.map(|f| self.clone().against(f)))
                .chain(rounder)
                .chain(weights.flat_map(simpler_vectors).map(against)),
        )
    }
}

fn simpler_examples(example: &Example) -> impl Iterator<Item = Example> {
    simpler_vectors(&example.x).map(|x| Example { x, y: example.y })
}

fn simpler_vectors(vector: &Vector) -> impl Iterator<Item = Vector> + '_ {
    vector.entries().flat_map(move |(index, value)| {
        simpler_numbers(value).map(move |simpler| {
            let pick = |i, old: &Number| if i == index { simpler.clone() } else { old.clone() };
            Vector::rising(vector.entries().map(|(i, old)| (i, pick(i, old))))
        })
    })
}

impl Sequence {
    fn without_feature(&self, feature: usize) -> Self {
        let narrow = |vector: &Vector| {
            let kept = vector.entries().filter(|entry| entry.0 != feature);
            Vector::rising(kept.map(|(i, value)| (i - usize::from(i > feature), value.clone())))
        };
        let comparator = self.comparator.as_ref().map(|comparator| match comparator {
            Comparator::Weights(u) => Comparator::Weights(narrow(u)),
            Comparator::Expansion(f) => {
                Comparator::Expansion(f.iter().map(|(a, z)| (a.clone(), narrow(z))).collect())
            }
        });
        let rounds = self.rounds.iter().map(|e| Example { x: narrow(&e.x), y: e.y }).collect();
        let setup = Setup { size: self.setup.size - 1, ..self.setup.clone() };
        Self { setup, rounds, comparator, mistakes: None }
    }
}
