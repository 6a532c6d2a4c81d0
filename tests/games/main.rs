//! Games, limited feedback and risk. `theorems/games/tests.rs` has the broken forecasters.

#[cfg(feature = "cli")]
mod commands;
mod draws;
mod evidence;
mod files;
mod learners;
mod selection;
mod solver;

use regretcheck::num::Number;
use regretcheck::setting::matrix::Matrix;

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

/// Rows are parted by semicolons, and cells by spaces.
fn matrix(text: &str) -> Matrix {
    let rows = text.split(';').map(|row| row.split_whitespace().map(number).collect());
    Matrix::try_from(rows.collect::<Vec<_>>()).unwrap()
}
