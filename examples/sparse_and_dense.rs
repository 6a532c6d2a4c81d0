//! Mistakes against dimension for the Perceptron and Winnow, beside their certified bounds.
//!
//! `cargo run --release --example sparse_and_dense`

use std::error::Error;

use regretcheck::claim::{Draw, Scope, decide};
use regretcheck::num::Number;
use regretcheck::setting::{Game, Round, Setup, Value};
use regretcheck::theorems;

const DIMENSIONS: [usize; 5] = [4, 16, 64, 256, 1024];
const ROUNDS: usize = 4_000;

/// Examples, the weights that label them, and the η that makes Winnow's bound smallest.
struct Experiment {
    rounds: Vec<Round>,
    target: Vec<Number>,
    eta: Number,
}

fn label(draw: &mut Draw) -> Number {
    draw.pick(&[1, -1]).into()
}

fn unit_vector(index: usize, d: usize) -> Vec<Number> {
    (0..d).map(|other| i64::from(other == index).into()).collect()
}

fn sparse_target(draw: &mut Draw, d: usize) -> Experiment {
    let round = |_| {
        let x: Vec<_> = (0..d).map(|_| label(draw)).collect();
        let y = x[0].clone();
        Round::advice(x, y)
    };
    Experiment {
        rounds: (0..ROUNDS).map(round).collect(),
        target: unit_vector(0, d),
        eta: 1.into(),
    }
}

fn dense_target(draw: &mut Draw, d: usize) -> Experiment {
    let target: Vec<_> = (0..d).map(|_| label(draw)).collect();
    let rounds = (0..d).map(|t| Round::advice(unit_vector(t, d), target[t].clone())).collect();
    Experiment { rounds, target, eta: Number::ratio(1, d as i64) }
}

/// The mistakes, and the named bound on them against the comparator `u`.
fn measure(id: &str, mut game: Game, u: Vec<Number>) -> Result<String, Box<dyn Error>> {
    game.chosen.insert("u".to_owned(), Value::List(u));
    let claim = theorems::find(id)?.on_games().ok_or("no claim about games")?;
    let sides = decide(claim, &game, &Scope::final_bounds()).sides.ok_or("no bound")?;
    Ok(format!("{:>12}{:>12.1}", sides.lhs.approx(), sides.rhs.approx()))
}

fn compare(
    title: &str,
    experiment: fn(&mut Draw, usize) -> Experiment,
) -> Result<(), Box<dyn Error>> {
    println!(
        "{title}\n{:>6}{:>12}{:>12}{:>12}{:>12}",
        "d", "Perceptron", "bound", "Winnow", "bound"
    );
    for d in DIMENSIONS {
        let Experiment { rounds, target, eta } =
            experiment(&mut Draw::seeded(1, "example", d as u64), d);
        let game = Game::new(Setup::new("perceptron", d), rounds.clone());
        let perceptron = measure("perceptron-mistakes", game, target.clone())?;

        // Winnow sees (x, −x), so a negative weight moves to the second half.
        let mut setup = Setup::new("winnow", d).with("eta", eta);
        setup.signed = true;
        let doubled = target.iter().cloned().chain(target.iter().map(|weight| -weight));
        let u = doubled.map(|weight| weight.max(Number::ZERO)).collect();
        let winnow = measure("winnow-mistakes", Game::new(setup, rounds), u)?;
        println!("{d:>6}{perceptron}{winnow}");
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    compare("Dense instances, sparse target: x in {-1,1}^d and y = x1", sparse_target)?;
    compare("\nSparse instances, dense target: each unit vector once", dense_target)
}
