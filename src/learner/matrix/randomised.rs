use super::delta_parameter;
use super::weights::Weights;
use crate::learner::bandit::Step;
use crate::learner::{BanditLearner, Declaration, Definition, Fault, State};
use crate::num::Real;
use crate::setting::{Setting, Setup, experts};

/// Draws from Hedge with `η_t = √(8 ln N / t)`, and sees every loss.
#[derive(Clone, Debug)]
pub(super) struct Randomised<T> {
    pub(super) weights: Weights<T>,
    eight_log_size: T,
    round: usize,
}

impl<T: Real> Randomised<T> {
    /// The forecaster over `size` actions.
    pub(super) fn new(size: usize) -> Self {
        let eight_log_size = T::int(8) * T::count(size).ln();
        let weights = Weights::uniform(size, eight_log_size.sqrt(), T::zero());
        Self { weights, eight_log_size, round: 1 }
    }

    /// Ends a round with these losses.
    pub(super) fn update(&mut self, losses: &[T]) {
        self.round += 1;
        self.weights.eta = (self.eight_log_size.clone() / T::count(self.round)).sqrt();
        self.weights.add(losses);
    }
}

impl<T: Real> BanditLearner<T> for Randomised<T> {
    fn play(&mut self) -> Result<experts::Weights<T>, Fault> {
        Ok(experts::Weights::new(self.weights.distribution.clone()))
    }

    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault> {
        Randomised::update(self, &step.losses.experts);
        Ok(())
    }
}

/// The same as a registered learner.
pub(crate) struct RandomisedHedge;

impl Definition for RandomisedHedge {
    fn declaration(&self) -> Declaration {
        let summary = "Draws from Hedge with the rate sqrt(8*ln(N)/t), and sees every loss";
        Declaration::new("randomised-hedge", Setting::Bandit, summary)
            .parameter(delta_parameter())
            .with_own_feedback()
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        Ok(State::Bandit(Box::new(Randomised::new(setup.size))))
    }

    fn has_feedback(&self, _: &Setup) -> bool {
        false
    }
}
