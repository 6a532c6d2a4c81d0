//! Classifiers: their signs, their bounds, their files and their command.

mod bounds;
#[cfg(feature = "cli")]
mod command;
mod files;
#[cfg(feature = "cli")]
mod hunt;
mod parts;
mod real_data;
mod signs;
mod upgrade;

use regretcheck::setting::linear::{Algorithm, Example, Label, Sequence, Setup, Vector};

fn vector(text: &str) -> Vector {
    Vector::dense(text.split(' ').map(|value| value.parse().unwrap()))
}

/// Each row is the features and then the label.
fn sequence(algorithm: Algorithm, rows: &[&str]) -> Sequence {
    let example = |row: &&str| {
        let (x, y) = row.rsplit_once(' ').unwrap();
        Example { x: vector(x), y: if y == "+" { Label::Plus } else { Label::Minus } }
    };
    let setup = Setup::new(algorithm, rows[0].split(' ').count() - 1);
    Sequence::new(setup, rows.iter().map(example).collect())
}

fn p_norm(p: &str) -> Algorithm {
    Algorithm::PNorm(p.parse().unwrap())
}

fn winnow(eta: &str) -> Algorithm {
    Algorithm::Winnow(eta.parse().unwrap())
}

fn kernel(kind: &str) -> Algorithm {
    Algorithm::Kernel(kind.parse().unwrap())
}
