//! A claim about a bandit's draws, judged on seeded runs in doubles.

use super::draws::{Path, uneven_paths};
use crate::claim::games::{Moments, Quantile, runs_for_tail, sampled};
use crate::claim::{Comparison, Estimate, Judge, Stop, at_most, intern};
use crate::limits::games::FILE_SIMULATION_STEPS;
use crate::num::{Field, Number, Real};
use crate::setting::Round;
use crate::setting::games::{pick, random_stream};

/// The runs from which a search estimates how close a game comes.
const STEERING_RUNS: usize = 24;
/// The runs before the first look at the means. Each further look has twice as many.
const FIRST_RUNS: usize = 256;
/// The most looks, over which the chance of a wrong confidence limit is spread.
const LOOKS: usize = 16;

/// The runs of one game.
pub(super) struct Simulation {
    start: Path<f64>,
    rounds: Vec<Round>,
}

impl Simulation {
    pub(super) fn new(start: Path<f64>, rounds: &[Round]) -> Self {
        Self { start, rounds: rounds.to_vec() }
    }

    /// Whether so many runs are within the limit.
    fn affords(&self, runs: usize) -> bool {
        let values: usize = self.rounds.iter().map(|round| round.x.len()).sum();
        runs as f64 * values as f64 <= FILE_SIMULATION_STEPS
    }

    /// Plays one run, and shows `visit` the comparisons of each round, counted from 0.
    fn run(
        &mut self,
        run: usize,
        visit: &mut dyn FnMut(usize, Vec<Comparison<f64>>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut path, mut random) = (self.start.clone(), random_stream(0, run));
        for (at, round) in self.rounds.iter_mut().enumerate() {
            round.action = Some(pick(&path.odds(round)?, &mut random));
            visit(at, path.finish_round(round)?)?;
        }
        Ok(())
    }

    /// Judges the value that the largest `lhs / rhs` of a run exceeds with probability `delta`.
    pub(super) fn judge_tail<T: Real>(
        mut self,
        delta: f64,
        judge: &mut Judge<T>,
    ) -> Result<(), Stop> {
        let proper = Number::from_f64(delta).filter(|_| 0.0 < delta && delta < 1.0);
        let proper = proper.ok_or(Stop::Undecided("a simulation needs a δ in (0,1)".into()))?;
        let runs = if judge.is_steering() { STEERING_RUNS } else { runs_for_tail(&proper) };
        if !self.affords(runs) {
            return Err(Stop::Undecided(format!("{runs} runs of this game are past the limit")));
        }
        let (mut ratios, mut label, mut is_vacuous) = (Vec::new(), None, true);
        for run in 0..runs {
            let mut estimate = Estimate::default();
            self.run(run, &mut |_, comparisons| {
                for comparison in &comparisons {
                    label.get_or_insert(comparison.label);
                    is_vacuous &= comparison.is_vacuous();
                    estimate.note(comparison, None);
                }
                Ok(())
            })?;
            ratios.push(estimate.ratio.unwrap_or(0.0));
        }
        let Some(label) = label else { return Ok(()) };
        let label = intern(&format!(
            "(1−δ)-quantile of the ratio of {label} ≤ 1 (confidence limit of a simulation)"
        ));
        if judge.is_steering() {
            ratios.sort_by(f64::total_cmp);
            let quantile = ratios[((1.0 - delta) * (runs - 1) as f64) as usize];
            return judge.check(at_most(label, sampled(quantile)?, T::one()));
        }
        Quantile::new(ratios, &proper)?.judge(label, T::one(), is_vacuous, judge)
    }

    /// Judges the mean of each comparison. It adds runs until the confidence limits settle them all.
    pub(super) fn judge_means<T: Real>(mut self, judge: &mut Judge<T>) -> Result<(), Stop> {
        let mut means: Vec<Vec<Mean>> = Vec::new();
        let (mut done, mut runs) =
            (0, if judge.is_steering() { STEERING_RUNS } else { FIRST_RUNS });
        if !self.affords(runs) {
            return Err(Stop::Undecided(format!("{runs} runs of this game are past the limit")));
        }
        let limits = loop {
            for run in done..runs {
                self.run(run, &mut |at, comparisons| record(&mut means, at, &comparisons))?;
            }
            let count = means.iter().map(Vec::len).sum::<usize>() * LOOKS;
            let limits = means.iter().flatten().map(|mean| mean.limits(count));
            let limits = limits.collect::<Result<Vec<_>, _>>()?;
            let is_settled = limits.iter().any(|(lower, _)| *lower > 0.0)
                || limits.iter().all(|(_, upper)| *upper <= 0.0);
            let is_last = runs == FIRST_RUNS << (LOOKS - 1) || !self.affords(2 * runs);
            if is_settled || is_last || judge.is_steering() {
                break limits;
            }
            (done, runs) = (runs, 2 * runs);
        };
        for (mean, (lower, upper)) in means.iter().flatten().zip(limits) {
            let rhs = mean.rhs / runs as f64;
            let (lower, upper) = match judge.is_steering() {
                true => (mean.excess.mean(), mean.excess.mean()),
                false => (lower, upper),
            };
            let comparison = at_most(mean.label, sampled(rhs + upper)?, sampled(rhs)?);
            judge.at_round(mean.round);
            judge.check_statistically(
                sampled(rhs + lower)?,
                comparison.vacuous_if(mean.is_vacuous),
            )?;
        }
        Ok(())
    }
}

/// One comparison of one round, over the runs so far.
struct Mean {
    label: &'static str,
    round: usize,
    /// Of `lhs − rhs`.
    excess: Moments,
    rhs: f64,
    is_vacuous: bool,
}

impl Mean {
    /// Confidence limits on the mean of `lhs − rhs`, which is one of `count` means.
    ///
    /// They need its range, and take that of a regret, 2t.
    fn limits(&self, count: usize) -> Result<(f64, f64), Stop> {
        let spread = 2.0 * self.round as f64;
        match self.excess.range() <= spread {
            true => Ok(self.excess.limits(spread, count)),
            false => Err(Stop::Undecided(
                "a simulation bounds a mean only if lhs − rhs varies by at most 2t".to_owned(),
            )),
        }
    }
}

fn record(means: &mut Vec<Vec<Mean>>, at: usize, seen: &[Comparison<f64>]) -> Result<(), Stop> {
    if seen.iter().any(Comparison::is_equation) {
        return Err(Stop::Undecided("no simulation can confirm an equality".to_owned()));
    }
    if means.len() == at {
        let new = |comparison: &Comparison<f64>| Mean {
            label: comparison.label,
            round: at + 1,
            excess: Moments::default(),
            rhs: 0.0,
            is_vacuous: true,
        };
        means.push(seen.iter().map(new).collect());
    }
    if means[at].len() != seen.len() {
        return Err(uneven_paths());
    }
    for (mean, comparison) in means[at].iter_mut().zip(seen) {
        mean.excess.add(comparison.lhs - comparison.rhs);
        mean.rhs += comparison.rhs.approx();
        mean.is_vacuous &= comparison.is_vacuous();
    }
    Ok(())
}
