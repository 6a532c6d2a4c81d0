//! Backward induction over every sequence of draws, and over the worst opponent's every choice.

use super::promise::Stage;
use crate::claim::Stop;
use crate::claim::tail::failure;
use crate::limits::games::TREE_LEAVES;
use crate::num::Real;
use crate::setting::matrix::{Contest, History, Outcome, Player};

/// A path less likely than this is not followed; all that could happen on it is enclosed instead.
///
/// Exp3 divides by its probabilities, and a few unlucky draws take one below any float.
const NEGLIGIBLE: f64 = 1e-9;

/// `max_i E R_i`. The worst opponent is found for each `i` apart.
pub(super) fn mean_regret<T: Real>(contest: &Contest, player: &dyn Player<T>) -> Result<T, Stop> {
    let n = T::count(contest.horizon);
    let unknown = vec![n.hull(&-n.clone()); contest.actions()];
    let end = |path: &Path<T>| path.regrets.clone();
    Tree::values(contest, player, &[], unknown, &end).map(|means| T::largest(&means))
}

/// The probability that the regret ever exceeds the bound of its stage.
pub(super) fn failure_probability<T: Real>(
    contest: &Contest,
    player: &dyn Player<T>,
    stages: &[Stage<T>],
) -> Result<T, Stop> {
    let end = |path: &Path<T>| vec![path.has_failed.clone()];
    Tree::values(contest, player, stages, vec![T::zero().hull(&T::one())], &end).map(T::total)
}

/// The number of paths, if each round has `coins` outcomes of a query's coin.
///
/// A path carries a regret for each action, so it counts once for every ten of them.
pub(super) fn leaves(contest: &Contest, coins: usize) -> f64 {
    let columns = contest.columns_after(&History::new(contest.actions())).len();
    ((contest.actions() * columns * coins) as f64).powf(contest.horizon as f64)
        * contest.actions().div_ceil(10) as f64
}

struct Path<T> {
    history: History,
    regrets: Vec<T>,
    has_failed: T,
    probability: f64,
}

struct Tree<'a, T> {
    contest: &'a Contest,
    losses: Vec<Vec<T>>,
    signals: Vec<Vec<T>>,
    stages: &'a [Stage<T>],
    /// Encloses the values of any path.
    unknown: Vec<T>,
    /// The values of a finished path, whose means are wanted.
    end: &'a dyn Fn(&Path<T>) -> Vec<T>,
}

impl<'a, T: Real> Tree<'a, T> {
    fn values(
        contest: &'a Contest,
        player: &dyn Player<T>,
        stages: &'a [Stage<T>],
        unknown: Vec<T>,
        end: &'a dyn Fn(&Path<T>) -> Vec<T>,
    ) -> Result<Vec<T>, Stop> {
        let coins = 1 + usize::from(player.query_probability().is_some());
        Stop::unless(leaves(contest, coins) <= TREE_LEAVES, "the tree is past the limit")?;
        let losses = contest.losses.columns_in();
        let signals = contest.signals.as_ref().unwrap_or(&contest.losses).columns_in();
        let history = History::new(contest.actions());
        let regrets = vec![T::zero(); contest.actions()];
        let root = Path { history, regrets, has_failed: T::zero(), probability: 1.0 };
        Ok(Self { contest, losses, signals, stages, unknown, end }.before_round(player, &root))
    }

    fn before_round(&self, player: &dyn Player<T>, path: &Path<T>) -> Vec<T> {
        let choices = self.contest.columns_after(&path.history);
        let larger = |a: Vec<T>, b: Vec<T>| a.iter().zip(&b).map(|(a, b)| a.larger(b)).collect();
        choices
            .map(|column| self.over_draws(player, path, column))
            .reduce(larger)
            .unwrap_or_default()
    }

    fn over_draws(&self, player: &dyn Player<T>, path: &Path<T>, column: usize) -> Vec<T> {
        let outcome = Outcome { losses: &self.losses[column], signals: &self.signals[column] };
        let coins = match player.query_probability() {
            Some(odds) => vec![(true, odds.clone()), (false, T::one() - odds)],
            None => vec![(false, T::one())],
        };
        let mut means = vec![T::zero(); self.unknown.len()];
        for (action, probability) in player.distribution().iter().enumerate() {
            for (queried, odds) in &coins {
                let weight = probability.clone() * odds;
                let next = self.extended(path, outcome.losses, action, weight.approx());
                let values = if next.history.rounds == self.contest.horizon {
                    (self.end)(&next)
                } else if next.probability >= NEGLIGIBLE {
                    let mut player = player.fork();
                    player.observe(action, *queried, &outcome);
                    self.before_round(&*player, &next)
                } else {
                    self.unknown.clone()
                };
                for (mean, value) in means.iter_mut().zip(values) {
                    *mean = value * &weight + &*mean;
                }
            }
        }
        means
    }

    fn extended(&self, path: &Path<T>, losses: &[T], action: usize, probability: f64) -> Path<T> {
        let mut history = path.history.clone();
        history.record(action);
        let regrets = path.regrets.iter().zip(losses);
        let regrets: Vec<_> =
            regrets.map(|(sum, loss)| losses[action].clone() - loss + sum).collect();
        let stages = self.stages.iter().filter(|stage| stage.has(history.rounds));
        let has_failed = stages.fold(path.has_failed.clone(), |has_failed, stage| {
            has_failed.larger(&failure(&T::largest(&regrets), &stage.bound))
        });
        Path { history, regrets, has_failed, probability: path.probability * probability }
    }
}
