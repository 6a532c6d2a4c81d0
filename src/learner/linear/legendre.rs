//! The incremental form w ← ∇Φ((∇Φ)⁻¹(w) + η·y·x), which keeps the weights and not R.

use super::Scorer;
use crate::learner::Fault;
use crate::num::{Field, Real};
use crate::setting::linear::{Label, Vector};

/// A potential whose gradient has an inverse.
pub trait Legendre<T: Field> {
    /// ∇Φ(R).
    fn gradient(&self, sums: &[T]) -> Vec<T>;

    /// The R at which ∇Φ takes this value.
    fn inverse(&self, weights: &[T]) -> Vec<T>;
}

/// ‖v‖ₚ, for a real p ≥ 1.
pub(crate) fn norm<T: Real>(vector: &[T], p: &T) -> T {
    if (p.clone() - T::int(2)).is_zero() {
        return T::total(vector.iter().map(T::square)).sqrt();
    }
    // In units of the largest coordinate no power overflows, and a lone coordinate stays exact.
    let magnitudes: Vec<T> = vector.iter().map(T::magnitude).collect();
    let top = T::largest(&magnitudes);
    let unit = if top.is_positive() { top } else { T::one() };
    let sum = T::total(magnitudes.into_iter().map(|value| (value / &unit).pow(p)));
    sum.pow(&(T::one() / p)) * unit
}

/// Φ(R) = ½‖R‖ₚ², for a real p > 1. The inverse of its gradient is the gradient of ½‖·‖_q².
#[derive(Clone, Debug)]
pub struct HalfSquaredNorm<T>(pub T);

impl<T: Real> HalfSquaredNorm<T> {
    /// The same potential for the q with 1/p + 1/q = 1.
    pub(crate) fn dual(&self) -> Self {
        Self(self.0.clone() / (self.0.clone() - T::one()))
    }
}

impl<T: Real> Legendre<T> for HalfSquaredNorm<T> {
    fn gradient(&self, sums: &[T]) -> Vec<T> {
        let length = norm(sums, &self.0);
        let exponent = self.0.clone() - T::one();
        if length.is_zero() || (exponent.clone() - T::one()).is_zero() {
            return sums.to_vec();
        }
        if !length.is_positive() {
            // R may be zero. The gradient's dual norm is ‖R‖ₚ, which bounds each coordinate.
            return vec![length.clone() - &length; sums.len()];
        }
        let part = |value: T| (value.positive_part() / &length).pow(&exponent);
        sums.iter().map(|sum| (part(sum.clone()) - part(-sum.clone())) * &length).collect()
    }

    fn inverse(&self, weights: &[T]) -> Vec<T> {
        self.dual().gradient(weights)
    }
}

/// Φ(R) = Σ exp(Rᵢ), whose gradient is Winnow's weights before they are normalised.
#[derive(Clone, Copy, Debug)]
pub struct SumOfExponentials;

impl<T: Real> Legendre<T> for SumOfExponentials {
    fn gradient(&self, sums: &[T]) -> Vec<T> {
        sums.iter().map(T::exp).collect()
    }

    fn inverse(&self, weights: &[T]) -> Vec<T> {
        weights.iter().map(T::ln).collect()
    }
}

/// A classifier in the incremental form. An update touches every coordinate.
#[derive(Clone, Debug)]
pub struct Incremental<T, P> {
    weights: Vec<T>,
    potential: P,
    eta: T,
}

impl<T: Field, P: Legendre<T>> Incremental<T, P> {
    /// The classifier with the weights ∇Φ(0). It ignores coordinates past the dimension.
    pub fn new(potential: P, eta: T, dimension: usize) -> Self {
        Self { weights: potential.gradient(&vec![T::zero(); dimension]), potential, eta }
    }

    /// The current weights.
    pub fn weights(&self) -> &[T] {
        &self.weights
    }
}

impl<T: Field, P: Legendre<T>> Scorer<T> for Incremental<T, P> {
    fn terms(&self, x: &Vector) -> Result<Vec<T>, Fault> {
        let term = |(index, value)| Some(T::of(value) * self.weights.get::<usize>(index)?);
        Ok(x.entries().filter_map(term).collect())
    }

    fn update(&mut self, x: &Vector, y: Label) {
        let steps = x.to_dense(self.weights.len());
        let sums = self.potential.inverse(&self.weights).into_iter().zip(&steps);
        let sums: Vec<T> = sums.map(|(sum, step)| sum + y.times(T::of(step)) * &self.eta).collect();
        self.weights = self.potential.gradient(&sums);
    }
}
