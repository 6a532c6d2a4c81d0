//! The checks can fail: wrong forecasters are caught, even where the final bounds let them pass.

use regretcheck::claim::experts::{OnRuns, Theorem, judge_forecaster};
use regretcheck::claim::{Claim, Draw, Judge, Scope, Statement, Stop, Verdict, decide};
use regretcheck::engine::verify::{Plan, Verification, verify};
use regretcheck::learner::Fault;
use regretcheck::learner::experts::{Forecaster, Reference, Tuning, WeightedAverage};
use regretcheck::learner::potential::Exponential;
use regretcheck::num::Real;
use regretcheck::setting::experts::{Ledger, Loss, Play, Sequence, Weights};
use regretcheck::theorems::experts::*;

use crate::{game, greedy, hedge, polynomial};

#[derive(Clone, Copy, Debug)]
enum Flaw {
    None,
    NeverLearns,
    FollowsTheWorst,
    RateOffByOnePercent,
    AverageForGreedy,
}

struct Flawed<'a, T>(Flaw, &'a Tuning<T>);

impl<T: Real> Forecaster<T> for Flawed<'_, T> {
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        let Self(flaw, run) = self;
        let weights = match flaw {
            Flaw::NeverLearns => Weights::uniform(run.setup.size),
            Flaw::FollowsTheWorst => {
                Weights::new(past.expert_losses().iter().map(T::exp).collect())
            }
            Flaw::RateOffByOnePercent if run.p.is_none() => {
                WeightedAverage(Exponential(run.rate(past)? * T::ratio(101, 100))).weights(past)?
            }
            Flaw::AverageForGreedy => run.weights(past)?,
            _ => return Reference(run).play(past, advice),
        };
        Ok(Play::average(weights, advice))
    }
}

/// A theorem, applied to a flawed forecaster in place of the reference.
struct Applied<H>(OnRuns<H>, Flaw);

impl<H: Theorem> Claim for Applied<H> {
    type Case = Sequence;

    fn statement(&self) -> Statement {
        self.0.statement()
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        self.0.generate(draw)
    }

    fn check<T: Real>(&self, case: &Sequence, judge: &mut Judge<T>) -> Result<(), Stop> {
        let tuning = Tuning::new(&case.setup, case.horizon())?;
        judge_forecaster(&self.0.0, &Flawed(self.1, &tuning), case, judge)
    }
}

fn attack(theorem: impl Theorem, flaw: Flaw) -> Verification {
    verify(&Applied(OnRuns(theorem), flaw), &Plan::new(0).cases(80), &())
}

fn verdict(theorem: impl Theorem, flaw: Flaw, case: &Sequence) -> Verdict {
    decide(&Applied(OnRuns(theorem), flaw), case, &Scope::default()).verdict
}

#[test]
fn every_final_bound_fails_on_a_forecaster_that_follows_the_worst_expert() {
    let flaw = Flaw::FollowsTheWorst;
    let linear = |algorithm| game(algorithm, Loss::Linear, &["0 1"; 30]);
    let verdicts = [
        verdict(PolynomialRegret, flaw, &linear(polynomial("3"))),
        verdict(PolynomialTuned, flaw, &linear(polynomial("2"))),
        verdict(ExponentialRegret, flaw, &linear(hedge("1/2"))),
        verdict(ExponentialTuned, flaw, &linear(hedge("taylor"))),
        verdict(HoeffdingRegret, flaw, &linear(hedge("tuned"))),
        verdict(AnytimeRegret, flaw, &linear(hedge("anytime"))),
        verdict(AnytimeSharp, flaw, &linear(hedge("anytime"))),
        verdict(SmallLossRegret, flaw, &linear(hedge("small-loss"))),
        verdict(MixableSquare, flaw, &game(greedy("2"), Loss::Square, &["0 1 0"; 9])),
        verdict(MixableEntropy, flaw, &game(greedy("1"), Loss::Entropy, &["0.1 0.9 0"; 9])),
    ];
    assert_eq!(verdicts, [Verdict::Violated; 10]);
}

#[test]
fn the_steps_catch_what_a_loose_bound_passes() {
    let case = game(hedge("1/2"), Loss::Linear, &["0 1", "1 0", "0 1", "0 1"]);
    assert_eq!(verdict(ExponentialRegret, Flaw::RateOffByOnePercent, &case), Verdict::Holds);
    assert_eq!(verdict(Blackwell, Flaw::RateOffByOnePercent, &case), Verdict::Violated);
    assert_eq!(verdict(Blackwell, Flaw::None, &case), Verdict::Holds);
    assert_eq!(attack(MixableSquare, Flaw::AverageForGreedy).check.verdict, Verdict::Violated);
    assert_eq!(attack(MixableSquare, Flaw::None).check.verdict, Verdict::Holds);
}

#[test]
fn a_counterexample_is_shrunk() {
    let result = attack(Blackwell, Flaw::NeverLearns);
    let witness = result.witness.unwrap();
    // The first play is right, and two experts are enough.
    assert_eq!(witness.get("rounds").unwrap().as_array().unwrap().len(), 2, "{witness}");
    assert_eq!(witness.get("setup").unwrap()["size"], 2, "{witness}");
    assert_eq!(result.check.sides.unwrap().round, Some(2));
}

#[test]
fn missed_hypotheses_are_not_applicable() {
    let flaw = Flaw::None;
    let verdicts = [
        verdict(HoeffdingRegret, flaw, &game(hedge("1"), Loss::Linear, &["0 1", "0 1.0000001"])),
        verdict(HoeffdingRegret, flaw, &game(hedge("1"), Loss::Absolute, &["0 1 -1e-30"])),
        verdict(HoeffdingRegret, flaw, &game(hedge("1"), Loss::Linear, &["1"])),
        verdict(HoeffdingRegret, flaw, &game(hedge("1"), Loss::Entropy, &["0.1 0.9 1"])),
        verdict(HoeffdingRegret, flaw, &game(hedge("1"), Loss::ZeroOne, &["0 1 1"])),
        verdict(HoeffdingRegret, flaw, &game(hedge("anytime"), Loss::Linear, &["0 1"])),
        verdict(AnytimeSharp, flaw, &game(hedge("tuned"), Loss::Linear, &["0 1"])),
        verdict(PolynomialRegret, flaw, &game(polynomial("1.99"), Loss::Linear, &["0 1"])),
        verdict(PolynomialTuned, flaw, &game(polynomial("3"), Loss::Linear, &["0 1"])),
        verdict(MixableSquare, flaw, &game(greedy("2.001"), Loss::Square, &["0 1 1"])),
        verdict(MixableSquare, flaw, &game(hedge("1"), Loss::Square, &["0 1 1"])),
        verdict(MixableEntropy, flaw, &game(greedy("1.001"), Loss::Entropy, &["0.1 0.9 1"])),
        verdict(MixableEntropy, flaw, &game(greedy("1"), Loss::Entropy, &["0 0.9 1"])),
        verdict(Blackwell, flaw, &game(greedy("1"), Loss::Square, &["0 1 1"])),
    ];
    assert_eq!(verdicts, [Verdict::NotApplicable; 14]);
}
