//! Every probabilistic check is shown to fail on a broken forecaster, by each method that it uses.

use super::exp3::Exp3Regret;
use super::exp3_auer::Exp3Auer;
use super::exp3p::Exp3P;
use super::hannan::Hannan;
use super::label_efficient::LabelEfficientRegret;
use super::label_efficient_mean::LabelEfficientMean;
use super::label_efficient_rate::LabelEfficientRate;
use super::partial_monitoring::PartialMonitoring;
use super::partial_monitoring_mean::PartialMonitoringMean;
use super::prelude::*;
use super::*;
use crate::claim::{self, Evidence, Scope, Verdict, decide};
use crate::num::Interval;

#[derive(Clone, Copy)]
enum Flaw {
    /// Exp3 that adds each loss as it is, without dividing by its probability.
    NoImportanceWeights,
    /// Hedge whose weights grow with the losses.
    WrongSign,
}

#[derive(Clone)]
struct Flawed<T>(Flaw, Exp3<T>, Randomised<T>);

impl<T: Real> Player<T> for Flawed<T> {
    fn distribution(&self) -> &[T] {
        match self.0 {
            Flaw::NoImportanceWeights => self.1.distribution(),
            Flaw::WrongSign => self.2.distribution(),
        }
    }

    fn observe(&mut self, action: usize, _: bool, outcome: &Outcome<'_, T>) {
        match self.0 {
            Flaw::NoImportanceWeights => {
                self.1.update_drawn_from(&[T::one(), T::one()], action, &outcome.losses[action]);
            }
            Flaw::WrongSign => {
                self.2.update(&outcome.losses.iter().map(|loss| -loss.clone()).collect::<Vec<_>>());
            }
        }
    }

    fn fork(&self) -> Box<dyn Player<T>> {
        Box::new(self.clone())
    }
}

impl<T: Real> Flawed<T> {
    fn start(flaw: Flaw, game: &Symbols<T>) -> Result<Box<dyn Player<T>>, Stop> {
        Ok(Box::new(Self(flaw, game.exp3(Exp3Form::Losses)?, Randomised::new(2))))
    }
}

impl Flaw {
    fn experiment(self) -> Experiment<Interval> {
        match self {
            Self::NoImportanceWeights => Experiment::new(
                |game| Flawed::start(Self::NoImportanceWeights, game),
                |game| Flawed::start(Self::NoImportanceWeights, game),
            ),
            Self::WrongSign => Experiment::new(
                |game| Flawed::start(Self::WrongSign, game),
                |game| Flawed::start(Self::WrongSign, game),
            )
            .seeing_every_loss(),
        }
    }
}

/// Two actions that lose `tenths / 10` and 1 in every round, at δ = 1/2.
fn steady(tenths: i64, n: usize, method: Method) -> Contest {
    let losses = Matrix::from_fn(2, 1, |action, _| Number::ratio([tenths, 10][action], 10));
    Contest::new(losses, Opponent::Cycle(vec![0]), n, method).with_delta(Number::ratio(1, 2))
}

fn runs(runs: usize) -> Method {
    Method::Simulation { seed: 7, runs }
}

/// The claim holds on the contest, and its promise fails there for the flawed forecaster.
#[track_caller]
fn catches(
    claim: impl Claim<Case = Contest>,
    promise: fn(&Symbols<Interval>) -> Result<Promise<Interval>, Stop>,
    flaw: Flaw,
    contest: &Contest,
) {
    contest.validate().unwrap();
    let sound = decide(&claim, contest, &Scope::default());
    let game = Symbols::new(contest);
    let mut judge = Judge::new(&Scope::default(), claim::Patience::LastRung);
    let end = flaw.experiment().judge(&game, promise(&game).unwrap(), &mut judge);
    let broken = judge.finish(end);
    assert_eq!((sound.verdict, sound.vacuous), (Verdict::Holds, false), "{sound:?}");
    assert_eq!(broken.verdict, Verdict::Violated, "{broken:?}");
    let is_sampled = matches!(contest.method, Method::Simulation { .. });
    assert_eq!(sound.evidence == Evidence::Statistical, is_sampled);
    assert_eq!(broken.evidence == Evidence::Statistical, is_sampled);
}

