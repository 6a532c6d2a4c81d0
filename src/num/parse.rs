//! The one grammar of numbers: integers, decimals, exponents and fractions.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use dashu_int::{IBig, UBig};
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::Number;
use super::convert::scaled;
use super::decimal::Digits;
use super::number::Spelling;
use crate::limits::{DECIMAL_EXPONENT, NUMBER_LENGTH};

/// Why a text is not a [`Number`]. Each message completes a sentence that starts with the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// There is no text.
    #[error("is empty")]
    Empty,
    /// `NaN`, `NA`, `inf` and the like.
    #[error("is a missing or infinite value")]
    NotFinite,
    /// Anything else outside the grammar.
    #[error("is not a number")]
    Malformed,
    /// A fraction such as `1/0`.
    #[error("divides by zero")]
    ZeroDenominator,
    /// The exponent is past `DECIMAL_EXPONENT`.
    #[error("has an exponent beyond the limit of ±{DECIMAL_EXPONENT}")]
    ExponentTooLarge,
    /// The text is longer than `NUMBER_LENGTH`.
    #[error("is longer than the limit of {NUMBER_LENGTH} characters")]
    TooLong,
}

impl FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        Self::parse(text.trim().as_bytes(), b'.')
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_text(deserializer)
    }
}

impl Number {
    /// The shortest decimal that prints this double, unless it is NaN or infinite.
    #[inline]
    pub(crate) fn shortest(value: f64) -> Option<Self> {
        if value == f64::from(value as i32) {
            return Some(Self::from(value as i32));
        }
        // A power of two that has digits here is a decimal of at most 15, unless it is tiny.
        let is_regular = value.to_bits() << 12 != 0 || value.abs() > 1e-6;
        let quick = Digits::of(value).filter(|_| is_regular).and_then(|double| {
            let mut digits = double.shortest()? as i64;
            let mut places = double.places as i32;
            for (zeros, unit) in [(8, 100_000_000), (4, 10_000), (2, 100)] {
                if digits % unit == 0 && places >= zeros {
                    digits /= unit;
                    places -= zeros;
                }
            }
            Some(Self::decimal(if value < 0.0 { -digits } else { digits }, places))
        });
        quick.or_else(|| format!("{value:e}").parse().ok())
    }

    /// Reads unpadded text in which `point` is the decimal mark.
    #[inline]
    pub(crate) fn parse(text: &[u8], point: u8) -> Result<Self, NumberError> {
        match short_decimal(text, point) {
            Some(number) => Ok(number),
            None => any_number(text, point),
        }
    }

    /// The same for the common spellings alone, in a form that a loop over cells can inline.
    #[inline(always)]
    pub(crate) fn parse_short(text: &[u8], point: u8) -> Option<Self> {
        short_decimal(text, point)
    }
}

/// The common case: a sign, digits that fit a machine word, a decimal mark and a short exponent.
#[inline(always)]
fn short_decimal(text: &[u8], point: u8) -> Option<Number> {
    let (negative, body) = split_sign(text);
    let (mut digits, mut rest) = more_digits(0, body);
    let whole = body.len() - rest.len();
    let mut places = 0;
    if let Some(mut decimals) = rest.strip_prefix(&[point]) {
        places = decimals.len();
        while digits < 100_000_000_000
            && let Some((word, tail)) = decimals.split_first_chunk()
            && let Some(value) = eight_digits(*word)
        {
            digits = digits * 100_000_000 + value;
            decimals = tail;
        }
        (digits, rest) = more_digits(digits, decimals);
        places -= rest.len();
    }
    if !(1..=40).contains(&(whole + places)) {
        return None;
    }
    let mut exponent = -(places as i32);
    if let [mark, power @ ..] = rest {
        matches!((mark, power.len()), (b'e' | b'E', ..=4)).then_some(())?;
        exponent += power_of_ten(power).ok()?;
        // `%.18e`, the default of NumPy, pads short values with zeros.
        while digits % 10 == 0 && digits > 0 {
            digits /= 10;
            exponent += 1;
        }
        exponent = if digits == 0 { 0 } else { exponent };
    }
    Some(Number(match i64::try_from(digits) {
        Ok(digits) => {
            Spelling::Decimal { digits: if negative { -digits } else { digits }, exponent }
        }
        Err(_) => Spelling::Long { magnitude: digits, exponent, is_negative: negative },
    }))
}

/// Appends the leading digits of the text for as long as any digit would fit, and gives the rest.
#[inline]
fn more_digits(mut digits: u64, mut text: &[u8]) -> (u64, &[u8]) {
    while let [byte @ b'0'..=b'9', rest @ ..] = text
        && digits < u64::MAX / 10
    {
        digits = digits * 10 + u64::from(byte - b'0');
        text = rest;
    }
    (digits, text)
}

