//! The choices that a run is made of.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::setting::linear::KernelKind;

/// An algorithm whose implementations can be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Algorithm {
    /// The exponentially weighted average.
    Hedge,
    /// The polynomially weighted average.
    Polynomial,
    /// The greedy forecaster for mixable losses.
    Greedy,
    /// The Perceptron.
    Perceptron,
    /// The p-norm Perceptron.
    PNorm,
    /// Winnow, with weights exp(ηRᵢ).
    Winnow,
    /// The kernel Perceptron.
    KernelPerceptron,
    /// Exp3 on estimated losses.
    Exp3,
    /// Exp3 on estimated gains, with exploration γ and η = γ/N.
    Exp3Auer,
    /// Exp3.P.
    #[serde(rename = "exp3p")]
    Exp3P,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Experts,
    Linear,
    Bandit,
}

impl Algorithm {
    /// Every one of them.
    pub const ALL: &[Self] = &[
        Self::Hedge,
        Self::Polynomial,
        Self::Greedy,
        Self::Perceptron,
        Self::PNorm,
        Self::Winnow,
        Self::KernelPerceptron,
        Self::Exp3,
        Self::Exp3Auer,
        Self::Exp3P,
    ];

    pub(crate) fn family(self) -> Family {
        match self {
            Self::Hedge | Self::Polynomial | Self::Greedy => Family::Experts,
            Self::Exp3 | Self::Exp3Auer | Self::Exp3P => Family::Bandit,
            _ => Family::Linear,
        }
    }

    /// The name in a sentence.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Hedge => "Hedge",
            Self::Polynomial => "the polynomial forecaster",
            Self::Greedy => "the greedy forecaster",
            Self::Perceptron => "the Perceptron",
            Self::PNorm => "the p-norm Perceptron",
            Self::Winnow => "Winnow",
            Self::KernelPerceptron => "the kernel Perceptron",
            Self::Exp3 | Self::Exp3Auer => "Exp3",
            Self::Exp3P => "Exp3.P",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// The floating-point format in which a subject computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Precision {
    /// Doubles
    #[default]
    F64,
    /// Singles
    F32,
}

impl Precision {
    /// The first value for doubles and the second for singles.
    pub(crate) fn either<T>(self, double: T, single: T) -> T {
        if self == Self::F64 { double } else { single }
    }

    /// Twice the largest relative error of one operation.
    pub(crate) fn epsilon(self) -> f64 {
        self.either(f64::EPSILON, f32::EPSILON.into())
    }

    /// Below this, underflow may cost a result its digits.
    pub(crate) fn tiny(self) -> f64 {
        self.either(f64::MIN_POSITIVE, f32::MIN_POSITIVE.into()) / self.epsilon()
    }

    /// About the largest argument that `exp` survives, of either sign.
    pub(crate) fn exp_range(self) -> f64 {
        self.either(700.0, 85.0)
    }

    /// Values on the wire are 0 or within two to the power of plus or minus this.
    pub(crate) fn reach(self) -> i32 {
        self.either(40, 20)
    }

    /// The nearest value that may be sent.
    pub(crate) fn fit(self, value: f64) -> f64 {
        let top = 2f64.powi(self.reach());
        let value = if value.abs() >= top.recip() { value.clamp(-top, top) } else { 0.0 };
        self.either(value, (value as f32).into())
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// A learning rate that changes from round to round, with λ = ln N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Schedule {
    /// √(8λ/t)
    Anytime,
    /// min(1, √(λ/L*)), for the best loss before this round
    SmallLoss,
}

/// A kernel, written as its flag is, but with G as a plain decimal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Kernel {
    /// x·z
    Linear,
    /// (1 + x·z)^K
    Polynomial(u32),
    /// exp(−G‖x − z‖²)
    Gaussian(f64),
}

impl From<&KernelKind> for Kernel {
    fn from(kind: &KernelKind) -> Self {
        match kind {
            KernelKind::Linear => Self::Linear,
            KernelKind::Polynomial(degree) => Self::Polynomial(*degree),
            KernelKind::Gaussian(g) => Self::Gaussian(g.to_f64()),
        }
    }
}

impl TryFrom<String> for Kernel {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(|kind| Self::from(&kind))
    }
}

impl From<Kernel> for String {
    fn from(kernel: Kernel) -> Self {
        match kernel {
            Kernel::Linear => "linear".to_owned(),
            Kernel::Polynomial(degree) => format!("poly:{degree}"),
            Kernel::Gaussian(g) => format!("gaussian:{g}"),
        }
    }
}
