//! The geometry of the sets in which a convex learner can play: a ball, a box, the simplex, or all
//! vectors. No formula here branches on a sign, so each one encloses its result in intervals.

use std::ops::Bound;

use super::Set;
use crate::num::{Field, Real};

impl Set {
    /// Whether a convex learner can play in it: it must be closed, convex and made of vectors.
    pub(crate) fn is_domain(&self) -> bool {
        let is_closed = |end: &Bound<_>| !matches!(end, Bound::Excluded(_));
        match self {
            Self::Power(entries) => {
                matches!(&**entries, Self::Interval(lo, hi) if is_closed(lo) && is_closed(hi))
            }
            other => matches!(other, Self::Ball(_) | Self::Simplex | Self::Free),
        }
    }

    /// The ends of each coordinate of a box. An end is `None` where the set has none.
    fn sides<T: Field>(&self) -> (Option<T>, Option<T>) {
        let value = |end: &Bound<_>| match end {
            Bound::Included(end) | Bound::Excluded(end) => Some(T::of(end)),
            Bound::Unbounded => None,
        };
        match self {
            Self::Power(entries) => entries.sides(),
            Self::Interval(lo, hi) => (value(lo), value(hi)),
            _ => (None, None),
        }
    }

    /// Moves a point to the nearest point of this domain, in Euclidean distance.
    pub(crate) fn project<T: Real>(&self, point: &mut [T]) {
        match self {
            Self::Ball(radius) => {
                let radius = T::of(radius);
                let square = T::total(point.iter().map(T::square));
                if square.at_most(&radius.square()) != Some(true) {
                    let factor = radius.clone() / square.sqrt().larger(&radius);
                    for x in point.iter_mut() {
                        *x = factor.clone() * &*x;
                    }
                }
            }
            Self::Simplex | Self::OpenSimplex => {
                let level = simplex_level(point);
                for x in point.iter_mut() {
                    *x = (x.clone() - &level).positive_part();
                }
            }
            _ => {
                let (lo, hi) = self.sides::<T>();
                for x in point {
                    if let Some(lo) = &lo {
                        *x = x.larger(lo);
                    }
                    if let Some(hi) = &hi {
                        *x = x.smaller(hi);
                    }
                }
            }
        }
    }

    /// The largest distance between two points of this domain in `size` dimensions, if it is finite.
    pub(crate) fn diameter<T: Real>(&self, size: usize) -> Option<T> {
        match self {
            Self::Ball(radius) => Some(T::int(2) * T::of(radius)),
            Self::Simplex | Self::OpenSimplex => Some(T::int(if size > 1 { 2 } else { 0 }).sqrt()),
            _ => {
                let (lo, hi) = self.sides::<T>();
                Some((hi? - lo?) * T::count(size).sqrt())
            }
        }
    }

    /// The least value of `gradient · u` over the points u of this domain, if the domain is bounded.
    pub(crate) fn least_loss<T: Real>(&self, gradient: &[T]) -> Option<T> {
        match self {
            Self::Ball(radius) => {
                Some(-T::of(radius) * T::total(gradient.iter().map(T::square)).sqrt())
            }
            Self::Simplex | Self::OpenSimplex => Some(T::smallest(gradient)),
            _ => {
                let (lo, hi) = self.sides::<T>();
                let lo = lo?;
                let hi = hi?;
                Some(T::total(
                    gradient.iter().map(|g| (g.clone() * &lo).smaller(&(g.clone() * &hi))),
                ))
            }
        }
    }
}

/// The τ with Σ (xᵢ − τ)₊ = 1. It is the largest of (the sum of the k largest entries − 1)/k.
fn simplex_level<T: Field>(point: &[T]) -> T {
    let mut sorted = point.to_vec();
    sorted.sort_by(|a, b| b.approx().total_cmp(&a.approx()));
    // Doubles only guessed that order. Where it is not certain, max and min enclose the true one.
    for last in 1..sorted.len() {
        for at in (1..=last).rev() {
            let upper = &sorted[at - 1];
            let lower = &sorted[at];
            if lower.at_most(upper) == Some(true) {
                break;
            }
            let larger = upper.larger(lower);
            sorted[at] = upper.smaller(lower);
            sorted[at - 1] = larger;
        }
    }
    let mut excess = -T::one();
    let levels = sorted.iter().zip(1..).map(|(x, count)| {
        excess = excess.clone() + x;
        excess.clone() / T::count(count)
    });
    levels.reduce(|best, level| best.larger(&level)).unwrap_or(T::zero())
}
