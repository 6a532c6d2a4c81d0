//! The flags that tune a learner, shared by every command that takes one.

pub(super) mod feedback;
pub(super) mod linear;
mod pins;
mod table;

pub(super) use pins::{Pins, assignment};
pub(super) use table::{FileFormat, TableOptions};

use crate::num::{Expr, Number};
use crate::setting::experts::Loss;
use crate::setting::{Set, Value};

/// The parameters of every algorithm.
#[derive(clap::Args)]
#[group(id = "parameters")]
#[command(next_help_heading = "Algorithm")]
pub(super) struct Options {
    /// The learning rate: a formula such as 1/2 or 'sqrt(ln(N)/t)', or for hedge one of tuned (the
    /// default), taylor, anytime and small-loss
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub(super) eta: Option<String>,
    /// An exact rational base exp(-eta) for hedge, in place of --eta
    #[arg(long, value_name = "Q")]
    pub(super) beta: Option<Number>,
    /// The exponent of polynomial and p-norm, a formula such as 3 or '2*ln(N)' [default: 2]
    #[arg(long, value_name = "EXPR")]
    pub(super) p: Option<Expr>,
    /// Set any parameter that `list --learners` shows, or a value that a claim's `for` line chooses
    #[arg(long, value_name = "NAME=EXPR", value_parser = pins::assignment)]
    set: Vec<(String, Value)>,
    /// absolute, square, entropy, linear or pinball:TAU [default: absolute, and square for greedy]
    #[arg(long, value_parser = str::parse::<Loss>)]
    pub(super) loss: Option<Loss>,
    /// Feed an expert learner each expert's advice times the slope of the loss
    #[arg(long)]
    gradient: bool,
    /// Let experts sleep. In a table, an empty or NA cell means that the expert sleeps
    #[arg(long)]
    sleeping: bool,
    /// Where a convex learner plays: ball(R), [A,B]^N, simplex or free [default: its first]
    #[arg(long, value_name = "SET")]
    domain: Option<Set>,
    #[command(flatten)]
    pub(super) linear: linear::Options,
    #[command(flatten)]
    pub(super) feedback: feedback::Options,
}
