//! Comparators for a classifier on given examples. Floats propose them, and any proposal is sound.

mod descent;
mod features;
mod matrix;
mod objectives;

use super::rounded;
use crate::learner::Learner;
use crate::learner::linear::{Measures, MistakeDriven, Norms, Tuning};
use crate::num::{Field, Number, Precise};
use crate::setting::linear::{Coordinates, Example, Term, Vector};
use crate::setting::{Round, Setup, Value};
use features::Features;
use matrix::Matrix;
use objectives::{Bound, smallest_bound, widest_margin};

/// Significant digits of a weight. A margin rests on cancellation, and needs more.
const DIGITS: usize = 8;
const MARGIN_DIGITS: usize = 14;

/// Comparators worth trying, each found with about `work` multiplications.
///
/// Zero comes first, and last the one that makes the classifier's own mistake bound smallest. The
/// setup has its horizon. Rounds that hold the classifier's predictions can give one more.
pub(crate) fn proposed(
    learner: &Learner,
    setup: &Setup,
    rounds: &[Round],
    work: usize,
) -> Vec<Value> {
    let size = setup.dimension();
    let passes = setup.passes.unwrap_or(1);
    let first_pass = rounds.iter().take(setup.rounds() / passes).filter_map(Round::example);
    let instances = Vec::from_iter(first_pass.map(|example| setup.example(&example)));
    let zero = Value::Sparse(Vector::default());
    let Ok(norms) = Norms::of(MistakeDriven::of(learner), setup) else { return Vec::new() };
    let Ok(mut measures) = Measures::new(norms.clone(), setup, &zero) else { return Vec::new() };
    for Example { x, y } in &instances {
        measures.observe(x, *y);
    }
    let radius = measures.radius();
    let eta = Tuning::new(setup).ok().and_then(|tuning| tuning.parameter());
    let bound = Bound { norms, radius, eta, dimension: size as f64, passes: passes as f64 };

    if let Norms::Kernel(kernel) = &bound.norms {
        let features = Features::new(kernel, &instances);
        let expansion = |u| {
            let terms = features.coefficients(u).into_iter().zip(&features.matrix.origins);
            let term = |(alpha, &at): (f64, &usize)| Term {
                alpha: decimal(alpha, MARGIN_DIGITS),
                z: instances[at].x.clone(),
            };
            Value::Expansion { expansion: terms.map(term).collect() }
        };
        let widest = widest_margin(&features.matrix, radius, work);
        let found = widest.into_iter().chain([smallest_bound(&features.matrix, &bound, work)]);
        let zero = Value::Expansion { expansion: Vec::new() };
        return std::iter::once(zero).chain(found.map(expansion)).collect();
    }
    let matrix = Matrix::of(&instances);
    let weights = |u: Vec<f64>, digits| {
        let entries = matrix.origins.iter().zip(u).map(|(at, it)| (*at, decimal(it, digits)));
        let u = Vector::sparse(entries).unwrap_or_default();
        // Weights on both halves of a doubled feature would cancel, and only lengthen it.
        setup.doubled(&setup.undoubled(&u), matches!(bound.norms, Norms::Maximum))
    };
    let mut found = vec![Vector::default()];
    if matches!(bound.norms, Norms::Euclidean) {
        found.extend(own_weights(setup, rounds, &instances, &matrix));
        found.extend(widest_margin(&matrix, radius, work).map(|u| weights(u, MARGIN_DIGITS)));
    }
    found.push(weights(smallest_bound(&matrix, &bound, work), DIGITS));
    found.into_iter().map(|u| Value::of_vector(u, size)).collect()
}

/// The Perceptron's last weights over their margin, exactly, if they separate the instances.
///
/// Where the convergence theorem is an equality they are the best u, which rounding would miss.
fn own_weights(
    setup: &Setup,
    rounds: &[Round],
    instances: &[Example],
    matrix: &Matrix,
) -> Option<Vector> {
    fn sums<T: Field>(mistakes: &[Example]) -> Coordinates<T> {
        let mut sums = Coordinates::new();
        for Example { x, y } in mistakes {
            for (index, value) in x.entries() {
                sums.add(index, y.times(T::of(value)));
            }
        }
        sums
    }
    let is_mistake = |round: &&Round| round.prediction.is_some() && round.prediction != round.y;
    let mistakes = rounds.iter().filter(is_mistake).filter_map(Round::example);
    let mistakes = Vec::from_iter(mistakes.map(|example| setup.example(&example)));
    let rough = sums::<f64>(&mistakes);
    let rough: Vec<f64> = matrix.origins.iter().map(|&origin| *rough.get(origin)).collect();
    let (closest, _) = matrix.worst_row(&rough).filter(|(_, margin)| *margin > 0.0)?;
    let Example { x, y } = &instances[closest];
    let exact = sums::<Precise>(&mistakes);
    let unit = y.times(exact.dot(x));
    let entries = exact.entries().into_iter();
    let entries = entries.map(|(index, sum)| Some((index, (sum / &unit).to_number()?)));
    Some(Vector::rising(entries.collect::<Option<Vec<_>>>()?))
}

/// A decimal near `value`, or zero for what is not finite or is too small to matter.
fn decimal(value: f64, digits: usize) -> Number {
    if value.is_normal() { rounded(value, digits) } else { Number::ZERO }
}
