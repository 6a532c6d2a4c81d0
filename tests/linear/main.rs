//! Classifiers: their signs, their bounds, their files and their command.

#[cfg(feature = "cli")]
mod bounds;
#[cfg(feature = "cli")]
mod command;
mod files;
#[cfg(feature = "cli")]
mod hunt;
mod parts;
#[cfg(feature = "cli")]
mod real_data;
mod signs;
#[cfg(feature = "cli")]
mod sparse;
mod upgrade;

use regretcheck::setting::Setup;
use regretcheck::setting::linear::{Example, Label, Vector};

fn vector(text: &str) -> Vector {
    Vector::dense(text.split(' ').map(|value| value.parse().unwrap()))
}

/// Each row is the features and then the label.
fn examples(rows: &[&str]) -> Vec<Example> {
    let example = |row: &&str| {
        let (x, y) = row.rsplit_once(' ').unwrap();
        Example { x: vector(x), y: if y == "+" { Label::Plus } else { Label::Minus } }
    };
    rows.iter().map(example).collect()
}

fn perceptron() -> Setup {
    Setup::new("perceptron", 2)
}

fn p_norm(p: &str) -> Setup {
    Setup::new("p-norm", 2).with("p", p)
}

fn winnow(eta: &str) -> Setup {
    Setup::new("winnow", 2).with("eta", eta)
}

fn kernel(kind: &str) -> Setup {
    Setup::new("kernel-perceptron", 2).with("kernel", kind)
}
