//! Numbers spelled as decimals.

use dashu_base::{Abs, EstimatedLog2};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::convert::scaled;
use crate::limits::DECIMAL_EXPONENT;

/// An exact value is written as a decimal if that takes no more significant digits than this.
const EXACT_DIGITS: usize = 30;

/// The `k` with `10^k ≤ |value| < 10^(k+1)`, and 0 for zero.
pub(super) fn decimal_order(value: &RBig) -> isize {
    if value.is_zero() {
        return 0;
    }
    let magnitude = value.clone().abs();
    let mut order = (f64::from(magnitude.log2_bounds().1) * std::f64::consts::LOG10_2) as isize + 1;
    while scaled(IBig::ONE, 10, order) > magnitude {
        order -= 1;
    }
    order
}

/// `value` to so many significant digits, without trailing zeros.
pub(super) fn decimal_text(value: &RBig, digits: usize, round: fn(&RBig) -> IBig) -> String {
    let last_place = decimal_order(value) + 1 - digits.max(1) as isize;
    spelled(&round(&(value * scaled(IBig::ONE, 10, -last_place))).to_string(), last_place)
}

/// The whole number `integer` times `10^last_place`, without trailing zeros.
pub(super) fn spelled(integer: &str, last_place: isize) -> String {
    let (sign, all_digits) = integer.split_at(usize::from(integer.starts_with('-')));
    let kept = all_digits.trim_end_matches('0');
    // The decimal point stands this many digits into `kept`.
    let point = all_digits.len() as isize + last_place;
    let (head, tail) = kept.split_at(kept.len().min(1));
    match point {
        _ if kept.is_empty() => "0".to_owned(),
        ..-6 | 22.. if tail.is_empty() => format!("{sign}{head}e{}", point - 1),
        ..-6 | 22.. => format!("{sign}{head}.{tail}e{}", point - 1),
        ..=0 => format!("{sign}0.{}{kept}", "0".repeat(point.unsigned_abs())),
        _ => match kept.split_at_checked(point as usize) {
            Some((whole, decimals)) if !decimals.is_empty() => format!("{sign}{whole}.{decimals}"),
            _ => format!("{sign}{kept:0<width$}", width = point as usize),
        },
    }
}

/// The exact value as a short decimal, if there is one.
pub(super) fn exact_decimal(value: &RBig) -> Option<String> {
    let order = decimal_order(value);
    let shifted = value * scaled(IBig::ONE, 10, EXACT_DIGITS as isize - 1 - order);
    let is_short = *shifted.denominator() == UBig::ONE && order.abs() <= DECIMAL_EXPONENT as isize;
    is_short.then(|| decimal_text(value, EXACT_DIGITS, RBig::floor))
}

/// The exact value: a short decimal if there is one, else `p/q`.
pub(super) fn exact_text(value: &RBig) -> String {
    exact_decimal(value).unwrap_or_else(|| value.to_string())
}

/// The magnitude of a double in machine words: it is `(digits + rest / 2^shift) / 10^places`.
pub(super) struct Digits {
    /// Its first 18 significant digits.
    pub(super) digits: u64,
    pub(super) places: u32,
    /// Below `2^shift`.
    pub(super) rest: u128,
    shift: u32,
    /// The gap to the next double, in the unit of `rest`.
    gap: u128,
}

const POWERS_OF_FIVE: [u64; 28] = {
    let mut powers = [1; 28];
    let mut at = 1;
    while at < powers.len() {
        powers[at] = 5 * powers[at - 1];
        at += 1;
    }
    powers
};

impl Digits {
    /// `None` outside about 10⁻¹⁰ to 10¹³, where 128 bits are too few.
    #[inline]
    pub(super) fn of(value: f64) -> Option<Self> {
        let bits = value.abs().to_bits();
        let power = (bits >> 52) as i32 - 1023;
        let mantissa = bits & ((1 << 52) - 1) | 1 << 52;
        let with = |places: i32| {
            // mantissa · 2^(power − 52) · 10^places = mantissa · 5^places / 2^shift
            let gap = u128::from(*POWERS_OF_FIVE.get(usize::try_from(places).ok()?)?);
            let shift = u32::try_from(52 - power - places).ok()?;
            let product = u128::from(mantissa) * gap;
            let digits = (product >> shift) as u64;
            let rest = product & ((1 << shift) - 1);
            Some(Self { digits, places: places as u32, rest, shift, gap })
        };
        // This is ⌊power · log₁₀ 2⌋, so the decimal order is it or the next.
        let order = (power * 78_913) >> 18;
        let first = with(17 - order)?;
        if first.digits < 10u64.pow(18) { Some(first) } else { with(16 - order) }
    }

    /// The digits, in the same places, of the shortest decimal that rounds to the double, and of
    /// those the nearest. The double must not be a power of two, below which the gap is halved.
    ///
    /// At most one decimal of 15 digits rounds to a double, so any shorter one is that one, padded.
    /// `None` on a tie of either kind.
    #[inline]
    pub(super) fn shortest(&self) -> Option<u64> {
        for unit in [1_000, 100, 10] {
            let dropped = self.digits % unit;
            let below = (u128::from(dropped) << self.shift) + self.rest;
            let above = (u128::from(unit) << self.shift) - below;
            let distance = 2 * below.min(above);
            if distance <= self.gap {
                let nearest = self.digits - dropped + if above < below { unit } else { 0 };
                return (distance < self.gap && above != below).then_some(nearest);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::num::{Number, Quantity};

    /// Doubles of every size, with many in the range of [`Digits`], and many short decimals.
    fn doubles() -> impl Iterator<Item = f64> {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let drawn = (0..12_000).map(move |at| {
            let bits = random.next_u64();
            match at % 4 {
                0 => f64::from_bits(bits),
                1 => (bits % 10u64.pow(at % 17)) as f64 / 10f64.powi((bits >> 60) as i32),
                _ => f64::from_bits(bits & !(0x7FF << 52) | (980 + bits % 100) << 52),
            }
        });
        let round = (-40..60).flat_map(|power| [2f64.powi(power), 10f64.powi(power / 3)]);
        let edges = round.flat_map(|value| [value.next_down(), value, value.next_up()]);
        drawn.chain(edges).chain([0.0, -0.0, 5e-324, f64::MAX]).filter(|value| value.is_finite())
    }

    #[test]
    fn the_shortest_decimal_is_the_one_that_rust_prints() {
        for value in doubles() {
            assert_eq!(Number::shortest(value), format!("{value:e}").parse().ok(), "{value:e}");
        }
        assert_eq!(Number::shortest(f64::NAN), None);
    }

    #[test]
    fn bounds_in_machine_words_are_those_in_big_integers() {
        for value in doubles().filter(|value| *value < f64::MAX) {
            let exact = |value: f64| RBig::try_from(value).unwrap();
            let lo = decimal_text(&exact(value), 18, RBig::floor);
            let hi = decimal_text(&exact(value.next_up()), 18, RBig::ceil);
            assert_eq!(Quantity::between_doubles(value, value.next_up()).to_strings(), (lo, hi));
        }
    }
}
