//! Judges a promise by the method that the contest names.

use super::promise::{Promise, Stage};
use super::symbols::Symbols;
use super::wrong::mutated;
use super::{programme, simulation, tree};
use crate::claim::confidence::Limits;
use crate::claim::tail::{confidence, tail_at_most};
use crate::claim::{Judge, Stop, at_most};
use crate::num::Real;
use crate::setting::matrix::{Contest, Method, Player};

/// Makes a forecaster before the first round of a contest.
pub(crate) type Start<T> = fn(&Symbols<T>) -> Result<Box<dyn Player<T>>, Stop>;

/// A forecaster in the judge's number type, and the same in the floats of a simulation.
pub(crate) struct Experiment<T> {
    exact: Start<T>,
    simulated: Start<f64>,
    sees_every_loss: bool,
}

impl<T: Real> Experiment<T> {
    pub(crate) fn new(exact: Start<T>, simulated: Start<f64>) -> Self {
        Self { exact, simulated, sees_every_loss: false }
    }

    /// For a forecaster whose draws change nothing that it does. A dynamic programme needs that.
    pub(crate) fn seeing_every_loss(self) -> Self {
        Self { sees_every_loss: true, ..self }
    }

    /// Hands the judge the mean or the probability that the promise bounds.
    pub(crate) fn judge(
        &self,
        game: &Symbols<T>,
        promise: Promise<T>,
        judge: &mut Judge<T>,
    ) -> Result<(), Stop> {
        let last = game.contest.horizon;
        match promise {
            Promise::InTheMean(bound) => self.check_mean(game, bound, judge),
            Promise::Likely(bound) => {
                self.check_tail(game, &[Stage { first: last, last, bound }], judge)
            }
            Promise::LikelyThroughout(stages) => self.check_tail(game, &stages, judge),
        }
    }

    fn exact_player(
        &self,
        game: &Symbols<T>,
        judge: &Judge<T>,
    ) -> Result<Box<dyn Player<T>>, Stop> {
        Ok(mutated((self.exact)(game)?, judge.wrong_learner()))
    }

    fn simulated_player(
        &self,
        contest: &Contest,
        judge: &Judge<T>,
    ) -> Result<Box<dyn Player<f64>>, Stop> {
        Ok(mutated((self.simulated)(&Symbols::new(contest))?, judge.wrong_learner()))
    }

    fn check_mean(&self, game: &Symbols<T>, bound: T, judge: &mut Judge<T>) -> Result<(), Stop> {
        let contest = game.contest;
        let trivial = game.n.clone();
        match contest.method {
            Method::Tree => {
                let mean = tree::mean_regret(contest, &*self.exact_player(game, judge)?)?;
                let label = "max_i E R_i ≤ bound (probability tree)";
                judge.check(at_most(label, mean, bound).vacuous_from(trivial))
            }
            Method::Programme => Err(no_programme()),
            Method::Simulation { seed, runs } => {
                let player = self.simulated_player(contest, judge)?;
                let mean = simulation::mean_regret(contest, &*player, seed, runs);
                let label = "max_i E R_i ≤ bound (confidence limits of a simulation)";
                let is_vacuous = !(trivial - &bound).is_positive();
                mean.judge(label, bound, is_vacuous, judge)
            }
        }
    }

    fn check_tail(
        &self,
        game: &Symbols<T>,
        stages: &[Stage<T>],
        judge: &mut Judge<T>,
    ) -> Result<(), Stop> {
        let contest = game.contest;
        let is_vacuous = stages.iter().all(Stage::is_vacuous);
        let delta = confidence(contest.parameters.delta.as_ref())?;
        let (label, probability) = match (contest.method, stages) {
            (Method::Tree, _) => (
                "P(R > bound) ≤ δ (probability tree)",
                tree::failure_probability(contest, &*self.exact_player(game, judge)?, stages)?,
            ),
            (Method::Programme, [end]) if self.sees_every_loss => (
                "P(R > bound) ≤ δ (dynamic programme)",
                programme::failure_probability(
                    contest,
                    self.exact_player(game, judge)?,
                    &end.bound,
                )?,
            ),
            (Method::Simulation { seed, runs }, [.., end]) => {
                let player = self.simulated_player(contest, judge)?;
                let regrets = simulation::regrets(contest, &*player, stages, seed, runs);
                let label = "(1−δ)-quantile of R ≤ bound (confidence limits of a simulation)";
                let quantile = Limits::of_quantile(regrets, delta)?;
                return quantile.judge(label, end.bound.clone(), is_vacuous, judge);
            }
            _ => return Err(no_programme()),
        };
        judge.check(tail_at_most(label, probability, delta, is_vacuous))
    }
}

fn no_programme() -> Stop {
    Stop::NotApplicable("a dynamic programme needs a forecaster that sees every loss".into())
}
