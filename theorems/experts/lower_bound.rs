use serde::{Deserialize, Serialize};

use super::forecaster::{Forecaster, any_setup};
use super::prelude::*;
use crate::adversary::lower_bound::{LowerBound, fair_coin_regret};
use crate::claim::Case;
use crate::limits;

/// `lower-bound`
pub struct LowerBoundOnRegret;

/// Games of up to this many coins are all played, to find their mean regret.
const ENUMERATED_COINS: usize = 12;

/// A deterministic forecaster, with the number of rounds in its setup.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opponent {
    setup: Setup,
}

impl Case for Opponent {
    fn size(&self) -> usize {
        self.setup.size.saturating_mul(self.setup.horizon.unwrap_or(0))
    }

    fn validate(&self) -> Result<(), String> {
        let (rounds, size) = limits::LOWER_BOUND;
        match self.setup.horizon {
            Some(n) if n <= rounds && self.setup.size <= size => {
                Forecaster::new(&self.setup, n).map(drop).map_err(|cause| cause.to_string())
            }
            _ => {
                Err(format!("the setup needs \"rounds\" up to {rounds} and \"size\" up to {size}"))
            }
        }
    }
}

impl Claim for LowerBoundOnRegret {
    type Case = Opponent;

    fn statement(&self) -> Statement {
        Statement::new("lower-bound", Origin::Explicit)
            .cites(sources::BOOK)
            .source("Lower bound")
            .given("Any deterministic forecaster, and absolute loss")
            .claims("An adversary forces R ≥ B, and fair coins give a mean regret of G")
            .note(
                "B = Σ m·C(m−1, ⌊(m−1)/2⌋)/2ᵐ over min(n, ⌊log₂N⌋) blocks of near-equal lengths m. \
                 G = n/2 − Σⱼ P(Bin(n,½) ≥ j)ᴺ, and G/√(n(ln N)/2) tends to 1.",
            )
    }

    fn generate(&self, draw: &mut Draw) -> Opponent {
        let names = ["hedge", "polynomial", "greedy"];
        let setup = any_setup(&names, Loss::Absolute, draw.length(2..=40), draw);
        Opponent { setup: Setup { horizon: Some(draw.length(0..=80)), ..setup } }
    }

    fn landmarks(&self) -> Vec<Opponent> {
        let hedge = |size| Setup { loss: Some(Loss::Absolute), ..Setup::new("hedge", size) };
        let game = |(size, n)| Opponent { setup: Setup { horizon: Some(n), ..hedge(size) } };
        [(2, 0), (2, 1), (2, 4), (3, 3), (16, 100)].map(game).into()
    }

    fn check<T: Real>(&self, case: &Opponent, judge: &mut Judge<T>) -> Result<(), Stop> {
        let size = case.setup.size;
        let n = case.setup.horizon.unwrap_or(0);
        let is_met = case.setup.loss == Some(Loss::Absolute) && case.setup.range.is_none();
        Stop::unless(is_met, "it speaks of absolute loss on [0,1]")?;
        Stop::unless(size >= 2, "it needs at least two experts")?;
        let start =
            Duel { forecaster: Forecaster::new(&case.setup, n)?, ledger: Ledger::new(size) };

        if judge.wants_steps() {
            let g = fair_coin_regret::<T>(size, n);
            if (size + 1) * n <= ENUMERATED_COINS {
                judge.check(equal("mean R = G", start.mean_regret(n), g.clone()).step())?;
            }
            let upper = (T::count(n) * T::count(size).ln() / T::int(2)).sqrt();
            judge.check(at_most("G ≤ √(n(ln N)/2)", g, upper).step())?;
        }
        let mut adversary = LowerBound::new(size, n);
        let mut duel = start;
        for _ in 0..n {
            duel.play(adversary.advice(), |prediction| adversary.outcome(prediction));
        }
        judge.check(at_most(
            "B ≤ R",
            T::of(&adversary.forced_regret().into()) * T::int(judge.or_wrong(1, 2)),
            duel.ledger.regret(),
        ))
    }
}

/// A forecaster in doubles, scored on their exact values.
#[derive(Clone)]
struct Duel<T> {
    forecaster: Forecaster,
    ledger: Ledger<T>,
}

impl<T: Real> Duel<T> {
    fn play(&mut self, advice: Vec<Number>, outcome: impl FnOnce(&Number) -> Number) {
        let values: Vec<T> = advice.iter().map(T::of).collect();
        let prediction = self.forecaster.predict(&advice);
        let play = Play::predicting(T::of(&prediction));
        let y = outcome(&prediction);
        self.ledger.record(&Losses::under(Loss::Absolute, &play, &values, &T::of(&y)));
        self.forecaster.observe(&advice, y);
    }

    /// The mean regret over every way in which the coins of the remaining rounds can fall.
    fn mean_regret(&self, rounds: usize) -> T {
        if rounds == 0 {
            return self.ledger.regret();
        }
        let size = self.ledger.expert_losses().len();
        let ways = 2usize << size;
        let regrets = (0..ways).map(|coins| {
            let mut duel = self.clone();
            let coin = |i: usize| Number::from(coins >> i & 1);
            duel.play((0..size).map(coin).collect(), |_| coin(size));
            duel.mean_regret(rounds - 1)
        });
        T::total(regrets) / T::count(ways)
    }
}
