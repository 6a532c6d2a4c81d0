//! Values of formulas, which may be infinite or have no value, with the arithmetic that papers use.
//!
//! ln 0 is −∞, and a number other than 0 over 0 is infinite. An exact 0 times an infinity is 0, as
//! in 0 ln 0. Nothing is made of 0/0, ∞/∞ or ∞ − ∞.

use std::cmp::Ordering;

use super::syntax::{Function, Operator, Relation};
use super::{Infinity, Number, Real, floor};

#[derive(Clone, Debug)]
pub(crate) enum Extended<T> {
    Finite(T),
    Infinite(Infinity),
    /// Certainly outside a function's domain. Where that is not certain, `T` itself is undefined.
    Undefined,
}

use Extended::{Finite, Infinite, Undefined};
use Infinity::{Minus, Plus};

/// What is known of a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    True,
    False,
    /// It is true or false, and this arithmetic cannot tell which.
    Either,
    /// This arithmetic cannot even tell whether its sides have values.
    Unknown,
    /// A side certainly has no value.
    Undefined,
}

impl Truth {
    /// `and`, for which `decisive` is `False`, or `or`, for which it is `True`.
    ///
    /// A decisive part settles the whole, so that `x = 0 or 1/x > 2` is true at 0.
    pub(crate) fn join(self, other: Self, decisive: Self) -> Self {
        let has = |truth| self == truth || other == truth;
        if !has(decisive) && has(Self::Either) && has(Self::Undefined) {
            return Self::Unknown;
        }
        let order = [decisive, Self::Unknown, Self::Undefined, Self::Either];
        order.into_iter().find(|truth| has(*truth)).unwrap_or(self)
    }
}

/// The value of `T` that may be undefined, on which no comparison is decided.
pub(crate) fn unknown<T: Real>() -> T {
    T::zero() / T::zero()
}

fn may_be_undefined<T: Real>(value: &T) -> bool {
    value.approx().is_nan()
}

impl Relation {
    /// Whether `left` stands in this relation to `right`.
    #[inline]
    pub(crate) fn between<T: Real>(self, left: &T, right: &T) -> Truth {
        let is_true = match self {
            Self::AtMost => left.at_most(right),
            Self::AtLeast => right.at_most(left),
            Self::Below => right.at_most(left).map(|is| !is),
            Self::Above => left.at_most(right).map(|is| !is),
            Self::Equal => (left.clone() - right).sign().map(Ordering::is_eq),
        };
        match is_true {
            Some(true) => Truth::True,
            Some(false) => Truth::False,
            None if may_be_undefined(left) || may_be_undefined(right) => Truth::Unknown,
            None => Truth::Either,
        }
    }
}

impl<T: Real> Extended<T> {
    pub(crate) fn finite(self) -> Option<T> {
        if let Finite(value) = self { Some(value) } else { None }
    }

    /// Its sign, or `None` if that is not known.
    fn sign(&self) -> Option<Ordering> {
        match self {
            Finite(value) => value.sign(),
            Infinite(infinity) => Some(infinity.sign()),
            Undefined => None,
        }
    }

