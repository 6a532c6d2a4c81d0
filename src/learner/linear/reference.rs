use std::cmp::Ordering;

use super::{Additive, KernelPerceptron, Mirrored, Positive, Scorer, Spherical, Tuning};
use crate::learner::Fault;
use crate::learner::potential::{Exponential, Polynomial};
use crate::num::Real;
use crate::setting::linear::{Algorithm, Coordinates, KernelKind, Label, Setup, Vector};

/// The classifier that a setup names, in any number type. It adds the intercept and doubles.
///
/// The terms of the Perceptron are the products Rᵢxᵢ themselves.
#[derive(Clone, Debug)]
pub struct Reference<T> {
    setup: Setup,
    state: State<T>,
}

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
        // A tuning has the parameter of each classifier that needs one.
        let parameter = || tuning.parameter().unwrap_or_else(T::one);
        let state = match &tuning.setup().algorithm {
            Algorithm::Perceptron => State::Perceptron(Additive::new(Spherical)),
            Algorithm::PNorm(_) => State::PNorm(Additive::new(Mirrored(Polynomial(parameter())))),
            Algorithm::Winnow(_) => {
                State::Winnow(Additive::new(Positive(Exponential(parameter()))))
            }
            Algorithm::Kernel(kind) => State::Kernel(KernelPerceptron::new(kind.clone())),
        };
        Self { setup: tuning.setup().clone(), state }
    }

    /// R, the sum of y·x over the updates, unless the classifier has a kernel.
    pub(crate) fn sums(&self) -> Option<&Coordinates<T>> {
        match &self.state {
            State::Perceptron(state) => Some(&state.sums),
            State::PNorm(state) => Some(&state.sums),
            State::Winnow(state) => Some(&state.sums),
            State::Kernel(_) => None,
        }
    }
}

impl Reference<f64> {
    /// The same, but the Perceptron stands in for the linear kernel, which it equals at less cost.
    pub(crate) fn for_steering(tuning: &Tuning) -> Self {
        let mut classifier = Self::new(tuning);
        if classifier.setup.algorithm == Algorithm::Kernel(KernelKind::Linear) {
            classifier.state = State::Perceptron(Additive::new(Spherical));
        }
        classifier
    }

    /// The sign of the score, where one that is lost in rounding is taken for a tie. It only steers.
    pub(crate) fn likely_sign(&self, x: &Vector) -> Ordering {
        let terms = self.terms(x).unwrap_or_default();
        let (score, magnitude) = terms.iter().fold((0.0, 0.0), |(s, m), t| (s + t, m + t.abs()));
        if f64::abs(score) > 1e-13 * magnitude { score.total_cmp(&0.0) } else { Ordering::Equal }
    }
}

impl<T: Real> Scorer<T> for Reference<T> {
    fn terms(&self, x: &Vector) -> Result<Vec<T>, Fault> {
        let x = &self.setup.instance(x);
        match &self.state {
            State::Perceptron(state) => state.terms(x),
            State::PNorm(state) => state.terms(x),
            State::Winnow(state) => state.terms(x),
            State::Kernel(state) => state.terms(x),
        }
    }

    fn update(&mut self, x: &Vector, y: Label) {
        let x = &self.setup.instance(x);
        match &mut self.state {
            State::Perceptron(state) => state.update(x, y),
            State::PNorm(state) => state.update(x, y),
            State::Winnow(state) => state.update(x, y),
            State::Kernel(state) => state.update(x, y),
        }
    }
}
