//! A double, and samples of how far it is from the exact value.
//!
//! Where a learner feeds its state back, an interval counts one error many times over. In a sample,
//! errors cancel as they really do. The simulated error of an operation is a hash of its operands.
//! So a run repeats exactly, and two values that are computed alike from the same data stay tied.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Neg;

use super::field::{operators, whole_power};
use super::number::Spelling;
use super::{Field, Interval, Number, Quantity, Real};

const SAMPLES: usize = 4;
/// The exact value is taken to lie within so many times the largest sample. All four samples fall
/// that far below their usual size with a chance of less than 10⁻⁶.
const REACH: f64 = 32.0;
/// The least error of a result that is rounded, so that an underflow is never an exact 0.
const TINY: f64 = 1e-290;
/// The exponential is close to linear over this distance.
const LINEAR: f64 = 0.25;

/// A result in doubles, with a model of its rounding errors. It certifies nothing.
///
/// Like an interval, it has no sign within its error of 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampled {
    value: f64,
    /// Samples of the exact value less `value`.
    errors: [f64; SAMPLES],
    /// Whether its formula is never negative, whatever the errors are.
    is_never_negative: bool,
}

impl Sampled {
    const UNDEFINED: Self = Self::exactly(f64::NAN);

    /// A value that is known only by its enclosure. Another `seed` gives independent errors.
    pub(crate) fn within(enclosure: &Quantity, seed: u64) -> Self {
        let Some((lo, hi)) = enclosure.lo().zip(enclosure.hi()) else { return Self::UNDEFINED };
        if lo == hi {
            return Self::of(lo);
        }
        let lo = Interval::of(lo).lo();
        let hi = Interval::of(hi).hi();
        let centre = Self { is_never_negative: lo >= 0.0, ..Self::exactly(lo.midpoint(hi)) };
        // The ends are a certain bound, which a sample need not come near.
        centre.moved((hi - lo) / 8.0 + TINY, mix(seed) ^ centre.key()).rounded(seed)
    }

    /// How far the exact value may be from the double.
    #[inline]
    pub(crate) fn radius(&self) -> f64 {
        let [a, b, c, d] = samples(|at| self.errors[at].abs());
        // An error that has overflowed may be NaN, which `max` would drop.
        if (a + b + c + d).is_nan() { f64::INFINITY } else { REACH * a.max(b).max(c.max(d)) }
    }

    const fn exactly(value: f64) -> Self {
        Self { value, errors: [0.0; SAMPLES], is_never_negative: value >= 0.0 }
    }

    /// A result before its own rounding. One that has overflowed is undefined.
    #[inline]
    fn new(value: f64, is_never_negative: bool, error: impl Fn(usize) -> f64) -> Self {
        if !value.is_finite() {
            return Self::UNDEFINED;
        }
        Self { value, errors: samples(error), is_never_negative }
    }

    /// Tells values apart, also those that have the same double.
    #[inline]
    fn key(&self) -> u64 {
        let bits = (self.value + 0.0).to_bits() ^ (self.errors[0] + 0.0).to_bits().rotate_left(29);
        mix(bits)
    }

    /// With one more error of at most this size.
    #[inline]
    fn moved(self, size: f64, key: u64) -> Self {
        let bits = mix(key);
        let noise = |at: usize| (f64::from((bits >> (16 * at)) as i16) + 0.5) / 32768.0;
        Self { errors: samples(|at| self.errors[at] + size * noise(at)), ..self }
    }

    /// With the error of one rounding.
    #[inline]
    fn rounded(self, key: u64) -> Self {
        self.moved((self.value.abs() * (f64::EPSILON / 2.0)).max(TINY), key)
    }

    /// The same for a product or a quotient, unless nothing is left over from it.
    #[inline]
    fn rounded_unless_exact(self, rest: f64, operands: [&Self; 2], key: u64) -> Self {
        let may_underflow = self.value.abs().min(operands[0].value.abs()) < TINY;
        if rest == 0.0 && !may_underflow { self } else { self.rounded(key) }
    }

