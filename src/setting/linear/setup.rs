use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Tie, Vector};
use crate::limits::input::{FEATURES, KERNEL_DEGREE};
use crate::num::{Expr, ExprError, Field, Number, Rational};

/// A built-in kernel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KernelKind {
    /// x·z
    Linear,
    /// (1 + x·z)^K
    Polynomial(u32),
    /// exp(−G‖x − z‖²)
    Gaussian(Number),
}

impl KernelKind {
    fn validate(&self) -> Result<(), String> {
        match self {
            Self::Polynomial(degree) if !(1..=KERNEL_DEGREE).contains(degree) => {
                Err(format!("the K of poly:K must be a whole number from 1 to {KERNEL_DEGREE}"))
            }
            Self::Gaussian(g) if *g <= Number::ZERO => {
                Err("the G of gaussian:G must be positive".to_owned())
            }
            _ => Ok(()),
        }
    }
}

impl FromStr for KernelKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        let kernel = match text.split_once(':') {
            None if text == "linear" => Self::Linear,
            Some(("poly", degree)) => Self::Polynomial(degree.trim().parse().unwrap_or(0)),
            Some(("gaussian", g)) => {
                Self::Gaussian(g.parse().map_err(|cause| format!("{g:?} {cause}"))?)
            }
            _ => Err("the kernels are linear, poly:K and gaussian:G, such as gaussian:1/2")?,
        };
        kernel.validate().map(|()| kernel)
    }
}

impl fmt::Display for KernelKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Linear => out.write_str("linear"),
            Self::Polynomial(degree) => write!(out, "poly:{degree}"),
            Self::Gaussian(g) => write!(out, "gaussian:{g}"),
        }
    }
}

/// How Winnow's learning rate is chosen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Eta {
    /// The rate of `winnow-tuned` for the comparator and this D̄, or else its own hinge loss.
    Tuned(Option<Number>),
    /// A formula of `n`, `d`, `X`, and the comparator's `U` and `D`.
    Formula(Expr),
}

impl From<Number> for Eta {
    fn from(eta: Number) -> Self {
        Self::Formula(eta.into())
    }
}

impl FromStr for Eta {
    type Err = ExprError;

    fn from_str(text: &str) -> Result<Self, ExprError> {
        if text.trim().eq_ignore_ascii_case("tuned") {
            return Ok(Self::Tuned(None));
        }
        let formula: Expr = text.parse()?;
        formula.allow_only(&["n", "d", "X", "U", "D"]).map(|()| Self::Formula(formula))
    }
}

impl fmt::Display for Eta {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tuned(_) => out.write_str("tuned"),
            Self::Formula(formula) => formula.fmt(out),
        }
    }
}

/// Which classifier plays. R is the sum of y·x over its mistakes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The weights are R.
    Perceptron,
    /// The weights are sgn(Rᵢ)|Rᵢ|^(p−1), with p a formula of `n` and `d`.
    PNorm(Expr),
    /// The weights are exp(ηRᵢ).
    Winnow(Eta),
    /// The score is the sum of y·K(x, ·) over the mistakes.
    Kernel(KernelKind),
}

impl Algorithm {
    pub(crate) const NAMES: [&str; 4] = ["perceptron", "p-norm", "winnow", "kernel-perceptron"];

    /// The name in commands and witnesses.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Perceptron => "perceptron",
            Self::PNorm(_) => "p-norm",
            Self::Winnow(_) => "winnow",
            Self::Kernel(_) => "kernel-perceptron",
        }
    }

    /// Whether η depends on a comparator.
    pub fn needs_comparator(&self) -> bool {
        match self {
            Self::Winnow(Eta::Formula(eta)) => eta.uses("U") || eta.uses("D"),
            other => matches!(other, Self::Winnow(Eta::Tuned(_))),
        }
    }

    /// Whether η depends on examples that are still to come.
    pub fn looks_ahead(&self) -> bool {
        self.needs_comparator() || matches!(self, Self::Winnow(Eta::Formula(eta)) if eta.uses("X"))
    }
}

