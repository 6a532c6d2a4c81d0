//! Forecasters with expert advice, and the theorems about them.

mod adversaries;
mod equalities;
mod faulty;
mod learners;

use regretcheck::claim::{Outcome, Scope};
use regretcheck::learner::{Driver, Fault};
use regretcheck::num::{Number, Real};
use regretcheck::setting::experts::Loss;
use regretcheck::setting::{Game, Round, Setup};
use regretcheck::theorems;

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

/// A game from rows such as `"0 1/2 1"`, whose last value is the outcome unless the loss is linear.
fn game(mut setup: Setup, loss: Loss, rows: &[&str]) -> Game {
    let round = |row: &&str| {
        let mut x: Vec<Number> = row.split(' ').map(number).collect();
        match x.pop_if(|_| loss != Loss::Linear) {
            Some(y) => Round::advice(x, y),
            None => Round::losses(x),
        }
    };
    let rounds: Vec<Round> = rows.iter().map(round).collect();
    setup.size = rounds[0].x.len();
    setup.loss = Some(loss);
    Game::new(setup, rounds)
}

fn hedge(eta: &str) -> Setup {
    Setup::new("hedge", 0).with("eta", eta)
}

fn greedy(eta: &str) -> Setup {
    Setup::new("greedy", 0).with("eta", eta)
}

fn polynomial(p: &str) -> Setup {
    Setup::new("polynomial", 0).with("p", p)
}

/// The driver after the last round.
fn played<T: Real>(game: &Game) -> Result<Driver<T>, Fault> {
    let learner = &theorems::learner(&game.setup.algorithm).unwrap().learner;
    let mut driver = Driver::new(learner, &game.setup, game.horizon())?;
    for round in &game.rounds {
        driver.round(round)?;
    }
    Ok(driver)
}

fn judged(id: &str, game: &Game, scope: &Scope) -> Outcome {
    let case = serde_json::to_string(game).unwrap();
    theorems::find(id).unwrap().read(&case).unwrap().decide(scope)
}
