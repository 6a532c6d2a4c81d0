use serde::{Deserialize, Serialize};

use super::forecaster::{Forecaster, any_setup};
use super::prelude::*;
use crate::claim::Case;

/// `no-free-lunch`
pub struct NoFreeLunch;

/// Every sequence of outcomes is tried in this many first rounds.
const ENUMERATED_ROUNDS: usize = 8;

/// A binary forecaster: the weighted majority of an algorithm, on this advice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BinaryForecaster {
    setup: Setup,
    advice: Vec<Vec<Number>>,
}

impl Case for BinaryForecaster {
    fn size(&self) -> usize {
        self.advice.len() * self.setup.size
    }

    fn validate(&self) -> Result<(), String> {
        let rounds = self.advice.iter().map(|x| Round::advice(x.clone(), Number::ZERO));
        Game::new(self.setup.clone(), rounds.collect()).validate()
    }
}

impl Claim for NoFreeLunch {
    type Case = BinaryForecaster;

    fn statement(&self) -> Statement {
        Statement::new("no-free-lunch", Origin::Printed)
            .cites(sources::BOOK)
            .source("Binary prediction")
            .given("A deterministic forecaster of bits")
            .claims("Some sequence makes it err in all n rounds")
            .note("Each outcome is the opposite of the prediction. Apart from that, every sequence of up to 8 outcomes is tried, and exactly one has no right round.")
    }

    fn generate(&self, draw: &mut Draw) -> BinaryForecaster {
        let setup = any_setup(&["hedge", "polynomial"], Loss::ZeroOne, draw.length(2..=8), draw);
        let length = draw.length(0..=100);
        let advice = (0..length).map(|_| (0..setup.size).map(|_| draw.grid(1)).collect()).collect();
        BinaryForecaster { setup, advice }
    }

    fn check<T: Real>(&self, case: &BinaryForecaster, judge: &mut Judge<T>) -> Result<(), Stop> {
        Stop::unless(case.setup.loss == Some(Loss::ZeroOne), "it speaks of zero-one loss")?;
        let n = case.advice.len();
        let mut forecaster = Forecaster::new(&case.setup, n)?;
        if judge.wants_steps() {
            let first = &case.advice[..n.min(ENUMERATED_ROUNDS)];
            let mut totals = Vec::new();
            every_total(&forecaster, first, T::zero(), &mut totals);
            let is_hopeless = |total: &&T| (T::count(first.len()) - *total).is_zero();
            let hopeless = totals.iter().filter(is_hopeless).count();
            judge.check(
                equal("sequences with no right round = 1", T::count(hopeless), T::one()).step(),
            )?;
        }
        let mut mistakes = T::zero();
        for x in &case.advice {
            let says_one = forecaster.predict(x) == Number::ONE;
            mistakes = mistakes + play::<T>(&mut forecaster, x, judge.or_wrong(!says_one, true));
        }
        judge.check(at_most("n ≤ mistakes", T::count(n), mistakes))
    }
}

/// Plays a round, and returns the forecaster's zero-one loss.
fn play<T: Real>(forecaster: &mut Forecaster, advice: &[Number], outcome: bool) -> T {
    let prediction = forecaster.predict(advice);
    forecaster.observe(advice, i64::from(outcome).into());
    Loss::ZeroOne.of(&T::of(&prediction), &T::int(outcome.into()))
}

/// Lists the total loss on each sequence of outcomes. No adversary looks at a prediction here.
fn every_total<T: Real>(
    start: &Forecaster,
    advice: &[Vec<Number>],
    so_far: T,
    totals: &mut Vec<T>,
) {
    let Some((x, later)) = advice.split_first() else { return totals.push(so_far) };
    for outcome in [false, true] {
        let mut forecaster = start.clone();
        let loss: T = play(&mut forecaster, x, outcome);
        every_total(&forecaster, later, loss + &so_far, totals);
    }
}
