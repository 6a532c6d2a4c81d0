//! Random cases that meet each classifier's hypotheses by construction.

use super::stock::{self, Labelled, label};
use crate::adversary::Draw;
use crate::num::{Field, Number, Rational};
use crate::setting::linear::{
    Algorithm, Comparator, Eta, Example, KernelKind, Sequence, Tie, Vector,
};

/// A case for the Perceptron, whose comparator is not zero.
pub fn perceptron(draw: &mut Draw) -> Sequence {
    with_options(mixture(draw, true, 150).for_classifier(Algorithm::Perceptron), draw)
}

/// A case for the p-norm Perceptron with p ≥ 2, or for the Perceptron.
pub fn p_norm(draw: &mut Draw) -> Sequence {
    let p = draw.pick(&["2", "3", "4", "5/2", "7/3", "12", "e", "max(2, 2*ln(d))"]);
    let algorithm = match p.parse() {
        Ok(p) if !draw.one_in(8) => Algorithm::PNorm(p),
        _ => Algorithm::Perceptron,
    };
    let data = if draw.one_in(8) {
        stock::along_the_boundary(&algorithm, draw.length(0..=150), draw.between(0..=20))
    } else {
        mixture(draw, true, 80)
    };
    with_options(data.for_classifier(algorithm), draw)
}

/// A case for Winnow with ηUX∞² < 2, whose comparator is not zero and can be made positive.
pub fn winnow(draw: &mut Draw) -> Sequence {
    let signed = draw.one_in(2);
    let data = mixture(draw, signed, 150);
    let top = |v: &Vector| v.doubles().fold(1.0, |top: f64, entry| top.max(entry.1.abs()));
    let largest = data.examples.iter().fold(1.0, |largest, e| top(&e.x).max(largest));
    let total: f64 = data.target.doubles().map(|entry| entry.1.abs()).sum();
    let eta = match draw.pick(&[10, 5, 1, 15, 19, 0]) {
        0 => "min(1/(1+U*X^2), sqrt(2*ln(d+1)/(n+1)))".parse().ok(),
        tenths => {
            let scale = (total * largest * largest).ceil().max(1.0) as i64;
            Some(Number::ratio(tenths, 10 * scale).into())
        }
    };
    let algorithm = Algorithm::Winnow(eta.unwrap_or(Eta::Tuned(None)));
    let mut case = with_options(data.for_classifier(algorithm), draw);
    case.setup.signed |= signed;
    case
}

/// A case for Winnow with the tuned η.
pub fn tuned_winnow(draw: &mut Draw) -> Sequence {
    let mut case = winnow(draw);
    if case.rounds.iter().all(|example| example.x.span() == 0) {
        case.rounds.push(Example { x: Vector::dense([Number::ONE]), y: label(draw) });
    }
    case.setup.signed |= case.setup.size == 1;
    case.setup.algorithm = Algorithm::Winnow(Eta::Tuned(None));
    if let Ok(tuning) = crate::learner::linear::Tuning::new(&case)
        && let Some(hinge) = tuning.value("D").filter(|_| draw.one_in(2))
    {
        let bound = hinge.to_rational() + Rational::count(draw.length(0..=100));
        case.setup.algorithm = Algorithm::Winnow(Eta::Tuned(Some(bound.into())));
    }
    case
}

/// A case for the kernel Perceptron, whose comparator is built on its first examples.
pub fn kernel_perceptron(draw: &mut Draw) -> Sequence {
    let data = mixture(draw, true, 40);
    let top = |e: &Example| e.x.doubles().map(|entry| entry.1 * entry.1).sum::<f64>();
    let radius = data.examples.iter().map(top).fold(1.0, f64::max).ceil() as i64;
    let kernel = match draw.below(4) {
        0 => KernelKind::Linear,
        1 => KernelKind::Polynomial(draw.pick(&[2, 1, 3])),
        _ => KernelKind::Gaussian(Number::ratio(draw.pick(&[1, 2, 8]), 2 * radius)),
    };
    let scale = draw.pick(&[1, 2, 10, radius]);
    let term = |e: &Example| (Number::ratio(e.y as i64, scale), e.x.clone());
    let f = data.examples.iter().take(draw.pick(&[12, 3, 1])).map(term).collect();
    let case = data.for_classifier(Algorithm::Kernel(kernel)).against(Comparator::Expansion(f));
    with_options(case, draw)
}

/// A case for any of the classifiers.
pub fn any_classifier(draw: &mut Draw) -> Sequence {
    draw.pick(&[perceptron, p_norm, winnow, kernel_perceptron])(draw)
}

fn with_options(mut case: Sequence, draw: &mut Draw) -> Sequence {
    case.setup.tie = draw.pick(&[Tie::Mistake, Tie::Mistake, Tie::Plus, Tie::Minus]);
    case.setup.passes = draw.pick(&[1, 1, 2, 4]);
    case.setup.intercept = draw.one_in(6);
    case.setup.signed = draw.one_in(10);
    case
}

/// Any of the stock sequences, some with noise. The target is not zero, nor negative unless `signed`.
fn mixture(draw: &mut Draw, signed: bool, longest: usize) -> Labelled {
    let size = draw.length(1..=10);
    let rounds = draw.length(0..=longest);
    let mut data = match draw.below(12) {
        0..=3 => {
            let relevant = draw.pick(&[1, 2, size]);
            let steps = draw.pick(&[1, 2, 10, 3, 1000]);
            stock::separable(draw, (size, relevant), rounds.max(longest / 4), steps, signed)
        }
        4 => stock::orthonormal(draw, size),
        5 => {
            let doublings = draw.between(0..=3) as u32;
            stock::hadamard(draw, doublings)
        }
        6 => stock::sparse_target(draw, size, rounds),
        7 => stock::dense_target(draw, size),
        8 => stock::orthogonal_to_weights(draw, size, rounds.min(20)),
        9 => arbitrary(draw, size, rounds.min(20)),
        _ => {
            let steps = draw.pick(&[2, 10]);
            let flips = draw.pick(&[30, 10, 2]);
            let mut data = stock::separable(draw, (size, size), rounds, steps, signed);
            for e in data.examples.iter_mut().filter(|_| draw.one_in(flips)) {
                e.y = -e.y;
            }
            data
        }
    };
    let weight = |value: &Number| if signed { value.clone() } else { value.clone().max(-value) };
    data.target = match data.target.span() {
        0 => Vector::dense([Number::ONE]),
        _ => Vector::rising(data.target.entries().map(|(index, value)| (index, weight(value)))),
    };
    data
}

/// Ends, fractions, decimals and full doubles, with random labels.
fn arbitrary(draw: &mut Draw, size: usize, rounds: usize) -> Labelled {
    let vector = |draw: &mut Draw| {
        Vector::dense((0..size).map(|_| if draw.one_in(2) { -&draw.unit() } else { draw.unit() }))
    };
    let examples = (0..rounds).map(|_| Example { x: vector(draw), y: label(draw) }).collect();
    Labelled { size, examples, target: vector(draw) }
}
