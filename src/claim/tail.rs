//! Bounds that may fail with a probability δ.

use super::{Comparison, Stop, at_most};
use crate::num::{Field, Number, Real};

/// The given `δ`, if it lies in (0,1).
pub(crate) fn confidence(delta: Option<&Number>) -> Result<&Number, Stop> {
    let proper = delta.filter(|&delta| Number::ZERO < *delta && *delta < Number::ONE);
    proper.ok_or_else(|| Stop::NotApplicable("it needs a δ in (0,1)".into()))
}

/// `1{value > bound}`, and all of [0,1] where the arithmetic cannot tell.
pub(crate) fn failure<T: Real>(value: &T, bound: &T) -> T {
    value.at_most(bound).map_or_else(|| T::zero().hull(&T::one()), |holds| T::int((!holds).into()))
}

/// `probability ≤ δ`, for the failure of a bound that may be no better than the trivial one.
pub(crate) fn tail_at_most<T: Field>(
    label: &'static str,
    probability: T,
    delta: &Number,
    is_vacuous: bool,
) -> Comparison<T> {
    at_most(label, probability, T::of(delta)).vacuous_if(is_vacuous)
}