/// Everything about a classifier that is fixed before its first round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "super::stored::StoredSetup", into = "super::stored::StoredSetup")]
#[non_exhaustive]
pub struct Setup {
    /// Which classifier plays.
    pub algorithm: Algorithm,
    /// The number of features, before any intercept or doubling.
    pub size: usize,
    /// What a zero score means.
    pub tie: Tie,
    /// Whether a constant 1 is appended to each instance.
    pub intercept: bool,
    /// Whether each instance is then doubled to (x, −x).
    pub signed: bool,
    /// How often the examples are gone through.
    pub passes: usize,
}

impl Setup {
    /// One pass over the plain instances, with every tie a mistake.
    pub fn new(algorithm: Algorithm, size: usize) -> Self {
        Self { algorithm, size, tie: Tie::Mistake, intercept: false, signed: false, passes: 1 }
    }

    /// The number of a comparator's weights: the features and the intercept.
    pub fn weights(&self) -> usize {
        self.size + usize::from(self.intercept)
    }

    /// The dimension d in which the classifier works, after the intercept and doubling.
    pub fn dimension(&self) -> usize {
        self.weights() * (1 + usize::from(self.signed))
    }

    /// The instance that the classifier sees for these features.
    pub fn instance(&self, x: &Vector) -> Vector {
        if !self.intercept && !self.signed {
            return x.clone();
        }
        let constant = self.intercept.then_some((self.size, Number::ONE));
        let plain = x.entries().map(|(index, value)| (index, value.clone())).chain(constant);
        let mirror = self.signed.then(|| plain.clone()).into_iter().flatten();
        Vector::rising(plain.chain(mirror.map(|(index, value)| (index + self.weights(), -&value))))
    }

    /// The weights of least norm that give every instance the score that `u` gives its features.
    /// Winnow's are not negative.
    pub(crate) fn lifted(&self, u: &Vector) -> Vector {
        if !self.signed {
            return u.clone();
        }
        let share = |value: Number| match self.algorithm {
            Algorithm::Winnow(_) => value.max(Number::ZERO),
            _ => Number::from(value.to_rational() / Rational::int(2)),
        };
        let plain = u.entries().map(|(index, value)| (index, share(value.clone())));
        let mirror = u.entries().map(|(index, value)| (index + self.weights(), share(-value)));
        Vector::rising(plain.chain(mirror))
    }

    /// Refuses options that make no classifier.
    pub(crate) fn validate(&self) -> Result<(), String> {
        if !(1..=FEATURES).contains(&self.size) {
            return Err(format!("the number of features must be from 1 to {FEATURES}"));
        }
        match &self.algorithm {
            _ if self.passes == 0 => Err("there must be at least one pass".to_owned()),
            Algorithm::PNorm(p) => p.allow_only(&["n", "d"]).map_err(|cause| cause.to_string()),
            Algorithm::Kernel(kernel) => kernel.validate(),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.algorithm.name())?;
        match &self.algorithm {
            Algorithm::Perceptron => Ok(()),
            Algorithm::PNorm(p) => write!(out, ", p = {p}"),
            Algorithm::Winnow(Eta::Tuned(_)) => write!(out, ", tuned η"),
            Algorithm::Winnow(eta) => write!(out, ", η = {eta}"),
            Algorithm::Kernel(kernel) => write!(out, ", {kernel} kernel"),
        }?;
        let options = [
            (self.intercept, "intercept".to_owned()),
            (self.signed, "signed".to_owned()),
            (self.tie != Tie::Mistake, format!("ties go to {}", self.tie)),
            (self.passes > 1, format!("{} passes", self.passes)),
        ];
        for option in options.iter().filter(|option| option.0) {
            write!(out, ", {}", option.1)?;
        }
        Ok(())
    }
}
