//! Mistakes against dimension for the Perceptron and Winnow, beside their certified bounds.
//!
//! `cargo run --release --example sparse_and_dense`

use std::error::Error;

use regretcheck::adversary::Draw;
use regretcheck::adversary::linear::{Labelled, dense_target, sparse_target};
use regretcheck::engine::linear::assess;
use regretcheck::num::Number;
use regretcheck::setting::linear::Algorithm;

const DIMENSIONS: [usize; 5] = [4, 16, 64, 256, 1024];
const ROUNDS: usize = 4_000;

/// The mistakes, and the named bound on them against the data's own target.
fn measure(data: Labelled, algorithm: Algorithm, id: &str) -> Result<String, Box<dyn Error>> {
    let mut case = data.for_classifier(algorithm);
    case.setup.signed = case.setup.algorithm != Algorithm::Perceptron;
    let assessment = assess(case)?;
    let bound = assessment.bounds.iter().find(|bound| bound.statement.id == id);
    let sides = bound.and_then(|bound| bound.outcome.sides.as_ref()).ok_or("no such bound")?;
    Ok(format!("{:>12}{:>12.1}", assessment.run.mistakes().len(), sides.rhs.approx()))
}

fn compare(
    title: &str,
    experiment: impl Fn(&mut Draw, usize) -> (Labelled, Number),
) -> Result<(), Box<dyn Error>> {
    println!(
        "{title}\n{:>6}{:>12}{:>12}{:>12}{:>12}",
        "d", "Perceptron", "bound", "Winnow", "bound"
    );
    for d in DIMENSIONS {
        let (data, eta) = experiment(&mut Draw::seeded(1, "example", d as u64), d);
        let perceptron = measure(data.clone(), Algorithm::Perceptron, "perceptron-mistakes")?;
        let winnow = measure(data, Algorithm::Winnow(eta.into()), "winnow-mistakes")?;
        println!("{d:>6}{perceptron}{winnow}");
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    // Each η makes Winnow's bound smallest.
    compare("Dense instances, sparse target: x in {-1,1}^d and y = x1", |draw, d| {
        (sparse_target(draw, d, ROUNDS), Number::ONE)
    })?;
    compare("\nSparse instances, dense target: each unit vector once", |draw, d| {
        (dense_target(draw, d), Number::ratio(1, d as i64))
    })
}
