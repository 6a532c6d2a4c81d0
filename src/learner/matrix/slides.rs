//! The three forms of Exp3 as registered learners.

use std::ops::Bound::{Excluded, Included, Unbounded};

use super::{Estimator, Exp3};
use crate::learner::bandit::Step;
use crate::learner::{BanditLearner, Declaration, Definition, Fault, Parameter, State};
use crate::num::{Field, Interval, Real};
use crate::setting::experts::Weights;
use crate::setting::{Set, Setting, Setup, Value};

/// A form of [`Exp3`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exp3Form {
    /// On estimated losses, with no exploration.
    Losses,
    /// Auer's form: on estimated gains, with exploration.
    Gains,
    /// Exp3.P: on optimistic estimates of the gains.
    Optimistic,
}

impl Exp3Form {
    /// The learner before the first round, for a setup with its defaults.
    fn player<T: Real>(self, setup: &Setup) -> Result<Exp3<T>, Fault> {
        let size = setup.size;
        let value = |name| setup.value::<T>(name);
        Ok(match self {
            Self::Losses => Exp3::new(size, rate(setup, "eta")?),
            Self::Gains => Exp3::auer(size, rate(setup, "gamma")?),
            Self::Optimistic => {
                require_optimism(setup)?;
                let beta = if setup.parameters.contains_key("beta") {
                    value("beta")?
                } else {
                    usual_optimism(size, setup.rounds(), &value("delta")?)
                };
                Exp3::optimistic(size, rate(setup, "eta")?, rate(setup, "gamma")?, beta)
            }
        })
    }
}

/// The value of η or γ. The driver has checked a number, but a formula may leave its range.
pub(super) fn rate<T: Real>(setup: &Setup, name: &str) -> Result<T, String> {
    // The usual formulas give 0 for a single action, where no rate matters.
    if setup.size > 1 && matches!(setup.parameters.get(name), Some(Value::Text(_))) {
        let value: Interval = setup.value(name)?;
        let is_positive = value.approx().is_finite() && !(-value).is_nonnegative();
        if name == "gamma" && (!is_positive || (value - Interval::one()).is_positive()) {
            return Err("gamma must lie in (0,1]".to_owned());
        }
        if !is_positive {
            return Err(format!("{name} must lie in (0,inf)"));
        }
    }
    setup.value(name)
}

/// Refuses a formula for the β or δ of Exp3.P that is certainly outside its range.
fn require_optimism(setup: &Setup) -> Result<(), String> {
    let formula = |name| {
        let is_formula = matches!(setup.parameters.get(name), Some(Value::Text(_)));
        is_formula.then(|| setup.value::<Interval>(name)).transpose()
    };
    if formula("beta")?.is_some_and(|beta| beta.is_negative()) {
        return Err("beta must lie in [0,inf)".to_owned());
    }
    if let Some(delta) = formula("delta")?
        && ((-delta).is_nonnegative() || (delta - Interval::one()).is_nonnegative())
    {
        return Err("delta must lie in (0,1)".to_owned());
    }
    Ok(())
}

/// The β of Exp3.P, √(ln(N/δ)/(nN)).
fn usual_optimism<T: Real>(size: usize, rounds: usize, delta: &T) -> T {
    ((T::count(size) / delta).ln() / T::count(rounds) / T::count(size)).sqrt()
}

/// The share γ of uniform exploration, with no help or default yet.
pub(super) fn gamma_parameter() -> Parameter {
    Parameter::new("gamma", Set::Interval(Excluded(0.into()), Included(1.into())))
}

/// The δ of a bound that holds with high probability.
pub(crate) fn delta_parameter() -> Parameter {
    Parameter::new("delta", Set::Interval(Excluded(0.into()), Excluded(1.into())))
        .default("1/20")
        .help("The probability with which the bound may fail")
}

impl Definition for Exp3Form {
    fn declaration(&self) -> Declaration {
        let named = |name, summary| Declaration::new(name, Setting::Bandit, summary);
        let eta = Parameter::new("eta", Set::above(0)).help("The learning rate");
        let gamma = gamma_parameter().help("The share of uniform exploration");
        match self {
            Self::Losses => named("exp3", "Exp3 on estimated losses")
                .parameter(eta.default("sqrt(2*ln(N)/(n*N))")),
            Self::Gains => named("exp3-auer", "Exp3 on estimated gains, with exploration")
                .parameter(gamma.default("min(1,sqrt(N*ln(N)/((e-1)*n)))")),
            Self::Optimistic => named("exp3p", "Exp3.P, whose bound holds with high probability")
                .parameter(eta.default("0.95*sqrt(ln(N)/(n*N))"))
                .parameter(gamma.default("min(1,1.05*sqrt(N*ln(N)/n))"))
                .parameter(
                    Parameter::new("beta", Set::Interval(Included(0.into()), Unbounded))
                        .help("The optimism. By default sqrt(ln(N/delta)/(n*N))"),
                )
                .parameter(delta_parameter()),
        }
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        Ok(State::Bandit(Box::new(self.player(setup)?)))
    }

    fn sees_horizon(&self, setup: &Setup) -> bool {
        setup.has_formula_of_horizon()
            || (*self == Self::Optimistic && !setup.parameters.contains_key("beta"))
    }
}

impl<T: Real> BanditLearner<T> for Exp3<T> {
    fn play(&mut self) -> Result<Weights<T>, Fault> {
        if T::IS_ROUNDED {
            self.weights.refresh_in_view();
        }
        Ok(Weights::new(self.distribution().to_vec()))
    }

    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault> {
        // The estimates divide by the probabilities, so an interval's width feeds on itself. To
        // follow another program for long, they are those that it announced.
        for (own, weight) in self.weights.distribution.iter_mut().zip(step.weights.relative()) {
            *own = weight.clone() / step.weights.total();
        }
        let reads_signal = matches!(self.estimator, Estimator::Linear(_));
        Exp3::update(self, step.action, if reads_signal { step.signal } else { step.loss });
        Ok(())
    }
}
