//! `label-efficient`, `label-efficient-mean` and `label-efficient-rate`: one for each form of the learner.

use super::prelude::*;
use super::regret_bound::{Promise, Promised, RegretBound, Stage};
use crate::learner::Parameter;
use crate::setting::Set;

impl RegretBound for LabelEfficient {
    fn words(&self) -> Statement {
        let named = |id| {
            Statement::new(id, Origin::Explicit)
                .cites(sources::LABEL_EFFICIENT)
                .of_learner("label-efficient")
                .source("Label efficient prediction")
        };
        match self {
            Self::Capped => named("label-efficient")
                .given(
                    "1 ≤ m ≤ n. Query with probability m/(2n), stop at m queries, and draw from the \
                     weights exp(−√(8(ln N)/m) × queried loss)",
                )
                .claims("With probability ≥ 1−δ, R/n ≤ √(2(ln N)/m) + 2√(Λ/m) + 4Λ/(3m) + √(Λ/(2n))")
                .note("Λ = ln((N+2)/δ). Freedman's inequality ties the queried rounds to the rest."),
            Self::Uncapped => named("label-efficient-mean")
                .given("The weights of label-efficient, with query probability m/n and no cap")
                .claims("max_i E R_i ≤ n√((ln N)/(2m))")
                .note("The regret on the queried rounds has m/n times the mean of the whole."),
            Self::InEpochs => named("label-efficient-rate")
                .given("label-efficient, restarted on epochs k = 1, 2, … of 2ᵏ rounds with budgets 1 ≤ mₖ ≤ 2ᵏ")
                .claims(
                    "With probability ≥ 1−δ, throughout every epoch K, \
                     R ≤ Σ_{k≤K} 2ᵏ min(1, 4.5√(ln((N+2)k(k+1)/δ)/mₖ))",
                )
                .note(
                    "The bound is o(n) once mₖ/ln k diverges. A simulation shows the regret of each \
                     epoch rescaled to the bound of the last.",
                ),
        }
    }

    fn promise<T: Real>(&self, setup: &Setup) -> Result<Promise<T>, String> {
        let epochs = self.epochs(setup)?;
        let n = T::count(setup.rounds());
        let m = T::count(epochs[0].1);
        let lambda = T::count(setup.size).ln();
        let events = T::count(setup.size + 2) / setup.value::<T>("delta")?;
        let two = T::int(2);
        Ok(match self {
            Self::Capped => {
                let log = events.ln();
                let per_round = (two.clone() * lambda / &m).sqrt()
                    + (log.clone() / &m).sqrt() * &two
                    + T::ratio(4, 3) * &log / m
                    + (log / two / &n).sqrt();
                Promise::Likely(per_round * n)
            }
            Self::Uncapped => Promise::InTheMean((lambda / (two * m)).sqrt() * n),
            Self::InEpochs => Promise::LikelyThroughout(stages(&epochs, &events, setup.rounds())),
        })
    }
}

fn stages<T: Real>(epochs: &[(usize, usize)], events: &T, rounds: usize) -> Vec<Stage<T>> {
    let mut stages = Vec::new();
    let mut bound = T::zero();
    for (k, &(length, budget)) in (1..).zip(epochs) {
        let log = (T::count(k * (k + 1)) * events).ln();
        let per_round = (T::ratio(9, 2) * (log / T::count(budget)).sqrt()).smaller(&T::one());
        bound = T::count(length) * per_round + &bound;
        let last = rounds.min(2 * length - 2);
        // A trivial bound cannot fail, and reaching it would only hide the ratios of the others.
        if last == rounds || T::count(last).at_most(&bound) != Some(true) {
            stages.push((length - 1..=last, bound.clone()));
        }
    }
    stages
}

fn claim(form: LabelEfficient, contests: &'static Contests) -> Vec<OnGames> {
    let tried = vec![Parameter::new("budget", Set::Whole(1, 1000)), delta_parameter()];
    vec![OnGames::new(Learner::new(form), Promised(form)).tried_with(tried, &[]).tried_in(contests)]
}

fn budget(queries: usize) -> Number {
    Number::from(queries as i64)
}

pub(super) fn likely() -> Vec<OnGames> {
    const CONTESTS: Contests = Contests {
        bounded: Bounded::LastRound,
        generate: |draw| {
            let size = draw.between(2..=4);
            let delta = Number::ratio(1, draw.pick(&[2, 4]));
            let losses = losses(draw, size, 4);
            let queries = draw.between(60..=200);
            let n = queries + draw.between(0..=500);
            let reply = opponent(draw, &losses, n);
            let game = contest(&losses, reply, n, simulation(draw, few_runs(&delta)));
            game.with("delta", delta).with("budget", budget(queries))
        },
        landmarks: || {
            let against = |reply, n, method, queries| {
                contest(&pennies(2), reply, n, method).with("budget", budget(queries))
            };
            vec![
                against(Reply::Worst, 4, Method::Tree, 2),
                against(late_leader(1_000, 200), 1_000, runs(300), 200),
                against(late_leader(4_000, 800), 4_000, runs(60), 200).with("delta", "1/4"),
                against(Reply::AgainstFavourite(vec![0, 1]), 2_000, runs(60), 500)
                    .with("delta", "1/4"),
            ]
        },
    };
    claim(LabelEfficient::Capped, &CONTESTS)
}

pub(super) fn in_the_mean() -> Vec<OnGames> {
    const CONTESTS: Contests = Contests {
        bounded: Bounded::LastRound,
        generate: |draw| {
            let size = draw.between(2..=3);
            let game = short_contest(draw, size, 2);
            let queries = draw.between(1..=game.horizon());
            game.with("budget", budget(queries))
        },
        landmarks: || {
            let worst = contest(&pennies(2), Reply::Worst, 5, Method::Tree);
            let long = contest(&pennies(2), Reply::Cycle(vec![0]), 100, runs(4_000));
            vec![
                worst.clone().with("budget", "1"),
                worst.with("budget", "4"),
                long.with("budget", "25"),
                contest(&one_good_action(3), Reply::Cycle(vec![0]), 1, Method::Tree),
            ]
        },
    };
    claim(LabelEfficient::Uncapped, &CONTESTS)
}

pub(super) fn rate() -> Vec<OnGames> {
    const CONTESTS: Contests = Contests {
        bounded: Bounded::EveryRound,
        generate: |draw| {
            let delta = Number::ratio(1, draw.pick(&[2, 2, 3]));
            if draw.one_in(8) {
                let game = clear_winner(draw, 8_190..=8_190, few_runs(&delta));
                return game.with("delta", delta).with("budget", "2^k");
            }
            let size = draw.between(2..=3);
            let losses = losses(draw, size, 3);
            let n = (2 << draw.between(8..=9)) - 2;
            let cap = draw.between(180..=600);
            let reply = opponent(draw, &losses, n);
            let game = contest(&losses, reply, n, simulation(draw, few_runs(&delta)));
            game.with("delta", delta).with("budget", budget(cap))
        },
        landmarks: || {
            let against = |reply, n, method, delta: &str, budget: &str| {
                contest(&pennies(2), reply, n, method).with("delta", delta).with("budget", budget)
            };
            vec![
                against(Reply::AgainstLast(vec![0, 1]), 6, Method::Tree, "1/10", "k^3"),
                against(Reply::Cycle(vec![0]), 8_190, runs(25), "1/2", "2^k"),
            ]
        },
    };
    claim(LabelEfficient::InEpochs, &CONTESTS)
}
