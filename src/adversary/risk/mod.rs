//! Finite distributions of examples, and classifiers to train on them.

use super::Draw;
use crate::num::Number;
use crate::setting::linear::{Algorithm, Example, KernelKind, Label, Sequence, Setup, Tie, Vector};
use crate::setting::risk::{Training, Weights};

/// Any classifier, on points labelled by their first coordinate, and often a rarer one that is not.
pub(crate) fn training(draw: &mut Draw, most_points: usize, horizon: usize) -> Training {
    let algorithm = match draw.below(6) {
        0..=2 => Algorithm::Perceptron,
        3 => Algorithm::PNorm(Number::from(3).into()),
        4 => Algorithm::Winnow(Number::ratio(1, 2).into()),
        _ => Algorithm::Kernel(KernelKind::Polynomial(2)),
    };
    let mut setup = Setup::new(algorithm, 2);
    setup.signed = matches!(setup.algorithm, Algorithm::Winnow(_));
    setup.tie = draw.pick(&Tie::ALL);
    setup.intercept = draw.one_in(3);
    let count = draw.between(2..=most_points);
    let has_noise = !draw.one_in(3);
    let point = |at: usize| {
        let x = [draw.pick(&[1, -1, 2, -3]), draw.integer(-3..=3)];
        let is_noise = has_noise && at == 0;
        let weight = draw.between(if is_noise { 1..=3 } else { 5..=40 });
        (example(x, (x[0] > 0) != is_noise), weight as u32)
    };
    let (points, weights): (_, Vec<_>) = (0..count).map(point).unzip();
    Training { horizon, weights: Weights::new(weights), support: Sequence::new(setup, points) }
}

/// The Perceptron on four separable points, with one label in `odds` flipped.
pub(crate) fn noisy_plane(odds: u32, horizon: usize) -> Training {
    let plane = [[2, 1], [1, -3], [-1, 2], [-3, -1]];
    let labelled = |is_noise: bool| plane.map(|x| example(x, (x[0] > 0) != is_noise));
    let weights = Weights::new([[odds - 1; 4], [1; 4]].concat());
    let points = [labelled(false), labelled(true)].concat();
    Training {
        horizon,
        weights,
        support: Sequence::new(Setup::new(Algorithm::Perceptron, 2), points),
    }
}

fn example(x: [i64; 2], is_plus: bool) -> Example {
    let y = if is_plus { Label::Plus } else { Label::Minus };
    Example { x: Vector::dense(x.map(Number::from)), y }
}
