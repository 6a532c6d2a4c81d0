//! The comparator of a strategy, which is fitted to the examples once they are played.

use crate::adversary::rounded;
use crate::learner::linear::Kernel;
use crate::num::{Number, Real};
use crate::setting::linear::{Algorithm, Comparator, Example, KernelKind, Setup, Vector};

/// Significant digits of a weight.
const DIGITS: usize = 7;

/// The direction of a comparator. R is the sum of y·x over the mistakes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// Equal weights on so many first coordinates.
    First(usize),
    /// The direction that gains most on R for its norm. With a kernel, the final classifier.
    Dual,
    /// The signs of R, on so many of its largest coordinates.
    Signs(usize),
    /// These weights. The last one fills the remaining coordinates.
    Given(Vec<f64>),
}

/// A direction and a length.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) shape: Shape,
    /// The largest margin, or with `by_smallest` the smallest positive one.
    pub(crate) margin: f64,
    pub(crate) by_smallest: bool,
}

impl Target {
    /// The comparator whose largest margin is 1: any longer, and the hinge wastes a part of it.
    pub(crate) fn new(shape: Shape) -> Self {
        Self { shape, margin: 1.0, by_smallest: false }
    }

    /// The comparator, and the example that it finds easiest. `p` is the norm of the instances.
    pub(super) fn fitted(
        &self,
        setup: &Setup,
        p: f64,
        examples: &[Example],
        mistakes: &[Example],
    ) -> (Comparator, Option<Example>) {
        let easiest = |margins: &[f64]| {
            let best = margins.iter().zip(examples).max_by(|a, b| a.0.total_cmp(b.0));
            best.map(|(_, example)| example.clone())
        };
        let Algorithm::Kernel(kernel) = &setup.algorithm else {
            let u = self.direction(setup, p, mistakes);
            let margin = |e: &Example| e.y.times(entries(setup, &e.x).map(|(i, x)| u[i] * x).sum());
            let margins: Vec<f64> = examples.iter().map(margin).collect();
            return (Comparator::Weights(scaled(&u, self.factor(&margins))), easiest(&margins));
        };
        let terms = self.expansion(setup, kernel, mistakes);
        let instance = |x: &Vector| setup.instance(x).to_field::<f64>();
        let support: Vec<_> = terms.iter().map(|(alpha, z)| (alpha, instance(z))).collect();
        let margin = |e: &Example| {
            let x = instance(&e.x);
            e.y.times(support.iter().map(|(alpha, z)| **alpha * kernel.value(z, &x)).sum())
        };
        let margins: Vec<f64> = examples.iter().map(margin).collect();
        let factor = self.factor(&margins);
        let terms = terms.iter().map(|(alpha, z)| (rounded(alpha * factor, DIGITS), z.clone()));
        (Comparator::Expansion(terms.collect()), easiest(&margins))
    }

    fn factor(&self, margins: &[f64]) -> f64 {
        let positive = margins.iter().copied().filter(|margin| *margin > 1e-9);
        self.margin
            / positive.reduce(if self.by_smallest { f64::min } else { f64::max }).unwrap_or(1.0)
    }

    fn direction(&self, setup: &Setup, p: f64, mistakes: &[Example]) -> Vec<f64> {
        let mut sums = vec![0.0; setup.weights()];
        for Example { x, y } in mistakes {
            for (i, value) in entries(setup, x) {
                sums[i] += y.times(value);
            }
        }
        let is_signed = setup.signed || !matches!(setup.algorithm, Algorithm::Winnow(_));
        let gain = |value: f64| if is_signed { value.abs() } else { value };
        let sign = |value: f64| if is_signed { value.signum() } else { 1.0 };
        let signs = |count: usize| {
            let mut order: Vec<usize> = (0..sums.len()).collect();
            order.sort_by(|a, b| gain(sums[*b]).total_cmp(&gain(sums[*a])));
            let mut u = vec![0.0; sums.len()];
            for i in order.into_iter().take(count) {
                u[i] = sign(sums[i]);
            }
            u
        };
        let top = sums.iter().fold(0.0, |top: f64, sum| top.max(sum.abs()));
        match &self.shape {
            Shape::First(count) => (0..sums.len()).map(|i| f64::from(i < *count)).collect(),
            Shape::Signs(count) => signs(*count),
            Shape::Dual if p.is_infinite() || top == 0.0 => signs(1),
            Shape::Dual => {
                sums.iter().map(|sum| sum.signum() * (sum.abs() / top).pow(&(p - 1.0))).collect()
            }
            Shape::Given(u) => {
                let weight = |i: usize| u[i.min(u.len() - 1)];
                (0..sums.len()).map(|i| weight(i).abs() * sign(weight(i))).collect()
            }
        }
    }

    fn expansion(
        &self,
        setup: &Setup,
        kernel: &KernelKind,
        mistakes: &[Example],
    ) -> Vec<(f64, Vector)> {
        if *kernel == KernelKind::Linear {
            let u = self.direction(setup, 2.0, mistakes);
            // Each term brings its α as an intercept, and a term at the origin corrects that.
            let bias = u.get(setup.size).map(|bias| (bias - 1.0, Vector::default()));
            return std::iter::once((1.0, scaled(&u[..setup.size], 1.0))).chain(bias).collect();
        }
        let count = match self.shape {
            Shape::First(count) | Shape::Signs(count) => count,
            _ => mistakes.len(),
        };
        mistakes.iter().take(count).map(|e| (e.y.times(1.0), e.x.clone())).collect()
    }
}

/// The features, and then the intercept if there is one.
fn entries<'a>(setup: &Setup, x: &'a Vector) -> impl Iterator<Item = (usize, f64)> + use<'a> {
    x.doubles().chain(setup.intercept.then_some((setup.size, 1.0)))
}

fn scaled(u: &[f64], factor: f64) -> Vector {
    let weight = |u: &f64| if u.abs() < 1e-9 { Number::ZERO } else { rounded(u * factor, DIGITS) };
    Vector::dense(u.iter().map(weight))
}
