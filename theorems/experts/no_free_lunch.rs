use serde::{Deserialize, Serialize};

use super::prelude::*;
use crate::adversary::experts::Watcher;
use crate::claim::Case;

/// `no-free-lunch`
pub struct NoFreeLunch;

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
        Sequence::new(self.setup.clone(), rounds.collect()).validate()
    }
}

impl Claim for NoFreeLunch {
    type Case = BinaryForecaster;

    fn statement(&self) -> Statement {
        Statement::new("no-free-lunch", Origin::Printed)
            .source("Binary prediction")
            .given("A deterministic forecaster of bits")
            .claims("Some sequence makes it err in all n rounds")
            .note("Each outcome is the opposite of the prediction. A fresh copy is then scored.")
    }

    fn generate(&self, draw: &mut Draw) -> BinaryForecaster {
        let generator = Generator::new(Generator::weighted_average).under(&[Loss::ZeroOne]);
        let setup = generator.setup(draw.length(2..=8), draw);
        let length = draw.length(0..=100);
        let advice = (0..length).map(|_| (0..setup.size).map(|_| draw.grid(1)).collect()).collect();
        BinaryForecaster { setup, advice }
    }

    fn check<T: Real>(&self, case: &BinaryForecaster, judge: &mut Judge<T>) -> Result<(), Stop> {
        Stop::unless(case.setup.loss == Loss::ZeroOne, "it speaks of zero-one loss")?;
        let n = case.advice.len();
        let mut watched = Watcher::new(&case.setup, n)?;
        let mut fresh = watched.clone();
        let sequence = case.advice.iter().map(|x| {
            let says_one = watched.belief(&Round::advice(x.clone(), Number::ZERO)) == 1.0;
            let round = Round::advice(x.clone(), i64::from(!says_one).into());
            watched.observe(&round);
            round
        });
        let mut mistakes = 0;
        for round in sequence.collect::<Vec<_>>() {
            mistakes += usize::from(Number::from_f64(fresh.belief(&round)) != round.y);
            fresh.observe(&round);
        }
        judge.check(at_most("n ≤ mistakes", T::count(n), T::count(mistakes)))
    }
}
