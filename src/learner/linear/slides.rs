//! The Perceptron, the p-norm Perceptron, Winnow and the kernel Perceptron as registered learners.

use super::{Classifier, Reference, Scorer, Tuning};
use crate::learner::classifier::{Instance, Score, Step};
use crate::learner::{ClassifierLearner, Declaration, Definition, Fault, Parameter, State};
use crate::num::{Expr, Real};
use crate::setting::linear::{self, Algorithm, Eta};
use crate::setting::{Set, Setting, Setup, Value, Values};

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
    pub(crate) const ALL: [Self; 4] = [Self::Perceptron, Self::PNorm, Self::Winnow, Self::Kernel];

    /// The setup in the form in which the mistake bounds read it, if it names one of these.
    pub(crate) fn typed(setup: &Setup) -> Option<Result<linear::Setup, String>> {
        let kind = Self::ALL.into_iter().find(|kind| kind.declaration().name == setup.algorithm)?;
        Some(kind.algorithm(setup).map(|algorithm| linear::Setup {
            tie: setup.tie.unwrap_or_default(),
            intercept: setup.intercept,
            signed: setup.signed,
            ..linear::Setup::new(algorithm, setup.size)
        }))
    }

    fn algorithm(self, setup: &Setup) -> Result<Algorithm, String> {
        fn read<V: std::str::FromStr<Err: std::fmt::Display>>(
            setup: &Setup,
            name: &str,
            default: &str,
        ) -> Result<V, String> {
            let text = setup.parameters.get(name).map(|value| renamed(value, ["N", "d"]));
            let text = text.unwrap_or(default.to_owned());
            text.parse().map_err(|cause| format!("{name}: {cause}"))
        }
        Ok(match self {
            Self::Perceptron => Algorithm::Perceptron,
            Self::PNorm => Algorithm::PNorm(read(setup, "p", "2")?),
            Self::Winnow => Algorithm::Winnow(read::<Eta>(setup, "eta", "tuned")?),
            Self::Kernel => Algorithm::Kernel(read(setup, "kernel", "linear")?),
        })
    }
}

/// The text of a value with a variable renamed. The dimension is d on the slides, and N in a file.
fn renamed(value: &Value, [old, new]: [&str; 2]) -> String {
    let text = value.to_string();
    match text.parse::<Expr>() {
        Ok(formula) => formula.rewritten(&|name| (name == old).then(|| new.to_owned())),
        Err(_) => text,
    }
}

impl Definition for MistakeDriven {
    fn declaration(&self) -> Declaration {
        let named = |name, summary| Declaration::new(name, Setting::Classifier, summary);
        let kernels = ["linear", "poly:K", "gaussian:G"].map(str::to_owned).into();
        match self {
            Self::Perceptron => named("perceptron", "The Perceptron"),
            Self::PNorm => named("p-norm", "The p-norm Perceptron").parameter(
                Parameter::new("p", Set::above(1))
                    .default("2")
                    .help("The exponent, a formula of n and the dimension d"),
            ),
            Self::Winnow => named("winnow", "Winnow on the scaled simplex").parameter(
                Parameter::new("eta", Set::above(0)).words(&["tuned"]).help(
                    "The learning rate, a formula of n and the dimension d. By default it is \
                     tuned to a comparator, which needs all the examples in advance",
                ),
            ),
            Self::Kernel => named("kernel-perceptron", "The kernel Perceptron").parameter(
                Parameter::new("kernel", Set::Words(kernels))
                    .default("linear")
                    .help("x.z, (1 + x.z)^K, or exp(-G|x-z|^2)"),
            ),
        }
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        // The driver has added any intercept and doubling already.
        let plain = linear::Setup::new(self.algorithm(setup)?, setup.dimension());
        let tuning = Tuning::online(&plain, setup.rounds())?;
        let scores = Reference::new(&tuning);
        let signs = Classifier::new(tuning);
        Ok(State::Classifier(Box::new(Signed { scores, signs })))
    }

    fn spelled_out(&self, setup: &Setup) -> Values {
        let mut values = setup.parameters.clone();
        for value in values.values_mut().filter(|value| matches!(value, Value::Text(_))) {
            *value = renamed(value, ["d", "N"]).as_str().into();
        }
        values
    }

    fn has_feedback(&self, _: &Setup) -> bool {
        false
    }
}

/// Its signs are certified whatever `T` is. A score counts only up to a positive factor, so the sign
/// stands in for it.
impl<T: Real> ClassifierLearner<T> for Classifier {
    fn play(&mut self, x: &Instance<T>) -> Result<Score<T>, Fault> {
        self.sign(&x.vector()).map(|sign| Score::with_sign(T::int(sign as i64), sign))
    }

    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault> {
        if step.is_mistake() {
            Self::update(self, &step.x.vector(), step.y);
        }
        Ok(())
    }
}

/// Its signs are those of doubles, so it only steers a search.
impl ClassifierLearner<f64> for Reference<f64> {
    fn play(&mut self, x: &Instance<f64>) -> Result<Score<f64>, Fault> {
        let sign = self.likely_sign(&x.vector());
        Ok(Score::with_sign(f64::from(sign as i8), sign))
    }

    fn update(&mut self, step: &Step<'_, f64>) -> Result<(), Fault> {
        if step.is_mistake() {
            Scorer::update(self, &step.x.vector(), step.y);
        }
        Ok(())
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
            return Score::new(self.scores.score(&x)?);
        }
        let sign = self.signs.sign(&x)?;
        Ok(Score::with_sign(self.scores.score(&x).unwrap_or_else(|_| T::int(sign as i64)), sign))
    }

    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault> {
        if step.is_mistake() {
            let x = step.x.vector();
            self.scores.update(&x, step.y);
            if !T::IS_ROUNDED {
                self.signs.update(&x, step.y);
            }
        }
        Ok(())
    }
}