#[test]
fn hannan_fails_for_the_wrong_sign_by_all_three_methods() {
    catches(Hannan, hannan::promise, Flaw::WrongSign, &steady(0, 8, Method::Tree));
    catches(Hannan, hannan::promise, Flaw::WrongSign, &steady(0, 200, Method::Programme));
    catches(Hannan, hannan::promise, Flaw::WrongSign, &steady(0, 200, runs(60)));
}

#[test]
fn label_efficient_bounds_fail_for_the_wrong_sign() {
    let long = steady(0, 1_022, runs(2_000));
    catches(
        LabelEfficientRegret,
        label_efficient::promise,
        Flaw::WrongSign,
        &long.clone().with_budgets(vec![100]),
    );
    catches(
        LabelEfficientMean,
        label_efficient_mean::promise,
        Flaw::WrongSign,
        &long.clone().with_budgets(vec![10]),
    );
    catches(
        LabelEfficientMean,
        label_efficient_mean::promise,
        Flaw::WrongSign,
        &steady(0, 6, Method::Tree).with_budgets(vec![3]),
    );
    let budgets = (1..=9).map(|k| 1 << k).collect();
    catches(
        LabelEfficientRate,
        label_efficient_rate::promise,
        Flaw::WrongSign,
        &long.with_budgets(budgets),
    );
}

#[test]
fn bandit_bounds_fail_without_importance_weights() {
    let flaw = Flaw::NoImportanceWeights;
    catches(Exp3Regret, exp3::promise, flaw, &steady(5, 1_000, runs(2_500)));
    catches(Exp3Auer, exp3_auer::promise, flaw, &steady(5, 2_000, runs(2_000)));
    catches(Exp3P, exp3p::promise, flaw, &steady(5, 5_000, runs(40)));
}

#[test]
fn partial_monitoring_bounds_fail_without_importance_weights() {
    let flaw = Flaw::NoImportanceWeights;
    catches(PartialMonitoring, partial_monitoring::promise, flaw, &steady(4, 200_000, runs(20)));
    catches(
        PartialMonitoringMean,
        partial_monitoring_mean::promise,
        flaw,
        &steady(4, 40_000, runs(400)),
    );
}

#[test]
fn bandit_trees_fail_for_the_wrong_sign() {
    catches(Exp3Regret, exp3::promise, Flaw::WrongSign, &steady(0, 8, Method::Tree));
    catches(Exp3Auer, exp3_auer::promise, Flaw::WrongSign, &steady(0, 13, Method::Tree));
}

#[test]
fn a_biased_estimator_is_caught_exactly() {
    let verdict = |estimator: Estimator<Rational>| {
        let mut judge = Judge::<Rational>::new(&Scope::default(), claim::Patience::LastRung);
        let end = check_unbiased(
            &estimator,
            |loss, _| loss.clone(),
            &steady(3, 1, Method::Tree),
            &mut judge,
        );
        judge.finish(end).verdict
    };
    let almost_identity = [["1", "0"], ["1e-30", "1"]]
        .map(|column| column.map(|k| k.parse::<Number>().unwrap().to_rational()).to_vec());
    assert_eq!(verdict(Estimator::Loss), Verdict::Holds);
    assert_eq!(verdict(Estimator::Linear(almost_identity.into())), Verdict::Violated);
}

#[test]
fn a_wrong_solution_is_caught() {
    let verdict = |change: fn(&mut Solution)| {
        let mut solution = pennies(2).solve().unwrap();
        change(&mut solution);
        let mut judge = Judge::<Rational>::new(&Scope::default(), claim::Patience::LastRung);
        let end = judge_solution(&pennies(2), &solution, &mut judge);
        judge.finish(end).verdict
    };
    assert_eq!(verdict(|_| {}), Verdict::Holds);
    assert_eq!(verdict(|wrong| wrong.value = Number::ratio(1, 3)), Verdict::Violated);
    assert_eq!(verdict(|wrong| wrong.row = vec![Number::ONE, Number::ZERO]), Verdict::Violated);
    assert_eq!(verdict(|wrong| wrong.column[0] = Number::ONE), Verdict::Violated);
}
