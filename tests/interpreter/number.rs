//! The interpreter's numbers: fractions while they last, and then doubles.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use Num::{Exact, Float, Infinite, Missing};

/// A sum of doubles that is smaller than this part of its terms has lost too many digits.
const CANCELLATION: f64 = 1e-4;
/// Doubles stay between this and its inverse, far from overflow and underflow.
const LARGEST: f64 = 1e40;
/// A longer fraction would slow the test down.
const MOST_BITS: u64 = 1000;

/// Why there is no number. Where two meet, the later one is passed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    NoValue,
    OutOfRange,
    /// Doubles cannot tell, so a case that needs this value is discarded.
    TooClose,
}

#[derive(Clone, Debug)]
pub enum Num {
    Exact(BigRational),
    /// It is never 0, and its sign can be trusted.
    Float(f64),
    /// `Greater` is +∞ and `Less` is −∞.
    Infinite(Ordering),
    Missing(Gap),
}

pub const INFINITY: Num = Infinite(Ordering::Greater);
pub const NO_VALUE: Num = Missing(Gap::NoValue);
pub const TOO_CLOSE: Num = Missing(Gap::TooClose);

pub fn int(value: i64) -> Num {
    ratio(value, 1)
}

pub fn ratio(numerator: i64, denominator: i64) -> Num {
    Exact(BigRational::new(numerator.into(), denominator.into()))
}

pub fn float(value: f64) -> Num {
    if (1.0 / LARGEST..LARGEST).contains(&value.abs()) { Float(value) } else { TOO_CLOSE }
}

fn exact(value: BigRational) -> Num {
    if value.numer().bits() + value.denom().bits() > MOST_BITS { TOO_CLOSE } else { Exact(value) }
}

/// The gap that a function of these numbers passes on, if there is one.
pub fn gap<'a>(numbers: impl IntoIterator<Item = &'a Num>) -> Option<Gap> {
    numbers.into_iter().filter_map(|number| number.sign().err()).max()
}

impl Num {
    pub fn to_f64(&self) -> f64 {
        match self {
            Exact(value) => value.to_f64().unwrap(),
            Float(value) => *value,
            Infinite(sign) => f64::from(*sign as i8) * f64::INFINITY,
            Missing(_) => f64::NAN,
        }
    }

    pub fn to_integer(&self) -> Option<i64> {
        match self {
            Exact(value) if value.is_integer() => value.to_integer().to_i64(),
            _ => None,
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self, Infinite(_))
    }

    pub fn is_zero(&self) -> bool {
        self.sign() == Ok(Ordering::Equal)
    }

    pub fn is_negative(&self) -> bool {
        self.sign() == Ok(Ordering::Less)
    }

    pub fn sign(&self) -> Result<Ordering, Gap> {
        match self {
            Exact(value) => Ok(value.cmp(&BigRational::zero())),
            Float(value) => Ok(value.total_cmp(&0.0)),
            Infinite(sign) => Ok(*sign),
            Missing(gap) => Err(*gap),
        }
    }

    pub fn compare(&self, other: &Num) -> Result<Ordering, Gap> {
        match (self, other) {
            (Infinite(own), Infinite(other)) => Ok(own.cmp(other)),
            _ => (self.clone() - other.clone()).sign(),
        }
    }

    pub fn min(self, other: Num) -> Num {
        match self.compare(&other) {
            Ok(Ordering::Greater) => other,
            Ok(_) => self,
            Err(gap) => Missing(gap),
        }
    }

    pub fn max(self, other: Num) -> Num {
        -(-self).min(-other)
    }

    pub fn abs(self) -> Num {
        if self.is_negative() { -self } else { self }
    }

    pub fn floor(self) -> Num {
        match self {
            Exact(value) => Exact(value.floor()),
            Float(value) if self.may_be_whole() || value.abs() > 1e3 => TOO_CLOSE,
            Float(value) => int(value.floor() as i64),
            other => other,
        }
    }

    fn may_be_whole(&self) -> bool {
        matches!(self, Float(value) if gap([&(Float(*value) - int(value.round() as i64))]).is_some())
    }

