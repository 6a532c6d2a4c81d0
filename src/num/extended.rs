//! Values of formulas, which may be infinite on the way: `min(1, 1/Lstar)` is 1 at `Lstar = 0`.

use std::cmp::Ordering;

use super::syntax::{Function, Operator, Relation};
use super::{Number, Real, floor};

#[derive(Clone, Debug)]
pub(crate) enum Extended<T> {
    Finite(T),
    /// A positive number over zero.
    Infinite,
    /// Certainly outside a function's domain. Where that is not certain, `T` itself is undefined.
    Undefined,
}

use Extended::{Finite, Infinite, Undefined};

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

    pub(crate) fn combine(self, operator: Operator, other: Self) -> Self {
        use Operator::{Add, Divide, Larger, Multiply, Power, Smaller, Subtract};
        // What a sign decides stays open while the sign does.
        let by_sign = |value: &T, negative, zero, positive| match value.sign() {
            Some(Ordering::Less) => negative,
            Some(Ordering::Equal) => zero,
            Some(Ordering::Greater) => positive,
            None => Finite(unknown()),
        };
        match (self, operator, other) {
            (Undefined, ..) | (.., Undefined) => Undefined,
            (Finite(a), Divide, Finite(b)) if b.is_zero() => {
                by_sign(&a, Undefined, Undefined, Infinite)
            }
            (Finite(a), Power, Finite(b)) if a.is_zero() && b.is_negative() => Undefined,
            (Finite(a), Power, Finite(b)) if a.is_negative() && is_fractional(&b) => Undefined,
            (Finite(a), _, Finite(b)) => Finite(operator.apply(a, &b).saturated()),
            (Infinite, Smaller, other) | (other, Smaller, Infinite) => other,
            (Finite(a), _, Infinite) | (Infinite, _, Finite(a)) if may_be_undefined(&a) => {
                Finite(unknown())
            }
            (_, Add | Larger, _) | (Infinite, Subtract, Finite(_)) => Infinite,
            (Infinite, Multiply | Power, Infinite) => Infinite,
            (Finite(_), Divide, Infinite) => Finite(T::zero()),
            (Infinite, Multiply | Divide, Finite(a)) | (Finite(a), Multiply, Infinite) => {
                by_sign(&a, Undefined, Undefined, Infinite)
            }
            (Infinite, Power, Finite(a)) => by_sign(&a, Finite(T::zero()), Undefined, Infinite),
            _ => Undefined,
        }
    }

    /// Applies a function that [is entrywise](Function::is_entrywise).
    pub(crate) fn map(self, function: Function) -> Self {
        match self {
            Finite(value) if function.excludes(&value) => Undefined,
            Finite(value) => Finite(function.apply(&value).saturated()),
            Infinite if function == Function::Sign => Finite(T::one()),
            other => other,
        }
    }

    pub(crate) fn compare(&self, relation: Relation, other: &Self) -> Truth {
        match (self, other) {
            (Finite(a), Finite(b)) => relation.between(a, b),
            (Finite(a), Infinite) | (Infinite, Finite(a)) if may_be_undefined(a) => Truth::Unknown,
            (Finite(_), Infinite) => relation.between(&0.0, &1.0),
            (Infinite, Finite(_)) => relation.between(&1.0, &0.0),
            _ => Truth::Undefined,
        }
    }

    /// `if(condition, yes, no)`. An open condition gives an enclosure of both, never a guess.
    pub(crate) fn choose(condition: Truth, yes: Self, no: Self) -> Self {
        match (condition, yes, no) {
            (Truth::True, value, _) | (Truth::False, _, value) => value,
            (Truth::Undefined, ..) => Undefined,
            (Truth::Either, Finite(yes), Finite(no)) => Finite(yes.hull(&no)),
            _ => Finite(unknown()),
        }
    }
}

fn is_fractional<T: Real>(value: &T) -> bool {
    floor(value).is_some_and(|whole| (value.clone() - T::int(whole)).is_positive())
}

impl Operator {
    /// The operation on two finite values.
    #[inline(always)]
    pub(crate) fn apply<T: Real>(self, a: T, b: &T) -> T {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => a.pow(b),
            Self::Smaller => a.smaller(b),
            Self::Larger => a.larger(b),
        }
    }
}

impl Function {
    /// Whether the value certainly lies outside the domain.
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
