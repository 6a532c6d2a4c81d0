//! The options that choose an algorithm, shared by every command that takes one.

mod experts;
pub(super) mod feedback;
pub(super) mod linear;

use std::fmt;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, ValueEnum};

use super::Failure;
use crate::io::{Columns, Encoding, InputError, Source};
use crate::num::{Expr, Number};
use crate::setting::experts::{Loss, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Name {
    /// Exponentially weighted average of experts
    Hedge,
    /// Polynomially weighted average; p = 2 is regret matching
    Polynomial,
    /// The greedy forecaster for mixable losses
    Greedy,
    /// The Perceptron
    Perceptron,
    /// The p-norm Perceptron
    PNorm,
    /// Winnow on the scaled simplex
    Winnow,
    /// The kernel Perceptron
    KernelPerceptron,
    /// Exp3 on estimated losses
    Exp3,
    /// Exp3 on estimated gains, with exploration
    Exp3Auer,
    /// Exp3.P, with a bound that holds with high probability
    #[value(name = "exp3p")]
    Exp3P,
    /// Hedge on a budget of labels
    LabelEfficient,
    /// Hedge on losses estimated from a feedback matrix
    PartialMonitoring,
}

/// The settings, each with its own input and report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Experts,
    Linear,
    Feedback,
}

impl Name {
    pub(super) fn family(self) -> Family {
        match self {
            Self::Hedge | Self::Polynomial | Self::Greedy => Family::Experts,
            Self::Perceptron | Self::PNorm | Self::Winnow | Self::KernelPerceptron => {
                Family::Linear
            }
            _ => Family::Feedback,
        }
    }

    /// Whether a flag means anything to this algorithm. Flags that are not named here always do.
    fn takes(self, flag: &str) -> bool {
        let family = self.family();
        match flag {
            "eta" => !matches!(
                self,
                Self::Polynomial | Self::Perceptron | Self::PNorm | Self::KernelPerceptron
            ),
            "p" => matches!(self, Self::Polynomial | Self::PNorm),
            "beta" => matches!(self, Self::Hedge | Self::Greedy),
            "loss" | "range" => family != Family::Linear,
            "kernel" => self == Self::KernelPerceptron,
            "tie" | "intercept" | "passes" | "signed" | "positive" | "comparator" | "select" => {
                family == Family::Linear
            }
            "gamma" | "runs" => family == Family::Feedback,
            "signals" => self == Self::PartialMonitoring,
            "delta" => family != Family::Experts,
            "budget" => self == Self::LabelEfficient,
            _ => true,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| out.pad(value.get_name()))
    }
}

/// Refuses a flag that the chosen algorithm would silently ignore.
pub(super) fn refuse_foreign_flags(matches: &ArgMatches) -> Result<(), Failure> {
    let Some((_, command)) = matches.subcommand() else { return Ok(()) };
    match command.try_get_one::<Name>("algorithm") {
        Ok(Some(name)) => refuse_flags_foreign_to(*name, command),
        _ => Ok(()),
    }
}

pub(super) fn refuse_flags_foreign_to(name: Name, command: &ArgMatches) -> Result<(), Failure> {
    let is_given = |flag: &&str| command.value_source(flag) == Some(ValueSource::CommandLine);
    match command.ids().map(|id| id.as_str()).filter(is_given).find(|flag| !name.takes(flag)) {
        Some(flag) => Err(Failure::usage(format!("{name} has no option --{flag}"))),
        None => Ok(()),
    }
}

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
    #[arg(long, value_name = "Q", conflicts_with = "eta")]
    pub(super) beta: Option<Number>,
    /// The exponent of polynomial and p-norm, a formula such as 3 or '2*ln(N)' [default: 2]
    #[arg(long, value_name = "EXPR")]
    pub(super) p: Option<Expr>,
    /// absolute, square, entropy, linear or pinball:TAU [default: absolute, and square for greedy]
    #[arg(long)]
    pub(super) loss: Option<Loss>,
    #[command(flatten)]
    pub(super) linear: linear::Options,
    #[command(flatten)]
    pub(super) feedback: feedback::Options,
}

/// How to read a table.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(super) struct TableOptions {
    /// The column of outcomes or labels [default: y, outcome, label or target, else the last]
    #[arg(long, value_name = "COLUMN")]
    pub(super) outcome: Option<String>,
    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(super) ignore: Vec<String>,
    /// Map advice and outcomes from this span onto [0,1]
    #[arg(long, value_name = "LO:HI", allow_hyphen_values = true)]
    pub(super) range: Option<Range>,
    #[command(flatten)]
    pub(super) format: FileFormat,
}

/// What a file cannot say about itself.
#[derive(clap::Args)]
pub(super) struct FileFormat {
    /// Read the first row as the names of the columns, whatever it looks like
    #[arg(long, overrides_with = "no_header")]
    header: bool,
    /// Read the first row as data
    #[arg(long)]
    no_header: bool,
    /// The file's encoding, such as windows-1252 or gbk [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl FileFormat {
    pub(super) fn open(&self, path: &Path) -> Result<Source, InputError> {
        let has_header = (self.header || self.no_header).then_some(self.header);
        Ok(Source::open(path)?.with_encoding(self.encoding).with_header(has_header))
    }
}

impl TableOptions {
    /// The file of rounds, to be read as the flags say.
    pub(super) fn open(&self, path: &Path) -> Result<Source, InputError> {
        self.format.open(path)
    }

    /// Under linear loss every column is an action, and there is no outcome.
    pub(super) fn columns(&self, has_outcome: bool) -> Columns {
        let (outcome, ignore) = (self.outcome.clone(), self.ignore.clone());
        Columns { outcome, ignore, has_outcome, ..Columns::default() }
    }
}