    /// A value that may be anything from 0 to `most`, where first-order errors mean nothing.
    fn up_to(value: f64, most: f64, key: u64) -> Self {
        Self::new(value, true, |_| 0.0).moved(most.max(TINY), key)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let value = self.value + other.value;
        // The true error of a sum goes into every sample, since those of a long sum may not cancel.
        let part = value - self.value;
        let rest = (self.value - (value - part)) + (other.value - part);
        let is_never_negative = self.is_never_negative && other.is_never_negative;
        let error = |at: usize| self.errors[at] + other.errors[at] + rest;
        let sum = Self::new(value, is_never_negative, error);
        // A term that is 0 only by underflow still makes the sum another number.
        let is_lost = |term: &Self| term.value == 0.0 && !term.is_exact() && value != 0.0;
        if rest == 0.0 && !is_lost(self) && !is_lost(other) {
            return sum;
        }
        sum.rounded(self.key().wrapping_add(other.key()))
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&-*other)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let value = self.value * other.value;
        if value == 0.0 && (self.is_zero() || other.is_zero()) {
            return Self::zero();
        }
        let error = |at: usize| {
            let own = self.errors[at];
            let others = other.errors[at];
            self.value * others + other.value * own + own * others
        };
        let product = Self::new(value, self.is_nonnegative() && other.is_nonnegative(), error);
        let rest = self.value.mul_add(other.value, -value);
        product.rounded_unless_exact(rest, [self, other], !self.key().wrapping_add(other.key()))
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        if !other.is_positive() && !other.is_negative() {
            return Self::UNDEFINED;
        }
        if self.is_zero() {
            return Self::zero();
        }
        let value = self.value / other.value;
        let error = |at: usize| (self.errors[at] - value * other.errors[at]) / other.value;
        let quotient = Self::new(value, self.is_nonnegative() && other.value > 0.0, error);
        let rest = value.mul_add(other.value, -self.value);
        quotient.rounded_unless_exact(rest, [self, other], self.key() ^ other.key().rotate_left(1))
    }

    /// Of each sample, the larger error of the two.
    fn either(&self, other: &Self, value: f64, is_never_negative: bool) -> Self {
        Self::new(value, is_never_negative, |at| {
            let own = self.errors[at];
            let others = other.errors[at];
            if own.abs() >= others.abs() { own } else { others }
        })
    }
}

/// Written out, because this is the inner loop of every long run.
#[inline(always)]
fn samples(error: impl Fn(usize) -> f64) -> [f64; SAMPLES] {
    [error(0), error(1), error(2), error(3)]
}

/// The output function of SplitMix64.
#[inline]
fn mix(key: u64) -> u64 {
    let bits = key.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// What tells a number from others with the same double. A short number needs nothing.
fn digits_of(number: &Number) -> u64 {
    match number.0 {
        Spelling::Decimal { digits, exponent: -250.. } if digits.unsigned_abs() < 1 << 49 => 0,
        Spelling::Decimal { digits, exponent } => mix(digits as u64) ^ exponent as u64,
        Spelling::Long { magnitude, .. } => magnitude,
        Spelling::Fraction { .. } | Spelling::Double(_) => 0,
        Spelling::Big(_) => {
            let mut hasher = DefaultHasher::new();
            number.to_string().hash(&mut hasher);
            hasher.finish()
        }
    }
}

operators!(Sampled: Add add plus, Sub sub minus, Mul mul times, Div div over);

impl Neg for Sampled {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        let is_never_negative = self.value == 0.0 && self.is_exact();
        Self { value: -self.value, errors: samples(|at| -self.errors[at]), is_never_negative }
    }
}

impl Field for Sampled {
    #[inline]
    fn of(number: &Number) -> Self {
        let enclosure = Interval::of(number);
        let read = Self::new(number.to_f64(), enclosure.is_nonnegative(), |_| 0.0);
        if enclosure.is_exact() { read } else { read.rounded(read.key() ^ digits_of(number)) }
    }

    #[inline]
    fn int(value: i64) -> Self {
        match i32::try_from(value) {
            Ok(small) => Self::exactly(small.into()),
            Err(_) => Self::of(&value.into()),
        }
    }

    #[inline]
    fn sign(&self) -> Option<Ordering> {
        let radius = self.radius();
        let is_known = self.value.abs() > radius || radius == 0.0;
        self.value.partial_cmp(&0.0).filter(|_| is_known)
    }

    #[inline]
    fn is_nonnegative(&self) -> bool {
        self.is_never_negative || self.value >= self.radius()
    }

    #[inline]
    fn is_exact(&self) -> bool {
        self.errors == [0.0; SAMPLES] && !self.value.is_nan()
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.value == 0.0 && self.is_exact()
    }

