//! `exp` and `ln`. They need only enclose, which is many times cheaper than rounding correctly.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{BigBounds, EXP_DOMAIN_BITS, End, PRECISION, order, sign_of, with_bits};
use crate::num::{Field, Interval, Real};

/// Extra bits, so that the steps of a function lose none of those that were asked for.
const GUARD_BITS: usize = 32;
/// The precision of a logarithm that is taken in doubles.
const DOUBLE_BITS: usize = 48;
/// An argument narrower than 2 to this power needs one exponential for both ends.
const NARROW_BITS: isize = -16;

impl BigBounds {
    pub(in crate::num) fn exp(&self) -> Option<Self> {
        let one = Self::point(&End::one());
        let width = Self::point(&self.hi).plus(&Self::point(&self.lo).negated())?;
        let start = exp_at(&self.lo)?;
        let is_narrow = sign_of(&width.hi).is_eq() || order(&width.hi) < NARROW_BITS;
        let mut hi = if is_narrow {
            // For 0 ≤ d ≤ 1, exp d ≤ 1 + d + d².
            start.plus(&start.times(&width)?.times(&one.plus(&width)?)?)?.hi
        } else {
            exp_at(&self.hi)?.hi
        };
        if sign_of(&self.hi).is_le() {
            hi = hi.min(End::one());
        }
        // The product rounds the ends to the precision.
        Self { lo: start.lo, hi }.times(&one)
    }

    pub(in crate::num) fn ln(&self) -> Option<Self> {
        if sign_of(&self.lo).is_le() {
            return None;
        }
        let bits = PRECISION.get();
        let (rough, guess) = if bits <= DOUBLE_BITS {
            let lo = End::try_from(ln_in_doubles(&self.lo)?.lo()).ok()?;
            let hi = End::try_from(ln_in_doubles(&self.hi)?.hi()).ok()?;
            // This guess gives the logarithm of a number near 1 its sign.
            (Self { lo, hi }, End::zero())
        } else {
            let rough = with_bits(bits / 2 + 4, || self.ln())?;
            (rough.clone(), rough.lo)
        };
        Some(match with_bits(bits + GUARD_BITS, || self.ln_from(&guess)) {
            Some(fine) => fine.overlap(rough),
            None => rough,
        })
    }

    /// Encloses ln x from any guess y, to twice the digits of the guess.
    ///
    /// With z = x·exp(−y), ln x = y + ln z, and 1 − 1/z ≤ ln z ≤ z − 1.
    fn ln_from(&self, guess: &End) -> Option<Self> {
        let guess = Self::point(guess);
        let one = Self::point(&End::one());
        let z = self.times(&exp_at(&guess.negated().lo)?)?;
        let lo = one.plus(&Self::point(&z.lo).reciprocal()?.negated())?.lo;
        let hi = z.plus(&one.negated())?.hi;
        guess.plus(&Self { lo, hi })
    }
}

/// Encloses exp x as exp(|x|/2ᵏ), squared k times, or as the reciprocal of that.
fn exp_at(x: &End) -> Option<BigBounds> {
    let sign = sign_of(x);
    if sign.is_eq() {
        return Some(BigBounds::point(&End::one()));
    }
    if order(x) > EXP_DOMAIN_BITS {
        // For x ≤ −2ᵏ, exp x < 2^(−2ᵏ).
        let hi = End::new(IBig::ONE, -(1 << EXP_DOMAIN_BITS));
        return sign.is_lt().then(|| BigBounds { lo: End::zero(), hi });
    }
    // Each halving saves terms and costs a product. This many about balance the two.
    let halvings = (order(x) + 2 + PRECISION.get().isqrt() as isize / 3).max(0) as usize;
    let bits = PRECISION.get() + halvings + GUARD_BITS;
    let shift = x.exponent() + (bits - halvings) as isize;
    let size = x.significand().unsigned_abs();
    let units = if shift < 0 { size >> shift.unsigned_abs() } else { size << shift as usize };
    with_bits(bits, || {
        let mut power = series(&units, bits);
        for _ in 0..halvings {
            power = power.times(&power)?;
        }
        if sign.is_lt() { power.reciprocal() } else { Some(power) }
    })
}

/// Encloses exp r for an r ≤ 1/2, of which `units` is the floor in units of 2 to minus `bits`.
///
/// Every step rounds down, so the sum is a lower bound. If a term is short by d units, the next is
/// short by at most d/2 + 3: one for the floor of r, and two for its own floors. So none is short by
/// more than 6. The true terms after the one that vanishes at least halve, and add at most 6 more.
fn series(units: &UBig, bits: usize) -> BigBounds {
    let mut term = UBig::ONE << bits;
    let mut sum = UBig::ZERO;
    let mut count = 0usize;
    while !term.is_zero() {
        sum += &term;
        count += 1;
        term = ((term * units) >> bits) / count;
    }
    let end = |units: UBig| End::new(units.into(), -(bits as isize));
    BigBounds { hi: end(&sum + 6 * (count + 1)), lo: end(sum) }
}

/// Encloses the logarithm of a positive number from its leading bits and its order.
fn ln_in_doubles(x: &End) -> Option<Interval> {
    let digits = f64::MANTISSA_DIGITS as usize;
    let size = x.significand().unsigned_abs();
    let length = size.bit_len();
    let leading = i64::try_from((size << digits) >> length).ok()?;
    let fraction =
        Interval::int(leading).hull(&Interval::int(leading + 1)) / Interval::int(1 << digits);
    Some(fraction.ln() + Interval::int(2).ln() * Interval::int(order(x) as i64))
}
