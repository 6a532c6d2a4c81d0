//! Means and probabilities in theorem files, on both sides of the size where the tree ends.

mod agreement;
#[cfg(feature = "cli")]
mod commands;
mod means;
mod probabilities;

use regretcheck::claim::{Outcome, Scope, Verdict, decide};
use regretcheck::language::TheoremFile;
use regretcheck::setting::{Game, Round};

use crate::number;

/// The most rounds of two actions that fit the tree.
const TREE: usize = 12;

/// A bandit's file, in which a semicolon stands for a line break.
fn text(lines: &str) -> String {
    format!("setting bandit\n{}\n", lines.replace("; ", "\n"))
}

fn outcome_in(scope: &Scope, lines: &str, rows: &[[&str; 2]]) -> Outcome {
    let file = TheoremFile::parse("bandit", &text(lines)).unwrap();
    let rounds = rows.iter().map(|row| Round::losses(row.map(number).to_vec())).collect();
    let game = Game::new(file.registered().learner.setup(2), rounds);
    decide(&file.registered().claims[0], &game, scope)
}

fn outcome(lines: &str, row: [&str; 2], rounds: usize) -> Outcome {
    outcome_in(&Scope::default(), lines, &vec![row; rounds])
}

/// The verdicts of the largest tree and of the shortest simulation.
fn verdicts(lines: &str, row: [&str; 2]) -> [Verdict; 2] {
    [TREE, TREE + 1].map(|rounds| outcome(lines, row, rounds).verdict)
}
