//! Finite distributions of examples, and classifiers to train on them.

use super::Draw;
use crate::num::Number;
use crate::setting::linear::Tie;
use crate::setting::risk::{Training, Weights};
use crate::setting::{Game, Round, Setup};

/// Any classifier, on points labelled by their first coordinate, and often a rarer one that is not.
pub(crate) fn training(draw: &mut Draw, most_points: usize, horizon: usize) -> Training {
    let mut setup = match draw.below(6) {
        0..=2 => Setup::new("perceptron", 2),
        3 => Setup::new("p-norm", 2).with("p", "3"),
        4 => Setup { signed: true, ..Setup::new("winnow", 2).with("eta", "1/2") },
        _ => Setup::new("kernel-perceptron", 2).with("kernel", "poly:2"),
    };
    setup.tie = Some(draw.pick(&Tie::ALL));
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
    Training { horizon, weights: Weights::new(weights), support: Game::new(setup, points) }
}

/// The Perceptron on four separable points, with one label in `odds` flipped.
pub(crate) fn noisy_plane(odds: u32, horizon: usize) -> Training {
    let plane = [[2, 1], [1, -3], [-1, 2], [-3, -1]];
    let labelled = |is_noise: bool| plane.map(|x| example(x, (x[0] > 0) != is_noise));
    let weights = Weights::new([[odds - 1; 4], [1; 4]].concat());
    let points = [labelled(false), labelled(true)].concat();
    Training { horizon, weights, support: Game::new(Setup::new("perceptron", 2), points) }
}

fn example(x: [i64; 2], is_plus: bool) -> Round {
    Round::advice(x.map(Number::from).into(), Number::from(if is_plus { 1 } else { -1 }))
}
