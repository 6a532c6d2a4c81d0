use super::{
    Additive, KernelPerceptron, Mirrored, MistakeDriven, Positive, Scorer, Spherical, Tuning,
};
use crate::learner::Fault;
use crate::learner::potential::{Exponential, Polynomial};
use crate::num::Real;
use crate::setting::linear::{Coordinates, KernelKind, Label, Vector};

/// The classifier that a tuning names, in any number type.
///
/// The terms of the Perceptron are the products Rᵢxᵢ themselves.
#[derive(Clone, Debug)]
pub struct Reference<T>(State<T>);

#[derive(Clone, Debug)]
enum State<T> {
    Perceptron(Additive<T, Spherical>),
    PNorm(Additive<T, Mirrored<Polynomial<T>>>),
    Winnow(Additive<T, Positive<Exponential<T>>>),
    Kernel(KernelPerceptron<T, KernelKind>),
}

impl<T: Real> Reference<T> {
    /// The classifier before any update.
    pub fn new(tuning: &Tuning) -> Self {
        Self(match (&tuning.kernel, tuning.parameter()) {
            (Some(kernel), _) => State::Kernel(KernelPerceptron::new(kernel.clone())),
            (_, Some(eta)) if tuning.kind == MistakeDriven::Winnow => {
                State::Winnow(Additive::new(Positive(Exponential(eta))))
            }
            (_, Some(p)) => State::PNorm(Additive::new(Mirrored(Polynomial(p)))),
            (None, None) => State::Perceptron(Additive::new(Spherical)),
        })
    }

    /// The weights of the Perceptron. No other classifier has them in this form.
    pub(super) fn plain_weights(&self) -> Option<&Coordinates<T>> {
        if let State::Perceptron(state) = &self.0 { Some(&state.sums) } else { None }
    }
}

impl<T: Real> Scorer<T> for Reference<T> {
    fn terms(&self, x: &Vector) -> Result<Vec<T>, Fault> {
        match &self.0 {
            State::Perceptron(state) => state.terms(x),
            State::PNorm(state) => state.terms(x),
            State::Winnow(state) => state.terms(x),
            State::Kernel(state) => state.terms(x),
        }
    }

    fn update(&mut self, x: &Vector, y: Label) {
        match &mut self.0 {
            State::Perceptron(state) => state.update(x, y),
            State::PNorm(state) => state.update(x, y),
            State::Winnow(state) => state.update(x, y),
            State::Kernel(state) => state.update(x, y),
        }
    }
}
