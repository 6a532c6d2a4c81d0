//! The sign of a score that intervals of doubles cannot tell from zero.
//!
//! The state is rational. Winnow's score, the Gaussian kernel's and the p-norm's have the form
//! Σ cⱼφ(kⱼ) with rational cⱼ and kⱼ. Terms with one k are added exactly first. For φ = exp and a
//! rational rate the score is then zero only if no term is left (Lindemann–Weierstrass).

use std::cmp::Ordering;

use super::{
    Additive, KernelPerceptron, LinearKernel, MistakeDriven, PolynomialKernel, Scorer, Spherical,
    Tuning,
};
use crate::limits::PRECISION_BITS;
use crate::num::{Field, Number, Precise, Rational, Real};
use crate::setting::linear::{KernelKind, Label, Vector};

/// A classifier's state in rationals. Its instances already have their intercept and doubling.
#[derive(Clone, Debug)]
pub(super) enum Exact {
    Sums(Additive<Rational, Spherical>),
    Linear(KernelPerceptron<Rational, LinearKernel>),
    Polynomial(KernelPerceptron<Rational, PolynomialKernel>),
    /// Only its expansion is used, with this G.
    Gaussian(KernelPerceptron<Rational, LinearKernel>, Number),
}

impl Exact {
    pub(super) fn new(kernel: Option<&KernelKind>) -> Self {
        match kernel {
            Some(KernelKind::Linear) => Self::Linear(KernelPerceptron::new(LinearKernel)),
            Some(KernelKind::Polynomial(degree)) => {
                Self::Polynomial(KernelPerceptron::new(PolynomialKernel(*degree)))
            }
            Some(KernelKind::Gaussian(g)) => {
                Self::Gaussian(KernelPerceptron::new(LinearKernel), g.clone())
            }
            None => Self::Sums(Additive::new(Spherical)),
        }
    }

    pub(super) fn update(&mut self, x: &Vector, y: Label) {
        match self {
            Self::Sums(state) => state.update(x, y),
            Self::Linear(state) | Self::Gaussian(state, _) => state.update(x, y),
            Self::Polynomial(state) => state.update(x, y),
        }
    }

    pub(super) fn sign(&self, x: &Vector, tuning: &Tuning) -> Option<Ordering> {
        let exponential = |rate: Precise, key: Precise, top: &Precise| ((key - top) * rate).exp();
        match (self, tuning.kind) {
            (Self::Sums(state), MistakeDriven::Winnow) => {
                let terms = x.entries().map(|(i, x)| (state.sums.get(i).clone(), x.to_rational()));
                sign_of_sum(terms, &|sum, top| Some(exponential(tuning.parameter()?, sum, top)))
            }
            (Self::Sums(state), MistakeDriven::PNorm) => {
                let terms = x.entries().filter_map(|(i, x)| {
                    let sum = state.sums.get(i);
                    Some((sum.magnitude(), Label::of_sign(sum.sign()?)?.times(x.to_rational())))
                });
                sign_of_sum(terms, &|magnitude, top| {
                    Some((magnitude / top).pow(&(tuning.parameter::<Precise>()? - Precise::one())))
                })
            }
            (Self::Gaussian(state, g), _) => {
                let x = x.to_field();
                let terms = state.expansion().map(|(count, z)| (-z.squared_distance(&x), count));
                sign_of_sum(terms, &|key, top| Some(exponential(Precise::of(g), key, top)))
            }
            (Self::Sums(state), _) => state.score(x).ok()?.sign(),
            (Self::Linear(state), _) => state.score(x).ok()?.sign(),
            (Self::Polynomial(state), _) => state.score(x).ok()?.sign(),
        }
    }
}

/// The sign of Σ c·φ(k) over the pairs (k, c), where `relative(k, top)` is φ(k)/φ(top) > 0.
fn sign_of_sum(
    terms: impl Iterator<Item = (Rational, Rational)>,
    relative: &dyn Fn(Precise, &Precise) -> Option<Precise>,
) -> Option<Ordering> {
    let mut terms: Vec<_> = terms.map(|(key, factor)| (Number::from(key), factor)).collect();
    terms.sort_by(|a, b| b.0.cmp(&a.0));
    let groups: Vec<(&Number, Number)> = terms
        .chunk_by(|a, b| a.0 == b.0)
        .map(|group| (&group[0].0, Rational::total(group.iter().map(|term| term.1.clone())).into()))
        .filter(|group: &(_, Number)| !group.1.is_zero())
        .collect();
    let Some((top, lead)) = groups.first() else { return Some(Ordering::Equal) };
    let sign = lead.cmp(&Number::ZERO);
    if groups.iter().all(|group| group.1.cmp(&Number::ZERO) == sign) {
        return Some(sign);
    }
    let attempt = || {
        let top = Precise::of(top);
        let term = |(key, factor): &(&Number, Number)| {
            Some(relative(Precise::of(key), &top)? * Precise::of(factor))
        };
        let terms: Vec<Precise> = groups.iter().map(term).collect::<Option<_>>()?;
        Precise::total(terms.iter().cloned()).sign().or_else(|| cancelled(terms).sign())
    };
    let (first, last) = PRECISION_BITS;
    std::iter::successors(Some(first), |bits| (*bits < last).then(|| 2 * bits))
        .find_map(|bits| Precise::with_bits(bits, attempt))
}

/// The sum, with like roots added first, so that √8 + 1 − 2√2 − 1 is exactly zero.
fn cancelled(terms: Vec<Precise>) -> Precise {
    let (exact, enclosed): (Vec<_>, Vec<_>) = terms.into_iter().partition(Precise::is_exact);
    let mut classes: Vec<Precise> = Vec::new();
    for term in exact {
        match classes.iter_mut().find(|class| (term.clone() + &**class).is_exact()) {
            Some(class) => *class = term + &*class,
            None => classes.push(term),
        }
    }
    Precise::total(classes.into_iter().chain(enclosed))
}
