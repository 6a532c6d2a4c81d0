//! The learning rate of Hedge and of the greedy forecaster, in each of its spellings.

use std::str::FromStr;

use super::greedy;
use crate::num::{Expr, ExprError, Number};
use crate::setting::{Setup, Value};

/// How the learning rate η is chosen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rate {
    Named(Named),
    /// ln(1/β), so that the weights are powers of the rational β.
    Base(Number),
    /// A formula of `n`, `N`, `t` and `Lstar`.
    Formula(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Named {
    Tuned,
    Taylor,
    Anytime,
    SmallLoss,
}

impl Named {
    const ALL: [Self; 4] = [Self::Tuned, Self::Taylor, Self::Anytime, Self::SmallLoss];

    fn word(self) -> &'static str {
        match self {
            Self::Tuned => "tuned",
            Self::Taylor => "taylor",
            Self::Anytime => "anytime",
            Self::SmallLoss => "small-loss",
        }
    }

    fn formula(self) -> &'static str {
        match self {
            Self::Tuned => "sqrt(8*ln(N)/n)",
            Self::Taylor => "sqrt(2*ln(N)/n)",
            Self::Anytime => "sqrt(8*ln(N)/t)",
            Self::SmallLoss => "min(1,sqrt(ln(N)/Lstar))",
        }
    }
}

impl Rate {
    /// The rate in a setup of Hedge or of the greedy forecaster. Any other learner has none.
    pub(crate) fn of(setup: &Setup) -> Result<Option<Self>, String> {
        let usual = match setup.algorithm.as_str() {
            "hedge" => Named::Tuned.word(),
            "greedy" => greedy::usual_rate(setup.expert_loss()),
            _ => return Ok(None),
        };
        let given = ["eta", "schedule", "beta"].map(|name| setup.parameters.get(name));
        let text = match given {
            [None, None, None] => usual.to_owned(),
            [Some(rate), None, None] | [None, Some(rate), None] => rate.to_string(),
            [None, None, Some(beta)] => return Self::base(beta).map(Some),
            _ => return Err("give one of \"eta\", \"schedule\" and \"beta\"".to_owned()),
        };
        text.parse().map(Some).map_err(|cause| format!("eta: {cause}"))
    }

    fn base(beta: &Value) -> Result<Self, String> {
        let Ok(beta) = beta.to_string().parse::<Number>() else {
            // The η of a formula is positive just where β lies between 0 and 1.
            let rate = beta.to_string().parse().and_then(|_: Expr| format!("-ln({beta})").parse());
            return rate.map_err(|cause| format!("beta: {cause}"));
        };
        if Number::ZERO < beta && beta < Number::ONE {
            Ok(Self::Base(beta))
        } else {
            Err(format!("beta must lie strictly between 0 and 1, and {beta} does not"))
        }
    }

    /// Whether η depends on this variable: `n`, `t` or `Lstar`.
    pub(crate) fn uses(&self, variable: &str) -> bool {
        match self {
            Self::Named(Named::Tuned | Named::Taylor) => variable == "n",
            Self::Named(Named::Anytime) => variable == "t",
            Self::Named(Named::SmallLoss) => variable == "Lstar",
            Self::Base(_) => false,
            Self::Formula(formula) => formula.uses(variable),
        }
    }

    /// Whether η is the same in every round.
    pub(crate) fn is_fixed(&self) -> bool {
        !self.uses("t") && !self.uses("Lstar")
    }

    /// η as a formula.
    pub(crate) fn formula(&self) -> String {
        match self {
            Self::Named(named) => named.formula().to_owned(),
            Self::Base(beta) => format!("-ln({beta})"),
            Self::Formula(formula) => formula.to_string(),
        }
    }

    /// The parameter and the value by which reports and witnesses name it.
    pub(crate) fn parameter(&self) -> (String, Value) {
        let (name, value) = match self {
            Self::Named(named) if self.is_fixed() => ("eta", Value::Text(named.word().to_owned())),
            Self::Named(named) => ("schedule", Value::Text(named.word().to_owned())),
            Self::Base(beta) => ("beta", beta.clone().into()),
            Self::Formula(formula) => ("eta", Value::Text(formula.to_string())),
        };
        (name.to_owned(), value)
    }
}

impl FromStr for Rate {
    type Err = ExprError;

    fn from_str(text: &str) -> Result<Self, ExprError> {
        let formula: Expr = text.parse()?;
        let is_meant = |named: &Named| {
            named.formula().parse().is_ok_and(|own: Expr| own == formula)
                || text.trim().eq_ignore_ascii_case(named.word())
        };
        match Named::ALL.into_iter().find(is_meant) {
            Some(named) => Ok(Self::Named(named)),
            None => formula.allow_only(&["n", "N", "t", "Lstar"]).map(|()| Self::Formula(formula)),
        }
    }
}
