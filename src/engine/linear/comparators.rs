//! Comparators for a file. Floats propose them, and any proposal is sound.

use super::features::Features;
use super::matrix::Matrix;
use super::objectives::{smallest_bound, widest_margin};
use crate::claim::linear::{Measures, Transcript};
use crate::claim::{Entry, Stop, Verdict};
use crate::num::{Field, Number, Precise};
use crate::setting::linear::{Algorithm, Comparator, Coordinates, Eta, Example, Sequence, Vector};
use crate::theorems;

/// Significant digits of a weight. A margin rests on cancellation, and needs more.
const DIGITS: usize = 8;
const MARGIN_DIGITS: usize = 14;

/// The claims of the slides, without the errata. The mistake bounds among them are judged on data.
pub(super) fn true_claims() -> impl Iterator<Item = &'static dyn Entry> {
    theorems::slides().filter(|claim| claim.about().expected() == Verdict::Holds)
}

/// Comparators worth trying on a case whose mistakes are recorded. There is at least one.
///
/// Zero, whose bound is n, is among them, unless η depends on the comparator.
pub(super) fn candidates(case: &Sequence) -> Vec<Comparator> {
    let is_kernel = matches!(case.setup.algorithm, Algorithm::Kernel(_));
    if !case.setup.algorithm.needs_comparator() {
        let zero = if is_kernel {
            Comparator::Expansion(Vec::new())
        } else {
            Comparator::Weights(Vector::default())
        };
        let found = searched(&case.clone().against(zero.clone())).unwrap_or_default();
        return [vec![zero], found].concat();
    }
    let plain = Comparator::Weights(Vector::dense([Number::ONE]));
    let mut probe = case.clone().against(plain.clone());
    probe.setup.algorithm = Algorithm::Winnow(Eta::Tuned(Some(Number::ZERO)));
    let mut found = searched(&probe).unwrap_or_default();
    found.retain(|comparator| !matches!(comparator, Comparator::Weights(u) if u.span() == 0));
    if found.is_empty() { vec![plain] } else { found }
}

fn searched(case: &Sequence) -> Result<Vec<Comparator>, Stop> {
    let run = Transcript::of(case)?;
    let mut measures = Measures::<f64>::of(&run)?;
    if case.setup.algorithm.needs_comparator() {
        // η and D̄ follow the comparator.
        measures.algorithm = Algorithm::Winnow(Eta::Tuned(None));
        measures.parameter = Some(0.0);
    }
    measures.U = 0.0;
    measures.margin = 0.0;
    let mut bounds = true_claims().filter_map(Entry::mistake_bound);
    let Some(bound) = bounds.find(|bound| bound(&measures).is_ok()) else {
        return Ok(Vec::new());
    };
    let smallest = |matrix| smallest_bound(matrix, &bound, &measures, case.setup.passes as f64);

    if let Algorithm::Kernel(kernel) = &case.setup.algorithm {
        let features = Features::new(kernel, &run.instances);
        let expansion = |u| {
            let terms = features.coefficients(u).into_iter().zip(&features.matrix.origins);
            let term = |(alpha, &at): (f64, &usize)| {
                (rounded(alpha, MARGIN_DIGITS), case.rounds[at].x.clone())
            };
            Comparator::Expansion(terms.map(term).collect())
        };
        let widest = widest_margin(&features.matrix, measures.X);
        return Ok(widest.into_iter().chain([smallest(&features.matrix)]).map(expansion).collect());
    }
    let matrix = Matrix::of(&run.instances);
    let weights = |u: Vec<f64>, digits| {
        // Doubled coordinates fold back onto their feature.
        let mut folded = Coordinates::<f64>::new();
        let width = case.setup.weights();
        for (&origin, weight) in matrix.origins.iter().zip(u) {
            folded.add(origin % width, if origin < width { weight } else { -weight });
        }
        let entries = folded.entries().into_iter();
        Comparator::Weights(Vector::rising(entries.map(|(i, weight)| (i, rounded(weight, digits)))))
    };
    let mut found = Vec::new();
    if measures.require_perceptron().is_ok() {
        found.extend(own_weights(&run, &matrix));
        found.extend(widest_margin(&matrix, measures.X).map(|u| weights(u, MARGIN_DIGITS)));
    }
    found.push(weights(smallest(&matrix), DIGITS));
    Ok(found)
}

/// The Perceptron's last weights over their margin, exactly, if they separate the examples.
///
/// Where the convergence theorem is an equality they are the best u, which rounding would miss.
fn own_weights(run: &Transcript, matrix: &Matrix) -> Option<Comparator> {
    fn sums<T: Field>(run: &Transcript) -> Coordinates<T> {
        let mut sums = Coordinates::new();
        for (_, Example { x, y }) in run.updates() {
            for (index, value) in x.entries() {
                sums.add(index, y.times(T::of(value)));
            }
        }
        sums
    }
    let rough = sums::<f64>(run);
    let rough: Vec<f64> = matrix.origins.iter().map(|&origin| *rough.get(origin)).collect();
    let Example { x, y } = &run.instances[matrix.worst_row(&rough).filter(|row| row.1 > 0.0)?.0];
    let exact = sums::<Precise>(run);
    let setup = &run.case.setup;
    let unit = y.times(exact.dot(x)) / Precise::int(1 + i64::from(setup.signed));
    let entries = exact.entries().into_iter().take_while(|entry| entry.0 < setup.weights());
    let entries = entries.map(|(index, sum)| Some((index, (sum / &unit).to_number()?)));
    Some(Comparator::Weights(Vector::rising(entries.collect::<Option<Vec<_>>>()?)))
}

/// A decimal near `value`, or zero for what is not finite or is too small to matter.
fn rounded(value: f64, digits: usize) -> Number {
    let text = format!("{value:.*e}", digits - 1);
    text.parse().ok().filter(|_| value.is_normal()).unwrap_or(Number::ZERO)
}
