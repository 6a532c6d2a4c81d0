use std::cmp::Ordering;

use super::WeightedAverage;
use crate::learner::Fault;
use crate::learner::potential::{Exponential, Polynomial};
use crate::num::{Expr, Precise, Real};
use crate::setting::experts::{Algorithm, Ledger, Rate, Setup, Weights};

/// A setup with its parameters evaluated in one number type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning<T> {
    /// The setup.
    pub setup: Setup,
    /// The number of rounds that tunings see, n.
    pub horizon: usize,
    /// λ = ln N.
    pub lambda: T,
    /// η, if the algorithm has a fixed one.
    pub eta: Option<T>,
    /// p, if the algorithm is the polynomial forecaster.
    pub p: Option<T>,
}

impl<T: Real> Tuning<T> {
    /// Evaluates the parameters for a game of `horizon` rounds.
    ///
    /// # Errors
    /// If the setup makes no game, η is not positive or p is not above 1.
    pub fn new(setup: &Setup, horizon: usize) -> Result<Self, Fault> {
        setup.validate().map_err(Fault::Invalid)?;
        let lambda = T::count(setup.size).ln();
        let mut tuning = Self { setup: setup.clone(), horizon, lambda, eta: None, p: None };
        let start = Ledger::new(1);
        if setup.algorithm.rate().is_some_and(Rate::is_fixed) {
            tuning.eta = Some(tuning.rate(&start)?);
        }
        if let Algorithm::Polynomial(formula) = &setup.algorithm {
            let p = tuning.evaluate(formula, &start)?;
            positive(p.clone() - T::one(), || format!("p = {formula} must be a number above 1"))?;
            tuning.p = Some(p);
        }
        Ok(tuning)
    }

    /// The η of the round after those in the ledger.
    ///
    /// # Errors
    /// If the algorithm has no rate, or its formula is not positive in this round.
    pub fn rate(&self, past: &Ledger<T>) -> Result<T, Fault> {
        let root = |factor: i64, rounds: usize| {
            (T::int(factor) * &self.lambda / T::count(rounds.max(1))).sqrt()
        };
        Ok(match (&self.eta, self.setup.algorithm.rate()) {
            (Some(eta), _) => eta.clone(),
            (_, None) => return Err(Fault::Invalid("this forecaster has no η".to_owned())),
            (_, Some(Rate::Base(beta))) => -T::of(beta).ln(),
            (_, Some(Rate::Formula(formula))) => positive(self.evaluate(formula, past)?, || {
                format!("η = {formula} must be a positive number in round {}", past.rounds() + 1)
            })?,
            // With one expert λ = 0, and every rate gives the same play.
            _ if self.setup.size == 1 => T::one(),
            (_, Some(Rate::Tuned)) => root(8, self.horizon),
            (_, Some(Rate::Taylor)) => root(2, self.horizon),
            (_, Some(Rate::Anytime)) => root(8, past.rounds() + 1),
            // min(1, √(λ/L*)), with no division by zero and no branch.
            (_, Some(Rate::SmallLoss)) => {
                (self.lambda.clone() / past.best_loss().larger(&self.lambda)).sqrt()
            }
        })
    }

    /// A positive multiple of ∇Φ(R) after the rounds in the ledger, for the setup's potential.
    ///
    /// # Errors
    /// As [`rate`](Self::rate), or if `T` cannot tell whether any regret is positive.
    pub fn weights(&self, past: &Ledger<T>) -> Result<Weights<T>, Fault> {
        match &self.p {
            Some(p) => WeightedAverage(Polynomial(p.clone())).weights(past),
            None => WeightedAverage(Exponential(self.rate(past)?)).weights(past),
        }
    }

    /// Whether `parameter` equals `formula` in this game, as far as exact arithmetic can show.
    pub(crate) fn is_exactly(&self, parameter: &Expr, formula: &str) -> bool {
        let value = |formula: &Expr| {
            let lookup = |name: &str| self.constant::<Precise>(name);
            formula.evaluate(&lookup).ok()
        };
        let difference = || Some(value(parameter)? - value(&formula.parse().ok()?)?);
        parameter.is_written(formula)
            || difference().is_some_and(|d| crate::num::Field::is_zero(&d))
    }

    fn constant<U: Real>(&self, name: &str) -> Option<U> {
        match name {
            "n" => Some(U::count(self.horizon.max(1))),
            "N" => Some(U::count(self.setup.size)),
            _ => None,
        }
    }

    fn evaluate(&self, formula: &Expr, past: &Ledger<T>) -> Result<T, Fault> {
        let lookup = |name: &str| match name {
            "t" => Some(T::count(past.rounds() + 1)),
            "Lstar" => Some(past.best_loss().clone()),
            _ => self.constant(name),
        };
        let value =
            formula.finite_value(&lookup).map_err(|cause| Fault::Invalid(cause.to_string()));
        let round = past.rounds() + 1;
        value?.ok_or_else(|| {
            Fault::Invalid(format!("{formula} has no finite value in round {round}"))
        })
    }
}

fn positive<T: Real>(value: T, requirement: impl Fn() -> String) -> Result<T, Fault> {
    match value.sign() {
        Some(Ordering::Greater) => Ok(value),
        Some(_) => Err(Fault::Invalid(requirement())),
        None => Err(Fault::Undecided(requirement())),
    }
}
