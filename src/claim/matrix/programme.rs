//! The law of the realised loss against a fixed sequence.
//!
//! A forecaster that sees every loss plays the same distributions whatever it draws. Its losses
//! are then independent, and on a lattice the law of their sum is a convolution.

use num_integer::Integer;

use crate::claim::Stop;
use crate::claim::tail::failure;
use crate::limits::games::PROGRAMME_STEPS;
use crate::num::{Field, Number, Rational, Real};
use crate::setting::matrix::{Contest, Matrix, Opponent, Outcome, Player};

/// The finest lattice of losses that a programme takes.
const FINEST: i64 = 10_000;

/// The common denominator of the losses, if it is small.
fn lattice(losses: &Matrix) -> Option<i64> {
    losses.rows().iter().flatten().try_fold(1, |unit: i64, loss| {
        let denominator =
            i64::try_from(loss.to_rational().denom()).ok().filter(|q| *q <= FINEST)?;
        Some(unit.lcm(&denominator)).filter(|unit| *unit <= FINEST)
    })
}

/// The work of [`failure_probability`].
pub(super) fn steps(contest: &Contest) -> f64 {
    let unit = lattice(&contest.losses).map_or(f64::INFINITY, |unit| unit as f64);
    (contest.horizon as f64).square() / 2.0 * unit * contest.actions() as f64
}

/// `P(R > bound)`, for losses in [0,1].
pub(super) fn failure_probability<T: Real>(
    contest: &Contest,
    mut player: Box<dyn Player<T>>,
    bound: &T,
) -> Result<T, Stop> {
    let unit = lattice(&contest.losses).filter(|_| steps(contest) <= PROGRAMME_STEPS);
    let (Opponent::Cycle(sequence), Some(unit)) = (&contest.opponent, unit) else {
        return Err(Stop::NotApplicable("a programme needs a fixed sequence on a lattice".into()));
    };
    let in_units = |loss: &Rational| {
        Number::from(loss * Rational::int(unit)).to_integer().unwrap_or_default() as usize
    };
    let exact = contest.losses.columns_in();
    let units: Vec<Vec<_>> =
        exact.iter().map(|column| column.iter().map(in_units).collect()).collect();
    let columns = contest.losses.columns_in::<T>();

    let mut law = vec![T::one()];
    let mut totals = vec![0; contest.actions()];
    for &column in sequence.iter().cycle().take(contest.horizon) {
        let mut next = vec![T::zero(); law.len() + unit as usize];
        for ((probability, &loss), total) in
            player.distribution().iter().zip(&units[column]).zip(&mut totals)
        {
            for (sum, mass) in next[loss..].iter_mut().zip(&law) {
                *sum = mass.clone() * probability + &*sum;
            }
            *total += loss;
        }
        law = next;
        player.observe(0, false, &Outcome { losses: &columns[column], signals: &columns[column] });
    }
    let best = totals.into_iter().min().unwrap_or(0) as i64;
    let fails = |loss: usize| failure(&T::ratio(loss as i64 - best, unit), bound);
    Ok(T::total(law.into_iter().enumerate().map(|(loss, mass)| mass * fails(loss))))
}
