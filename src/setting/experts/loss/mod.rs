//! The losses of prediction with expert advice.
//!
//! A loss is a type that implements [`Function`], and a line in the list below. Other code asks
//! for its [`Facts`], never for its name.

mod pinball;
mod standard;

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::num::{Field, Real};

/// The values that advice and predictions may take under a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Advice {
    /// There is no advice: a round gives each action's loss.
    None,
    /// From 0 to 1. The loss also has a value beyond them.
    Closed,
    /// Strictly between 0 and 1. The loss has no value elsewhere.
    Open,
    /// 0 or 1.
    Bits,
}

/// What theorems and searches need to know about a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facts {
    /// Whether it is convex in the prediction.
    pub is_convex: bool,
    /// Whether it lies in [0, 1] when the prediction and the outcome do.
    pub is_bounded: bool,
    /// Whether it stays the same when the prediction p and the outcome y become 1 − p and 1 − y.
    pub is_symmetric: bool,
    /// The values that advice may take.
    pub advice: Advice,
}

/// The formulas and facts of one loss, for a prediction p and an outcome y.
trait Function {
    /// The name in `--loss`, in witnesses and on the wire.
    const NAME: &str;
    const FACTS: Facts;

    /// The value, if it needs no logarithm.
    fn rational<T: Field>(&self, p: &T, y: &T) -> Option<T>;

    #[inline(always)]
    fn value<T: Real>(&self, p: &T, y: &T) -> T {
        self.rational(p, y).unwrap_or_else(|| T::zero() / T::zero())
    }

    /// The derivative in p. `side` is the sign of p − y, which a loss with a kink needs.
    fn slope<T: Field>(&self, p: &T, y: &T, side: Option<Ordering>) -> Option<T>;

    /// The same loss in a unit in which [0, 1] is `width` long is this many times as large.
    fn unit<T: Field>(&self, width: &T) -> Option<T> {
        Some(width.clone())
    }
}

macro_rules! losses {
    ($($(#[$doc:meta])* $name:ident $(($argument:ident: $type:ty))? in $file:ident,)*) => {
        /// What a prediction p costs once the outcome y is known.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        #[non_exhaustive]
        pub enum Loss {
            $($(#[$doc])* $name $(($type))?,)*
        }

        /// Evaluates `$body` with `$function` bound to the loss's own type.
        macro_rules! with_function {
            ($loss:expr, $function:ident => $body:expr) => {
                match $loss {
                    $(Loss::$name $(($argument))? => {
                        let $function = $file::$name $(($argument))?;
                        $body
                    })*
                }
            };
        }

        impl FromStr for Loss {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let text = text.trim().to_ascii_lowercase();
                let (name, argument) = text.split_once(':').unwrap_or((&text, ""));
                $(if name == $file::$name::NAME {
                    let loss = Self::$name $((argument.parse::<$type>()?))?;
                    let takes_argument = loss.to_string().contains(':');
                    if !takes_argument && name != text {
                        return Err(format!("{name} loss has no parameter"));
                    }
                    return Ok(loss);
                })*
                Err(format!("the losses are {}", [$($file::$name::NAME),*].join(", ")))
            }
        }

        impl fmt::Display for Loss {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.pad(&match self {
                    $(Self::$name $(($argument))? => {
                        [$file::$name::NAME $(, &$argument.to_string())?].join(":")
                    })*
                })
            }
        }
    };
}

losses! {
    /// |p − y|
    Absolute in standard,
    /// (p − y)²
    Square in standard,
    /// Relative entropy, y ln(y/p) + (1−y) ln((1−y)/(1−p)); advice lies strictly between 0 and 1
    Entropy in standard,
    /// No advice: each column is an action's loss, and the play is a distribution over actions
    Linear in standard,
    /// 1 for a wrong bit. It is not convex.
    ZeroOne in standard,
    /// (1{y < p} − τ)(p − y), whose mean is least at the τ-quantile of y
    Pinball(tau: pinball::Quantile) in pinball,
}

fn facts_of<F: Function>(_: F) -> Facts {
    F::FACTS
}

impl Loss {
    /// The losses without a parameter that are convex in the prediction.
    pub(crate) const CONVEX: [Self; 4] =
        [Self::Linear, Self::Absolute, Self::Square, Self::Entropy];

    /// What is known about it.
    pub fn facts(self) -> Facts {
        with_function!(self, function => facts_of(function))
    }

    /// Whether a round has advice and an outcome, and not just the actions' losses.
    pub(crate) fn has_advice(self) -> bool {
        self.facts().advice != Advice::None
    }

    /// The loss of `prediction` on `outcome`. Under linear loss a prediction is its own loss.
    pub fn of<T: Real>(self, prediction: &T, outcome: &T) -> T {
        with_function!(self, function => function.value(prediction, outcome))
    }

    /// The loss of each value. The choice of formula stays outside the loop.
    pub(crate) fn of_each<T: Real>(self, values: &[T], outcome: &T) -> Vec<T> {
        with_function!(self, function => {
            values.iter().map(|value| function.value(value, outcome)).collect()
        })
    }

    /// The same as [`of`](Self::of) in any field, or `None` for a loss that needs logarithms.
    pub fn without_logs<T: Field>(self, prediction: &T, outcome: &T) -> Option<T> {
        with_function!(self, function => function.rational(prediction, outcome))
    }

    /// The derivative in the prediction, or `None` if `T` cannot tell the side of a kink.
    pub(crate) fn slope<T: Field>(self, prediction: &T, outcome: &T) -> Option<T> {
        self.slope_on(prediction, outcome, (prediction.clone() - outcome).sign())
    }

    /// The same, given the sign of `prediction − outcome`.
    pub(crate) fn slope_on<T: Field>(self, p: &T, y: &T, side: Option<Ordering>) -> Option<T> {
        with_function!(self, function => function.slope(p, y, side))
    }

    /// The factor that turns a loss on [0, 1] into one on a range of this width, if there is one.
    pub(crate) fn unit<T: Field>(self, width: &T) -> Option<T> {
        with_function!(self, function => function.unit(width))
    }
}

impl TryFrom<String> for Loss {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Loss> for String {
    fn from(loss: Loss) -> Self {
        loss.to_string()
    }
}
