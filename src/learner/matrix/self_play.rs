//! Two copies of Hedge playing a zero-sum game against each other.

use super::Randomised;
use crate::limits::games::SELF_PLAY_STEPS;
use crate::num::{Field, Number, Rational};
use crate::setting::matrix::Matrix;

/// Plays are rounded to multiples of `1 / GRID`, so that their averages are exact.
const GRID: i64 = 1 << 30;

/// What the average strategies guarantee after some rounds. The value lies between the two.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    pub(crate) round: usize,
    /// `min_i ℓ(i,Q̄)`
    pub(crate) lower: Rational,
    /// `max_y ℓ(P̄,y)`
    pub(crate) upper: Rational,
}

/// The most rounds of self-play on this game. A round costs its cells, and 20 for each weight.
pub(crate) fn most_self_play(losses: &Matrix) -> usize {
    let rows = losses.actions();
    let columns = losses.outcomes();
    (SELF_PLAY_STEPS / (rows * columns + 20 * (rows + columns)) as f64) as usize
}

/// Plays at most [`most_self_play`] rounds, with a checkpoint at each power of ten and at the end.
/// `on_round` hears the share of the rounds that has been played.
pub(crate) fn self_play(
    losses: &Matrix,
    rounds: usize,
    on_round: &mut dyn FnMut(f64),
) -> Vec<Checkpoint> {
    let unit = losses.in_unit_range();
    let rows = unit.rows_in::<f64>();
    let columns = unit.columns_in::<f64>();
    let mut row = Side::new(rows.len());
    let mut column = Side::new(columns.len());
    let mut checkpoints = Vec::new();
    for round in 1..=rounds {
        on_round((round - 1) as f64 / rounds as f64);
        let p = row.play();
        let q = column.play();
        row.forecaster.update(&rows.iter().map(|line| f64::dot(line, &q)).collect::<Vec<_>>());
        let gains = columns.iter().map(|line| f64::dot(line, &p));
        column.forecaster.update(&gains.map(|gain| 1.0 - gain).collect::<Vec<_>>());
        if round == rounds || 10usize.pow(round.ilog10()) == round {
            let guarantees = losses.guarantees(&row.average(round), &column.average(round));
            let (lower, upper) = guarantees.expect("averages of distributions are distributions");
            checkpoints.push(Checkpoint { round, lower, upper });
        }
    }
    checkpoints
}

struct Side {
    forecaster: Randomised<f64>,
    totals: Vec<i64>,
}

impl Side {
    fn new(size: usize) -> Self {
        Self { forecaster: Randomised::new(size), totals: vec![0; size] }
    }

    /// Rounds the running sums of the probabilities, so that the shares add up to exactly 1.
    fn play(&mut self) -> Vec<f64> {
        let mut sum = 0.0;
        let mut given = 0;
        let last = self.totals.len() - 1;
        let probabilities = self.forecaster.weights.distribution.iter().zip(&mut self.totals);
        let share = |(at, (probability, total)): (usize, (&f64, &mut i64))| {
            sum += probability * GRID as f64;
            let share = if at == last { GRID } else { GRID.min(sum.round() as i64) } - given;
            given += share;
            *total += share;
            share as f64 / GRID as f64
        };
        probabilities.enumerate().map(share).collect()
    }

    fn average(&self, rounds: usize) -> Vec<Number> {
        self.totals.iter().map(|&total| Number::ratio(total, GRID * rounds as i64)).collect()
    }
}
