use std::cmp::Ordering;

use super::{Field, Number, Quantity};

/// An exact fraction of any size.
pub type Rational = num_rational::BigRational;

impl Field for Rational {
    fn of(number: &Number) -> Self {
        number.to_rational()
    }

    fn sign(&self) -> Option<Ordering> {
        Some(self.numer().sign().cmp(&num_bigint::Sign::NoSign))
    }

    fn is_nonnegative(&self) -> bool {
        !Field::is_negative(self)
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn larger(&self, other: &Self) -> Self {
        // The crate's own comparison recurses once per term of the continued fraction.
        let is_larger = self.numer() * other.denom() > other.numer() * self.denom();
        if is_larger { self.clone() } else { other.clone() }
    }

    fn approx(&self) -> f64 {
        num_traits::ToPrimitive::to_f64(self).unwrap_or(f64::NAN)
    }

    fn quantity(&self) -> Quantity {
        Quantity::from(Number::from(self.clone()))
    }
}
