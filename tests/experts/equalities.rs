//! The cases that no interval can settle.

use regretcheck::claim::experts::OnRuns;
use regretcheck::claim::{Claim, Evidence, Scope, Verdict, decide};
use regretcheck::engine::experts::run;
use regretcheck::learner::experts::{Forecaster, Greedy, mix_loss};
use regretcheck::num::{Field, Precise};
use regretcheck::setting::experts::{Ledger, Loss, Losses, Sequence};
use regretcheck::theorems::experts::{Blackwell, MixableEntropy, MixableSquare};

use crate::{game, greedy, hedge, polynomial};

fn assert_equality(claim: &impl Claim<Case = Sequence>, case: &Sequence) {
    let outcome = decide(claim, case, &Scope::default());
    let found = (outcome.verdict, outcome.evidence, outcome.is_tight);
    assert_eq!(found, (Verdict::Holds, Evidence::Exact, true), "{}", case.setup);
}

#[test]
fn blackwell_is_an_equality_under_linear_loss_and_absolute_loss_on_bits() {
    let rows = ["0.1 0.7 1/3 1", "0.9 0.2 0.4 0", "0.3 0.3 0.8 1"];
    for algorithm in [hedge("tuned"), hedge("anytime"), hedge("1/3"), polynomial("e")] {
        for loss in [Loss::Absolute, Loss::Linear] {
            assert_equality(&OnRuns(Blackwell), &game(algorithm.clone(), loss, &rows));
        }
    }
    assert!(
        !decide(&OnRuns(Blackwell), &game(hedge("1"), Loss::Square, &rows), &Scope::default())
            .is_tight
    );
}

#[test]
fn mixability_is_an_equality_on_unanimous_advice_and_for_entropy_on_bits() {
    let bits = ["0.1 0.7 1", "0.9 0.2 0", "1/3 0.8 1"];
    assert_equality(&OnRuns(MixableEntropy), &game(greedy("1"), Loss::Entropy, &bits));
    assert_equality(&OnRuns(MixableEntropy), &game(greedy("1/2"), Loss::Entropy, &["0.3 0.3 1/7"]));
    assert_equality(&OnRuns(MixableSquare), &game(greedy("2"), Loss::Square, &["0.3 0.3 0.9"]));
}

#[test]
fn the_entropy_equality_also_comes_out_of_plain_exact_arithmetic() {
    let (one, mut ledger) = (Precise::one(), Ledger::new(2));
    for (advice, y) in [([1, 7], 1), ([9, 2], 0), ([3, 8], 1)] {
        let advice = advice.map(|tenths| Precise::ratio(tenths, 10));
        let play = Greedy::new(one.clone(), Loss::Entropy).play(&ledger, Some(&advice)).unwrap();
        let losses = Losses::under(Loss::Entropy, &play, &advice, &Precise::int(y));
        assert!((mix_loss(&play.weights.unwrap(), &one, &losses.experts) - &losses.own).is_zero());
        ledger.record(&losses);
    }
}

#[test]
fn a_bound_that_holds_by_less_than_any_precision_is_settled() {
    // The regret stays below ln 2 by about 999^−1000, which is 2^−9964.
    let case = game(greedy("1"), Loss::Entropy, &["0.999 0.001 1"].repeat(1_000));
    let checks = run(&case.setup, &case.rounds, &()).unwrap().checks;
    assert_eq!((&*checks[0].id, checks[0].verdict), ("mixable-entropy", Verdict::Holds));
}

#[test]
fn mixability_is_settled_when_one_expert_has_nearly_all_the_weight() {
    let rows = |first| [vec![first; 1500], vec!["0.3 0.6 0.45", "0.7 0.2 1"]].concat();
    let square = decide(
        &OnRuns(MixableSquare),
        &game(greedy("2"), Loss::Square, &rows("0 1 0")),
        &Scope::default(),
    );
    let case = game(greedy("9/10"), Loss::Entropy, &rows("0.01 0.99 0"));
    let entropy = decide(&OnRuns(MixableEntropy), &case, &Scope::default());
    assert_eq!([square.verdict, entropy.verdict], [Verdict::Holds; 2]);
}

#[test]
fn a_regret_of_exactly_zero_survives_inexact_losses() {
    let rows = ["0.3 0.3 0.123456789123", "0.2 0.6 0.987654321987", "0.5 0.1 0"];
    assert_equality(&OnRuns(Blackwell), &game(polynomial("3"), Loss::Entropy, &rows));
}
