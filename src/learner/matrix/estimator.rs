use std::sync::Arc;

use crate::num::Field;
use crate::setting::matrix::Monitoring;

/// Importance-weighted estimates of all the losses from the signal of the one action drawn.
///
/// They need only a field, so their means can be computed exactly.
#[derive(Clone, Debug)]
pub(super) enum Estimator<T> {
    /// `ℓ_i·1{I=i}/p_i`, with mean `ℓ_i`.
    Loss,
    /// `−((1−ℓ_i)·1{I=i} + β)/p_i`, an estimated gain negated, with mean `ℓ_i − 1 − β/p_i`.
    Gain { beta: T },
    /// `k(i,I)·h(I,y)/p_I`, with mean `(KH)(i,y)`. It holds the columns of `K`.
    Linear(Arc<[Vec<T>]>),
}

impl<T: Field> Estimator<T> {
    pub(crate) fn monitoring(monitoring: &Monitoring) -> Self {
        monitoring.factor().map_or(Self::Loss, |factor| Self::Linear(factor.columns_in().into()))
    }

    /// Adds the estimates of a round in which `action` was drawn from `p` and shown `signal`.
    pub(crate) fn add(&self, sums: &mut [T], p: &[T], action: usize, signal: &T) {
        let mut add = |i: usize, estimate: T| sums[i] = estimate + &sums[i];
        match self {
            Self::Loss => add(action, signal.clone() / &p[action]),
            Self::Gain { beta } => {
                add(action, (signal.clone() - T::one()) / &p[action]);
                if !beta.is_zero() {
                    for (i, p) in p.iter().enumerate() {
                        add(i, -beta.clone() / p);
                    }
                }
            }
            Self::Linear(columns) => {
                let weighted = signal.clone() / &p[action];
                for (i, k) in columns[action].iter().enumerate() {
                    add(i, weighted.clone() * k);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::{Number, Rational};
    use crate::setting::matrix::Matrix;

    fn odds() -> Vec<Rational> {
        (1..=3).map(|i| Rational::ratio(i, 6)).collect()
    }

    /// The mean of the estimates over the draw.
    fn mean(estimator: &Estimator<Rational>, signals: &[Rational]) -> Vec<Rational> {
        let p = odds();
        let mut mean = vec![Rational::zero(); 3];
        for (action, signal) in signals.iter().enumerate() {
            let mut estimates = vec![Rational::zero(); 3];
            estimator.add(&mut estimates, &p, action, signal);
            mean = estimates.into_iter().zip(mean).map(|(e, sum)| e * &p[action] + sum).collect();
        }
        mean
    }

    #[test]
    fn the_estimates_have_the_stated_means() {
        let matrix = Matrix::from_fn(3, 3, |i, y| Number::ratio((3 * i + y * y) as i64 % 7, 7));
        let sales = Monitoring::sales(3);
        let linear = Estimator::monitoring(&Monitoring::new(&matrix, &sales).unwrap());
        let beta = Rational::ratio(1, 7);
        for (losses, signals) in matrix.columns_in::<Rational>().iter().zip(sales.columns_in()) {
            assert_eq!(&mean(&Estimator::Loss, losses), losses);
            assert_eq!(&mean(&linear, &signals), losses);
            let shifted = losses.iter().zip(odds()).map(|(l, p)| l - Rational::one() - &beta / p);
            let gains = Estimator::Gain { beta: beta.clone() };
            assert_eq!(mean(&gains, losses), shifted.collect::<Vec<_>>());
        }
    }
}
