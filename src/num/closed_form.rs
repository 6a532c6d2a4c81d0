//! Exact values: rationals, and rational multiples of a logarithm or a root of a rational.
//!
//! These are what remains when roots and logarithms can be cleared from a comparison. Each
//! operation returns `None` where its result has no such form or outgrows the bit budget.

use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use num_integer::Integer;

use super::big_bounds::{BigBounds, PRECISION};
use crate::limits::EXACT_BITS;

/// Roots of a higher degree are left to the intervals.
const HIGHEST_DEGREE: usize = 60;

/// `scale × unit`. A zero scale has the unit `One`.
#[derive(Clone, Debug)]
pub(super) struct ClosedForm {
    scale: RBig,
    unit: Unit,
}

/// A positive number; irrational unless it is `One`.
#[derive(Clone, Debug, PartialEq)]
enum Unit {
    One,
    /// The logarithm of a rational above 1.
    Log(RBig),
    /// The root of this degree of a positive rational.
    Root(RBig, usize),
}

/// Exact numbers may grow with the working precision, so that cheap rungs stay cheap.
fn bit_budget() -> usize {
    (16 * PRECISION.get()).min(EXACT_BITS)
}

fn bits(value: &RBig) -> usize {
    value.numerator().bit_len() + value.denominator().bit_len()
}

/// A whole power of a positive rational, within the budget.
fn raised(base: &RBig, exponent: &dashu_int::IBig) -> Option<RBig> {
    let exponent = isize::try_from(exponent).ok()?;
    (bits(base).checked_mul(exponent.unsigned_abs())? <= bit_budget()).then(|| base.pow(exponent))
}

fn exact_root(value: &RBig, degree: usize) -> Option<RBig> {
    let root = |part: &UBig| Some(part.nth_root(degree)).filter(|root| root.pow(degree) == *part);
    let denominator = root(value.denominator())?;
    Some(RBig::from_parts(root(&value.numerator().unsigned_abs())?.into(), denominator))
}

/// The logarithm of a rational to a rational base, if it is a simple fraction. Both are above 1.
fn rational_log(of: &RBig, base: &RBig) -> Option<RBig> {
    // Doubles guess the fraction, and exact powers confirm it.
    let guess = pxfm::f_log(of.to_f64().value()) / pxfm::f_log(base.to_f64().value());
    let denominator = (1..=12).find(|q| (guess * f64::from(*q) + 1e-9).fract() < 2e-9)?;
    let numerator = (guess * f64::from(denominator)).round() as i64;
    let is_confirmed = raised(of, &denominator.into())? == raised(base, &numerator.into())?;
    is_confirmed.then(|| RBig::from(numerator) / RBig::from(denominator))
}

impl ClosedForm {
    pub(super) fn rational(scale: RBig) -> Self {
        Self { scale, unit: Unit::One }
    }

    fn new(scale: RBig, unit: Unit) -> Option<Self> {
        let unit = if scale.is_zero() { Unit::One } else { unit };
        let unit_bits = match &unit {
            Unit::One => 0,
            Unit::Log(of) | Unit::Root(of, _) => bits(of),
        };
        (bits(&scale).max(unit_bits) <= bit_budget()).then_some(Self { scale, unit })
    }

    fn log(scale: RBig, of: RBig) -> Option<Self> {
        match of.cmp(&RBig::ONE) {
            Ordering::Greater => Self::new(scale, Unit::Log(of)),
            Ordering::Equal => Some(Self::rational(RBig::ZERO)),
            Ordering::Less => Self::new(-scale, Unit::Log(RBig::ONE / of)),
        }
    }

    /// Lowers the degree as far as it goes, so that a root which stays is irrational.
    fn root(scale: RBig, of: RBig, degree: usize) -> Option<Self> {
        if degree == 1 {
            return Self::new(scale * of, Unit::One);
        }
        if degree > HIGHEST_DEGREE {
            return None;
        }
        for factor in (2..=degree).filter(|factor| degree.is_multiple_of(*factor)) {
            if let Some(root) = exact_root(&of, factor) {
                return Self::root(scale, root, degree / factor);
            }
        }
        Self::new(scale, Unit::Root(of, degree))
    }

