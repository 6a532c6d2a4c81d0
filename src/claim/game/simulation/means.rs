//! The means of all the comparisons of a game, and how many runs they need.

use super::doubles::Made;
use super::mean::{Finding, Mean};
use super::{FIRST_RUNS, STEERING_RUNS, Simulation};
use crate::claim::confidence::{runs_for_mean, sampled};
use crate::claim::game::path::{End, Path, closest_last, uneven_paths};
use crate::claim::{Comparison, Judge, Stop, at_most, intern};
use crate::num::Real;

/// The most looks at the means, each with twice the runs of the one before. The chance of a wrong
/// confidence limit is spread over them.
const LOOKS: usize = 9;

/// Judges the mean of each comparison. It adds runs for as long as they can settle one.
pub(crate) fn judge_means<T: Real>(
    simulation: &Simulation<T>,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    if let Some(start) = &simulation.plain {
        return judge_plainly(simulation, start, judge);
    }
    if judge.is_steering() {
        let mut means = Means::new(simulation, Vec::new(), 1);
        means.sample(STEERING_RUNS, judge)?;
        return means.estimate(judge);
    }
    let first_runs = simulation.runs.unwrap_or(FIRST_RUNS);
    let most_looks = if simulation.runs.is_some() { 1 } else { LOOKS };
    simulation.go_on(0, first_runs, judge)?;
    let enclosures = simulation.start.enclosures(simulation.learner, simulation.game);
    let mut means = Means::new(simulation, enclosures, most_looks);
    means.sample(first_runs, judge)?;
    let looks = (1..most_looks).map(|look| FIRST_RUNS << look);
    let looks: Vec<_> = looks.filter(|runs| simulation.affords(*runs)).collect();
    for &runs in &looks {
        if !means.needs_runs(looks[looks.len() - 1])? {
            break;
        }
        means.sample(runs, judge)?;
    }
    means.judge(judge)
}

/// The same on runs in plain doubles, whose number is fixed in advance.
fn judge_plainly<T: Real>(
    simulation: &Simulation<T>,
    start: &Path<f64>,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let enclosures = simulation.start.enclosures(simulation.learner, simulation.game);
    let needed = |all: &Comparison<T>| runs_for_mean(all.lhs.quantity().width(), all.rhs.approx());
    let needed = enclosures.iter().flatten().map(needed).max().unwrap_or(FIRST_RUNS);
    let runs = simulation.plain_runs(needed, judge)?;
    let mut means = Means::new(simulation, enclosures, 1);
    let exact = |it: &Comparison<f64>| -> Result<Comparison<T>, Stop> {
        Ok(at_most(it.label, sampled(it.lhs)?, sampled(it.rhs)?))
    };
    simulation.play_plainly(start, runs, |made| made, judge, &mut |made: Made| {
        for (round, comparisons) in made {
            if means.rounds.len() < round {
                means.rounds.resize_with(round - 1, Vec::new);
            }
            means.record(round, comparisons.iter().map(exact).collect::<Result<_, Stop>>()?)?;
        }
        Ok(())
    })?;
    if judge.is_steering() { means.estimate(judge) } else { means.judge(judge) }
}

/// The means of one game, over the runs so far.
struct Means<'a, T: Real> {
    simulation: &'a Simulation<'a, T>,
    /// The comparisons of each round over all draws, as far as they are known.
    enclosures: Vec<Vec<Comparison<T>>>,
    /// The entries of each round that no run has stopped short of.
    rounds: Vec<Vec<Mean<T>>>,
    /// The rounds of the shortest run and its end, if that is before the game's.
    end: Option<(usize, End)>,
    runs: usize,
    /// How many pairs of limits may be computed in all.
    chances: usize,
}

impl<'a, T: Real> Means<'a, T> {
    fn new(
        simulation: &'a Simulation<'a, T>,
        enclosures: Vec<Vec<Comparison<T>>>,
        looks: usize,
    ) -> Self {
        let chances = enclosures.iter().map(Vec::len).sum::<usize>() * looks;
        Self { simulation, enclosures, rounds: Vec::new(), end: None, runs: 0, chances }
    }

    /// Plays until there are so many runs.
    fn sample(&mut self, runs: usize, judge: &mut Judge<T>) -> Result<(), Stop> {
        let simulation = self.simulation;
        for run in self.runs..runs {
            simulation.go_on(run, runs, judge)?;
            let mut reached = 0;
            let end = simulation.run(run, &mut |round, comparisons| {
                reached = round;
                self.record(round, comparisons)
            })?;
            if let Some(end) = end.filter(|_| self.is_reached(reached + 1)) {
                self.rounds.truncate(reached);
                self.end = Some((reached, end));
            }
        }
        self.runs = runs;
        Ok(())
    }

