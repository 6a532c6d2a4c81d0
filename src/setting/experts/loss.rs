use std::fmt;

use serde::{Deserialize, Serialize};

use crate::num::{Field, Real};

/// What a prediction costs once the outcome is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Loss {
    /// |p − y|
    Absolute,
    /// (p − y)²
    Square,
    /// Relative entropy, y ln(y/p) + (1−y) ln((1−y)/(1−p)); advice lies strictly between 0 and 1
    Entropy,
    /// No advice: each column is an action's loss, and the play is a distribution over actions
    Linear,
    /// 1 for a wrong bit. It is not convex.
    #[cfg_attr(feature = "cli", value(skip))]
    ZeroOne,
}

impl Loss {
    /// The losses that are convex in the prediction and lie in [0, 1].
    pub const BOUNDED_CONVEX: [Self; 3] = [Self::Linear, Self::Absolute, Self::Square];
    /// The losses that are convex in the prediction.
    pub const CONVEX: [Self; 4] = [Self::Linear, Self::Absolute, Self::Square, Self::Entropy];

    /// The loss of `prediction` on `outcome`. Under linear loss a prediction is its own loss.
    #[inline(always)]
    pub fn of<T: Real>(self, prediction: &T, outcome: &T) -> T {
        self.without_logs(prediction, outcome).unwrap_or_else(|| {
            let against = |value: &T| T::one() - value;
            log_ratio(outcome, prediction) + log_ratio(&against(outcome), &against(prediction))
        })
    }

    /// The same in any field, or `None` for relative entropy.
    #[inline(always)]
    pub fn without_logs<T: Field>(self, prediction: &T, outcome: &T) -> Option<T> {
        match self {
            Self::Absolute | Self::ZeroOne => Some((prediction.clone() - outcome).magnitude()),
            Self::Square => Some((prediction.clone() - outcome).square()),
            Self::Linear => Some(prediction.clone()),
            Self::Entropy => None,
        }
    }
}

/// `y ln(y/p)`, which is 0 at `y = 0`.
fn log_ratio<T: Real>(y: &T, p: &T) -> T {
    if y.is_zero() { T::zero() } else { (y.clone() / p).ln() * y }
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Absolute => "absolute",
            Self::Square => "square",
            Self::Entropy => "entropy",
            Self::Linear => "linear",
            Self::ZeroOne => "zero-one",
        })
    }
}
