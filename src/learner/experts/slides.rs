//! Hedge, the polynomial forecaster and the greedy forecaster.

use std::sync::LazyLock;

use super::{ExpertLearner, Step, Tuning, greedy};
use crate::learner::{Declaration, Definition, Driver, Fault, Learner, Parameter, State};
use crate::num::{Field, Precise, Quantity, Real};
use crate::setting::experts::{self, Ledger, Loss, Play, Weights};
use crate::setting::{Set, Setting, Setup};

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
    let bases = "(0,1)".parse().unwrap_or(Set::above(0));
    declaration
        .parameter(Parameter::new("eta", Set::above(0)).help(&eta))
        .parameter(Parameter::new("beta", bases).help("An exact base exp(-eta), in place of eta"))
        .parameter(Parameter::new("schedule", schedules).help("A changing rate, in place of eta"))
}

/// The setup in the form in which the theorems about these three forecasters read it.
///
/// Under a wrapper it describes the game that the learner is fed.
pub(crate) fn typed(setup: &Setup) -> Result<experts::Setup, Fault> {
    let mut plain = Setup { gradient: false, sleeping: false, ..setup.clone() };
    let loss = *plain.loss.get_or_insert(Loss::Linear);
    if plain.algorithm == "greedy" && plain.parameters.is_empty() {
        plain = plain.with("eta", greedy::usual_rate(loss));
    }
    Ok(plain.try_into()?)
}

/// The η of Hedge or of the greedy forecaster, if it is the same in every round.
pub(crate) fn fixed_rate(setup: &Setup, horizon: usize) -> Option<Quantity> {
    let tuning = Tuning::<Precise>::new(&typed(setup).ok()?, horizon).ok()?;
    tuning.eta.as_ref().map(Precise::quantity)
}

fn start<T: Real>(setup: &Setup) -> Result<State<T>, Fault> {
    let tuning = Tuning::new(&typed(setup)?, setup.rounds())?;
    Ok(State::Experts(Box::new(Potential { tuning, may_sleep: setup.sleeping, greedy: None })))
}

fn sees_horizon(setup: &Setup) -> bool {
    typed(setup).is_ok_and(|typed| typed.algorithm.sees_horizon())
}

impl Definition for Hedge {
    fn declaration(&self) -> Declaration {
        let summary = "The exponentially weighted average of the experts";
        with_rate(Declaration::new("hedge", Setting::Experts, summary), "tuned, sqrt(8*ln(N)/n)")
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        start(setup)
    }

    fn sees_horizon(&self, setup: &Setup) -> bool {
        sees_horizon(setup)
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
        start(setup)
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
        match setup.expert_loss().facts().is_symmetric {
            true => start(setup),
            false => Err(format!("greedy has no rule for {} loss", setup.expert_loss()).into()),
        }
    }

    fn sees_horizon(&self, setup: &Setup) -> bool {
        sees_horizon(setup)
    }

    fn has_feedback(&self, _: &Setup) -> bool {
        false
    }
}

/// A forecaster whose weights are the gradient of a potential. The totals are all its state.
#[derive(Clone)]
struct Potential<T> {
    tuning: Tuning<T>,
    may_sleep: bool,
    /// The rate and the experts' totals in the open round, if the forecaster is the greedy one.
    greedy: Option<(T, Vec<T>)>,
}

impl<T: Real> ExpertLearner<T> for Potential<T> {
    fn play(&mut self, past: &Ledger<T>, _: Option<&[T]>) -> Result<Weights<T>, Fault> {
        if let experts::Algorithm::Greedy(_) = self.tuning.setup.algorithm {
            self.greedy = Some((self.tuning.rate(past)?, past.expert_losses().to_vec()));
        }
        self.tuning.weights(past)
    }

    fn update(&mut self, _: &Step<'_, T>) -> Result<(), Fault> {
        Ok(())
    }

    fn predict(&self, weights: Weights<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        match &self.greedy {
            Some((eta, totals)) => {
                // Confidences scale the weights, which then no longer follow from the totals.
                let totals = Some(&totals[..]).filter(|_| !self.may_sleep);
                greedy::predict(weights, (eta, totals), self.tuning.setup.loss, advice)
            }
            None => Ok(Play::average(weights, advice)),
        }
    }
}

/// The forecaster that a typed setup names. A `recorded` game has none.
pub(crate) fn forecaster(setup: &experts::Setup) -> Option<&'static Learner> {
    static LEARNERS: LazyLock<[Learner; 3]> = LazyLock::new(|| {
        [Learner::new(Hedge), Learner::new(PolynomialForecaster), Learner::new(GreedyForecaster)]
    });
    LEARNERS.iter().find(|learner| learner.name() == setup.algorithm.name())
}

/// The driver of the forecaster that a typed setup names.
pub(crate) fn driver_for<T: Real>(
    setup: &experts::Setup,
    horizon: usize,
    may_round: bool,
) -> Result<Driver<T>, Fault> {
    driver_of(forecaster(setup), setup, horizon, may_round)
}

/// The driver of any learner under a typed setup. Without one it follows the recorded plays.
pub(crate) fn driver_of<T: Real>(
    learner: Option<&Learner>,
    setup: &experts::Setup,
    horizon: usize,
    may_round: bool,
) -> Result<Driver<T>, Fault> {
    setup.validate()?;
    let setup = Setup::from(setup.clone());
    match learner {
        Some(learner) if may_round => Driver::rounding(learner, &setup, horizon),
        Some(learner) => Driver::new(learner, &setup, horizon),
        None => Ok(Driver::following(Setting::Experts, &setup)),
    }
}
