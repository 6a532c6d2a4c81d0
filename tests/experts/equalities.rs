//! The cases that no interval can settle.

use regretcheck::claim::{Evidence, Scope, Verdict};
use regretcheck::learner::Step;
use regretcheck::learner::experts::mix_loss;
use regretcheck::num::{Field, Precise};
use regretcheck::setting::Game;
use regretcheck::setting::experts::Loss;

use crate::{game, greedy, hedge, judged, played, polynomial};

fn assert_equality(id: &str, case: &Game) {
    let outcome = judged(id, case, &Scope::default());
    let found = (outcome.verdict, outcome.evidence, outcome.is_tight);
    assert_eq!(found, (Verdict::Holds, Evidence::Exact, true), "{}", case.setup);
}

#[test]
fn blackwell_is_an_equality_under_linear_loss_and_absolute_loss_on_bits() {
    let rows = ["0.1 0.7 1/3 1", "0.9 0.2 0.4 0", "0.3 0.3 0.8 1"];
    for algorithm in [hedge("tuned"), hedge("anytime"), hedge("1/3"), polynomial("e")] {
        for loss in [Loss::Absolute, Loss::Linear] {
            assert_equality("blackwell", &game(algorithm.clone(), loss, &rows));
        }
    }
    assert!(
        !judged("blackwell", &game(hedge("1"), Loss::Square, &rows), &Scope::default()).is_tight
    );
}

#[test]
fn mixability_is_an_equality_on_unanimous_advice_and_for_entropy_on_bits() {
    let bits = ["0.1 0.7 1", "0.9 0.2 0", "1/3 0.8 1"];
    assert_equality("mixable-entropy", &game(greedy("1"), Loss::Entropy, &bits));
    assert_equality("mixable-entropy", &game(greedy("1/2"), Loss::Entropy, &["0.3 0.3 1/7"]));
    assert_equality("mixable-square", &game(greedy("2"), Loss::Square, &["0.3 0.3 0.9"]));
}

#[test]
fn the_entropy_equality_also_comes_out_of_plain_exact_arithmetic() {
    let rows = ["0.1 0.7 1", "0.9 0.2 0", "0.3 0.8 1"];
    for length in 1..=rows.len() {
        let driver = played::<Precise>(&game(greedy("1"), Loss::Entropy, &rows[..length])).unwrap();
        let Step::Experts(step) = driver.step() else { panic!("greedy plays with experts") };
        let weights = step.play.weights.as_ref().unwrap();
        let mixed = mix_loss(weights, &Precise::one(), &step.losses.experts);
        assert!((mixed - &step.losses.own).is_zero());
    }
}

#[test]
fn a_bound_that_holds_by_less_than_any_precision_is_settled() {
    // The regret stays below ln 2 by about 999^−1000, which is 2^−9964.
    let case = game(greedy("1"), Loss::Entropy, &["0.999 0.001 1"].repeat(1_000));
    assert_eq!(judged("mixable-entropy", &case, &Scope::final_bounds()).verdict, Verdict::Holds);
}

#[test]
fn mixability_is_settled_when_one_expert_has_nearly_all_the_weight() {
    let rows = |first| [vec![first; 1500], vec!["0.3 0.6 0.45", "0.7 0.2 1"]].concat();
    let square = judged(
        "mixable-square",
        &game(greedy("2"), Loss::Square, &rows("0 1 0")),
        &Scope::default(),
    );
    let case = game(greedy("9/10"), Loss::Entropy, &rows("0.01 0.99 0"));
    let entropy = judged("mixable-entropy", &case, &Scope::default());
    assert_eq!([square.verdict, entropy.verdict], [Verdict::Holds; 2]);
}

#[test]
fn a_regret_of_exactly_zero_survives_inexact_losses() {
    let rows = ["0.3 0.3 0.123456789123", "0.2 0.6 0.987654321987", "0.5 0.1 0"];
    assert_equality("blackwell", &game(polynomial("3"), Loss::Entropy, &rows));
}
