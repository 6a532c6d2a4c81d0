use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

/// One of the two ends of the real line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infinity {
    Minus,
    Plus,
}

impl Infinity {
    /// How it compares with any finite number.
    pub(crate) fn sign(self) -> Ordering {
        match self {
            Self::Minus => Ordering::Less,
            Self::Plus => Ordering::Greater,
        }
    }

    pub(crate) fn approx(self) -> f64 {
        match self {
            Self::Minus => f64::NEG_INFINITY,
            Self::Plus => f64::INFINITY,
        }
    }
}

impl Neg for Infinity {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Minus => Self::Plus,
            Self::Plus => Self::Minus,
        }
    }
}

impl fmt::Display for Infinity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Minus => "-inf",
            Self::Plus => "inf",
        })
    }
}
