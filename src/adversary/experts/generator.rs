use super::Adversary;
use super::stock::advice;
use crate::adversary::Draw;
use crate::num::Number;
use crate::setting::experts::{Algorithm, Loss, Rate, Round, Sequence, Setup};

/// Makes games that meet a theorem's hypotheses by construction.
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    algorithm: fn(&mut Draw) -> Algorithm,
    losses: &'static [Loss],
    longest: usize,
}

impl Generator {
    /// Games of this algorithm under the bounded convex losses, of up to 300 rounds.
    pub const fn new(algorithm: fn(&mut Draw) -> Algorithm) -> Self {
        Self { algorithm, losses: &Loss::BOUNDED_CONVEX, longest: 300 }
    }

    /// Under these losses instead. There must be at least one.
    pub const fn under(self, losses: &'static [Loss]) -> Self {
        Self { losses, ..self }
    }

    /// Of at most this many rounds.
    pub const fn up_to(self, longest: usize) -> Self {
        Self { longest, ..self }
    }

    /// A rate from 1/1000 to 50, rational or not.
    pub fn any_rate(draw: &mut Draw) -> Rate {
        match draw.below(6) {
            0 => Number::from(draw.pick(&[1, 2, 5, 50])).into(),
            1 => Number::ratio(draw.integer(1..=20), 10).into(),
            2 => Number::ratio(draw.integer(1..=1000), 1000).into(),
            3 => Rate::Base(Number::ratio(draw.integer(1..=9), 10)),
            4 => Rate::Tuned,
            _ => Rate::Taylor,
        }
    }

    /// A rate of at most `cap`, and often the cap itself.
    pub fn rate_up_to(cap: i64, draw: &mut Draw) -> Rate {
        let hundredths = if draw.one_in(2) { draw.integer(1..=100) } else { 100 };
        Number::ratio(cap * hundredths, 100).into()
    }

    /// Hedge with any fixed rate.
    pub fn hedge(draw: &mut Draw) -> Algorithm {
        Algorithm::Hedge(Self::any_rate(draw))
    }

    /// The polynomial forecaster with a whole, fractional or irrational p ≥ 2.
    pub fn polynomial(draw: &mut Draw) -> Algorithm {
        Self::polynomial_with(draw.pick(&["2", "3", "2", "4", "5/2", "7.3", "e", "max(2,2*ln(N))"]))
    }

    /// Hedge or the polynomial forecaster.
    pub fn weighted_average(draw: &mut Draw) -> Algorithm {
        if draw.one_in(2) { Self::hedge(draw) } else { Self::polynomial(draw) }
    }

    /// Hedge, the polynomial or the greedy forecaster.
    pub fn any_forecaster(draw: &mut Draw) -> Algorithm {
        match draw.one_in(6) {
            true => Algorithm::Greedy(Self::any_rate(draw)),
            false => Self::weighted_average(draw),
        }
    }

    pub(crate) fn polynomial_with(p: &str) -> Algorithm {
        Algorithm::Polynomial(p.parse().expect("the catalogue's formulas are well formed"))
    }

    /// A setup of this generator, for this many experts.
    pub fn setup(&self, size: usize, draw: &mut Draw) -> Setup {
        let loss = draw.pick(self.losses);
        self.setup_under(loss, size, draw)
    }

    fn setup_under(&self, loss: Loss, size: usize, draw: &mut Draw) -> Setup {
        match (self.algorithm)(draw) {
            // Without advice there is nothing to be greedy about.
            Algorithm::Greedy(rate) if loss == Loss::Linear => {
                Setup::new(Algorithm::Hedge(rate), size, loss)
            }
            algorithm => Setup::new(algorithm, size, loss),
        }
    }

    /// A game of random values or of a stock adversary.
    pub fn generate(&self, draw: &mut Draw) -> Sequence {
        let setup = self.setup(draw.length(2..=12), draw);
        let length = draw.length(1..=self.longest);
        if draw.one_in(3) {
            return draw.pick(Adversary::ALL).against(setup, length, draw);
        }
        let (grid, has_bits) = (draw.pick(&[1, 2, 10, 0]), !draw.one_in(2));
        let value = |draw: &mut Draw| if grid == 0 { draw.unit() } else { draw.grid(grid) };
        let round = |draw: &mut Draw| {
            let x = (0..setup.size).map(|_| advice(setup.loss, value(draw))).collect();
            match setup.loss {
                Loss::Linear => Round::losses(x),
                _ => Round::advice(x, if has_bits { draw.grid(1) } else { value(draw) }),
            }
        };
        let rounds = (0..length).map(|_| round(draw)).collect();
        Sequence::new(setup, rounds)
    }

    /// For each loss: no rounds, one round, and every stock adversary in a short and a long game.
    pub fn landmarks(&self) -> Vec<Sequence> {
        let draw = &mut Draw::seeded(0, "landmarks", 0);
        let coins = [(Adversary::FairCoins, 2, 0), (Adversary::FairCoins, 3, 1)];
        let stock = Adversary::ALL.iter().flat_map(|&a| [(a, 4, 12), (a, 2, self.longest)]);
        let plans: Vec<_> = coins.into_iter().chain(stock).collect();
        let mut games = Vec::new();
        for &loss in self.losses {
            for &(adversary, size, length) in &plans {
                let setup = self.setup_under(loss, size, draw);
                games.push(adversary.against(setup, length, draw));
            }
        }
        games
    }
}