/// The value of eight bytes, if all are digits, by adding up neighbours in pairs, fours and eights.
#[inline]
fn eight_digits(bytes: [u8; 8]) -> Option<u64> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let word = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    if (word | word.wrapping_add(EACH * 6)) & (EACH * 0xF0) != 0 {
        return None;
    }
    let pairs = (word * 10 + (word >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some((fours & 0xFFFF) * 10_000 + (fours >> 32))
}

fn any_number(text: &[u8], point: u8) -> Result<Number, NumberError> {
    const NOT_FINITE: [&str; 8] = ["nan", "na", "n/a", "#n/a", "null", "none", "inf", "infinity"];
    if text.is_empty() {
        return Err(NumberError::Empty);
    }
    if text.len() > NUMBER_LENGTH {
        return Err(NumberError::TooLong);
    }
    if NOT_FINITE.iter().any(|word| split_sign(text).1.eq_ignore_ascii_case(word.as_bytes())) {
        return Err(NumberError::NotFinite);
    }
    let (numerator, denominator) = split_at(text, |byte| byte == b'/');
    let numerator = scientific(numerator.trim_ascii(), point)?;
    let Some(denominator) = denominator else { return Ok(numerator) };
    let denominator = scientific(denominator.trim_ascii(), point)?;
    if denominator.is_zero() {
        return Err(NumberError::ZeroDenominator);
    }
    Ok(Number::from_dashu(numerator.to_dashu() / denominator.to_dashu()))
}

fn scientific(text: &[u8], point: u8) -> Result<Number, NumberError> {
    let (mantissa, exponent) = split_at(text, |byte| byte == b'e' || byte == b'E');
    let (negative, mantissa) = split_sign(mantissa);
    let (whole, decimals) = split_at(mantissa, |byte| byte == point);
    let decimals = decimals.unwrap_or_default();
    let digits = || whole.iter().chain(decimals);
    if digits().next().is_none() || !digits().all(u8::is_ascii_digit) {
        return Err(NumberError::Malformed);
    }
    let mut exponent = exponent.map_or(Ok(0), power_of_ten)? - decimals.len() as i32;
    // `%.18e`, the default of NumPy, pads short values with zeros.
    let zeros = digits().rev().take_while(|&&byte| byte == b'0').count();
    exponent += zeros as i32;
    let values = || digits().take(whole.len() + decimals.len() - zeros).map(|byte| byte - b'0');
    let word = values().try_fold(0i64, |sum, digit| sum.checked_mul(10)?.checked_add(digit.into()));
    Ok(match word {
        Some(0) => Number::ZERO,
        Some(digits) => {
            Number(Spelling::Decimal { digits: if negative { -digits } else { digits }, exponent })
        }
        None => {
            let digits = IBig::from(values().fold(UBig::ZERO, |sum, digit| sum * 10u8 + digit));
            Number::from_dashu(scaled(
                if negative { -digits } else { digits },
                10,
                exponent as isize,
            ))
        }
    })
}

fn power_of_ten(text: &[u8]) -> Result<i32, NumberError> {
    let (negative, digits) = split_sign(text);
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return Err(NumberError::Malformed);
    }
    let magnitude = digits.iter().try_fold(0, |sum, byte| {
        Some(sum * 10 + i32::from(byte - b'0')).filter(|&sum| sum <= DECIMAL_EXPONENT)
    });
    let magnitude = magnitude.ok_or(NumberError::ExponentTooLarge)?;
    Ok(if negative { -magnitude } else { magnitude })
}

#[inline]
fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        // The second is U+2212, the minus sign of typeset tables.
        [b'-', rest @ ..] | [0xE2, 0x88, 0x92, rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

fn split_at(text: &[u8], is_mark: impl Fn(u8) -> bool) -> (&[u8], Option<&[u8]>) {
    match text.iter().position(|&byte| is_mark(byte)) {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

/// Reads a value from a JSON string, or from a bare JSON number at its face value.
pub(crate) fn deserialize_text<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    struct Text<T>(PhantomData<T>);

    impl<T: FromStr<Err: Display>> Visitor<'_> for Text<T> {
        type Value = T;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("a number in a string, such as \"1/3\"")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse()
                .map_err(|cause| E::custom(format_args!("{:?} {cause}", format!("{text:.60}"))))
        }

        fn visit_i64<E: de::Error>(self, value: i64) -> Result<T, E> {
            self.visit_str(&value.to_string())
        }

        fn visit_u64<E: de::Error>(self, value: u64) -> Result<T, E> {
            self.visit_str(&value.to_string())
        }

        fn visit_f64<E: de::Error>(self, value: f64) -> Result<T, E> {
            self.visit_str(&format!("{value:e}"))
        }
    }

    deserializer.deserialize_any(Text(PhantomData))
}
