//! Means over all samples from a finite distribution, grouped by how often each point is drawn.

use crate::num::Real;

/// The number of ways to share `draws` among `points`.
pub(crate) fn compositions(draws: usize, points: usize) -> f64 {
    (1..points).map(|k| (draws as f64 + k as f64) / k as f64).product()
}

/// The law of the counts in a sample.
pub(crate) struct Sampling<T> {
    draws: usize,
    log_orders: T,
    /// `ln(pᶜ/c!)` for each point and count. The factorials themselves would overflow.
    log_terms: Vec<Vec<T>>,
}

impl<T: Real> Sampling<T> {
    /// The probabilities are positive, and there is at least one.
    pub(crate) fn new(probabilities: &[T], draws: usize) -> Self {
        let mut log_factorials = vec![T::zero()];
        for count in 1..=draws {
            log_factorials.push(T::count(count).ln() + &log_factorials[count - 1]);
        }
        let terms = |log_p: T| {
            log_factorials.iter().enumerate().map(|(c, log)| T::count(c) * &log_p - log).collect()
        };
        let log_terms = probabilities.iter().map(T::ln).map(terms).collect();
        Self { draws, log_orders: log_factorials[draws].clone(), log_terms }
    }

    /// The mean of a function of the counts.
    pub(crate) fn mean(&self, value: &dyn Fn(&[usize]) -> T) -> T {
        self.sum(&mut Vec::new(), self.draws, value)
    }

    fn sum(&self, counts: &mut Vec<usize>, left: usize, value: &dyn Fn(&[usize]) -> T) -> T {
        if counts.len() == self.log_terms.len() {
            let value = value(counts);
            let logs = self.log_terms.iter().zip(&*counts).map(|(terms, &c)| terms[c].clone());
            return if value.is_zero() {
                value
            } else {
                (T::total(logs) + &self.log_orders).exp() * value
            };
        }
        let fewest = if counts.len() + 1 == self.log_terms.len() { left } else { 0 };
        T::total((fewest..=left).map(|count| {
            counts.push(count);
            let sum = self.sum(counts, left - count, value);
            counts.pop();
            sum
        }))
    }
}
