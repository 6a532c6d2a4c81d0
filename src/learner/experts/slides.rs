//! Hedge, the polynomial forecaster and the greedy forecaster.

use std::ops::Bound::Excluded;

use super::{ExpertLearner, Rate, Step, Tuning, greedy};
use crate::learner::{Declaration, Definition, Fault, Parameter, State};
use crate::num::{Field, Precise, Quantity, Real};
use crate::setting::experts::{Ledger, Loss, Play, Weights};
use crate::setting::{Set, Setting, Setup, Values};

/// Weights exp(−ηLᵢ), where Lᵢ is expert i's total loss.
#[derive(Clone, Copy, Debug)]
pub struct Hedge;

/// Weights (Rᵢ)₊^(p−1), where Rᵢ is the regret against expert i. With p = 2 it is regret matching.
#[derive(Clone, Copy, Debug)]
pub struct PolynomialForecaster;

/// Hedge's weights, and the prediction that makes their potential grow least in the worst case.
#[derive(Clone, Copy, Debug)]
pub struct GreedyForecaster;

/// The three ways to give a learning rate, of which a setup may use one.
fn with_rate(declaration: Declaration, default: &str) -> Declaration {
    let eta = format!(
        "The learning rate: a formula of n, N, t and Lstar, or tuned or taylor. By default {default}"
    );
    let schedules = Set::Words(vec!["anytime".to_owned(), "small-loss".to_owned()]);
    let bases = Set::Interval(Excluded(0.into()), Excluded(1.into()));
    declaration
        .parameter(Parameter::new("eta", Set::above(0)).words(&["tuned", "taylor"]).help(&eta))
        .parameter(
            Parameter::new("beta", bases)
                .alias_of("eta")
                .help("An exact base exp(-eta), in place of eta"),
        )
        .parameter(
            Parameter::new("schedule", schedules)
                .alias_of("eta")
                .help("A changing rate, in place of eta"),
        )
}

/// The setup with its rate named even if it is the default one, and under its own key.
pub(crate) fn with_rate_named(mut setup: Setup) -> Setup {
    if let Ok(Some(rate)) = Rate::of(&setup) {
        setup.parameters = Values::from([rate.parameter()]);
    }
    setup
}

/// The η of Hedge or of the greedy forecaster, if it is the same in every round.
pub(crate) fn fixed_rate(setup: &Setup, horizon: usize) -> Option<Quantity> {
    let setup = Setup { horizon: Some(horizon), ..setup.clone() };
    Tuning::<Precise>::new(&setup).ok()?.eta.as_ref().map(Precise::quantity)
}

fn start<T: Real>(setup: &Setup, greedy: Option<Greedy<T>>) -> Result<State<T>, Fault> {
    Ok(State::Experts(Box::new(Potential { tuning: Tuning::new(setup)?, greedy })))
}

fn sees_horizon(setup: &Setup) -> bool {
    Rate::of(setup).is_ok_and(|rate| rate.is_some_and(|rate| rate.uses("n")))
}

fn spelled_out(setup: &Setup) -> Values {
    match Rate::of(setup) {
        Ok(Some(rate)) => Values::from([("eta".to_owned(), rate.formula().as_str().into())]),
        _ => setup.parameters.clone(),
    }
}

impl Definition for Hedge {
    fn declaration(&self) -> Declaration {
        let summary = "The exponentially weighted average of the experts";
        with_rate(Declaration::new("hedge", Setting::Experts, summary), "tuned, sqrt(8*ln(N)/n)")
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        start(setup, None)
    }

    fn sees_horizon(&self, setup: &Setup) -> bool {
        sees_horizon(setup)
    }

    fn spelled_out(&self, setup: &Setup) -> Values {
        spelled_out(setup)
    }

    fn has_feedback(&self, _: &Setup) -> bool {
        false
    }
}

impl Definition for PolynomialForecaster {
    fn declaration(&self) -> Declaration {
        let summary = "The polynomially weighted average; p = 2 is regret matching";
        let p = Parameter::new("p", Set::above(1)).default("2");
        Declaration::new("polynomial", Setting::Experts, summary)
            .parameter(p.help("The exponent, a formula of n and N"))
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        start(setup, None)
    }
}

impl Definition for GreedyForecaster {
    fn declaration(&self) -> Declaration {
        let summary = "The greedy forecaster for mixable losses";
        let mut declaration = Declaration::new("greedy", Setting::Experts, summary);
        declaration.losses = vec![Loss::Square, Loss::Entropy, Loss::Absolute];
        with_rate(declaration, "the largest at which the loss is mixable, or else tuned")
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        let loss = setup.expert_loss();
        if !loss.facts().is_symmetric {
            return Err(format!("greedy has no rule for {loss} loss").into());
        }
        start(
            setup,
            Some(Greedy { loss, may_sleep: setup.sleeping, eta: T::zero(), totals: Vec::new() }),
        )
    }

    fn sees_horizon(&self, setup: &Setup) -> bool {
        sees_horizon(setup)
    }

    fn spelled_out(&self, setup: &Setup) -> Values {
        spelled_out(setup)
    }

    fn has_feedback(&self, _: &Setup) -> bool {
        false
    }
}

/// A forecaster whose weights are the gradient of a potential. The totals are all its state.
#[derive(Clone)]
struct Potential<T> {
    tuning: Tuning<T>,
    greedy: Option<Greedy<T>>,
}

/// What the greedy forecaster needs for its prediction.
#[derive(Clone)]
struct Greedy<T> {
    loss: Loss,
    may_sleep: bool,
    /// The rate of the open round.
    eta: T,
    /// The experts' total losses before it.
    totals: Vec<T>,
}

impl<T: Real> ExpertLearner<T> for Potential<T> {
    fn play(&mut self, past: &Ledger<T>, _: Option<&[T]>) -> Result<Weights<T>, Fault> {
        if let Some(greedy) = &mut self.greedy {
            greedy.eta = self.tuning.rate(past)?;
            greedy.totals = past.expert_losses().to_vec();
        }
        self.tuning.weights(past)
    }

    fn update(&mut self, _: &Step<'_, T>) -> Result<(), Fault> {
        Ok(())
    }

    fn predict(&self, weights: Weights<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        match &self.greedy {
            Some(Greedy { loss, may_sleep, eta, totals }) => {
                // Confidences scale the weights, which then no longer follow from the totals.
                let totals = Some(&totals[..]).filter(|_| !may_sleep);
                greedy::predict(weights, (eta, totals), *loss, advice)
            }
            None => Ok(Play::average(weights, advice)),
        }
    }
}
