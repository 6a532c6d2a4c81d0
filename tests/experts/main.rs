//! Forecasters with expert advice, and the theorems about them.

mod adversaries;
mod equalities;
mod faulty;
mod learners;
mod real_data;

use regretcheck::num::Number;
use regretcheck::setting::experts::{Algorithm, Loss, Round, Sequence, Setup};

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

/// A game from rows such as `"0 1/2 1"`, whose last value is the outcome unless the loss is linear.
fn game(algorithm: Algorithm, loss: Loss, rows: &[&str]) -> Sequence {
    let round = |row: &&str| {
        let mut x: Vec<Number> = row.split(' ').map(number).collect();
        match x.pop_if(|_| loss != Loss::Linear) {
            Some(y) => Round::advice(x, y),
            None => Round::losses(x),
        }
    };
    let rounds: Vec<Round> = rows.iter().map(round).collect();
    Sequence::new(Setup::new(algorithm, rounds[0].x.len(), loss), rounds)
}

fn hedge(eta: &str) -> Algorithm {
    Algorithm::Hedge(eta.parse().unwrap())
}

fn greedy(eta: &str) -> Algorithm {
    Algorithm::Greedy(eta.parse().unwrap())
}

fn polynomial(p: &str) -> Algorithm {
    Algorithm::Polynomial(p.parse().unwrap())
}
