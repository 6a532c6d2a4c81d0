//! The adversary behind the lower bound for absolute loss, and the two closed forms that go with it.

use num_bigint::BigInt;
use num_integer::binomial;

use crate::num::{Field, Number, Rational};

/// Forces regret on any deterministic forecaster under absolute loss.
///
/// The rounds are cut into k = min(n, ⌊log₂N⌋) blocks of near-equal length. In block j, expert i
/// advises bit j of i, so one expert is on the winning side of every block.
#[derive(Clone, Debug)]
pub struct LowerBound {
    size: usize,
    lengths: Vec<usize>,
    block: usize,
    played: usize,
    /// The sum of 2y − 1 over the block so far.
    lead: i64,
}

impl LowerBound {
    /// For a game of these many experts and rounds.
    pub fn new(size: usize, rounds: usize) -> Self {
        let blocks = rounds.min(size.max(2).ilog2() as usize);
        let lengths = (0..blocks).map(|j| rounds / blocks + usize::from(j < rounds % blocks));
        Self { size, lengths: lengths.collect(), block: 0, played: 0, lead: 0 }
    }

    /// The regret B that it forces: Σ m·C(m−1, ⌊(m−1)/2⌋) / 2ᵐ over the blocks' lengths m.
    pub fn forced_regret(&self) -> Rational {
        let block = |&m: &usize| {
            Rational::new(m * binomial(BigInt::from(m - 1), ((m - 1) / 2).into()), two_to(m))
        };
        self.lengths.iter().map(block).sum()
    }

    /// The advice of the next round.
    pub(crate) fn advice(&self) -> Vec<Number> {
        (0..self.size).map(|i| Number::from(i >> self.block & 1)).collect()
    }

    /// The outcome that maximises |p − y| + E|s + (2y − 1) + S| / 2, where s is the block's sum of
    /// 2y − 1 so far and S a sum of fair signs for its later rounds.
    pub fn outcome(&mut self, prediction: &Number) -> Number {
        let length = self.lengths.get(self.block).copied().unwrap_or(1);
        let later = length - self.played - 1;
        // |x + 1| − |x − 1| = 2·sign(x) on the integers, so y = 1 is best when 2p − 1 ≤ E sign(s + S).
        let mut ways = BigInt::from(1);
        let mut signed_ways = BigInt::from(0);
        for heads in 0..=later {
            signed_ways += &ways * (self.lead + 2 * heads as i64 - later as i64).signum();
            ways = ways * (later - heads) / (heads + 1);
        }
        let tilt = prediction.to_rational() * Rational::int(2) - Rational::int(1);
        let is_one = tilt.at_most(&Rational::new(signed_ways, two_to(later))) == Some(true);
        self.lead += if is_one { 1 } else { -1 };
        self.played += 1;
        if self.played == length {
            self.block = (self.block + 1) % usize::BITS as usize;
            self.played = 0;
            self.lead = 0;
        }
        Number::from(i64::from(is_one))
    }
}

fn two_to(exponent: usize) -> BigInt {
    BigInt::from(1) << exponent
}

/// G = n/2 − Σⱼ P(Bin(n, ½) ≥ j)ᴺ: any forecaster's mean regret on fair-coin advice and outcomes.
pub fn fair_coin_regret<T: Field>(size: usize, rounds: usize) -> T {
    let mut ways = BigInt::from(1);
    let mut tail = BigInt::from(0);
    let mut best_loss = T::zero();
    for j in (1..=rounds).rev() {
        tail += &ways;
        let chance = T::of(&Rational::new(tail.clone(), two_to(rounds)).into());
        best_loss = best_loss + chance.power(size as u64);
        ways = ways * j / (rounds - j + 1);
    }
    T::count(rounds) / T::int(2) - best_loss
}
