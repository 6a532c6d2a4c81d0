//! The learners on data in memory, certified and in plain floats: `cargo bench`.

use divan::Bencher;
use divan::counter::ItemsCount;
use regretcheck::claim::Draw;
use regretcheck::learner::experts::{Forecaster, Game, Reference, Tuning};
use regretcheck::learner::linear::Run;
use regretcheck::num::{Interval, Number, Real};
use regretcheck::setting::experts::{Algorithm, Loss, Rate, Round, Setup};
use regretcheck::setting::linear::{self, Example, Label, Vector};

const ROUNDS: usize = 2_000;
const SIZE: usize = 100;

fn main() {
    divan::main();
}

/// Values from `least` to 1 with four decimal places, as a CSV file would hold them.
fn row(least: f64, draw: &mut Draw) -> Vec<Number> {
    let cell = |_| format!("{:.4}", least + (1.0 - least) * draw.double());
    (0..SIZE).map(cell).map(|text| text.parse().expect("a decimal")).collect()
}

#[divan::bench(types = [f64, Interval], args = [Loss::Absolute, Loss::Square])]
fn hedge<T: Real>(bencher: Bencher, loss: Loss) {
    let draw = &mut Draw::seeded(0, "hedge", 0);
    let rounds: Vec<_> = (0..ROUNDS).map(|_| Round::advice(row(0.0, draw), draw.grid(1))).collect();
    let setup = Setup::new(Algorithm::Hedge(Rate::Tuned), SIZE, loss);
    bencher.counter(ItemsCount::new(ROUNDS * SIZE)).bench(|| {
        let mut game = Game::<T>::new(Tuning::new(&setup, ROUNDS).expect("a valid setup"));
        for round in &rounds {
            game.open(round).expect("a valid round");
            let play = Reference(game.tuning()).play(game.ledger(), game.advice());
            game.close(play.expect("a play"));
        }
        game.ledger().regret()
    });
}

#[divan::bench]
fn perceptron(bencher: Bencher) {
    let draw = &mut Draw::seeded(0, "perceptron", 0);
    let example = |_| {
        let x = row(-1.0, draw);
        let is_plus = x.iter().map(Number::to_f64).sum::<f64>() > 0.0;
        Example { x: Vector::dense(x), y: if is_plus { Label::Plus } else { Label::Minus } }
    };
    let setup = linear::Setup::new(linear::Algorithm::Perceptron, SIZE);
    let case = linear::Sequence::new(setup, (0..ROUNDS).map(example).collect());
    bencher.counter(ItemsCount::new(ROUNDS * SIZE)).bench(|| Run::certified(&case).expect("a run"));
}