    pub(super) fn as_rational(&self) -> Option<&RBig> {
        (self.unit == Unit::One).then_some(&self.scale)
    }

    /// A positive value as a rational under a root, and that root's degree.
    fn as_radical(&self) -> Option<(RBig, usize)> {
        match &self.unit {
            _ if self.sign().is_le() => None,
            Unit::One => Some((self.scale.clone(), 1)),
            Unit::Root(of, degree) => Some((raised(&self.scale, &(*degree).into())? * of, *degree)),
            Unit::Log(_) => None,
        }
    }

    pub(super) fn sign(&self) -> Ordering {
        self.scale.numerator().cmp(&dashu_int::IBig::ZERO)
    }

    pub(super) fn negated(&self) -> Self {
        Self { scale: -&self.scale, unit: self.unit.clone() }
    }

    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        match (&self.unit, &other.unit) {
            (a, b) if a == b => Self::new(&self.scale + &other.scale, a.clone()),
            (Unit::Log(a), Unit::Log(b)) => {
                // With scales m·c and n·c for whole m and n, the sum is c·ln(aᵐbⁿ).
                let (m, n) = (&self.scale / &other.scale).into_parts();
                let product = raised(a, &m)? * raised(b, &n.clone().into())?;
                Self::log(&other.scale / RBig::from(n), product)
            }
            (Unit::Root(..), Unit::Root(..)) => {
                let ratio = self.over(other)?;
                Self::new((ratio.as_rational()? + RBig::ONE) * &other.scale, other.unit.clone())
            }
            _ => None,
        }
    }

    pub(super) fn times(&self, other: &Self) -> Option<Self> {
        let scale = || &self.scale * &other.scale;
        match (&self.unit, &other.unit) {
            (Unit::One, unit) | (unit, Unit::One) => Self::new(scale(), unit.clone()),
            (Unit::Root(a, j), Unit::Root(b, k)) => {
                let degree = j.lcm(k);
                let of = raised(a, &(degree / j).into())? * raised(b, &(degree / k).into())?;
                Self::root(scale(), of, degree)
            }
            _ => None,
        }
    }

    pub(super) fn over(&self, other: &Self) -> Option<Self> {
        let unit = match &other.unit {
            _ if other.scale.is_zero() => return None,
            unit if *unit == self.unit => return Self::new(&self.scale / &other.scale, Unit::One),
            Unit::One => Unit::One,
            Unit::Root(of, degree) => Unit::Root(RBig::ONE / of, *degree),
            Unit::Log(base) => {
                let Unit::Log(of) = &self.unit else { return None };
                return Self::new(rational_log(of, base)? * &self.scale / &other.scale, Unit::One);
            }
        };
        self.times(&Self { scale: RBig::ONE / &other.scale, unit })
    }

    pub(super) fn ln(&self) -> Option<Self> {
        let (of, degree) = self.as_radical()?;
        Self::log(RBig::ONE / RBig::from(degree), of)
    }

    pub(super) fn exp(&self) -> Option<Self> {
        match &self.unit {
            Unit::Log(of) => {
                let degree = usize::try_from(self.scale.denominator()).ok()?;
                Self::root(RBig::ONE, raised(of, self.scale.numerator())?, degree)
            }
            _ => self.scale.is_zero().then(|| Self::rational(RBig::ONE)),
        }
    }

    pub(super) fn bounds(&self) -> Option<BigBounds> {
        let scale = BigBounds::around(&self.scale)?;
        let unit = match &self.unit {
            Unit::One => return Some(scale),
            Unit::Log(of) => BigBounds::around(of)?.ln()?,
            Unit::Root(of, 2) => BigBounds::around(of)?.sqrt()?,
            Unit::Root(of, degree) => {
                let exponent = BigBounds::around(&(RBig::ONE / RBig::from(*degree)))?;
                BigBounds::around(of)?.ln()?.times(&exponent)?.exp()?
            }
        };
        scale.times(&unit)
    }
}
