//! A classifier's score, computed from the definition of its potential.
//!
//! It shares no code with the classifiers, so a claim can hold their plays against it.

use std::collections::HashMap;

use super::{MistakeDriven, Tuning};
use crate::num::{Field, Number, Rational, Real};
use crate::setting::linear::{Example, KernelKind, Vector};

/// What a classifier has learned, in exact values.
///
/// All instances are as the classifier sees them, with their intercept and doubling.
#[derive(Clone)]
pub(crate) struct Hypothesis<T> {
    kind: MistakeDriven,
    kernel: Option<KernelKind>,
    /// The p or η.
    parameter: T,
    /// R, the sum of y·x over the updates, by coordinate.
    sums: HashMap<usize, Rational>,
    /// With a kernel, each instance that was updated on, and the sum of its labels.
    support: Vec<(Vector, Rational)>,
}

impl<T: Real> Hypothesis<T> {
    pub(crate) fn new(tuning: &Tuning) -> Self {
        let kernel = tuning.kernel.clone();
        let parameter = tuning.parameter().unwrap_or_else(T::one);
        Self { kind: tuning.kind, kernel, parameter, sums: HashMap::new(), support: Vec::new() }
    }

    pub(crate) fn update(&mut self, Example { x, y }: &Example) {
        if self.kernel.is_none() {
            for (i, value) in x.entries() {
                *self.sums.entry(i).or_default() += y.times(value.to_rational());
            }
        } else if let Some((_, labels)) = self.support.iter_mut().find(|(z, _)| z == x) {
            *labels += y.times(Rational::one());
        } else {
            self.support.push((x.clone(), y.times(Rational::one())));
        }
    }

    /// ∇Φ(R)·x, up to a positive factor.
    pub(crate) fn score(&self, x: &Vector) -> T {
        let sum = |i: usize| self.sums.get(&i).cloned().unwrap_or_default();
        let coordinates = x.entries().map(|(i, value)| (sum(i), value.to_rational()));
        let by_support = |key: &dyn Fn(&Vector) -> Rational| {
            self.support.iter().map(|(z, labels)| (key(z), labels.clone())).collect()
        };
        let exactly = |terms: Vec<(Rational, Rational)>| {
            T::of(&Rational::total(terms.into_iter().map(|(key, factor)| key * factor)).into())
        };
        match (self.kind, &self.kernel) {
            (MistakeDriven::Winnow, _) => {
                series(coordinates.collect(), &|sum, top| ((sum - top) * &self.parameter).exp())
            }
            (MistakeDriven::PNorm, _) => {
                let terms = coordinates.filter(|(sum, _)| !sum.is_zero());
                let terms =
                    terms.map(|(sum, x)| if sum.is_negative() { (-sum, -x) } else { (sum, x) });
                let exponent = self.parameter.clone() - T::one();
                series(terms.collect(), &|size, top| (size / top).pow(&exponent))
            }
            (_, None) => exactly(coordinates.collect()),
            (_, Some(KernelKind::Linear)) => exactly(by_support(&|z| dot(x, z))),
            (_, Some(KernelKind::Polynomial(degree))) => {
                exactly(by_support(&|z| (Rational::one() + dot(x, z)).power((*degree).into())))
            }
            (_, Some(KernelKind::Gaussian(g))) => {
                let nearness = by_support(&|z| Rational::int(2) * dot(x, z) - dot(z, z));
                series(nearness, &|nearness, top| ((nearness - top) * T::of(g)).exp())
            }
        }
    }
}

fn dot(x: &Vector, z: &Vector) -> Rational {
    Rational::total(x.entries().map(|(i, value)| value.to_rational() * z.get(i).to_rational()))
}

/// Σ c·f(key, the largest key) over the pairs (key, c). Terms of one key are added exactly first,
/// so that those that cancel leave an exact zero.
fn series<T: Real>(pairs: Vec<(Rational, Rational)>, f: &dyn Fn(T, &T) -> T) -> T {
    let mut terms: Vec<_> = pairs.into_iter().map(|(key, c)| (Number::from(key), c)).collect();
    terms.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    terms.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1 += &next.1;
        }
        is_same
    });
    terms.retain(|(_, factor)| !factor.is_zero());
    let top = terms.first().map_or_else(T::zero, |(key, _)| T::of(key));
    T::total(terms.into_iter().map(|(key, factor)| f(T::of(&key), &top) * T::of(&factor.into())))
}
