use crate::learner::Fault;
use crate::limits::PRECISION_BITS;
use crate::num::{Expr, Field, Interval, Number, Precise, Rational, Real};
use crate::setting::linear::{Algorithm, Comparator, Coordinates, Eta, Sequence, Setup};

const TUNED: &str = "2/(U*X^2*(1+sqrt(1+2*D/(U^2*X^2*ln(d)))))";

/// A setup with the exact values that its formula for p or η refers to.
#[derive(Clone, Debug)]
pub struct Tuning {
    setup: Setup,
    formula: Option<Expr>,
    values: Vec<(&'static str, Number)>,
}

impl Tuning {
    /// For a classifier that knows only the number of rounds to come.
    ///
    /// # Errors
    /// If p is not above 1, η is not positive, or η needs the examples.
    pub fn online(setup: &Setup, horizon: usize) -> Result<Self, Fault> {
        if setup.algorithm.looks_ahead() {
            return Err(Fault::Invalid("this η needs the examples in advance".to_owned()));
        }
        Self::with(setup, horizon, Vec::new())
    }

    /// For a classifier that may be tuned to the whole sequence and its comparator.
    ///
    /// # Errors
    /// If p is not above 1, η is not positive, or η needs a comparator and there is none.
    pub fn new(case: &Sequence) -> Result<Self, Fault> {
        Self::measured::<Rational>(case, Number::from)
    }

    /// The same with X, U and D in plain floats, which steers a search and certifies nothing.
    pub(crate) fn estimated(case: &Sequence) -> Result<Self, Fault> {
        Self::measured(case, double)
    }

    /// For examples that are still to be made, from a guess at X, U and D.
    pub(crate) fn assuming(setup: &Setup, horizon: usize, guess: [f64; 3]) -> Result<Self, Fault> {
        Self::with(setup, horizon, ["X", "U", "D"].into_iter().zip(guess.map(double)).collect())
    }

    fn measured<T: Field>(case: &Sequence, number: fn(T) -> Number) -> Result<Self, Fault> {
        let setup = &case.setup;
        let mut values = Vec::new();
        let instances = || case.rounds.iter().map(|example| setup.instance(&example.x));
        let magnitude = |value: &Number| T::of(value).magnitude();
        if setup.algorithm.looks_ahead() {
            // Rounding to the nearest double keeps the order, so the largest is among these leaders.
            let rough = |value: &Number| value.to_f64().abs();
            let values_of = || case.rounds.iter().flat_map(|example| example.x.values());
            let rough_top = values_of().map(rough).fold(0.0, f64::max);
            let leaders = values_of().filter(|value| rough(value) == rough_top);
            let constant = T::int((setup.intercept && !case.rounds.is_empty()).into());
            values.push(("X", number(leaders.fold(constant, |top, x| top.larger(&magnitude(x))))));
        }
        if setup.algorithm.needs_comparator() {
            let Some(Comparator::Weights(u)) = &case.comparator else {
                return Err(Fault::Invalid("this η needs a comparator".to_owned()));
            };
            let hinge = match &setup.algorithm {
                Algorithm::Winnow(Eta::Tuned(Some(bound))) => bound.clone(),
                _ => {
                    let u = Coordinates::<T>::of(&setup.lifted(u));
                    let margins = instances().zip(&case.rounds).map(|(x, e)| e.y.times(u.dot(&x)));
                    let losses = margins.map(|margin| (T::one() - margin).positive_part());
                    number(T::total(losses) * T::count(setup.passes))
                }
            };
            values
                .extend([("U", number(T::total(u.values().iter().map(magnitude)))), ("D", hinge)]);
        }
        Self::with(setup, case.horizon(), values)
    }

    fn with(
        setup: &Setup,
        horizon: usize,
        mut values: Vec<(&'static str, Number)>,
    ) -> Result<Self, Fault> {
        setup.validate().map_err(Fault::Invalid)?;
        values.extend([("n", horizon.into()), ("d", setup.dimension().into())]);
        let (formula, floor, demand) = match &setup.algorithm {
            Algorithm::PNorm(p) => (Some(p.clone()), 1, "p must be a number above 1"),
            Algorithm::Winnow(Eta::Formula(eta)) => (Some(eta.clone()), 0, "η must be positive"),
            Algorithm::Winnow(Eta::Tuned(_)) => {
                (TUNED.parse().ok(), 0, "the tuned η needs d ≥ 2, and u and some x other than 0")
            }
            Algorithm::Perceptron | Algorithm::Kernel(_) => (None, 0, ""),
        };
        let tuning = Self { setup: setup.clone(), formula, values };
        fn exceeds<T: Real>(tuning: &Tuning, floor: i64) -> bool {
            tuning.parameter::<T>().is_none_or(|value| (value - T::int(floor)).is_positive())
        }
        let is_proper = exceeds::<Interval>(&tuning, floor)
            || Precise::with_bits(PRECISION_BITS.1, || exceeds::<Precise>(&tuning, floor));
        if is_proper { Ok(tuning) } else { Err(Fault::Invalid(demand.to_owned())) }
    }

    /// The setup.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The p of the p-norm Perceptron or the η of Winnow. The others have no parameter.
    pub fn parameter<T: Real>(&self) -> Option<T> {
        // A name without a value gives 0, which the constructors refuse.
        let lookup = |name: &str| self.value(name).map(T::of);
        Some(self.formula.as_ref()?.evaluate(&lookup).unwrap_or_else(|_| T::zero()))
    }

    /// The formula for p or η.
    #[cfg(feature = "cli")]
    pub(crate) fn formula(&self) -> Option<&Expr> {
        self.formula.as_ref()
    }

    /// The formula for p or η as one of N alone, with the values of this run put in.
    pub(crate) fn formula_in_advance(&self) -> Option<String> {
        let text = |name: &str| match name {
            "d" => Some("N".to_owned()),
            _ => self.value(name).map(|value| format!("({value})")),
        };
        Some(self.formula.as_ref()?.rewritten(&text))
    }

    /// The value of a name in the formula.
    pub(crate) fn value(&self, name: &str) -> Option<&Number> {
        self.values.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }
}

fn double(value: f64) -> Number {
    Number::from_f64(value).unwrap_or(Number::ZERO)
}
