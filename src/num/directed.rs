//! Operations on doubles that round down. Negate twice to round up.

/// Just over half a unit in the last place, as a share of any double.
const OVER_HALF_A_UNIT: f64 = (1.0 + f64::EPSILON) * f64::EPSILON / 2.0;

/// More than half the gap to either neighbour, so that a step of this size rounds to it or beyond.
///
/// The smallest normal double makes up for an underflow of the product, and counts only below 10⁻²⁹⁰.
#[inline]
fn step(value: f64) -> f64 {
    value.abs() * OVER_HALF_A_UNIT + f64::MIN_POSITIVE
}

/// Bounds on the squares of all values from `least` ≥ 0 to `most`, with no branch. NaN stays NaN.
#[inline]
pub(super) fn squares(least: f64, most: f64) -> (f64, f64) {
    let low = least * least;
    let high = most * most;
    let low = if low > f64::MAX { f64::MAX } else { low };
    let low = low - step(low);
    (if 0.0 > low { 0.0 } else { low }, high + step(high))
}

/// A double that is at most `a + b`: the sum itself if that is one, and else next to it.
///
/// It has no branch: half of all sums round up, and loops over it become vector instructions.
#[inline]
pub(super) fn sum_down(a: f64, b: f64) -> f64 {
    let sum = a + b;
    // Knuth's two-sum: the exact rounding error, or NaN after an overflow.
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    let lowered = sum - if error >= 0.0 { 0.0 } else { step(sum) };
    if sum > f64::MAX { f64::MAX } else { lowered }
}

/// A double at most the true value that rounded to `nearest`. Positive underflow stays at zero.
#[inline]
pub(super) fn below(nearest: f64) -> f64 {
    if nearest.to_bits() == 0 { 0.0 } else { nearest.next_down() }
}

#[inline]
pub(super) fn product_down(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { below(a * b) }
}

#[inline]
pub(super) fn quotient_down(a: f64, b: f64) -> f64 {
    if a == 0.0 { 0.0 } else { below(a / b) }
}
