//! A rate for Winnow that is tuned to the whole game and to its comparator.

use std::borrow::Cow;

use super::{Measures, MistakeDriven, Norms, Tuning};
use crate::learner::{Fault, Learner};
use crate::num::{Expr, Number, Precise, Real};
use crate::setting::linear::{Example, Vector};
use crate::setting::{Game, Round, Setup, Value, Values};

/// The rate of `winnow-tuned`.
const TUNED: &str = "2/(U*X^2*(1+sqrt(1+2*D/(U^2*X^2*ln(N)))))";

impl MistakeDriven {
    /// Whether the setup leaves η to be tuned as `winnow-tuned` does it.
    pub(crate) fn is_tuned(self, setup: &Setup) -> bool {
        let is_tuned = |eta: &Value| eta.to_string().eq_ignore_ascii_case("tuned");
        self == Self::Winnow && setup.parameters.get("eta").is_none_or(is_tuned)
    }

    /// Winnow's rate, unless it is a number.
    fn rate(self, setup: &Setup) -> Option<Expr> {
        match setup.parameters.get("eta") {
            _ if self.is_tuned(setup) => TUNED.parse().ok(),
            Some(Value::Text(text)) if self == Self::Winnow => text.parse().ok(),
            _ => None,
        }
    }

    /// Whether η depends on a comparator.
    pub(crate) fn needs_comparator(self, setup: &Setup) -> bool {
        self.rate(setup).is_some_and(|rate| rate.uses("U") || rate.uses("D"))
    }

    /// Whether η depends on examples that are still to come.
    pub(crate) fn looks_ahead(self, setup: &Setup) -> bool {
        self.rate(setup).is_some_and(|rate| ["X", "U", "D"].iter().any(|name| rate.uses(name)))
    }
}

/// What such a rate may refer to.
pub(crate) struct Hindsight {
    /// X, the largest magnitude of a coordinate.
    pub(crate) radius: Number,
    /// U, the comparator's ‖u‖₁.
    pub(crate) length: Number,
    /// D, its hinge loss.
    pub(crate) hinge: Number,
}

impl Hindsight {
    /// The measures of `u` on every pass over the examples. Each is rounded up if `T` encloses it.
    pub(crate) fn of<T: Real>(
        setup: &Setup,
        u: Option<&Value>,
        examples: &[Example],
    ) -> Result<Self, Fault> {
        if u.is_none() && MistakeDriven::Winnow.needs_comparator(setup) {
            return Err(Fault::Invalid("this η needs a comparator".to_owned()));
        }
        let zero = Value::Sparse(Vector::default());
        let measures = Measures::<T>::of(Norms::Maximum, setup, u.unwrap_or(&zero), examples)?;
        let above = |value: &T| {
            let too_large = || "the examples are too large to tune η to".to_owned();
            value.quantity().hi().cloned().ok_or_else(too_large)
        };
        Ok(Self {
            radius: above(&measures.radius())?,
            length: above(&measures.length)?,
            hinge: above(&measures.hinge)?,
        })
    }

    /// The same on the rounds of a game, exactly.
    pub(crate) fn of_game(game: &Game) -> Result<Self, Fault> {
        let examples = Vec::from_iter(game.rounds.iter().filter_map(Round::example));
        Self::of::<Precise>(&game.setup, game.chosen.get("u"), &examples)
    }

    /// The same with U and D a little larger, so that intervals of doubles can confirm that they are
    /// bounds, in whichever order they add up so many rounds.
    #[cfg(feature = "cli")]
    pub(crate) fn loosened(self, rounds: usize) -> Self {
        let above = |value: Number| {
            let raised = value.to_f64() * (1.0 + 1e-9 + 1e-15 * rounds as f64);
            format!("{raised:.11e}").parse().unwrap_or(Number::ZERO).max(value)
        };
        Self { length: above(self.length), hinge: above(self.hinge), ..self }
    }

    /// The same as the parameters of `winnow-tuned`.
    pub(crate) fn parameters(&self) -> Values {
        let named = [("X", &self.radius), ("U", &self.length), ("Dbar", &self.hinge)];
        named.into_iter().map(|(name, value)| (name.to_owned(), value.clone().into())).collect()
    }

    /// Winnow's setup, with these values put into its rate.
    pub(crate) fn tune(&self, setup: &Setup) -> Result<Setup, Fault> {
        let kind = MistakeDriven::Winnow;
        let Some(rate) = kind.rate(setup) else { return Ok(setup.clone()) };
        let text = rate.rewritten(&|name| match name {
            "X" => Some(format!("({})", self.radius)),
            "U" => Some(format!("({})", self.length)),
            "D" => Some(format!("({})", self.hinge)),
            _ => None,
        });
        let tuned = Setup { has_hindsight: true, ..setup.clone().with("eta", text.as_str()) };
        match Tuning::of(kind, &tuned) {
            Ok(_) => Ok(tuned),
            Err(_) if kind.is_tuned(setup) => {
                Err("the tuned η needs d ≥ 2, and u and some x other than 0".to_owned().into())
            }
            Err(fault) => Err(fault),
        }
    }
}

impl Learner {
    /// Whether it is Winnow with a rate that needs hindsight.
    pub(crate) fn looks_ahead(&self, setup: &Setup) -> bool {
        MistakeDriven::of(self).is_some_and(|kind| kind.looks_ahead(setup))
    }

    /// The setup under which it plays a game. A rate that needs hindsight gets its value.
    pub(crate) fn setup_in<'a>(&self, game: &'a Game) -> Result<Cow<'a, Setup>, Fault> {
        if !self.looks_ahead(&game.setup) {
            return Ok(Cow::Borrowed(&game.setup));
        }
        let setup = Setup { horizon: Some(game.horizon()), ..game.setup.clone() };
        Hindsight::of_game(game)?.tune(&setup).map(Cow::Owned)
    }
}
