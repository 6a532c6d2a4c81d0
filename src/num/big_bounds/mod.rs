//! Intervals of arbitrary precision: each end is rounded in its own direction.
//!
//! `None` stands for a result that may be undefined or has left the range of exponents.

mod exponential;

use std::cell::Cell;
use std::cmp::Ordering;

use dashu_base::{BitTest, Sign};
use dashu_float::round::Round;
use dashu_float::round::mode::{Down, Up};
use dashu_float::{Context, FBig, FpResult, Repr};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::convert::scaled;
use super::{Number, Quantity};
use crate::limits::PRECISION_BITS;

type End = Repr<2>;

thread_local! {
    /// Any precision is sound, so a thread's setting can cost tightness and nothing else.
    pub(super) static PRECISION: Cell<usize> = const { Cell::new(PRECISION_BITS.0) };
}

/// `exp` takes arguments below 2 to this power.
const EXP_DOMAIN_BITS: isize = 40;
/// Ends beyond 2 to plus or minus this power are reported as infinite or as touching zero.
const REPORTED_RANGE_BITS: isize = 3_200;

/// Runs `work` at this precision on this thread.
pub(super) fn with_bits<R>(bits: usize, work: impl FnOnce() -> R) -> R {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            PRECISION.set(self.0);
        }
    }
    let _restore = Restore(PRECISION.replace(bits.max(2)));
    work()
}

#[derive(Clone, Debug)]
pub(super) struct BigBounds {
    lo: End,
    hi: End,
}

fn down() -> Context<Down> {
    Context::new(PRECISION.get())
}

fn up() -> Context<Up> {
    Context::new(PRECISION.get())
}

fn end<R: Round>(result: FpResult<FBig<R, 2>>) -> Option<End> {
    let end = result.ok()?.value().into_repr();
    let in_range = end.is_finite() && end.exponent().unsigned_abs() < 1 << (EXP_DOMAIN_BITS + 10);
    // dashu has a negative zero, which would otherwise pass for a negative number.
    in_range.then(|| if end.significand().is_zero() { End::zero() } else { end })
}

fn sign_of(end: &End) -> Ordering {
    end.significand().cmp(&IBig::ZERO)
}

/// The end's magnitude is below 2 to this power.
fn order(end: &End) -> isize {
    end.exponent() + end.significand().bit_len() as isize
}

impl BigBounds {
    pub(super) fn around(value: &RBig) -> Option<Self> {
        let numerator = value.numerator();
        let denominator = value.denominator();
        Some(Self {
            lo: end(down().div_int(numerator, denominator))?,
            hi: end(up().div_int(numerator, denominator))?,
        })
    }

    pub(super) fn signs(&self) -> (Ordering, Ordering) {
        (sign_of(&self.lo), sign_of(&self.hi))
    }

    pub(super) fn negated(&self) -> Self {
        let flip = |end: &End| End::new(-end.significand(), end.exponent());
        Self { lo: flip(&self.hi), hi: flip(&self.lo) }
    }

    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        Some(Self {
            lo: end(down().add(&self.lo, &other.lo))?,
            hi: end(up().add(&self.hi, &other.hi))?,
        })
    }

    pub(super) fn times(&self, other: &Self) -> Option<Self> {
        if sign_of(&self.lo).is_ge() && sign_of(&other.lo).is_ge() {
            return Some(Self {
                lo: end(down().mul(&self.lo, &other.lo))?,
                hi: end(up().mul(&self.hi, &other.hi))?,
            });
        }
        let corner =
            |a: &End, b: &End| Some(Self { lo: end(down().mul(a, b))?, hi: end(up().mul(a, b))? });
        let low = corner(&self.lo, &other.lo)?.hull(corner(&self.lo, &other.hi)?);
        Some(low.hull(corner(&self.hi, &other.lo)?).hull(corner(&self.hi, &other.hi)?))
    }

    pub(super) fn reciprocal(&self) -> Option<Self> {
        if sign_of(&self.lo).is_le() && sign_of(&self.hi).is_ge() {
            return None;
        }
        Some(Self { lo: end(down().inv(&self.hi))?, hi: end(up().inv(&self.lo))? })
    }

    pub(super) fn larger(&self, other: &Self) -> Self {
        Self { lo: (&self.lo).max(&other.lo).clone(), hi: (&self.hi).max(&other.hi).clone() }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    /// What two enclosures of one value have in common.
    fn overlap(self, other: Self) -> Self {
        Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }

    fn point(end: &End) -> Self {
        Self { lo: end.clone(), hi: end.clone() }
    }

    pub(super) fn upper_end(&self) -> Self {
        Self::point(&self.hi)
    }

    pub(super) fn sqrt(&self) -> Option<Self> {
        if sign_of(&self.lo).is_lt() {
            return None;
        }
        Some(Self { lo: end(down().sqrt(&self.lo))?, hi: end(up().sqrt(&self.hi))? })
    }

    pub(super) fn approx(&self) -> f64 {
        self.lo.to_f64().value().midpoint(self.hi.to_f64().value())
    }

    pub(super) fn quantity(&self) -> Quantity {
        let negated_hi = self.negated().lo;
        Quantity::between(at_most(&self.lo), at_most(&negated_hi).map(|bound| -&bound))
    }
}

/// A rational of moderate size that is at most `end`.
fn at_most(end: &End) -> Option<Number> {
    let power = |sign: i8, exponent| scaled(sign.into(), 2, exponent);
    let value = match (end.sign(), order(end)) {
        (Sign::Positive, order) if order > REPORTED_RANGE_BITS => power(1, REPORTED_RANGE_BITS),
        (Sign::Negative, order) if order > REPORTED_RANGE_BITS => return None,
        (Sign::Positive, order) if order < -REPORTED_RANGE_BITS => RBig::ZERO,
        (Sign::Negative, order) if order < -REPORTED_RANGE_BITS => power(-1, -REPORTED_RANGE_BITS),
        _ => scaled(end.significand().clone(), 2, end.exponent()),
    };
    Some(Number::from_dashu(value))
}
