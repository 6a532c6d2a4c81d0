use crate::num::Field;

/// Weights on the experts, up to a positive factor.
#[derive(Clone, Debug)]
pub struct Weights<T> {
    relative: Vec<T>,
    total: T,
    heaviest: usize,
}

impl<T: Field> Weights<T> {
    /// From values that are not negative and not all zero.
    pub fn new(relative: Vec<T>) -> Self {
        let heaviest = relative.iter().map(T::approx).enumerate();
        let heaviest =
            heaviest.fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best });
        Self { total: T::sum(&relative), heaviest: heaviest.0, relative }
    }

    /// Equal weights.
    pub fn uniform(size: usize) -> Self {
        Self { relative: vec![T::one(); size], total: T::count(size), heaviest: 0 }
    }

    /// The weights as given.
    pub(crate) fn relative(&self) -> &[T] {
        &self.relative
    }

    /// The weights scaled to add up to 1.
    pub fn normalised(&self) -> Vec<T> {
        self.relative.iter().map(|weight| weight.clone() / &self.total).collect()
    }

    /// An index of about the largest weight. Formulas centre on it; no value depends on it.
    pub(crate) fn heaviest(&self) -> usize {
        self.heaviest
    }

    /// The weighted average of one value per expert.
    ///
    /// It is taken around the heaviest expert's value. That keeps intervals narrow, and it gives
    /// back unanimous values exactly, whatever the weights.
    pub(crate) fn average(&self, values: &[T]) -> T {
        let Some(centre) = values.get(self.heaviest) else { return T::zero() };
        T::centred_dot(&self.relative, values, centre) / &self.total + centre
    }

    /// The weighted average of `value(i)`, as a plain sum, which keeps the sign of its terms.
    pub(crate) fn average_of(&self, value: impl Fn(usize) -> T) -> T {
        T::total(self.relative.iter().enumerate().map(|(i, weight)| value(i) * weight))
            / &self.total
    }

    /// The sum of the weights as given.
    pub(crate) fn total(&self) -> &T {
        &self.total
    }

    /// The same weights in another number type.
    pub(crate) fn map<U: Field>(&self, convert: impl Fn(&T) -> U) -> Weights<U> {
        Weights::new(self.relative.iter().map(convert).collect())
    }
}

/// A forecaster's move in one round.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Play<T> {
    /// The prediction. There is none under linear loss.
    pub prediction: Option<T>,
    /// The weights that it came from, if the forecaster shows them.
    pub weights: Option<Weights<T>>,
    /// The learner's weights before the experts' confidences scaled them, if any expert may sleep.
    pub(crate) unscaled: Option<Weights<T>>,
    /// Whether the play is, by construction, the average under `weights`.
    pub(crate) is_average: bool,
    /// Whether the play is, by construction, the greedy one under `weights`.
    pub(crate) is_greedy: bool,
    /// Whether the play was rounded to doubles. The steps of the proofs do not cover those.
    pub(crate) is_rounded: bool,
}

impl<T: Field> Play<T> {
    /// The weighted average of the advice; with no advice, the distribution over actions.
    pub fn average(weights: Weights<T>, advice: Option<&[T]>) -> Self {
        let prediction = advice.map(|advice| weights.average(advice));
        Self {
            prediction,
            weights: Some(weights),
            unscaled: None,
            is_average: true,
            is_greedy: false,
            is_rounded: false,
        }
    }

    /// A prediction made in any other way.
    pub fn predicting(prediction: T) -> Self {
        Self {
            prediction: Some(prediction),
            weights: None,
            unscaled: None,
            is_average: false,
            is_greedy: false,
            is_rounded: false,
        }
    }

    /// The weights, if the play is their average by construction.
    pub(crate) fn averaged_weights(&self) -> Option<&Weights<T>> {
        self.weights.as_ref().filter(|_| self.is_average)
    }

    /// The same play in another number type.
    pub(crate) fn map<U: Field>(&self, convert: impl Fn(&T) -> U) -> Play<U> {
        Play {
            prediction: self.prediction.as_ref().map(&convert),
            weights: self.weights.as_ref().map(|weights| weights.map(&convert)),
            unscaled: self.unscaled.as_ref().map(|weights| weights.map(&convert)),
            is_average: self.is_average,
            is_greedy: self.is_greedy,
            is_rounded: self.is_rounded,
        }
    }
}
