//! The words of the wire protocol, as types.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::claim::intern;
use crate::setting::Setting;
use crate::setting::linear::KernelKind;

/// The name of a learner on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Exp3P,
    /// Any other learner, such as `"adahedge"`. [`Algorithm::named`] makes one.
    Other(&'static str),
}

impl Algorithm {
    /// Those that have a variant of their own.
    pub(crate) const ALL: &[Self] = &[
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

    /// The learner that `regretcheck list --learners` shows under this name.
    pub fn named(name: &str) -> Self {
        let known = Self::ALL.iter().find(|known| known.name() == name);
        known.copied().unwrap_or_else(|| Self::Other(intern(name)))
    }

    /// Its name on the wire.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Its name in a sentence.
    pub(super) fn title(self) -> &'static str {
        self.words().1
    }

    /// The setting that the name implies, so that `start` need not state it.
    pub(super) fn setting(self) -> Option<Setting> {
        self.words().2
    }

    fn words(self) -> (&'static str, &'static str, Option<Setting>) {
        use Setting::{Bandit, Classifier, Experts};
        let (name, title, setting) = match self {
            Self::Hedge => ("hedge", "Hedge", Experts),
            Self::Polynomial => ("polynomial", "the polynomial forecaster", Experts),
            Self::Greedy => ("greedy", "the greedy forecaster", Experts),
            Self::Perceptron => ("perceptron", "the Perceptron", Classifier),
            Self::PNorm => ("p-norm", "the p-norm Perceptron", Classifier),
            Self::Winnow => ("winnow", "Winnow", Classifier),
            Self::KernelPerceptron => ("kernel-perceptron", "the kernel Perceptron", Classifier),
            Self::Exp3 => ("exp3", "Exp3", Bandit),
            Self::Exp3Auer => ("exp3-auer", "Exp3", Bandit),
            Self::Exp3P => ("exp3p", "Exp3.P", Bandit),
            Self::Other(name) => return (name, name, None),
        };
        (name, title, Some(setting))
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl Serialize for Algorithm {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Algorithm {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::named(&name))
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
        self.nearest(value)
    }

    /// The nearest value that it holds, however small or large. Only 0 becomes 0.
    pub(crate) fn nearest(self, value: f64) -> f64 {
        let single = if value != 0.0 && value as f32 == 0.0 {
            f32::from_bits(1).copysign(value as f32)
        } else {
            value as f32
        };
        self.either(value, single.into())
    }

    /// The values that it holds on either side of one of them.
    pub(super) fn neighbours(self, value: f64) -> [f64; 2] {
        let singles = [(value as f32).next_down(), (value as f32).next_up()];
        self.either([value.next_down(), value.next_up()], singles.map(f64::from))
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

impl Schedule {
    pub(super) fn named(word: &str) -> Option<Self> {
        [Self::Anytime, Self::SmallLoss].into_iter().find(|known| known.to_string() == word)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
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
