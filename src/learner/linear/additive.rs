//! The classifier whose weights are the gradient of a potential at R, the sum of y·x over mistakes.

use super::Scorer;
use crate::learner::Fault;
use crate::learner::potential::Potential;
use crate::num::Field;
use crate::setting::linear::{Coordinates, Label, Vector};

/// Turns coordinates of R into weights.
///
/// It sees only the coordinates in which an instance is not zero. That is enough for a potential
/// of the form ψ(Σ φ(Rᵢ)), and it keeps a round's cost in proportion to the non-zeros.
pub trait Link<T: Field> {
    /// A positive multiple of the weights of these coordinates.
    ///
    /// # Errors
    /// If they depend on a sign that `T` cannot tell.
    fn weights(&self, sums: &[T]) -> Result<Vec<T>, Fault>;
}

/// w = R: the Perceptron.
#[derive(Clone, Copy, Debug)]
pub struct Spherical;

impl<T: Field> Link<T> for Spherical {
    fn weights(&self, sums: &[T]) -> Result<Vec<T>, Fault> {
        Ok(sums.to_vec())
    }
}

/// w = ∇Φ(R), for a forecaster's potential. The exponential one gives Winnow.
#[derive(Clone, Debug)]
pub struct Positive<P>(pub P);

impl<T: Field, P: Potential<T>> Link<T> for Positive<P> {
    fn weights(&self, sums: &[T]) -> Result<Vec<T>, Fault> {
        self.0.weights(sums)
    }
}

/// The gradient of R ↦ Φ(R, −R). The polynomial potential gives the p-norm Perceptron.
#[derive(Clone, Debug)]
pub struct Mirrored<P>(pub P);

impl<T: Field, P: Potential<T>> Link<T> for Mirrored<P> {
    fn weights(&self, sums: &[T]) -> Result<Vec<T>, Fault> {
        let negated = sums.iter().map(|sum| -sum.clone());
        let both = self.0.weights(&sums.iter().cloned().chain(negated).collect::<Vec<_>>())?;
        Ok(both.iter().zip(&both[sums.len()..]).map(|(plus, minus)| plus.clone() - minus).collect())
    }
}

/// The classifier with weights `link(R)`.
#[derive(Clone, Debug)]
pub struct Additive<T, L> {
    pub(super) sums: Coordinates<T>,
    link: L,
}

impl<T: Field, L: Link<T>> Additive<T, L> {
    /// The classifier at R = 0.
    pub fn new(link: L) -> Self {
        Self { sums: Coordinates::new(), link }
    }
}

impl<T: Field, L: Link<T>> Scorer<T> for Additive<T, L> {
    fn terms(&self, x: &Vector) -> Result<Vec<T>, Fault> {
        let sums: Vec<T> = x.entries().map(|(index, _)| self.sums.get(index).clone()).collect();
        let weights = self.link.weights(&sums)?;
        Ok(weights.into_iter().zip(x.values()).map(|(w, value)| w * T::of(value)).collect())
    }

    fn update(&mut self, x: &Vector, y: Label) {
        for (index, value) in x.entries() {
            self.sums.add(index, y.times(T::of(value)));
        }
    }
}
