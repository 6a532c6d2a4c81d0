//! Expected probabilities are worked out by hand from the update rules.

use regretcheck::learner::matrix::Exp3;
use regretcheck::learner::{Driver, Step};
use regretcheck::num::{Field, Precise, Real};
use regretcheck::setting::Round;
use serde_json::{Value, json};

/// The probability of the first action in each of these rounds.
fn first_odds(setup: Value, rounds: Value) -> Vec<f64> {
    let learner = &regretcheck::theorems::learner(setup["algorithm"].as_str().unwrap()).unwrap();
    let setup = serde_json::from_value(setup).unwrap();
    let mut driver = Driver::<f64>::new(&learner.learner, &setup, 0).unwrap();
    let rounds: Vec<Round> = serde_json::from_value(rounds).unwrap();
    let odds = |round| match driver.round(round).unwrap() {
        Step::Bandit(step) => step.weights.normalised()[0],
        _ => panic!("it is no bandit"),
    };
    rounds.iter().map(odds).collect()
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-14, "{value} is not {expected}");
}

#[track_caller]
fn assert_first(player: &Exp3<Precise>, numerator: i64, denominator: i64) {
    let first = player.distribution()[0].clone();
    assert!((first.clone() - Precise::ratio(numerator, denominator)).is_zero(), "{first:?}");
}

#[test]
fn the_forms_of_exp3_weigh_by_importance() {
    let (ln_2, half) = (Precise::int(2).ln(), Precise::ratio(1, 2));
    // The estimated losses are (2, 0), so the weights are (1/4, 1).
    let mut plain = Exp3::new(2, ln_2.clone());
    plain.update(0, &Precise::one());
    assert_first(&plain, 1, 5);
    // The estimated gains are (3, 1), so the weights are (8, 2); half the mass is uniform.
    let mut optimistic = Exp3::optimistic(2, ln_2, half.clone(), half);
    optimistic.update(0, &Precise::zero());
    assert_first(&optimistic, 13, 20);

    let mut auer = Exp3::auer(2, 0.5);
    auer.update(0, &0.25);
    assert_near(auer.distribution()[0], 0.25 + 0.5 / (1.0 + f64::exp(-0.25 * 1.5)));
}

#[test]
fn the_tunings_follow_their_formulas() {
    let (n, size, lambda) = (1000.0, 4.0, f64::ln(4.0));
    let default = |learner: &str, parameter: &str| {
        let learner = &regretcheck::theorems::learner(learner).unwrap().learner;
        let setup = learner.complete(&learner.setup(4), 1000).unwrap();
        learner.value(&setup, parameter).unwrap().numbers()[0].to_f64()
    };
    assert_near(default("exp3", "eta"), f64::sqrt(2.0 * lambda / (n * size)));
    assert_near(default("exp3p", "eta"), 0.95 * f64::sqrt(lambda / (n * size)));
    assert_near(default("exp3p", "gamma"), 1.05 * f64::sqrt(size * lambda / n));
}

/// The first loss is the difference of two signals of 1, so W = 2.
fn pricing(mut setup: Value) -> Vec<f64> {
    setup["algorithm"] = json!("partial-monitoring");
    setup["size"] = json!(2);
    setup["partial-monitoring"] = json!({"losses": [[1, 0], [0, 1]], "signals": [[1, 1], [0, 1]]});
    // A sale at the higher price gives the estimates (−2, 2), whatever else the round holds.
    first_odds(setup, json!(vec![json!({"losses": [0, 0], "signals": [99, 1], "action": 1}); 2]))
}

#[test]
fn partial_monitoring_reads_only_its_signal() {
    // The weights are (4, 1/4), and half the mass is uniform.
    assert_near(pricing(json!({"eta": "ln(2)", "gamma": "1/2"}))[1], 8.0 / 17.0 + 0.25);
}

#[test]
fn partial_monitoring_is_tuned_to_its_signals() {
    let n = 1000.0;
    let log = f64::ln(40.0);
    let s = f64::cbrt(n * n * 2.0 * 2.0 * log);
    let eta = 2.0 * log / s;
    let gamma = 2.0 * s / n;
    let expected = (1.0 - gamma) / (1.0 + f64::exp(-4.0 * eta)) + gamma / 2.0;
    assert_near(pricing(json!({"rounds": 1000, "delta": "1/10"}))[1], expected);
}

#[test]
fn the_randomised_forecaster_lowers_its_rate() {
    let setup = json!({"algorithm": "randomised-hedge", "size": 2});
    let odds = first_odds(setup, json!(vec![json!({"losses": [1, 0], "action": 1}); 2]));
    assert_near(odds[1], 1.0 / (1.0 + f64::exp(f64::sqrt(4.0 * f64::ln(2.0)))));
}

#[test]
fn a_label_efficient_forecaster_learns_from_its_budget_alone() {
    let setup = json!({"algorithm": "label-efficient", "size": 2, "rounds": 10, "budget": 2});
    let mut rounds = vec![json!({"losses": [1, 0], "queried": true}); 5];
    rounds[0]["queried"] = json!(false);
    let eta = f64::sqrt(4.0 * f64::ln(2.0));
    for (odds, seen) in first_odds(setup, json!(rounds)).into_iter().zip([0.0, 0.0, 1.0, 2.0, 2.0])
    {
        assert_near(odds, 1.0 / (1.0 + f64::exp(seen * eta)));
    }
}
