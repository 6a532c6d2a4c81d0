//! The Perceptron, the p-norm Perceptron, Winnow and the kernel Perceptron as registered learners.

use super::{Classifier, Reference, Scorer, Tuning};
use crate::learner::classifier::{Instance, Score, Step};
use crate::learner::{
    ClassifierLearner, Declaration, Definition, Fault, Learner, Parameter, State,
};
use crate::num::{Expr, Number, Real};
use crate::setting::linear::Vector;
use crate::setting::{Set, Setting, Setup, Value, Values};

/// A score above this share of its terms has the sign that its number type gives it.
const CLEAR: f64 = 1e-10;

/// A classifier that changes only after a mistake. R is the sum of y·x over its mistakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MistakeDriven {
    /// The weights are R.
    Perceptron,
    /// The weights are sgn(Rᵢ)|Rᵢ|^(p−1).
    PNorm,
    /// The weights are exp(ηRᵢ).
    Winnow,
    /// The score is the sum of y·K(x, ·) over the mistakes.
    Kernel,
}

impl MistakeDriven {
    /// The one that has this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let all = [Self::Perceptron, Self::PNorm, Self::Winnow, Self::Kernel];
        all.into_iter().find(|kind| kind.name() == name)
    }

    /// The one that a learner is. A user's learner of the same name is none of them.
    pub(crate) fn of(learner: &Learner) -> Option<Self> {
        Self::named(learner.name()).filter(|_| learner.is_built_in_and_sparse())
    }

    fn name(self) -> &'static str {
        match self {
            Self::Perceptron => "perceptron",
            Self::PNorm => "p-norm",
            Self::Winnow => "winnow",
            Self::Kernel => "kernel-perceptron",
        }
    }
}

impl Learner {
    /// Whether it is one of the slides' classifiers, or a file of the catalogue that tunes one.
    pub(crate) fn is_built_in_and_sparse(&self) -> bool {
        self.declaration().is_sparse && self.file().is_none()
    }
}

/// The value with N for d. The dimension is d on the slides, and N in a file.
fn with_size_named(value: &Value) -> Value {
    match value.to_string().parse::<Expr>() {
        Ok(formula) => formula.rewritten(&|name| (name == "d").then(|| "N".into())).as_str().into(),
        Err(_) => value.clone(),
    }
}

impl Definition for MistakeDriven {
    fn declaration(&self) -> Declaration {
        let named = |summary| Declaration {
            is_sparse: true,
            ..Declaration::new(self.name(), Setting::Classifier, summary)
        };
        let kernels = ["linear", "poly:K", "gaussian:G"].map(str::to_owned).into();
        match self {
            Self::Perceptron => named("The Perceptron"),
            Self::PNorm => named("The p-norm Perceptron").parameter(
                Parameter::new("p", Set::above(1))
                    .default("2")
                    .help("The exponent, a formula of n and the dimension d"),
            ),
            Self::Winnow => named("Winnow on the scaled simplex").parameter(
                Parameter::new("eta", Set::above(0)).words(&["tuned"]).help(
                    "The learning rate, a formula of n and the dimension d. By default it is \
                     tuned to a comparator, which needs all the examples in advance",
                ),
            ),
            Self::Kernel => named("The kernel Perceptron").parameter(
                Parameter::new("kernel", Set::Words(kernels))
                    .default("linear")
                    .help("x.z, (1 + x.z)^K, or exp(-G|x-z|^2)"),
            ),
        }
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        let tuning = Tuning::of(*self, setup)?;
        let scores = Reference::new(&tuning);
        let signs = Classifier::new(tuning);
        Ok(State::Classifier(Box::new(Signed { scores, signs })))
    }

    fn sees_horizon(&self, setup: &Setup) -> bool {
        setup.has_formula_of_horizon() || setup.has_hindsight || self.looks_ahead(setup)
    }

    fn spelled_out(&self, setup: &Setup) -> Values {
        let mut values = setup.parameters.clone();
        for value in values.values_mut().filter(|value| matches!(value, Value::Text(_))) {
            *value = with_size_named(value);
        }
        values
    }

    fn has_feedback(&self, _: &Setup) -> bool {
        false
    }
}

/// Scores in `T`, with the certified signs.
#[derive(Clone)]
struct Signed<T> {
    scores: Reference<T>,
    signs: Classifier,
}

impl<T: Real> ClassifierLearner<T> for Signed<T> {
    fn play(&mut self, x: &Instance<T>) -> Result<Score<T>, Fault> {
        let x = x.vector();
        if T::IS_ROUNDED {
            return Score::new(self.scores.score(x)?);
        }
        let Ok(terms) = self.scores.terms(x) else {
            return self.signs.sign(x).map(|sign| Score::with_sign(T::int(sign as i64), sign));
        };
        let magnitude: f64 = terms.iter().map(|term| term.approx().abs()).sum();
        let value = T::total(terms);
        // Plain doubles give every sum a sign, even one that is lost in their rounding.
        let sign = match value.sign() {
            Some(sign) if value.approx().abs() > CLEAR * magnitude => sign,
            _ => self.signs.sign(x)?,
        };
        Ok(Score::with_sign(value, sign))
    }

    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault> {
        if step.is_mistake() {
            self.scores.update(step.x.vector(), step.y);
            if !T::IS_ROUNDED {
                self.signs.update(step.x.vector(), step.y);
            }
        }
        Ok(())
    }

    fn weights(&self) -> Option<Vec<T>> {
        let tuning = self.signs.tuning();
        let ones = tuning.kernel.is_none().then(|| vec![Number::ONE; tuning.dimension])?;
        self.scores.terms(&Vector::dense(ones)).ok()
    }
}
