//! A claim about a bandit's draws, judged on every sequence of draws in a short game.

use super::draws::{Path, uneven_paths};
use crate::claim::{Comparison, Judge, Stop, at_most, intern};
use crate::num::Real;
use crate::setting::Round;

/// A path less likely than this is not followed, and may or may not fail.
const NEGLIGIBLE: f64 = 1e-12;

/// Judges the mean of each comparison, round by round.
pub(super) fn judge_means<T: Real>(
    start: &Path<T>,
    rounds: &[Round],
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mut means: Vec<Option<Vec<Comparison<T>>>> = vec![None; rounds.len()];
    walk(start, &T::one(), rounds, &mut |round, probability, comparisons| {
        judge.in_time()?;
        let weighted = comparisons.into_iter().map(|comparison| comparison.weighted(probability));
        means[round - 1] = Some(match means[round - 1].take() {
            None => weighted.collect(),
            Some(sums) if sums.len() != weighted.len() => return Err(uneven_paths()),
            Some(sums) => sums.into_iter().zip(weighted).map(|(a, b)| a.plus(b)).collect(),
        });
        Ok(true)
    })?;
    for (at, means) in means.into_iter().enumerate() {
        judge.at_round(at + 1);
        means.into_iter().flatten().try_for_each(|mean| judge.check(mean))?;
    }
    Ok(())
}

/// Judges the probability that some comparison of some round fails.
pub(super) fn judge_tail<T: Real>(
    start: &Path<T>,
    rounds: &[Round],
    delta: T,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let (mut failure, mut label, mut is_vacuous) = (T::zero(), None, true);
    walk(start, &T::one(), rounds, &mut |round, probability, comparisons| {
        judge.in_time()?;
        label = label.or(comparisons.first().map(|comparison| comparison.label));
        is_vacuous &= comparisons.iter().all(Comparison::is_vacuous);
        let rulings: Vec<_> = comparisons.iter().map(|each| each.ruling().is_true).collect();
        let is_dropped = round < rounds.len() && probability.approx() < NEGLIGIBLE;
        let share = match () {
            () if rulings.contains(&Some(false)) => probability.clone(),
            () if rulings.contains(&None) || is_dropped => T::zero().hull(probability),
            () => return Ok(true),
        };
        failure = share + &failure;
        Ok(false)
    })?;
    let Some(label) = label else { return Ok(()) };
    let label = intern(&format!("P(not {label}) ≤ δ (probability tree)"));
    judge.check(at_most(label, failure, delta).vacuous_if(is_vacuous))
}

/// Hears a round's number, the probability of the draws up to it, and its comparisons. It answers
/// whether to follow those draws further.
type Visit<'a, T> = &'a mut dyn FnMut(usize, &T, Vec<Comparison<T>>) -> Result<bool, Stop>;

fn walk<T: Real>(
    path: &Path<T>,
    probability: &T,
    rounds: &[Round],
    visit: Visit<'_, T>,
) -> Result<(), Stop> {
    let Some((round, later)) = rounds.split_first() else { return Ok(()) };
    let (mut path, mut round) = (path.clone(), round.clone());
    for (action, odds) in path.odds(&round)?.into_iter().enumerate() {
        if odds.is_zero() {
            continue;
        }
        let (mut next, probability) = (path.clone(), odds * probability);
        round.action = Some(action);
        let comparisons = next.finish_round(&round)?;
        if visit(next.rounds(), &probability, comparisons)? {
            walk(&next, &probability, later, visit)?;
        }
    }
    Ok(())
}
