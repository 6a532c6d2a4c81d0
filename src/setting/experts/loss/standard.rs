//! The losses that have no parameter.

use std::cmp::Ordering;

use super::{Advice, Facts, Function};
use crate::num::{Field, Real};

const BOUNDED_CONVEX: Facts =
    Facts { is_convex: true, is_bounded: true, is_symmetric: true, advice: Advice::Closed };

pub(super) struct Absolute;

impl Function for Absolute {
    const NAME: &str = "absolute";
    const FACTS: Facts = BOUNDED_CONVEX;

    #[inline(always)]
    fn rational<T: Field>(&self, p: &T, y: &T) -> Option<T> {
        Some((p.clone() - y).magnitude())
    }

    fn slope<T: Field>(&self, _: &T, _: &T, side: Option<Ordering>) -> Option<T> {
        side.map(|side| T::int(side as i64))
    }
}

pub(super) struct Square;

impl Function for Square {
    const NAME: &str = "square";
    const FACTS: Facts = BOUNDED_CONVEX;

    #[inline(always)]
    fn rational<T: Field>(&self, p: &T, y: &T) -> Option<T> {
        Some((p.clone() - y).square())
    }

    fn slope<T: Field>(&self, p: &T, y: &T, _: Option<Ordering>) -> Option<T> {
        Some((p.clone() - y) * T::int(2))
    }

    fn unit<T: Field>(&self, width: &T) -> Option<T> {
        Some(width.square())
    }
}

pub(super) struct Entropy;

impl Function for Entropy {
    const NAME: &str = "entropy";
    const FACTS: Facts = Facts { is_bounded: false, advice: Advice::Open, ..BOUNDED_CONVEX };

    fn rational<T: Field>(&self, _: &T, _: &T) -> Option<T> {
        None
    }

    fn value<T: Real>(&self, p: &T, y: &T) -> T {
        // y ln(y/p) is 0 at y = 0.
        let term = |y: T, p: T| if y.is_zero() { T::zero() } else { (y.clone() / p).ln() * y };
        term(y.clone(), p.clone()) + term(T::one() - y, T::one() - p)
    }

    fn slope<T: Field>(&self, p: &T, y: &T, _: Option<Ordering>) -> Option<T> {
        Some((p.clone() - y) / ((T::one() - p) * p))
    }

    fn unit<T: Field>(&self, _: &T) -> Option<T> {
        None
    }
}

pub(super) struct Linear;

impl Function for Linear {
    const NAME: &str = "linear";
    const FACTS: Facts = Facts { advice: Advice::None, ..BOUNDED_CONVEX };

    #[inline(always)]
    fn rational<T: Field>(&self, p: &T, _: &T) -> Option<T> {
        Some(p.clone())
    }

    fn slope<T: Field>(&self, _: &T, _: &T, _: Option<Ordering>) -> Option<T> {
        Some(T::one())
    }
}

pub(super) struct ZeroOne;

impl Function for ZeroOne {
    const NAME: &str = "zero-one";
    const FACTS: Facts = Facts { is_convex: false, advice: Advice::Bits, ..BOUNDED_CONVEX };

    fn rational<T: Field>(&self, p: &T, y: &T) -> Option<T> {
        Absolute.rational(p, y)
    }

    fn slope<T: Field>(&self, p: &T, y: &T, side: Option<Ordering>) -> Option<T> {
        Absolute.slope(p, y, side)
    }

    fn unit<T: Field>(&self, _: &T) -> Option<T> {
        None
    }
}
