//! `partial-monitoring` and `partial-monitoring-mean`: one for each tuning of the learner.

use super::prelude::*;
use super::regret_bound::{Promise, Promised, RegretBound};

impl RegretBound for PartialMonitor {
    fn words(&self) -> Statement {
        let named = |id| {
            Statement::new(id, Origin::Explicit)
                .cites(sources::PARTIAL_MONITORING)
                .of_learner("partial-monitoring")
                .source("Partial monitoring and Hannan consistency")
        };
        match self {
            Self::Confident => named("partial-monitoring")
                .given(
                    "L = KH. Estimate ℓ̃ᵢ = k(i,I)h(I,y)/p_I, and play (1−γ)·softmax(−ηL̃) + γ/N with \
                     γ = min(1, 2S/n) and η = 2Λ/S",
                )
                .claims("With probability ≥ 1−δ, R ≤ 5S + √(nΛ/2)")
                .note(
                    "Λ = ln((N+2)/δ), W = max(1, max_{i,y} Σⱼ (k(i,j)h(j,y))²) and S = (n²NWΛ)^(1/3). \
                     In the pricing example every L factors, by k(i,j) = ℓ(i,j) − ℓ(i,j−1).",
                ),
            Self::ForTheMean => named("partial-monitoring-mean")
                .given("The forecaster of partial-monitoring, with γ = min(1, T/n) and η = (ln N)/T")
                .claims("max_i E R_i ≤ 3T, where T = (n²NW ln N)^(1/3)")
                .note("It is below n from 27·NW ln N rounds on, which is beyond any probability tree."),
        }
    }

    fn promise<T: Real>(&self, setup: &Setup) -> Result<Promise<T>, String> {
        if !(Self::tunes(setup, "eta") && Self::tunes(setup, "gamma")) {
            return Err("it needs its own η and γ".to_owned());
        }
        let (log, scale) = self.scale::<T>(setup)?;
        Ok(match self {
            Self::Confident => {
                let of_draws = (log * T::count(setup.rounds()) / T::int(2)).sqrt();
                Promise::Likely(T::int(5) * scale + of_draws)
            }
            Self::ForTheMean => Promise::InTheMean(T::int(3) * scale),
        })
    }
}

fn claim(tuning: PartialMonitor, contests: &'static Contests) -> Vec<OnGames> {
    let claim = OnGames::new(Learner::new(tuning), Promised(tuning));
    vec![claim.tried_with(vec![delta_parameter()], &[]).tried_in(contests)]
}

/// The pricing game with so many prices, in which the seller sees only whether it made a sale.
fn selling(prices: usize, reply: Reply, rounds: usize, method: Method) -> Game {
    with_sales(contest(&pricing(prices), reply, rounds, method), pricing(prices))
}

pub(super) fn likely() -> Vec<OnGames> {
    const CONTESTS: Contests = Contests {
        bounded: Bounded::LastRound,
        generate: |draw| {
            let delta = Number::ratio(1, draw.pick(&[2, 2, 3]));
            let runs = few_runs(&delta);
            let game = if draw.one_in(8) {
                clear_winner(draw, 8_000..=9_000, runs)
            } else {
                // At δ = 1/2 the bound is below n from about 350·NW rounds on.
                monitored_contest(draw, 380..=500, runs)
            };
            game.with("delta", delta)
        },
        landmarks: || {
            vec![
                selling(3, Reply::Worst, 4, Method::Tree).with("delta", "1/10"),
                selling(4, Reply::Cycle(vec![3, 2, 3, 1]), 10_000, runs(25)).with("delta", "1/2"),
                contest(&one_good_action(3), Reply::Cycle(vec![0]), 1_200, runs(60))
                    .with("delta", "1/2"),
                contest(&pennies(2), Reply::Cycle(vec![0]), 9_000, runs(25)).with("delta", "1/2"),
            ]
        },
    };
    claim(PartialMonitor::Confident, &CONTESTS)
}

pub(super) fn in_the_mean() -> Vec<OnGames> {
    const CONTESTS: Contests = Contests {
        bounded: Bounded::LastRound,
        generate: |draw| monitored_contest(draw, 32..=50, 300),
        landmarks: || {
            vec![
                contest(&pennies(2), Reply::Worst, 6, Method::Tree),
                selling(3, Reply::Cycle(vec![2]), 500, runs(400)),
                contest(&pennies(2), Reply::Cycle(vec![0]), 1_200, runs(500)),
            ]
        },
    };
    claim(PartialMonitor::ForTheMean, &CONTESTS)
}
