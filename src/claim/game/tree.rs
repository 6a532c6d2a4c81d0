//! A claim about a bandit's draws, judged on every sequence of draws in a short game.

use super::path::{End, Path, Standing, Survey, uneven_paths};
use crate::claim::{Comparison, Judge, Stop};
use crate::num::Real;
use crate::setting::Round;

/// Judges the mean of each comparison, in each round that every path reaches.
pub(super) fn judge_means<T: Real>(
    start: Path<T>,
    rounds: &[Round],
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mut means = Means { rounds: vec![None; rounds.len()], end: None };
    walk(Branch::root(start), rounds, judge, &mut means)?;
    for (at, sums) in means.rounds.into_iter().enumerate() {
        judge.at_round(at + 1);
        for sum in sums.into_iter().flatten().flatten() {
            judge.check(sum.sides.with_slack(sum.slack))?;
        }
    }
    means.end.map_or(Ok(()), |end| Err(end.into()))
}

/// Judges the probability that some comparison of some round fails.
pub(super) fn judge_tail<T: Real>(
    start: Path<T>,
    rounds: &[Round],
    delta: T,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mut tail = Tail { failure: T::zero(), survey: Survey::default() };
    walk(Branch::root(start), rounds, judge, &mut tail)?;
    let failure = tail.failure.smaller(&T::one());
    let comparison = tail.survey.comparison(failure, delta, "probability tree");
    let is_true = comparison.as_ref().and_then(|comparison| comparison.ruling().is_true);
    comparison.map_or(Ok(()), |comparison| judge.check(comparison))?;
    let is_blurred = tail.survey.is_blurred;
    match tail.survey.end(is_true) {
        Err(Stop::Undecided(why)) if !is_blurred => Err(judge.leave_undecided(why)),
        end => end,
    }
}

/// A path, and how likely it is.
#[derive(Clone)]
struct Branch<T: Real> {
    path: Path<T>,
    /// The rounds that it has finished.
    rounds: usize,
    probability: T,
    standing: Standing,
}

impl<T: Real> Branch<T> {
    fn root(path: Path<T>) -> Self {
        Self { path, rounds: 0, probability: T::one(), standing: Standing::Sound }
    }
}

/// Adds up the branches of a tree.
trait Visitor<T: Real> {
    /// Hears the comparisons of the round that the branch has just finished.
    fn round(&mut self, branch: &mut Branch<T>, made: Vec<Comparison<T>>) -> Result<(), Stop>;

    /// Hears of a branch that goes no further. It has an `end` if that is before the game's.
    fn leaf(&mut self, branch: &Branch<T>, end: Option<End>);
}

fn walk<T: Real>(
    mut branch: Branch<T>,
    rounds: &[Round],
    judge: &Judge<T>,
    visitor: &mut dyn Visitor<T>,
) -> Result<(), Stop> {
    let Some(mut round) = rounds.get(branch.rounds).cloned() else {
        visitor.leaf(&branch, None);
        return Ok(());
    };
    let all_odds = match branch.path.odds(&round) {
        Ok(odds) => odds,
        Err(stop) => return End::of(stop).map(|end| visitor.leaf(&branch, Some(end))),
    };
    for (action, odds) in all_odds.into_iter().enumerate().filter(|(_, odds)| !odds.is_zero()) {
        judge.in_time()?;
        let mut next = Branch { probability: odds * &branch.probability, ..branch.clone() };
        round.action = Some(action);
        match next.path.finish_round(&round) {
            Ok(comparisons) => {
                next.rounds += 1;
                visitor.round(&mut next, comparisons)?;
                walk(next, rounds, judge, visitor)?;
            }
            Err(stop) => visitor.leaf(&next, Some(End::of(stop)?)),
        }
    }
    Ok(())
}

/// One comparison, weighted and added up over the paths so far.
#[derive(Clone)]
struct Sum<T> {
    sides: Comparison<T>,
    /// Of `rhs − lhs`. It has a sign wherever all paths agree on one, however they are weighted.
    slack: T,
}

impl<T: Real> Sum<T> {
    /// There is none for an entry that `when` leaves out.
    fn part(comparison: Comparison<T>, probability: &T) -> Option<Self> {
        (!comparison.is_left_out()).then(|| Self {
            slack: (comparison.rhs.clone() - &comparison.lhs) * probability,
            sides: comparison.weighted(probability),
        })
    }

    /// An entry is claimed only if it is claimed on every path.
    fn plus((own, other): (Option<Self>, Option<Self>)) -> Option<Self> {
        let (own, other) = own.zip(other)?;
        Some(Self { sides: own.sides.plus(other.sides), slack: own.slack + other.slack })
    }
}

struct Means<T> {
    /// The entries of each round that no path has stopped short of.
    rounds: Vec<Option<Vec<Option<Sum<T>>>>>,
    /// Why the shortest path ends, if that is before the game does.
    end: Option<End>,
}

impl<T: Real> Visitor<T> for Means<T> {
    fn round(&mut self, branch: &mut Branch<T>, made: Vec<Comparison<T>>) -> Result<(), Stop> {
        let Some(entries) = self.rounds.get_mut(branch.rounds - 1) else { return Ok(()) };
        let parts = made.into_iter().map(|comparison| Sum::part(comparison, &branch.probability));
        *entries = Some(match entries.take() {
            None => parts.collect(),
            Some(sums) if sums.len() != parts.len() => return Err(uneven_paths()),
            Some(sums) => sums.into_iter().zip(parts).map(Sum::plus).collect(),
        });
        Ok(())
    }

    fn leaf(&mut self, branch: &Branch<T>, end: Option<End>) {
        if branch.rounds < self.rounds.len() {
            self.rounds.truncate(branch.rounds);
            self.end = end;
        }
    }
}

struct Tail<T> {
    failure: T,
    survey: Survey,
}

impl<T: Real> Visitor<T> for Tail<T> {
    fn round(&mut self, branch: &mut Branch<T>, made: Vec<Comparison<T>>) -> Result<(), Stop> {
        branch.standing = branch.standing.max(self.survey.rule(branch.rounds, &made));
        Ok(())
    }

    fn leaf(&mut self, branch: &Branch<T>, end: Option<End>) {
        let share = match self.survey.close(branch.standing, end) {
            Standing::Sound => return,
            Standing::Open => T::zero().hull(&branch.probability),
            Standing::Failed => branch.probability.clone(),
        };
        self.failure = share + &self.failure;
    }
}