    #[inline]
    fn larger(&self, other: &Self) -> Self {
        let is_never_negative = self.is_never_negative || other.is_never_negative;
        let errors = samples(|at| self.errors[at] - other.errors[at]);
        let lead = Self { value: self.value - other.value, errors, is_never_negative: false };
        match lead.sign() {
            Some(Ordering::Less) => Self { is_never_negative, ..*other },
            Some(_) => Self { is_never_negative, ..*self },
            // It is a number of its own, which is tied with neither.
            None => self
                .either(other, self.value.larger(&other.value), is_never_negative)
                .rounded(self.key() ^ other.key()),
        }
    }

    #[inline]
    fn approx(&self) -> f64 {
        self.value
    }

    fn quantity(&self) -> Quantity {
        let radius = self.radius();
        (Interval::new(self.value, self.value) + Interval::new(-radius, radius)).quantity()
    }
}

impl Real for Sampled {
    fn exp(&self) -> Self {
        let value = Real::exp(&self.value);
        let radius = self.radius();
        if self.is_zero() {
            Self::one()
        } else if radius < LINEAR {
            Self::new(value, true, |at| value * self.errors[at]).rounded(self.key())
        } else {
            Self::up_to(value, Real::exp(&(self.value + radius)), self.key())
        }
    }

    fn ln(&self) -> Self {
        if !self.is_positive() {
            return Self::UNDEFINED;
        }
        let value = Real::ln(&self.value);
        let logarithm = Self::new(value, false, |at| self.errors[at] / self.value);
        if value == 0.0 { logarithm } else { logarithm.rounded(!self.key()) }
    }

    fn sqrt(&self) -> Self {
        let value = f64::sqrt(self.value);
        match self.sign() {
            Some(Ordering::Equal) => Self::zero(),
            Some(Ordering::Greater) => Self::new(value, true, |at| self.errors[at] / (2.0 * value))
                .rounded_unless_exact(value.mul_add(value, -self.value), [self; 2], self.key()),
            None if self.is_never_negative => {
                Self::up_to(value, f64::sqrt(self.value + self.radius()), self.key())
            }
            _ => Self::UNDEFINED,
        }
    }

    fn pow(&self, exponent: &Self) -> Self {
        if let Some(power) = whole_power(self, exponent) {
            return power;
        }
        match self.sign() {
            Some(Ordering::Equal) if exponent.is_positive() => Self::zero(),
            None if self.is_never_negative && exponent.is_positive() => {
                let power = |base: f64| Real::pow(&base, &exponent.value);
                Self::up_to(power(self.value), power(self.value + self.radius()), self.key())
            }
            _ => (self.ln() * exponent).exp(),
        }
    }

    fn hull(&self, other: &Self) -> Self {
        let is_never_negative = self.is_nonnegative() && other.is_nonnegative();
        let centre = self.either(other, self.value.midpoint(other.value), is_never_negative);
        centre.moved((self.value - other.value).abs(), self.key() ^ other.key().rotate_left(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> Sampled {
        Sampled::of(&text.parse().unwrap())
    }

    #[test]
    fn a_sign_within_rounding_error_is_unknown() {
        let underflow = of("-800").exp();
        for doubtful in [
            of("0.1") + of("0.2") - of("0.3"),
            of("0.1") + of("1e-40") - of("0.1"),
            of("0.1000000000000000000000000000001") - of("0.1"),
            underflow,
            underflow * underflow,
            of("1") + underflow - of("1"),
        ] {
            assert_eq!(doubtful.sign(), None, "{doubtful:?}");
        }
    }

    #[test]
    fn values_that_are_computed_alike_stay_tied() {
        let weight = || (of("0.1") / of("7")).exp() * of("0.3");
        assert!((weight() - weight()).is_zero());
    }

    #[test]
    fn the_radius_covers_a_long_sum_whose_errors_fall_one_way() {
        let sum = Sampled::total(std::iter::repeat_n(of("0.1"), 1_000_000));
        let error = (sum.approx() - 100_000.0).abs();
        assert!(1e-6 < error && error < sum.radius() && sum.radius() < 1e-3, "{sum:?}");
    }

    #[test]
    fn errors_grow_under_chaos_and_fade_under_contraction() {
        let logistic = |rate| (0..60).fold(of("0.3"), |x, _| of(rate) * x * (of("1") - x));
        assert!(logistic("4").radius() > 1e-3);
        assert!(logistic("2.5").radius() < 1e-13);
    }
}
