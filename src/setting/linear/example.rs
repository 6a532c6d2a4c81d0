use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Coordinates, Vector};
use crate::num::{Field, Number, Rational};
use crate::setting::{Round, Setup};

/// A class: −1 or +1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Number", into = "Number")]
pub enum Label {
    /// −1
    Minus = -1,
    /// +1
    Plus = 1,
}

impl Label {
    /// The label with this sign. Zero has none.
    pub(crate) fn of_sign(sign: Ordering) -> Option<Self> {
        sign.is_ne().then_some(if sign.is_gt() { Self::Plus } else { Self::Minus })
    }

    /// The product of the label and a value.
    #[inline]
    pub fn times<T: Field>(self, value: T) -> T {
        if self == Self::Plus { value } else { -value }
    }
}

impl std::ops::Neg for Label {
    type Output = Self;
    fn neg(self) -> Self {
        if self == Self::Plus { Self::Minus } else { Self::Plus }
    }
}

impl From<Label> for Number {
    fn from(label: Label) -> Self {
        Self::from(label as i64)
    }
}

impl TryFrom<Number> for Label {
    type Error = String;
    fn try_from(number: Number) -> Result<Self, String> {
        match number.to_integer() {
            Some(1) => Ok(Self::Plus),
            Some(-1) => Ok(Self::Minus),
            _ => Err(format!("a label is -1 or 1, not {number}")),
        }
    }
}

/// What a classifier does with a score of exactly zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    /// It predicts neither label, so it errs and updates.
    #[default]
    Mistake,
    /// It predicts +1.
    Plus,
    /// It predicts −1.
    Minus,
}

impl Tie {
    /// Every rule.
    pub(crate) const ALL: [Self; 3] = [Self::Mistake, Self::Plus, Self::Minus];

    /// The prediction for a score of this sign. Anything but the true label is a mistake.
    pub(crate) fn predict(self, sign: Ordering) -> Option<Label> {
        Label::of_sign(sign).or(match self {
            Self::Mistake => None,
            Self::Plus => Some(Label::Plus),
            Self::Minus => Some(Label::Minus),
        })
    }
}

impl fmt::Display for Tie {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Mistake => "mistake",
            Self::Plus => "plus",
            Self::Minus => "minus",
        })
    }
}

impl FromStr for Tie {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let rule = Self::ALL.into_iter().find(|rule| rule.to_string().eq_ignore_ascii_case(text));
        rule.ok_or_else(|| "the tie rules are mistake, plus and minus".to_owned())
    }
}

/// An instance and its label.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// The features, or the instance that an intercept and doubling make of them.
    pub x: Vector,
    /// The label.
    pub y: Label,
}

/// One term α·K(z, ·) of a comparator in a kernel's feature space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// α
    pub alpha: Number,
    /// A point like an instance, after any intercept and doubling.
    pub z: Vector,
}

impl Setup {
    /// The instance that a classifier sees for these features.
    pub(crate) fn instance(&self, features: &Vector) -> Vector {
        features.extended(self.size, self.intercept, self.signed)
    }

    /// The same for an example.
    pub(crate) fn example(&self, Example { x, y }: &Example) -> Example {
        Example { x: self.instance(x), y: *y }
    }

    /// The weights of least norm that give every instance the score that `u` gives its features.
    /// Under doubling they can avoid negative entries.
    pub(crate) fn doubled(&self, u: &Vector, is_nonnegative: bool) -> Vector {
        if !self.signed {
            return u.clone();
        }
        let share = |value: Number| {
            if is_nonnegative {
                value.max(Number::ZERO)
            } else {
                Number::from(value.to_rational() / Rational::int(2))
            }
        };
        let half = self.dimension() / 2;
        let plain = u.entries().map(|(index, value)| (index, share(value.clone())));
        let mirror = u.entries().map(|(index, value)| (index + half, share(-value)));
        Vector::rising(plain.chain(mirror))
    }

    /// The weights of the features and the intercept that give the same scores as `u`.
    pub(crate) fn undoubled(&self, u: &Vector) -> Vector {
        if !self.signed {
            return u.clone();
        }
        let half = self.dimension() / 2;
        let mut weights = Coordinates::<Rational>::new();
        for (index, value) in u.entries() {
            let value = value.to_rational();
            weights.add(index % half, if index < half { value } else { -value });
        }
        Vector::rising(weights.entries().into_iter().map(|(index, value)| (index, value.into())))
    }
}

impl Round {
    /// The round as a classifier's example, if it has a label.
    pub(crate) fn example(&self) -> Option<Example> {
        let x = self.sparse.clone().unwrap_or_else(|| Vector::dense(self.x.iter().cloned()));
        Some(Example { x, y: self.y.clone()?.try_into().ok()? })
    }
}

impl From<&Example> for Round {
    fn from(Example { x, y }: &Example) -> Self {
        Self { sparse: Some(x.clone()), y: Some((*y).into()), ..Self::default() }
    }
}
