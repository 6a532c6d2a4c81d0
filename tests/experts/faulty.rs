//! The checks can fail: wrong forecasters are caught, even where the final bounds let them pass.

use regretcheck::claim::game::OnGames;
use regretcheck::claim::{Mutation, Scope, Verdict, decide};
use regretcheck::engine::verify::{Plan, verify};
use regretcheck::learner::experts::Hedge;
use regretcheck::learner::{Declaration, Definition, Fault, Learner, State};
use regretcheck::num::Real;
use regretcheck::setting::experts::Loss;
use regretcheck::setting::{Game, Setup};
use regretcheck::theorems;

use crate::{game, greedy, hedge, judged, polynomial};

/// Plays Hedge with its rate times a factor, under the name of another forecaster.
struct Impostor {
    of: Learner,
    factor: &'static str,
}

impl Definition for Impostor {
    fn declaration(&self) -> Declaration {
        self.of.declaration().clone()
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        let eta = format!("{} * ({})", self.factor, setup.parameters["eta"]);
        let mut own = setup.clone().with("eta", eta.as_str());
        own.algorithm = "hedge".to_owned();
        Hedge.start(&own)
    }
}

/// A claim of the catalogue, made of such a forecaster.
fn of_impostor(id: &str, factor: &'static str) -> OnGames {
    let claim = theorems::find(id).unwrap().on_games().unwrap();
    claim.of(Learner::new(Impostor { of: claim.learner().clone(), factor }))
}

fn verdict(id: &str, case: &Game) -> Verdict {
    judged(id, case, &Scope::default()).verdict
}

#[test]
fn every_final_bound_fails_on_a_forecaster_that_follows_the_worst_expert() {
    let linear = |setup| game(setup, Loss::Linear, &["0 1"; 30]);
    for (id, case) in [
        ("polynomial-regret", linear(polynomial("3"))),
        ("polynomial-tuned", linear(polynomial("2"))),
        ("exponential-regret", linear(hedge("1/2"))),
        ("exponential-tuned", linear(hedge("taylor"))),
        ("hoeffding-regret", linear(hedge("tuned"))),
        ("anytime-regret", linear(hedge("anytime"))),
        ("anytime-sharp", linear(hedge("anytime"))),
        ("small-loss-regret", linear(hedge("small-loss"))),
        ("mixable-square", game(greedy("2"), Loss::Square, &["0 1 0"; 9])),
        ("mixable-entropy", game(greedy("1"), Loss::Entropy, &["0.1 0.9 0"; 9])),
    ] {
        assert_eq!(verdict(id, &case), Verdict::Holds, "{id}");
        let wrong = judged(id, &case, &Scope::mutated(Mutation::WrongSign));
        assert_eq!(wrong.verdict, Verdict::Violated, "{id}");
    }
}

#[test]
fn the_steps_catch_what_a_loose_bound_passes() {
    let verdict =
        |id, factor, case: &Game| decide(&of_impostor(id, factor), case, &Scope::default()).verdict;
    let case = game(hedge("1/2"), Loss::Linear, &["0 1", "1 0", "0 1", "0 1"]);
    assert_eq!(verdict("exponential-regret", "1.01", &case), Verdict::Holds);
    assert_eq!(verdict("blackwell", "1.01", &case), Verdict::Violated);
    assert_eq!(verdict("blackwell", "1", &case), Verdict::Holds);
    // The average 3/4 loses 0.5625, and the mix loss at η = 2 is −ln(1/4 + 3/(4e²))/2 = 0.523.
    let case = game(greedy("2"), Loss::Square, &["0 1 1 1 0"]);
    assert_eq!(verdict("mixable-square", "1", &case), Verdict::Violated);
    assert_eq!(self::verdict("mixable-square", &case), Verdict::Holds);
}

#[test]
fn a_counterexample_is_shrunk() {
    let plan = Plan::new(0).cases(20).scope(Scope::mutated(Mutation::NeverLearns));
    let result = verify(theorems::find("blackwell").unwrap(), &plan, &());
    let witness = result.witness.unwrap();
    // The first play is right, and two experts are enough.
    assert_eq!(witness.get("rounds").unwrap().as_array().unwrap().len(), 2, "{witness}");
    assert_eq!(witness.get("setup").unwrap()["size"], 2, "{witness}");
    assert_eq!(result.check.sides.unwrap().round, Some(2));
}

#[test]
fn missed_hypotheses_are_not_applicable() {
    let verdicts = [
        verdict("hoeffding-regret", &game(hedge("1"), Loss::Linear, &["0 1", "0 1.0000001"])),
        verdict("hoeffding-regret", &game(hedge("1"), Loss::Absolute, &["0 1 -1e-30"])),
        verdict("hoeffding-regret", &game(polynomial("2"), Loss::Linear, &["0 1"])),
        verdict("hoeffding-regret", &game(hedge("1"), Loss::Entropy, &["0.1 0.9 1"])),
        verdict("hoeffding-regret", &game(hedge("1"), Loss::ZeroOne, &["0 1 1"])),
        verdict("hoeffding-regret", &game(hedge("anytime"), Loss::Linear, &["0 1"])),
        verdict("anytime-sharp", &game(hedge("tuned"), Loss::Linear, &["0 1"])),
        verdict("polynomial-regret", &game(polynomial("1.99"), Loss::Linear, &["0 1"])),
        verdict("polynomial-tuned", &game(polynomial("3"), Loss::Linear, &["0 1"])),
        verdict("mixable-square", &game(greedy("2.001"), Loss::Square, &["0 1 1"])),
        verdict("mixable-square", &game(hedge("1"), Loss::Square, &["0 1 1"])),
        verdict("mixable-entropy", &game(greedy("1.001"), Loss::Entropy, &["0.1 0.9 1"])),
        verdict("mixable-entropy", &game(greedy("1"), Loss::Entropy, &["0 0.9 1"])),
        verdict("blackwell", &game(greedy("1"), Loss::Square, &["0 1 1"])),
    ];
    assert_eq!(verdicts, [Verdict::NotApplicable; 14]);
}
