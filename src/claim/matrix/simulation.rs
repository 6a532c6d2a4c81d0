//! Seeded runs in plain floats. Each run has its own stream, so threads change nothing.

use super::promise::Stage;
use crate::claim::confidence::{Limits, Moments};
use crate::num::Field;
use crate::parallel;
use crate::setting::matrix::{Contest, History, Outcome, Player, play_round};
use crate::setting::random::random_stream;

/// Confidence limits on `max_i E R_i`.
pub(super) fn mean_regret(
    contest: &Contest,
    player: &dyn Player<f64>,
    seed: u64,
    runs: usize,
) -> Limits {
    let arena = Arena::new(contest, player, seed);
    let spread = contest.regret_spread();
    let ends = parallel::map(runs, &|run| arena.play(run, &mut |_, _| {}));
    let mut largest = Limits { lower: f64::MIN, estimate: f64::MIN, upper: f64::MIN };
    for action in 0..contest.actions() {
        let mut regret = Moments::default();
        for regrets in &ends {
            regret.add(regrets[action]);
        }
        let (lower, upper) = regret.limits(spread, contest.actions());
        largest.lower = largest.lower.larger(&lower);
        largest.estimate = largest.estimate.larger(&regret.mean());
        largest.upper = largest.upper.larger(&upper);
    }
    Limits { upper: largest.upper.smaller(&(contest.horizon as f64)), ..largest }
}

/// Each run's largest regret within the stages, rescaled from its own stage's bound to the last.
pub(super) fn regrets<T: Field>(
    contest: &Contest,
    player: &dyn Player<f64>,
    stages: &[Stage<T>],
    seed: u64,
    runs: usize,
) -> Vec<f64> {
    let arena = Arena::new(contest, player, seed);
    let last_bound = stages.last().map_or(1.0, |stage| stage.bound.approx());
    // A vacuous stage cannot fail, and reaching its bound would only hide the others' ratios.
    let counts = |stage: &&Stage<T>| !stage.is_vacuous() || stage.last == contest.horizon;
    let scales: Vec<_> = stages
        .iter()
        .filter(counts)
        .map(|stage| (stage.first..=stage.last, last_bound / stage.bound.approx()))
        .collect();
    let largest = |run: usize| {
        let mut largest = f64::MIN;
        arena.play(run, &mut |round, regrets| {
            for (_, scale) in scales.iter().filter(|(rounds, _)| rounds.contains(&round)) {
                largest = largest.larger(&(f64::largest(regrets) * scale));
            }
        });
        largest
    };
    parallel::map(runs, &largest)
}

struct Arena<'a> {
    contest: &'a Contest,
    player: &'a dyn Player<f64>,
    seed: u64,
    losses: Vec<Vec<f64>>,
    signals: Option<Vec<Vec<f64>>>,
}

impl<'a> Arena<'a> {
    fn new(contest: &'a Contest, player: &'a dyn Player<f64>, seed: u64) -> Self {
        let signals = contest.signals.as_ref().map(|signals| signals.columns_in());
        Self { contest, player, seed, losses: contest.losses.columns_in(), signals }
    }

    /// Shows `watch` the regrets after each round, and returns the last: NaN if a play broke down.
    fn play(&self, run: usize, watch: &mut dyn FnMut(usize, &[f64])) -> Vec<f64> {
        let mut player = self.player.fork();
        let mut random = random_stream(self.seed, run);
        let mut history = History::new(self.contest.actions());
        let mut regrets = vec![0.0; self.contest.actions()];
        while history.rounds < self.contest.horizon {
            let column = self.contest.columns_after(&history).start;
            let losses = &self.losses[column];
            let signals = self.signals.as_ref().map_or(losses, |signals| &signals[column]);
            let is_sound = player.distribution()[0].is_finite();
            let (action, _) = play_round(&mut *player, &Outcome { losses, signals }, &mut random);
            let suffered = if is_sound { losses[action] } else { f64::NAN };
            for (sum, loss) in regrets.iter_mut().zip(losses) {
                *sum += suffered - loss;
            }
            history.record(action);
            watch(history.rounds, &regrets);
        }
        regrets
    }
}