    /// Whether every run so far has finished this round.
    fn is_reached(&self, round: usize) -> bool {
        self.end.as_ref().is_none_or(|(rounds, _)| round <= *rounds)
    }

    fn record(&mut self, round: usize, made: Vec<Comparison<T>>) -> Result<(), Stop> {
        if !self.is_reached(round) {
            return Ok(());
        }
        if self.rounds.len() < round {
            let enclosures = self.enclosures.get(round - 1).filter(|all| all.len() == made.len());
            let new = |(entry, first): (usize, &Comparison<T>)| {
                Mean::new(round, first.clone(), enclosures.map(|all| all[entry].clone()))
            };
            self.rounds.push(made.iter().enumerate().map(new).collect());
        }
        let means = &mut self.rounds[round - 1];
        if means.len() != made.len() {
            return Err(uneven_paths());
        }
        for (mean, comparison) in means.iter_mut().zip(&made) {
            mean.add(comparison);
        }
        Ok(())
    }

    /// The entries that no run has left out.
    fn claimed(&self) -> impl Iterator<Item = &Mean<T>> {
        self.rounds.iter().flatten().filter(|mean| !mean.is_left_out)
    }

    /// Whether no mean is refuted yet, and up to `most` runs may refute one or confirm them all.
    fn needs_runs(&self, most: usize) -> Result<bool, Stop> {
        let mut is_open = false;
        let mut may_hold = true;
        let mut may_fail = false;
        for mean in self.claimed() {
            let finding = mean.finding(self.chances)?;
            match (finding.is_true(), finding) {
                (Some(true), _) => {}
                (Some(false), _) => return Ok(false),
                (None, Finding::Limits(_)) => {
                    let prospect = mean.prospect(most, self.chances);
                    is_open = true;
                    may_hold &= prospect.may_hold;
                    may_fail |= prospect.may_fail;
                }
                (None, _) => may_hold = false,
            }
        }
        Ok(is_open && (may_hold || may_fail))
    }

    /// Hands a search the plain averages.
    fn estimate(self, judge: &mut Judge<T>) -> Result<(), Stop> {
        for mean in self.claimed() {
            if let Some(estimate) = mean.estimate() {
                judge.at_round(mean.round);
                judge.check(estimate)?;
            }
        }
        self.end.map_or(Ok(()), |(_, end)| Err(end.into()))
    }

    fn judge(mut self, judge: &mut Judge<T>) -> Result<(), Stop> {
        for means in &mut self.rounds {
            closest_last(means, |mean| mean.estimate().filter(|_| !mean.is_left_out)?.closeness());
        }
        let finding = |mean: &Mean<T>| Ok((mean.round, mean.finding(self.chances)?));
        let mut findings = self.claimed().map(finding).collect::<Result<Vec<_>, Stop>>()?;
        // What is open before a violation is not worth a simulation at a higher precision.
        if let Some(at) = findings.iter().position(|(_, found)| found.is_true() == Some(false)) {
            findings = vec![findings.swap_remove(at)];
        }
        let mut doubt = None;
        let mut obstacle = None;
        for (round, finding) in findings {
            judge.at_round(round);
            match finding {
                Finding::Certain(comparison) => judge.check(comparison)?,
                Finding::Limits(mut limits) => {
                    let method = self.simulation.method(judge);
                    limits.label = intern(&format!("{} ({method})", limits.label));
                    judge.check_statistically(limits)?;
                }
                Finding::Blurred(why) => doubt = doubt.or(Some(why)),
                Finding::Hopeless(why) => obstacle = obstacle.or(Some(why)),
            }
        }
        match self.end {
            Some((_, End::Missed(why))) if doubt.is_none() => return Err(Stop::NotApplicable(why)),
            Some((_, End::Lost(why))) => doubt = doubt.or(Some(why)),
            _ => {}
        }
        match (doubt, obstacle) {
            (Some(why), None) if self.simulation.affords_precision(FIRST_RUNS, judge) => {
                Err(judge.ask_for_precision(why))
            }
            (_, Some(why)) | (Some(why), None) => Err(judge.give_up(why)),
            (None, None) => Ok(()),
        }
    }
}
