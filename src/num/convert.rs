//! Between the public rationals and dashu's, whose faster gcd and floats serve internally.

use dashu_base::Sign;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use num_bigint::{BigInt, BigUint};

use super::Rational;

pub(super) fn to_dashu(value: &Rational) -> RBig {
    let numerator = IBig::from_le_bytes(&value.numer().to_signed_bytes_le());
    let denominator = IBig::from_le_bytes(&value.denom().to_signed_bytes_le());
    RBig::from_parts_signed(numerator, denominator)
}

pub(super) fn from_dashu(value: &RBig) -> Rational {
    let (sign, magnitude) = value.numerator().clone().into_parts();
    let unsigned = |part: &UBig| BigInt::from(BigUint::from_bytes_le(&part.to_le_bytes()));
    let numerator = unsigned(&magnitude);
    let numerator = if sign == Sign::Negative { -numerator } else { numerator };
    Rational::new_raw(numerator, unsigned(value.denominator()))
}

/// `digits × base^exponent`.
pub(super) fn scaled(digits: IBig, base: u8, exponent: isize) -> RBig {
    let power = UBig::from(base).pow(exponent.unsigned_abs());
    if exponent < 0 { RBig::from_parts(digits, power) } else { RBig::from(digits * power) }
}
