use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Loss;
use crate::limits;
use crate::num::{Expr, ExprError, Field, Number, deserialize_text};
use crate::setting::{self, Value};

/// How the learning rate η is chosen, with λ = ln N.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rate {
    /// √(8λ/n)
    Tuned,
    /// √(2λ/n)
    Taylor,
    /// √(8λ/t)
    Anytime,
    /// min(1, √(λ/L*)), for the best loss before this round
    SmallLoss,
    /// ln(1/β), so that the weights are powers of the rational β
    Base(Number),
    /// A formula of `n`, `N`, `t` and `Lstar`
    Formula(Expr),
}

impl Rate {
    /// Whether η is the same in every round.
    pub fn is_fixed(&self) -> bool {
        match self {
            Self::Tuned | Self::Taylor | Self::Base(_) => true,
            Self::Anytime | Self::SmallLoss => false,
            Self::Formula(formula) => !formula.uses("t") && !formula.uses("Lstar"),
        }
    }

    /// Whether η depends on the experts' losses.
    pub(crate) fn uses_losses(&self) -> bool {
        matches!(self, Self::SmallLoss) || matches!(self, Self::Formula(eta) if eta.uses("Lstar"))
    }
}

impl From<Number> for Rate {
    fn from(eta: Number) -> Self {
        Self::Formula(eta.into())
    }
}

impl FromStr for Rate {
    type Err = ExprError;

    fn from_str(text: &str) -> Result<Self, ExprError> {
        let named = [
            (Self::Tuned, "sqrt(8*ln(N)/n)"),
            (Self::Taylor, "sqrt(2*ln(N)/n)"),
            (Self::Anytime, "sqrt(8*ln(N)/t)"),
            (Self::SmallLoss, "min(1,sqrt(ln(N)/Lstar))"),
        ];
        let formula: Expr = text.parse()?;
        let is_meant = |(rate, spelled_out): &(Self, &str)| {
            formula.is_written(spelled_out) || text.trim().eq_ignore_ascii_case(&rate.to_string())
        };
        match named.into_iter().find(is_meant) {
            Some((rate, _)) => Ok(rate),
            None => formula.allow_only(&["n", "N", "t", "Lstar"]).map(|()| Self::Formula(formula)),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tuned => out.write_str("tuned"),
            Self::Taylor => out.write_str("taylor"),
            Self::Anytime => out.write_str("anytime"),
            Self::SmallLoss => out.write_str("small-loss"),
            Self::Base(beta) => write!(out, "-ln({beta})"),
            Self::Formula(formula) => formula.fmt(out),
        }
    }
}

impl Serialize for Rate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_text(deserializer)
    }
}

/// Which forecaster plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The weighted average under the exponential potential.
    Hedge(Rate),
    /// The weighted average under the polynomial potential, with p a formula of `n` and `N`.
    Polynomial(Expr),
    /// The prediction that makes the exponential potential grow least in the worst case.
    Greedy(Rate),
    /// Any forecaster at all: each round holds its prediction.
    Recorded,
}

impl Algorithm {
    /// The name in commands and witnesses.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Hedge(_) => "hedge",
            Self::Polynomial(_) => "polynomial",
            Self::Greedy(_) => "greedy",
            Self::Recorded => "recorded",
        }
    }

    /// Whether its parameter depends on the number of rounds.
    pub fn sees_horizon(&self) -> bool {
        match (self, self.rate()) {
            (Self::Polynomial(formula), _) | (_, Some(Rate::Formula(formula))) => formula.uses("n"),
            (_, rate) => matches!(rate, Some(Rate::Tuned | Rate::Taylor)),
        }
    }

    /// The learning rate, if the algorithm has one.
    pub fn rate(&self) -> Option<&Rate> {
        match self {
            Self::Hedge(rate) | Self::Greedy(rate) => Some(rate),
            _ => None,
        }
    }
}

/// The span `LO:HI` of a file's unit that is mapped onto [0, 1].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Range {
    lo: Number,
    hi: Number,
}

impl Range {
    /// [0, 1] itself.
    pub(crate) const UNIT: Self = Self { lo: Number::ZERO, hi: Number::ONE };

    pub(crate) fn ends(&self) -> (&Number, &Number) {
        (&self.lo, &self.hi)
    }

    /// The lower end and the width.
    pub(crate) fn offset_and_width<T: Field>(&self) -> (T, T) {
        let width = Number::from(self.hi.to_rational() - self.lo.to_rational());
        (T::of(&self.lo), T::of(&width))
    }
}

impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (lo, hi) = text.split_once(':').ok_or("write a range as LO:HI, such as 0:100")?;
        let end = |text: &str| text.parse().map_err(|cause| format!("{text:?} {cause}"));
        let (lo, hi): (Number, Number) = (end(lo)?, end(hi)?);
        if lo < hi { Ok(Self { lo, hi }) } else { Err("LO must be below HI".to_owned()) }
    }
}

