//! Loss matrices and opponents for the probabilistic theorems.

use std::ops::RangeInclusive;

use super::Draw;
use crate::num::Number;
use crate::setting::matrix::{Contest, Matrix, Method, Monitoring, Opponent};

/// Each of `size` actions loses in a column of its own.
pub(crate) fn pennies(size: usize) -> Matrix {
    Matrix::from_fn(size, size, |action, column| Number::from(i64::from(action == column)))
}

/// The seller loses the price that it could have had, less any that it got, on a scale of 1.
pub(crate) fn pricing(prices: usize) -> Matrix {
    Matrix::from_fn(prices, prices, |price, limit| {
        let revenue = if price <= limit { price + 1 } else { 0 };
        Number::ratio((limit + 1 - revenue) as i64, prices as i64)
    })
}

/// Losses in [0,1], on a grid that is coarse enough for a dynamic programme.
pub(crate) fn losses(draw: &mut Draw, actions: usize, most_columns: usize) -> Matrix {
    let columns = draw.between(2..=most_columns);
    let steps = draw.pick(&[1, 2, 4, 10]);
    if actions <= most_columns && draw.one_in(3) {
        pennies(actions)
    } else {
        Matrix::from_fn(actions, columns, |_, _| draw.grid(steps))
    }
}

/// A game of any shape and scale, often degenerate.
pub(crate) fn game(draw: &mut Draw) -> Matrix {
    let actions = draw.between(1..=7);
    let columns = draw.between(1..=7);
    let reach = draw.pick(&[1, 2, 10, 1000]);
    let unit = draw.pick(&[1, 3, 1000]);
    Matrix::from_fn(actions, columns, |_, _| Number::ratio(draw.integer(-reach..=reach), unit))
}

/// A fixed sequence: a short cycle, or a few long stretches.
pub(crate) fn oblivious(draw: &mut Draw, losses: &Matrix, horizon: usize) -> Opponent {
    let turns = draw.between(1..=5);
    let last = losses.outcomes() - 1;
    let stretch = if draw.one_in(2) { horizon.div_ceil(turns) } else { 1 };
    Opponent::Cycle((0..turns).flat_map(|_| vec![draw.between(0..=last); stretch]).collect())
}

/// A fixed sequence, or an opponent that answers the forecaster's draws.
pub(crate) fn opponent(draw: &mut Draw, losses: &Matrix, horizon: usize) -> Opponent {
    let last = losses.outcomes() - 1;
    match draw.below(5) {
        0 | 1 => oblivious(draw, losses, horizon),
        2 => Opponent::AgainstLast(harshest(losses)),
        3 => Opponent::AgainstFavourite(harshest(losses)),
        _ => Opponent::AgainstLast(losses.rows().iter().map(|_| draw.between(0..=last)).collect()),
    }
}

/// For each action, a column in which it loses most.
pub(crate) fn harshest(losses: &Matrix) -> Vec<usize> {
    let worst = |row: &Vec<Number>| (0..row.len()).max_by_key(|&column| &row[column]).unwrap_or(0);
    losses.rows().iter().map(worst).collect()
}

/// Columns 0 and 1 in turn, and then column 1 for the last `lead` rounds.
pub(crate) fn late_leader(horizon: usize, lead: usize) -> Opponent {
    Opponent::Cycle((0..horizon).map(|t| if t + lead < horizon { t % 2 } else { 1 }).collect())
}

/// A simulation with a drawn seed.
pub(crate) fn simulation(draw: &mut Draw, runs: usize) -> Method {
    Method::Simulation { seed: draw.below(1 << 32), runs }
}

/// One column, in which only the last action loses nothing.
pub(crate) fn one_good_action(size: usize) -> Matrix {
    Matrix::from_fn(size, 1, |action, _| Number::from(i64::from(action + 1 < size)))
}

/// Two actions, of which a drawn one always loses 1 and the other nothing, for so many rounds.
/// Uniform guessing has the regret n/2 there, so a bound that is well below that refutes it.
pub(crate) fn clear_winner(draw: &mut Draw, rounds: RangeInclusive<usize>, runs: usize) -> Contest {
    let opponent = Opponent::Cycle(vec![draw.between(0..=1)]);
    Contest::new(pennies(2), opponent, draw.between(rounds), simulation(draw, runs))
}

/// The most rounds for which a tree that branches so widely takes about a millisecond.
pub(crate) fn deepest(branches: usize) -> usize {
    8_192usize.ilog(branches) as usize
}

/// A contest for a quick tree, in each round of which a query's coin has `coins` outcomes.
pub(crate) fn short_contest(draw: &mut Draw, size: usize, coins: usize) -> Contest {
    let losses = losses(draw, size, 3);
    let is_worst = draw.one_in(2);
    let columns = if is_worst { losses.outcomes() } else { 1 };
    let n = deepest(size * columns * coins) - draw.between(0..=2);
    let opponent = if is_worst { Opponent::Worst } else { opponent(draw, &losses, n) };
    Contest::new(losses, opponent, n, Method::Tree)
}

/// Bandit feedback or sales, over so many times `NW` rounds. The caller sets the method.
pub(crate) fn monitored_contest(draw: &mut Draw, rounds: RangeInclusive<usize>) -> Contest {
    let size = draw.between(2..=3);
    let steps = draw.pick(&[1, 2, 10]);
    let losses = if draw.one_in(3) {
        pricing(size)
    } else {
        Matrix::from_fn(size, size, |_, _| draw.grid(steps))
    };
    let signals = (!draw.one_in(3)).then(|| Monitoring::sales(size));
    let mut contest = Contest { signals, ..Contest::new(losses, Opponent::Worst, 1, Method::Tree) };
    let w = contest.monitoring().map_or(1.0, |monitoring| monitoring.second_moment().to_f64());
    contest.horizon = (w * (size * draw.between(rounds)) as f64) as usize;
    contest.opponent = opponent(draw, &contest.losses, contest.horizon);
    contest
}
