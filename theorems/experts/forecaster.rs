//! A deterministic forecaster, for the claims that speak of all of them.

use super::prelude::*;
use crate::learner::{Driver, Fault};

/// A forecaster of the slides in doubles. Its predictions are taken as exact rationals.
#[derive(Clone)]
pub(super) struct Forecaster(Driver<f64>);

impl Forecaster {
    pub(super) fn new(setup: &Setup, horizon: usize) -> Result<Self, Fault> {
        let learner = match setup.algorithm.as_str() {
            "hedge" => Learner::new(Hedge),
            "polynomial" => Learner::new(PolynomialForecaster),
            "greedy" => Learner::new(GreedyForecaster),
            other => return Err(format!("{other:.60} is no forecaster with expert advice").into()),
        };
        Driver::new(&learner, setup, horizon).map(Self)
    }

    pub(super) fn predict(&mut self, advice: &[Number]) -> Number {
        let play = self.0.play(&Round::advice(advice.to_vec(), Number::ZERO)).ok();
        let prediction = play.and_then(|play| Number::from_f64(play.scalar()?.clamp(0.0, 1.0)));
        prediction.unwrap_or(Number::ratio(1, 2))
    }

    /// A round that it cannot play leaves it as it was.
    pub(super) fn observe(&mut self, advice: &[Number], outcome: Number) {
        _ = self.0.round(&Round::advice(advice.to_vec(), outcome));
    }
}

/// One of these forecasters, with a parameter that may be rational, tuned or irrational.
pub(super) fn any_setup(names: &[&str], loss: Loss, size: usize, draw: &mut Draw) -> Setup {
    let mut setup = Setup::new(draw.pick(names), size);
    setup.loss = Some(loss);
    if setup.algorithm == "polynomial" {
        return setup.with("p", draw.pick(&["2", "3", "4", "5/2", "7.3", "e", "max(2,2*ln(N))"]));
    }
    match draw.below(4) {
        0 => setup.with("eta", draw.pick(&["1", "2", "5", "50"])),
        1 => setup.with("eta", Number::ratio(draw.integer(1..=2000), 1000)),
        2 => setup.with("beta", Number::ratio(draw.integer(1..=9), 10)),
        _ => setup.with("eta", draw.pick(&["tuned", "taylor"])),
    }
}
