use std::fmt;

use clap::ValueEnum;

use super::Options;
use super::pins::SHORT_FORMS;
use crate::job::{Context, Failure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(in crate::job) enum Name {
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
}

/// The settings, each with its own input and report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::job) enum Family {
    Experts,
    Linear,
}

impl Name {
    pub(in crate::job) fn family(self) -> Family {
        match self {
            Self::Hedge | Self::Polynomial | Self::Greedy => Family::Experts,
            Self::Perceptron | Self::PNorm | Self::Winnow | Self::KernelPerceptron => {
                Family::Linear
            }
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
            "delta" => family == Family::Linear,
            "gamma" | "runs" | "signals" | "budget" | "gradient" | "sleeping" | "domain" => false,
            _ => true,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| out.pad(value.get_name()))
    }
}

pub(in crate::job) fn refuse_flags_foreign_to(
    name: Name,
    options: &Options,
    context: &Context,
) -> Result<(), Failure> {
    let is_parameter = |key: &str| SHORT_FORMS.contains(&key) && name.takes(key);
    let is_set = |key: &&String| !context.given().any(|flag| flag == *key);
    let values = options.values()?;
    // The comparator of a typed bound is no parameter.
    let is_chosen = |key: &str| key == "u" && context.given().any(|flag| flag == "bound");
    if let Some(key) =
        values.keys().filter(is_set).find(|key| !is_parameter(key) && !is_chosen(key))
    {
        return Err(Failure::usage(format!(
            "{name} has no parameter {key:.60} that this command can set"
        )));
    }
    match context.given().find(|flag| !name.takes(flag)) {
        Some(flag) => Err(Failure::usage(format!("{name} has no option --{flag}"))),
        None => Ok(()),
    }
}
