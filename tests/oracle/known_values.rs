//! Inputs on which released libraries go wrong, with the right values from closed forms.

use regretcheck::claim::Verdict;
use regretcheck::oracle::{Algorithm, Case, Feedback, Finding, Play, Report, Start, Subject};
use regretcheck::oracle::{assert_conforms, check_case, conform};
use regretcheck::setting::experts::Loss;
use serde_json::{Value, json};

use crate::zoo::{self, Animal};

fn animal(name: &str) -> Animal {
    zoo::faulty().into_iter().chain(zoo::correct()).find(|animal| animal.name == name).unwrap()
}

fn play(name: &str, setup: Value, rounds: Vec<Value>) -> Report {
    let witness = json!({"format": 1, "claim": "conformance", "setup": setup, "rounds": rounds});
    check_case(&Case::from_witness(&witness.to_string()).unwrap(), animal(name).make).unwrap()
}

fn hedge(size: usize, loss: &str) -> Value {
    json!({"algorithm": "hedge", "size": size, "loss": loss, "eta": "1"})
}

#[track_caller]
fn assert_values(finding: &Finding, round: usize, expected: f64, received: f64) {
    assert_eq!(finding.round, round);
    assert!((finding.expected.as_ref().unwrap().approx() - expected).abs() < 1e-4, "{finding}");
    assert!((finding.received.unwrap() - received).abs() < 1e-4, "{finding}");
}

#[test]
fn unanimous_advice_is_followed_in_round_one() {
    let report =
        play("hedge f64 StartsAtOne", hedge(3, "square"), vec![json!({"x": [1, 1, 1], "y": 1})]);
    assert_values(&report.findings[0], 1, 1.0, 3.0);
}

#[test]
fn linearised_losses_agree_for_two_rounds() {
    let report =
        play("hedge f64 Linearised", hedge(2, "square"), vec![json!({"x": [0, 1], "y": 0}); 5]);
    assert_values(&report.findings[0], 3, 0.1192, 0.1768);
}

#[test]
fn a_weight_that_underflows_breaks_conformance_and_the_guarantee() {
    let rounds: Vec<_> =
        (0..3_200).map(|t| json!({"x": [0, 1], "y": u8::from(t >= 800)})).collect();
    let right = play("hedge f64 Totals", hedge(2, "absolute"), rounds.clone());
    assert!(right.conforms && right.checks.iter().all(|check| check.verdict == Verdict::Holds));
    let wrong = play("hedge f64 Multiplies", hedge(2, "absolute"), rounds);
    assert_eq!(wrong.findings[0].explanation.as_deref(), Some("underflow"));
    let bound = wrong.checks.iter().find(|check| check.id == "hoeffding-regret").unwrap();
    assert_eq!(bound.verdict, Verdict::Violated);
    assert!(wrong.excess < 1e-6, "the term for rounding must not excuse a fault");
}

#[test]
fn a_tiny_positive_score_is_positive() {
    let setup = json!({"algorithm": "perceptron", "size": 1});
    let report = play("perceptron f64 Sigmoid", setup, vec![json!({"x": ["1e-10"], "y": 1}); 2]);
    assert_values(&report.findings[0], 2, 1.0, -1.0);
}

#[test]
fn exp3_keeps_exploring_after_its_weights_would_overflow() {
    let setup = json!({"algorithm": "exp3-auer", "size": 2, "gamma": "0.1"});
    let rounds = vec![json!({"action": 0, "losses": [0, 1]}); 15_000];
    assert!(play("exp3-auer f64 Estimates", setup.clone(), rounds.clone()).conforms);
    let finding = &play("exp3-auer f64 NeverShifts", setup, rounds).findings[0];
    let trace = finding.trace.as_ref().unwrap();
    assert!((13_000..15_000).contains(&finding.round) && trace.received.last() == Some(&None));
    assert!((trace.expected.last().unwrap().unwrap() - 0.95).abs() < 1e-12);
}

#[test]
fn a_fault_of_the_first_round_has_a_witness_of_one_round() {
    let witness = animal("hedge f64 StartsAtOne").test(3).findings[0].witness.clone().unwrap();
    assert_eq!(witness.get("rounds").unwrap().as_array().unwrap().len(), 1);
}

#[test]
#[should_panic(expected = "never updates on a score of 0")]
fn the_assertion_fails_with_the_cause() {
    assert_conforms(Algorithm::Perceptron, animal("perceptron f64 RestsOnTies").make);
}

/// Starts at weights of 1, multiplies them, and leaves them at 0 if all vanish.
#[derive(Default)]
struct ThriceWrong {
    eta: f64,
    weights: Vec<f64>,
    advice: Vec<f64>,
}

impl Subject for ThriceWrong {
    fn start(&mut self, start: &Start) -> bool {
        (self.eta, self.weights) = (start.eta.unwrap(), vec![1.0; start.size]);
        start.loss == Some(Loss::Absolute)
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        self.advice = x.to_vec();
        Play::prediction(self.weights.iter().zip(x).map(|(weight, x)| weight * x).sum())
    }

    fn update(&mut self, feedback: &Feedback) {
        let Feedback::Outcome(y) = feedback else { return };
        for (weight, x) in self.weights.iter_mut().zip(&self.advice) {
            *weight *= (-self.eta * (x - y).abs()).exp();
        }
        let total: f64 = self.weights.iter().sum();
        self.weights.iter_mut().filter(|_| total > 0.0).for_each(|weight| *weight /= total);
    }
}

#[test]
fn a_wrong_first_round_hides_no_later_fault() {
    let findings = conform(&Algorithm::Hedge.into(), ThriceWrong::default).unwrap().findings;
    let causes: Vec<_> = findings.iter().map(|finding| finding.explanation.as_deref()).collect();
    assert_eq!(causes, ["unnormalised-start", "underflow", "common-loss"].map(Some));
}
