//! Operations on whole slices of intervals, with one bound on the rounding for all their steps.
//!
//! Throughout, u = 2⁻⁵³ is the largest relative error of one operation that does not underflow.

use super::{Field, Interval, Real};

const U: f64 = f64::EPSILON / 2.0;
/// A shorter sum is as quick and narrower step by step. In a longer one, n²u² would begin to count.
const SUMMED_AT_ONCE: std::ops::Range<usize> = 8..1 << 20;
/// Beside magnitudes in this range, all that underflow can lose is far less than u of them.
const MODERATE: std::ops::Range<f64> = 1e-280..1e280;
/// An exponent, and a bound on exp of minus anything from there on. It is not subnormal, nor are its
/// products with ordinary values, which some processors take a hundred times as long over.
const NEGLIGIBLE: (f64, f64) = (600.0, 1e-260);
/// The width of an exponent up to which a tangent follows exp to within 10⁻⁶ of that width.
const NARROW: f64 = 1e-6;

/// `a` if it is the larger, else `b`. Unlike `f64::max` it is one instruction.
#[inline]
pub(super) fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The ends that `pick` prefers among the intervals.
#[inline]
fn extreme(values: &[Interval], pick: impl Fn(f64, f64) -> f64) -> Interval {
    let Some(first) = values.first() else { return Interval::zero() };
    let mut lo = first.lo();
    let mut hi = first.hi();
    let mut is_undefined = false;
    for value in values {
        lo = pick(lo, value.lo());
        hi = pick(hi, value.hi());
        is_undefined |= value.lo().is_nan();
    }
    Interval::new(if is_undefined { f64::NAN } else { lo }, hi)
}

pub(super) fn largest(values: &[Interval]) -> Interval {
    extreme(values, max)
}

pub(super) fn smallest(values: &[Interval]) -> Interval {
    extreme(values, min)
}

/// Encloses a sum from each term's two ends, which have each been rounded at most twice.
///
/// Each end then passes through at most n + 1 roundings, so a computed sum errs by at most
/// (n + 1)u of the sum of its terms' magnitudes, to first order. One more u pays for the widening
/// itself, and another for second order and underflow. It is `None` where that argument fails, as
/// after a NaN or an infinity, and where the two sums agree, because the result may then be exact.
#[inline]
fn sum_of_ends(ends: impl ExactSizeIterator<Item = (f64, f64)>) -> Option<Interval> {
    let count = Some(ends.len()).filter(|count| SUMMED_AT_ONCE.contains(count))?;
    let mut lo = 0.0;
    let mut hi = 0.0;
    let mut lo_size = 0.0;
    let mut hi_size = 0.0;
    for (low, high) in ends {
        lo += low;
        hi += high;
        lo_size += low.abs();
        hi_size += high.abs();
    }
    let error = (count + 3) as f64 * U;
    (lo != hi && MODERATE.contains(&lo_size) && MODERATE.contains(&hi_size))
        .then(|| Interval::new(lo - error * lo_size, hi + error * hi_size))
}

pub(super) fn sum(values: &[Interval]) -> Option<Interval> {
    sum_of_ends(values.iter().map(|value| (value.lo(), value.hi())))
}

/// Σ wᵢ(vᵢ − centre), if no weight can be negative.
///
/// A term then rises with its difference, so each of its ends is that end of the difference times
/// one end of the weight. A NaN reaches the second argument of `min` or `max`, which hands it on.
/// So does an infinite difference, as itself or as a NaN; an infinite weight is ruled out first.
pub(super) fn centred_dot(
    weights: &[Interval],
    values: &[Interval],
    centre: &Interval,
) -> Option<Interval> {
    let is_proper = |all, weight: &Interval| all & (weight.lo() >= 0.0) & (weight.hi() <= f64::MAX);
    weights.iter().fold(true, is_proper).then_some(())?;
    sum_of_ends(weights.iter().zip(values).map(|(weight, value)| {
        let low = value.lo() - centre.hi();
        let high = value.hi() - centre.lo();
        (min(low * weight.lo(), low * weight.hi()), max(high * weight.lo(), high * weight.hi()))
    }))
}

/// exp(rate × (v − max v)) for each v, with one call of exp where the exponent is narrow.
///
/// Let a ≤ b be the computed ends of rate × (max v − v), each rounded twice. The true value lies
/// from a(1 − 2u) to b(1 + 2u), and w is exp(−a) within u. With eˣ ≤ 1 + x + x² above and
/// e⁻ˣ ≥ 1 − x below, the result lies from w(1 − (b − a) − 2ub − u) to w(1 + 2ua + u), to first
/// order. The terms 3ub and 4u cover that, the second order, an underflow in a or b, and the
/// rounding of the factors and of the two products.
pub(super) fn relative_exps(values: &[Interval], rate: &Interval) -> Vec<Interval> {
    let top = largest(values);
    let stepwise = |value: &Interval| ((*value - top) * rate).exp();
    if !(rate.lo() > 0.0 && rate.hi().is_finite() && top.lo().is_finite() && top.hi().is_finite()) {
        return values.iter().map(stepwise).collect();
    }
    let term = |value: &Interval| {
        let least = max(top.lo() - value.hi(), 0.0);
        let most = top.hi() - value.lo();
        let a = least * rate.lo();
        let b = most * rate.hi();
        if most == 0.0 {
            Interval::one()
        } else if a >= NEGLIGIBLE.0 && least.is_finite() {
            Interval::new(0.0, NEGLIGIBLE.1)
        } else if b - a <= NARROW {
            let w = pxfm::f_exp(-a);
            let slack = 3.0 * U * b + 4.0 * U;
            Interval::new(w * (1.0 - ((b - a) + slack)), min(w * (1.0 + slack), 1.0))
        } else {
            stepwise(value)
        }
    };
    values.iter().map(term).collect()
}