impl TryFrom<String> for Range {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Range> for String {
    fn from(Range { lo, hi }: Range) -> Self {
        format!("{lo}:{hi}")
    }
}

/// Everything about a game that is fixed before its first round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "setting::Setup", into = "setting::Setup")]
#[non_exhaustive]
pub struct Setup {
    /// Which forecaster plays.
    pub algorithm: Algorithm,
    /// The number of experts, N.
    pub size: usize,
    /// The loss.
    pub loss: Loss,
    /// The n that a tuning sees, if the game may stop before it.
    pub horizon: Option<usize>,
    /// The span that is mapped onto [0, 1], if it is not [0, 1].
    pub range: Option<Range>,
}

impl Setup {
    /// A game on [0, 1] whose horizon is its length.
    pub fn new(algorithm: Algorithm, size: usize, loss: Loss) -> Self {
        Self { algorithm, size, loss, horizon: None, range: None }
    }

    /// Refuses options that make no game.
    pub(crate) fn validate(&self) -> Result<(), String> {
        if !(1..=limits::SIZE).contains(&self.size) {
            return Err(format!("the number of experts must be from 1 to {}", limits::SIZE));
        }
        match (&self.algorithm, self.loss) {
            (Algorithm::Greedy(_) | Algorithm::Recorded, loss) if !loss.has_advice() => {
                Err(format!("{} needs advice, which linear loss lacks", self.algorithm.name()))
            }
            (Algorithm::Polynomial(p), _) => p.allow_only(&["n", "N"]).map_err(|e| e.to_string()),
            (Algorithm::Hedge(Rate::Base(beta)) | Algorithm::Greedy(Rate::Base(beta)), _)
                if *beta <= Number::ZERO || *beta >= Number::ONE =>
            {
                Err(format!("beta must lie strictly between 0 and 1, and {beta} does not"))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, {} loss", self.algorithm.name(), self.loss)?;
        match (&self.algorithm, self.algorithm.rate()) {
            (Algorithm::Polynomial(p), _) => write!(out, ", p = {p}"),
            (_, Some(Rate::Base(beta))) => write!(out, ", β = {beta}"),
            (_, Some(Rate::Formula(eta))) => write!(out, ", η = {eta}"),
            (_, Some(named)) => write!(out, ", {named} η"),
            (_, None) => Ok(()),
        }
    }
}

impl From<Setup> for setting::Setup {
    fn from(Setup { algorithm, size, loss, horizon, range }: Setup) -> Self {
        let setup = Self { loss: Some(loss), horizon, range, ..Self::new(algorithm.name(), size) };
        let text = |value: &dyn fmt::Display| Value::Text(value.to_string());
        match (&algorithm, algorithm.rate()) {
            (Algorithm::Polynomial(p), _) => setup.with("p", text(p)),
            (_, Some(Rate::Base(beta))) => setup.with("beta", beta.clone()),
            (_, Some(rate @ (Rate::Anytime | Rate::SmallLoss))) => {
                setup.with("schedule", text(rate))
            }
            (_, Some(rate)) => setup.with("eta", text(rate)),
            (_, None) => setup,
        }
    }
}

impl TryFrom<setting::Setup> for Setup {
    type Error = String;

    fn try_from(setup: setting::Setup) -> Result<Self, String> {
        let text = |name: &str| setup.parameters.get(name).map(Value::to_string);
        let mut rates = Vec::new();
        for name in ["eta", "schedule"] {
            let rate = text(name).map(|rate| rate.parse()).transpose();
            rates.extend(rate.map_err(|cause| format!("{name}: {cause}"))?);
        }
        let beta = text("beta").map(|beta| beta.parse()).transpose();
        rates.extend(beta.map_err(|cause| format!("beta {cause}"))?.map(Rate::Base));
        let p = text("p").map(|p| p.parse()).transpose().map_err(|cause| format!("p: {cause}"))?;
        let algorithm = match (setup.algorithm.as_str(), rates.pop(), rates.pop(), p) {
            ("hedge", rate, None, None) => Algorithm::Hedge(rate.unwrap_or(Rate::Tuned)),
            ("greedy", Some(rate), None, None) => Algorithm::Greedy(rate),
            ("polynomial", None, _, Some(p)) => Algorithm::Polynomial(p),
            ("recorded", None, _, None) => Algorithm::Recorded,
            ("hedge" | "greedy", ..) => Err("give one of \"eta\", \"schedule\" and \"beta\"")?,
            ("polynomial", ..) => Err("polynomial takes \"p\" and no rate")?,
            (other, ..) => Err(format!("{other:?} is no forecaster with expert advice"))?,
        };
        if setup.gradient || setup.sleeping {
            return Err("this claim is about a forecaster without a wrapper".to_owned());
        }
        let loss = setup.loss.ok_or("missing field `loss`")?;
        Ok(Self { algorithm, size: setup.size, loss, horizon: setup.horizon, range: setup.range })
    }
}
