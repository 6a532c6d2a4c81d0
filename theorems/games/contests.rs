//! The games on which the theorem files of this folder are tried.

use super::prelude::*;

pub(super) fn hannan(claim: OnGames) -> OnGames {
    claim.tried_in(&Contests {
        bounded: Bounded::LastRoundOfFixedPlays,
        generate: |draw| {
            let size = draw.between(2..=3);
            let delta = Number::ratio(1, draw.pick(&[2, 4, 10]));
            let losses = losses(draw, size, 3);
            let game = match draw.below(3) {
                0 => {
                    let n = draw.between(2..=deepest(size * losses.outcomes()));
                    contest(&losses, Reply::Worst, n, Method::Tree)
                }
                1 => {
                    let n = draw.between(10..=100);
                    contest(&losses, oblivious(draw, &losses, n), n, Method::Programme)
                }
                _ => {
                    // This bound does fail now and then, so it takes more runs than the others.
                    let n = draw.between(10..=60);
                    let reply = opponent(draw, &losses, n);
                    contest(&losses, reply, n, simulation(draw, 6 * runs_for_tail(&delta)))
                }
            };
            game.with("delta", delta)
        },
        landmarks: || {
            let against = |reply, n, method, delta: &str| {
                contest(&pennies(2), reply, n, method).with("delta", delta)
            };
            vec![
                against(Reply::Worst, 7, Method::Tree, "1/2"),
                against(late_leader(400, 40), 400, Method::Programme, "1/2"),
                against(late_leader(400, 30), 400, runs(600), "1/20"),
                against(late_leader(2_000, 90), 2_000, Method::Programme, "1/20"),
            ]
        },
    })
}

pub(super) fn exp3(claim: OnGames) -> OnGames {
    claim.tried_in(&Contests {
        bounded: Bounded::LastRound,
        generate: |draw| {
            let size = draw.pick(&[2, 2, 3]);
            let game = short_contest(draw, size, 1);
            if draw.one_in(2) {
                game.with("eta", Number::ratio(draw.integer(1..=10), 10))
            } else {
                game
            }
        },
        landmarks: || {
            vec![
                contest(&pennies(2), Reply::Worst, 7, Method::Tree),
                contest(&pennies(2), Reply::AgainstFavourite(vec![0, 1]), 13, Method::Tree),
                contest(&one_good_action(5), Reply::Cycle(vec![0]), 400, runs(800)),
            ]
        },
    })
}

pub(super) fn exp3p(claim: OnGames) -> OnGames {
    // The learner's own defaults are the η, γ and β of the file.
    claim.tried_with(vec![delta_parameter()], &[]).tried_in(&Contests {
        bounded: Bounded::LastRound,
        generate: |draw| {
            let size = draw.between(2..=3);
            let delta = Number::ratio(1, draw.pick(&[2, 4]));
            let losses = losses(draw, size, 3);
            let n = draw.between(250..=800);
            let reply = opponent(draw, &losses, n);
            contest(&losses, reply, n, simulation(draw, few_runs(&delta))).with("delta", delta)
        },
        landmarks: || {
            let favourite = Reply::AgainstFavourite(vec![0, 1]);
            vec![
                contest(&pennies(2), Reply::Worst, 6, Method::Tree).with("delta", "1/20"),
                contest(&one_good_action(5), Reply::Cycle(vec![0]), 4_000, runs(60))
                    .with("delta", "1/4"),
                contest(&pennies(2), favourite, 2_000, runs(60)).with("delta", "1/4"),
            ]
        },
    })
}

pub(super) fn exp3_auer(claim: OnGames) -> OnGames {
    claim.tried_in(&Contests {
        bounded: Bounded::LastRound,
        generate: |draw| {
            if draw.one_in(5) {
                return clear_winner(draw, 150..=250, 800);
            }
            // Ten rounds are the fewest in which the bound can be below n.
            let losses = losses(draw, 2, 3);
            let n = draw.between(10..=11);
            let game = contest(&losses, opponent(draw, &losses, n), n, Method::Tree);
            if draw.one_in(2) {
                game.with("gamma", Number::ratio(draw.integer(4..=8), 20))
            } else {
                game
            }
        },
        landmarks: || {
            vec![
                contest(&pennies(2), Reply::Worst, 7, Method::Tree),
                contest(&one_good_action(5), Reply::Cycle(vec![0]), 600, runs(1_200)),
                contest(&pennies(2), Reply::Cycle(vec![0]), 200, runs(800)),
            ]
        },
    })
}
