use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Algorithm, Setup, Vector};
use crate::limits::input::CLASSIFIER_ROUNDS;
use crate::num::{Field, Number};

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
    pub fn of_sign(sign: Ordering) -> Option<Self> {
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
    pub const ALL: [Self; 3] = [Self::Mistake, Self::Plus, Self::Minus];

    /// The prediction for a score of this sign. Anything but the true label is a mistake.
    pub fn predict(self, sign: Ordering) -> Option<Label> {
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
    /// The features, before any intercept or doubling.
    pub x: Vector,
    /// The label.
    pub y: Label,
}

/// The fixed classifier against which mistakes are bounded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Comparator {
    /// u: a weight for each feature, then one for the intercept. Doubling splits it as needed.
    Weights(Vector),
    /// f = Σ αⱼK(zⱼ, ·), as the pairs (αⱼ, zⱼ). Each zⱼ is like an example's features.
    Expansion(Vec<(Number, Vector)>),
}

/// A classifier's setup and the examples that it meets: the case of a mistake bound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "super::stored::StoredSequence", into = "super::stored::StoredSequence")]
#[non_exhaustive]
pub struct Sequence {
    /// Which classifier plays.
    pub setup: Setup,
    /// The examples of one pass.
    pub rounds: Vec<Example>,
    /// What the mistakes are compared with.
    pub comparator: Option<Comparator>,
    /// The rounds, from 0 and rising, in which another program erred and updated.
    /// Without them the reference classifier plays.
    pub mistakes: Option<Vec<usize>>,
}

impl Sequence {
    /// Examples for the reference classifier, with no comparator.
    pub fn new(setup: Setup, rounds: Vec<Example>) -> Self {
        Self { setup, rounds, comparator: None, mistakes: None }
    }

    /// The same with a comparator.
    #[must_use]
    pub fn against(self, comparator: Comparator) -> Self {
        Self { comparator: Some(comparator), ..self }
    }

    /// The number of rounds in all passes, n.
    pub fn horizon(&self) -> usize {
        self.rounds.len().saturating_mul(self.setup.passes)
    }

    /// The example of a round below the horizon, counted from 0 through all passes.
    pub fn example(&self, round: usize) -> &Example {
        &self.rounds[round % self.rounds.len()]
    }

    /// Refuses options that make no classifier, and parts that do not fit together.
    pub(crate) fn check_shape(&self) -> Result<(), String> {
        self.setup.validate()?;
        let size = self.setup.size;
        if self.horizon() > CLASSIFIER_ROUNDS {
            return Err(format!("examples times passes is past the limit of {CLASSIFIER_ROUNDS}"));
        }
        if let Some(at) = self.rounds.iter().position(|example| example.x.span() > size) {
            return Err(format!("round {} has more than {size} features", at + 1));
        }
        let is_kernel = matches!(self.setup.algorithm, Algorithm::Kernel(_));
        let fits = match &self.comparator {
            Some(Comparator::Weights(u)) => !is_kernel && u.span() <= self.setup.weights(),
            Some(Comparator::Expansion(f)) => is_kernel && f.iter().all(|t| t.1.span() <= size),
            None => true,
        };
        if !fits {
            return Err(format!("the comparator does not fit {}", self.setup));
        }
        let mistakes = self.mistakes.as_deref().unwrap_or_default();
        let are_rounds = mistakes.is_sorted_by(|a, b| a < b)
            && mistakes.last().is_none_or(|last| *last < self.horizon());
        are_rounds.then_some(()).ok_or("\"mistakes\" must list rounds in rising order".to_owned())
    }
}