    /// Whether this arithmetic cannot tell if it has a value.
    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self, Finite(value) if may_be_undefined(value))
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Finite(value) => Finite(-value),
            Infinite(infinity) => Infinite(-infinity),
            Undefined => Undefined,
        }
    }

    pub(crate) fn combine(self, operator: Operator, other: Self) -> Self {
        match (&self, &other) {
            (Undefined, _) | (_, Undefined) => Undefined,
            _ if self.is_unknown() || other.is_unknown() => Finite(unknown()),
            _ => match operator {
                Operator::Add => self.plus(other),
                Operator::Subtract => self.plus(other.negated()),
                Operator::Multiply => self.times(other),
                Operator::Divide => self.over(other),
                Operator::Power => self.power(other),
                Operator::Larger => self.larger(other),
                Operator::Smaller => self.smaller(other),
            },
        }
    }

    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Finite(a), Finite(b)) => Finite((a + b).saturated()),
            (Infinite(a), Infinite(b)) if a != b => Undefined,
            (Finite(_), infinite) | (infinite, _) => infinite,
        }
    }

    fn times(self, other: Self) -> Self {
        if let (Finite(a), Finite(b)) = (&self, &other) {
            return Finite((a.clone() * b).saturated());
        }
        match (self.sign(), other.sign()) {
            (Some(Ordering::Equal), _) | (_, Some(Ordering::Equal)) => Finite(T::zero()),
            (Some(a), Some(b)) => Infinite(if a == b { Plus } else { Minus }),
            _ => Finite(unknown()),
        }
    }

    fn over(self, other: Self) -> Self {
        match (self, other) {
            (Infinite(_), Infinite(_)) => Undefined,
            (_, Infinite(_)) => Finite(T::zero()),
            (Finite(a), Finite(b)) if a.is_zero() && b.is_zero() => Undefined,
            (a, Finite(b)) if b.is_zero() => a.times(Infinite(Plus)),
            (Finite(a), Finite(b)) => Finite((a / b).saturated()),
            // An infinity is divided, so only the sign of the divisor counts.
            (a, b) => a.times(b),
        }
    }

    fn power(self, exponent: Self) -> Self {
        match (self, exponent) {
            (Finite(a), Finite(b)) if a.is_zero() && b.is_negative() => Infinite(Plus),
            (Finite(a), Finite(b)) if a.is_negative() && is_fractional(&b) => Undefined,
            (Finite(a), Finite(b)) => Finite(a.pow(&b).saturated()),
            (Infinite(Minus), Finite(b)) if is_fractional(&b) => Undefined,
            (Infinite(Minus), Finite(b)) => {
                let sign = Finite((-T::one()).pow(&b));
                Infinite(Plus).power(Finite(b)).combine(Operator::Multiply, sign)
            }
            (base, exponent) => {
                base.map(Function::Ln).combine(Operator::Multiply, exponent).map(Function::Exp)
            }
        }
    }

    fn larger(self, other: Self) -> Self {
        match (self, other) {
            (Finite(a), Finite(b)) => Finite(a.larger(&b)),
            (Infinite(Minus), larger) | (larger, Infinite(Minus)) => larger,
            _ => Infinite(Plus),
        }
    }

    fn smaller(self, other: Self) -> Self {
        match (self, other) {
            (Finite(a), Finite(b)) => Finite(a.smaller(&b)),
            (Infinite(Plus), smaller) | (smaller, Infinite(Plus)) => smaller,
            _ => Infinite(Minus),
        }
    }

    /// Applies a function that [is entrywise](Function::is_entrywise).
    pub(crate) fn map(self, function: Function) -> Self {
        match (self, function) {
            (Finite(value), Function::Ln) if value.is_zero() => Infinite(Minus),
            (Finite(value), Function::Ln | Function::Sqrt) if value.is_negative() => Undefined,
            (Finite(value), _) => Finite(function.apply(&value).saturated()),
            (Infinite(infinity), Function::Sign) => Finite(T::int(infinity.sign() as i64)),
            (Infinite(Minus), Function::Ln | Function::Sqrt) => Undefined,
            (Infinite(Minus), Function::Exp | Function::Pos) => Finite(T::zero()),
            (Infinite(Minus), Function::Abs) => Infinite(Plus),
            (other, _) => other,
        }
    }

    pub(crate) fn compare(&self, relation: Relation, other: &Self) -> Truth {
        let place = |value: &Self| match value {
            Infinite(infinity) => infinity.approx().signum(),
            _ => 0.0,
        };
        match (self, other) {
            (Undefined, _) | (_, Undefined) => Truth::Undefined,
            (Finite(a), Finite(b)) => relation.between(a, b),
            _ if self.is_unknown() || other.is_unknown() => Truth::Unknown,
            _ => relation.between(&place(self), &place(other)),
        }
    }

    /// `if(condition, yes, no)`. An open condition gives an enclosure of both, never a guess.
    pub(crate) fn choose(condition: Truth, yes: Self, no: Self) -> Self {
        match (condition, yes, no) {
            (Truth::True, value, _) | (Truth::False, _, value) => value,
            (Truth::Undefined, ..) => Undefined,
            (Truth::Either, Finite(yes), Finite(no)) => Finite(yes.hull(&no)),
            (Truth::Either, Infinite(yes), Infinite(no)) if yes == no => Infinite(yes),
            _ => Finite(unknown()),
        }
    }
}

fn is_fractional<T: Real>(value: &T) -> bool {
    floor(value).is_some_and(|whole| (value.clone() - T::int(whole)).is_positive())
}

impl Function {
    /// Whether the result is certainly no finite number.
    #[inline(always)]
    pub(crate) fn excludes<T: Real>(self, value: &T) -> bool {
        match self {
            Self::Sqrt => value.is_negative(),
            Self::Ln => (-value.clone()).is_nonnegative(),
            _ => false,
        }
    }

    /// An entrywise function of a finite value. The others have no value on one number.
    #[inline(always)]
    pub(crate) fn apply<T: Real>(self, value: &T) -> T {
        match self {
            Self::Sqrt => value.sqrt(),
            Self::Ln => value.ln(),
            Self::Exp => value.exp(),
            Self::Abs => value.magnitude(),
            Self::Pos => value.positive_part(),
            Self::Sign => sign_of(value),
            Self::Floor => floor_of(value),
            _ => unknown(),
        }
    }
}

fn sign_of<T: Real>(value: &T) -> T {
    match value.sign() {
        Some(sign) => T::int(sign as i64),
        None if may_be_undefined(value) => unknown(),
        None => T::int(if value.is_nonnegative() { 0 } else { -1 }).hull(&T::one()),
    }
}

fn floor_of<T: Real>(value: &T) -> T {
    if let Some(whole) = floor(value) {
        return T::int(whole);
    }
    let bounds = value.quantity();
    let whole = |end: &Number| T::of(&end.to_rational().floor().into());
    bounds.lo().zip(bounds.hi()).map_or_else(unknown, |(lo, hi)| whole(lo).hull(&whole(hi)))
}
