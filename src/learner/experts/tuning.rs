use std::cmp::Ordering;

use super::WeightedAverage;
use super::rate::{Named, Rate};
use crate::learner::Fault;
use crate::learner::potential::{Exponential, Polynomial};
use crate::num::{Expr, Real};
use crate::setting::Setup;
use crate::setting::experts::{Ledger, Weights};

/// The parameters of Hedge, the polynomial or the greedy forecaster, in one number type.
#[derive(Clone, Debug)]
pub(crate) struct Tuning<T> {
    size: usize,
    horizon: usize,
    rate: Option<Rate>,
    /// λ = ln N.
    pub(crate) lambda: T,
    /// η, if the algorithm has a fixed one.
    pub(crate) eta: Option<T>,
    /// p, if the algorithm is the polynomial forecaster.
    pub(crate) p: Option<T>,
}

/// The formula of p, if the setup is one of the polynomial forecaster.
pub(super) fn exponent(setup: &Setup) -> Result<Option<Expr>, String> {
    let Some(p) = setup.parameters.get("p").filter(|_| setup.algorithm == "polynomial") else {
        return Ok(None);
    };
    let formula = p.to_string().parse::<Expr>();
    let formula = formula.and_then(|formula| formula.allow_only(&["n", "N"]).map(|()| formula));
    formula.map(Some).map_err(|cause| format!("p: {cause}"))
}

impl<T: Real> Tuning<T> {
    /// Refuses an η that is not positive, and a p that is not above 1.
    pub(crate) fn new(setup: &Setup) -> Result<Self, Fault> {
        let mut tuning = Self {
            size: setup.size,
            horizon: setup.rounds(),
            rate: Rate::of(setup)?,
            lambda: T::count(setup.size).ln(),
            eta: None,
            p: None,
        };
        let start = Ledger::new(1);
        if tuning.rate.as_ref().is_some_and(Rate::is_fixed) {
            tuning.eta = Some(tuning.rate(&start)?);
        }
        if let Some(formula) = exponent(setup)? {
            let p = tuning.evaluate(&formula, &start)?;
            positive(p.clone() - T::one(), || format!("p = {formula} must be a number above 1"))?;
            tuning.p = Some(p);
        }
        Ok(tuning)
    }

    /// The η of the round after those in the ledger.
    pub(crate) fn rate(&self, past: &Ledger<T>) -> Result<T, Fault> {
        let root =
            |factor: i64, rounds: usize| (T::int(factor) * &self.lambda / T::count(rounds)).sqrt();
        Ok(match (&self.eta, &self.rate) {
            (Some(eta), _) => eta.clone(),
            (_, None) => return Err(Fault::Invalid("this forecaster has no η".to_owned())),
            (_, Some(Rate::Base(beta))) => -T::of(beta).ln(),
            (_, Some(Rate::Formula(formula))) => positive(self.evaluate(formula, past)?, || {
                format!("η = {formula} must be a positive number in round {}", past.rounds() + 1)
            })?,
            // With one expert λ = 0, and every rate gives the same play.
            _ if self.size == 1 => T::one(),
            (_, Some(Rate::Named(Named::Tuned))) => root(8, self.horizon),
            (_, Some(Rate::Named(Named::Taylor))) => root(2, self.horizon),
            (_, Some(Rate::Named(Named::Anytime))) => root(8, past.rounds() + 1),
            // min(1, √(λ/L*)), with no division by zero and no branch.
            (_, Some(Rate::Named(Named::SmallLoss))) => {
                (self.lambda.clone() / past.best_loss().larger(&self.lambda)).sqrt()
            }
        })
    }

    /// A positive multiple of ∇Φ(R) after the rounds in the ledger, for the setup's potential.
    pub(crate) fn weights(&self, past: &Ledger<T>) -> Result<Weights<T>, Fault> {
        match &self.p {
            Some(p) => WeightedAverage(Polynomial(p.clone())).weights(past),
            None => WeightedAverage(Exponential(self.rate(past)?)).weights(past),
        }
    }

    fn evaluate(&self, formula: &Expr, past: &Ledger<T>) -> Result<T, Fault> {
        let lookup = |name: &str| match name {
            "t" => Some(T::count(past.rounds() + 1)),
            "Lstar" => Some(past.best_loss().clone()),
            "n" => Some(T::count(self.horizon)),
            "N" => Some(T::count(self.size)),
            _ => None,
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
