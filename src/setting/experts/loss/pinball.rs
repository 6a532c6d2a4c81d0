//! Pinball loss, which scores a forecast of a quantile.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::{Advice, Facts, Function};
use crate::num::{Field, Number};

/// The level τ of a quantile: a fraction strictly between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quantile {
    numerator: i64,
    denominator: i64,
}

impl FromStr for Quantile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tau = text.parse().ok().filter(|tau| Number::ZERO < *tau && *tau < Number::ONE);
        let tau = tau.ok_or("write pinball:TAU with 0 < TAU < 1, such as pinball:0.9")?.to_dashu();
        match (tau.numerator().try_into(), tau.denominator().try_into()) {
            (Ok(numerator), Ok(denominator)) => Ok(Self { numerator, denominator }),
            _ => Err("the TAU of pinball:TAU may have at most 18 digits".to_owned()),
        }
    }
}

impl fmt::Display for Quantile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Number::ratio(self.numerator, self.denominator).fmt(out)
    }
}

pub(super) struct Pinball(pub(super) Quantile);

impl Pinball {
    fn tau<T: Field>(&self) -> T {
        T::ratio(self.0.numerator, self.0.denominator)
    }
}

impl Function for Pinball {
    const NAME: &str = "pinball";
    const FACTS: Facts =
        Facts { is_convex: true, is_bounded: true, is_symmetric: false, advice: Advice::Closed };

    fn rational<T: Field>(&self, p: &T, y: &T) -> Option<T> {
        let above = p.clone() - y;
        let tau = self.tau::<T>();
        Some(above.positive_part() * (T::one() - &tau) + (-above).positive_part() * tau)
    }

    fn slope<T: Field>(&self, _: &T, _: &T, side: Option<Ordering>) -> Option<T> {
        Some(T::int(side?.is_gt().into()) - self.tau::<T>())
    }
}