    pub fn sqrt(self) -> Num {
        match self {
            _ if self.is_negative() => NO_VALUE,
            Exact(value) => {
                let root = BigRational::new(value.numer().sqrt(), value.denom().sqrt());
                if &root * &root == value {
                    Exact(root)
                } else {
                    float(Exact(value).to_f64().sqrt())
                }
            }
            Float(value) => float(value.sqrt()),
            other => other,
        }
    }

    pub fn exp(self) -> Num {
        match self {
            _ if self.is_zero() => int(1),
            Infinite(Ordering::Less) => int(0),
            Exact(_) | Float(_) => float(self.to_f64().exp()),
            other => other,
        }
    }

    pub fn ln(self) -> Num {
        match self {
            _ if self.is_negative() => NO_VALUE,
            _ if self.is_zero() => -INFINITY,
            Exact(value) if value.is_one() => int(0),
            Exact(_) | Float(_) if (self.to_f64() - 1.0).abs() < CANCELLATION => TOO_CLOSE,
            Exact(_) | Float(_) => float(self.to_f64().ln()),
            other => other,
        }
    }

    pub fn pow(self, exponent: Num) -> Num {
        if let Some(gap) = gap([&self, &exponent]) {
            return Missing(gap);
        }
        match exponent.to_integer() {
            Some(whole) if whole.abs() <= 64 => {
                let power = (0..whole.abs()).fold(int(1), |power, _| power * self.clone());
                if whole < 0 { int(1) / power } else { power }
            }
            _ if matches!(&exponent, Exact(value) if value.abs().to_f64() > Some(64.0)) => {
                TOO_CLOSE
            }
            _ if self.is_negative() && exponent.may_be_whole() => TOO_CLOSE,
            _ => (exponent * self.ln()).exp(),
        }
    }
}

impl Neg for Num {
    type Output = Num;

    fn neg(self) -> Num {
        match self {
            Exact(value) => Exact(-value),
            Float(value) => Float(-value),
            Infinite(sign) => Infinite(sign.reverse()),
            Missing(_) => self,
        }
    }
}

impl Add for Num {
    type Output = Num;

    fn add(self, other: Num) -> Num {
        if let Some(gap) = gap([&self, &other]) {
            return Missing(gap);
        }
        match (self, other) {
            (Infinite(a), Infinite(b)) if a != b => NO_VALUE,
            (Infinite(sign), _) | (_, Infinite(sign)) => Infinite(sign),
            (Exact(a), Exact(b)) => exact(a + b),
            (a, b) => {
                let sum = a.to_f64() + b.to_f64();
                if sum.abs() < CANCELLATION * a.to_f64().abs() { TOO_CLOSE } else { float(sum) }
            }
        }
    }
}

impl Sub for Num {
    type Output = Num;

    fn sub(self, other: Num) -> Num {
        self.add(-other)
    }
}

impl Mul for Num {
    type Output = Num;

    fn mul(self, other: Num) -> Num {
        if let Some(gap) = gap([&self, &other]) {
            return Missing(gap);
        }
        match (self, other) {
            (a, b) if a.is_zero() || b.is_zero() => int(0),
            (Infinite(sign), factor) | (factor, Infinite(sign)) => {
                Infinite(if factor.is_negative() { sign.reverse() } else { sign })
            }
            (Exact(a), Exact(b)) => exact(a * b),
            (a, b) => float(a.to_f64() * b.to_f64()),
        }
    }
}

impl Div for Num {
    type Output = Num;

    fn div(self, divisor: Num) -> Num {
        let inverse = match divisor {
            _ if self.is_zero() && divisor.is_zero() => NO_VALUE,
            _ if divisor.is_zero() => INFINITY,
            Infinite(_) if self.is_infinite() => NO_VALUE,
            Infinite(_) => int(0),
            Exact(value) => Exact(value.recip()),
            Float(value) => Float(value.recip()),
            Missing(_) => divisor,
        };
        self.mul(inverse)
    }
}
