//! The check of a solution. It shares no code, and no big-number library, with the solver.

use num_bigint::BigInt;
use num_integer::Integer;

use super::Matrix;
use crate::num::{Field, Number, Rational};

/// A value and a pair of mixed strategies for a matrix of the row player's losses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The row player's loss under optimal play.
    pub value: Number,
    /// The row player's probabilities.
    pub row: Vec<Number>,
    /// The column player's probabilities.
    pub column: Vec<Number>,
}

impl Solution {
    /// Whether both strategies are distributions and each guarantees exactly the value.
    pub fn is_optimal_for(&self, losses: &Matrix) -> bool {
        let value = self.value.to_rational();
        losses
            .guarantees(&self.row, &self.column)
            .is_some_and(|sides| sides == (value.clone(), value))
    }
}

impl Matrix {
    /// `min_i ℓ(i,Q)` and `max_y ℓ(P,y)`, between which the value lies, if both are distributions.
    pub(crate) fn guarantees(&self, p: &[Number], q: &[Number]) -> Option<(Rational, Rational)> {
        let against_p = expected_losses(&self.columns_in(), p)?;
        let against_q = expected_losses(&self.rows_in(), q)?;
        Some((Rational::smallest(&against_q), Rational::largest(&against_p)))
    }
}

fn expected_losses(lines: &[Vec<Rational>], strategy: &[Number]) -> Option<Vec<Rational>> {
    let strategy: Vec<_> = strategy.iter().map(Number::to_rational).collect();
    let (weights, total) = over_one_denominator(&strategy);
    let is_distribution = strategy.len() == lines[0].len()
        && strategy.iter().all(Field::is_nonnegative)
        && weights.iter().sum::<BigInt>() == total;
    let expected = |line: &Vec<Rational>| {
        let (losses, unit) = over_one_denominator(line);
        Rational::new(losses.iter().zip(&weights).map(|(a, b)| a * b).sum(), unit * &total)
    };
    is_distribution.then(|| lines.iter().map(expected).collect())
}

/// Sums of integers spare the greatest common divisor that each sum of fractions would take.
fn over_one_denominator(values: &[Rational]) -> (Vec<BigInt>, BigInt) {
    let unit = values.iter().map(Rational::denom).fold(BigInt::from(1), |unit, denominator| {
        if unit.is_multiple_of(denominator) { unit } else { unit.lcm(denominator) }
    });
    (values.iter().map(|value| value.numer() * (&unit / value.denom())).collect(), unit)
}
