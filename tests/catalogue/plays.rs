//! The plays of the theorem files, against values that were worked out by hand.

use std::f64::consts::{E, SQRT_2};

use regretcheck::learner::{Driver, Learner, Play};
use regretcheck::num::{Field, Precise};
use regretcheck::setting::{Round, Setup};
use regretcheck::theorems;
use serde_json::{Value, json};

/// In each round the first weight, the prediction, the first coordinate or the score.
fn plays(learner: &Learner, setup: &Setup, rounds: &[Round]) -> Vec<f64> {
    let mut driver = Driver::<Precise>::new(learner, setup, rounds.len()).unwrap();
    let play = |round| {
        let value = match driver.play(round).unwrap() {
            Play::Convex(point) => point[0].clone(),
            play => play
                .scalar()
                .cloned()
                .unwrap_or_else(|| play.weights().unwrap().normalised()[0].clone()),
        };
        driver.update(round, None).unwrap();
        value.approx()
    };
    rounds.iter().map(play).collect()
}

#[track_caller]
fn assert_plays(name: &str, mut keys: Value, rounds: &Value, expected: &[f64], within: f64) {
    let rounds: Vec<Round> = serde_json::from_value(rounds.clone()).unwrap();
    (keys["algorithm"], keys["size"]) = (json!(name), json!(rounds[0].x.len()));
    let learner = &theorems::learner(name).unwrap().learner;
    let found = plays(learner, &serde_json::from_value(keys).unwrap(), &rounds);
    let is_close = found.iter().zip(expected).all(|(a, b)| b.is_nan() || (a - b).abs() <= within);
    assert!(is_close && found.len() >= expected.len(), "{name} plays {found:?} for {expected:?}");
}

#[test]
fn expert_learners_on_three_rounds_of_alternating_losses() {
    let rounds = json!([{"losses": [1, 0]}, {"losses": [0, 1]}, {"losses": [1, 0]}]);
    for (name, keys, [second, third]) in [
        ("optimistic-hedge", json!({"eta": "ln(2)"}), [1.0 / 5.0, 2.0 / 3.0]),
        ("ftl", json!({}), [0.0, 0.5]),
        ("adahedge", json!({}), [1.0 / 5.0, 0.5]),
        ("fixed-share", json!({"eta": "ln(2)", "alpha": "1/2"}), [5.0 / 12.0, 37.0 / 68.0]),
        ("prod", json!({"eta": "1/2"}), [1.0 / 3.0, 0.5]),
        ("ml-prod-adaptive", json!({}), [3.0 / 8.0, 63.0 / 128.0]),
        ("ml-poly", json!({}), [0.0, 5.0 / 14.0]),
        ("rm-plus", json!({}), [0.0, 2.0 / 3.0]),
        ("rm-predictive", json!({}), [0.0, 4.0 / 5.0]),
        ("rm-linear", json!({}), [0.0, 3.0 / 4.0]),
        ("rm-dcfr", json!({}), [0.0, 3.0 / 4.0]),
        ("rm-discounted", json!({"alpha": 1, "beta": 1}), [0.0, 3.0 / 4.0]),
    ] {
        assert_plays(name, keys, &rounds, &[0.5, second, third], 1e-15);
    }
    let prior = json!({"eta": "ln(2)", "prior": ["3/4", "1/4"]});
    assert_plays("hedge-prior", prior, &rounds, &[0.75, 0.6, 0.75], 1e-15);
    let rates = json!({"eta": ["1/2", "1/4"]});
    assert_plays("ml-prod", rates, &rounds, &[2.0 / 3.0, 10.0 / 17.0, 410.0 / 613.0], 1e-15);
    assert_plays("boa", json!({}), &rounds, &[0.5, 1.0 / (1.0 + E.sqrt()), 0.484697], 5e-7);
    for (name, second) in
        [("opera-ml-prod", 0.313835), ("opera-boa-cran", 0.222902), ("opera-boa", 0.206132)]
    {
        assert_plays(name, json!({}), &rounds, &[0.5, second], 5e-7);
    }
    let halved = json!([{"losses": ["1/2", 0]}, {"losses": [0, "1/2"]}, {"losses": ["1/2", 0]}]);
    assert_plays("opera-ml-poly", json!({}), &halved, &[0.5, 0.0, 5.0 / 14.0], 1e-15);
    assert_plays("ml-poly", json!({}), &halved, &[0.5, 0.0, 17.0 / 38.0], 1e-15);
}

#[test]
fn prod_under_each_wrapper() {
    let advice = json!([0, 1, 0].map(|y| json!({"x": [1, 0], "y": y})));
    let keys = json!({"eta": "1/2", "loss": "pinball:1/2", "gradient": true});
    assert_plays("prod", keys, &advice, &[0.5, 3.0 / 7.0, 15.0 / 31.0], 1e-15);
    let sleepy = json!([
        {"losses": [1, 0], "awake": [1, "1/2"]},
        {"losses": [0, 1], "awake": [1, 0]},
        {"losses": [1, 0], "awake": [1, 1]},
    ]);
    assert_plays(
        "prod",
        json!({"eta": "1/2", "sleeping": true}),
        &sleepy,
        &[2.0 / 3.0, 1.0, 0.375],
        1e-15,
    );
}

#[test]
fn convex_learners_on_a_line() {
    let rounds = json!(["3/5", "-4/5", "0"].map(|g| json!({"gradient": [g]})));
    for (name, keys, [second, third]) in [
        ("ogd", json!({"eta": 1, "domain": "[-1,1]^N"}), [-0.6, 0.2]),
        ("ogd-anytime", json!({"domain": "[-1,1]^N"}), [-1.0, 0.8 * SQRT_2 - 1.0]),
        ("adagrad-norm", json!({"eta": 1, "domain": "[-1,1]^N"}), [-1.0, -0.2]),
        ("adagrad", json!({"eta": 1}), [-1.0, -0.2]),
        ("ftrl-proximal", json!({"alpha": 1, "l1": "1/5"}), [-2.0 / 3.0, 0.0]),
        ("kt", json!({"wealth": 1}), [-0.3, 19.0 / 375.0]),
    ] {
        assert_plays(name, keys, &rounds, &[0.0, second, third], 1e-15);
    }
}

#[test]
fn classifiers_reach_the_known_weights() {
    let example = |x: &[i32], y: i32| json!({"x": x, "y": y});
    // The score of a unit vector in the next round is one of the weights.
    let assert_weights = |name, keys: Value, past: [[i32; 2]; 3], weights: [f64; 2]| {
        for (unit, weight) in [[1, 0], [0, 1]].into_iter().zip(weights) {
            let rounds = Vec::from_iter(past.iter().chain([&unit]).map(|x| example(x, 1)));
            assert_plays(
                name,
                keys.clone(),
                &rounds.into(),
                &[f64::NAN, f64::NAN, f64::NAN, weight],
                1e-15,
            );
        }
    };
    let past = [[1, 0], [-1, -1], [1, -1]];
    assert_weights("pa", json!({}), past, [0.0, -1.0]);
    assert_weights("pa-1", json!({"C": "1/2"}), past, [0.25, -0.75]);
    assert_weights("pa-2", json!({"C": "1/2"}), past, [1.0 / 6.0, -2.0 / 3.0]);
    assert_weights("averaged-perceptron", json!({}), past, [1.0 / 3.0, -2.0 / 3.0]);
    let keys = json!({"alpha": 2, "theta": 2, "tie": "minus"});
    assert_weights("winnow-threshold", keys, [[1, 1], [1, 1], [1, 0]], [4.0 - 2.0, 2.0 - 2.0]);
    // The votes for 1 less those for 0, with the largest vote scaled to 1.
    let advice = json!([[1, 1, 0], [1, 0, 1], [1, 0, 0]].map(|x| example(&x, -1)));
    assert_plays("weighted-majority", json!({}), &advice, &[1.0, 1.0, -1.5], 1e-15);
}

#[test]
fn bandits_on_given_draws() {
    let draws = |arms: [usize; 3]| json!(arms.map(|arm| json!({"losses": [1, 0], "action": arm})));
    assert_plays("ucb1", json!({}), &draws([0, 1, 1]), &[0.5, 0.0, 0.0], 0.0);
    let second = 1.0 / (1.0 + E);
    assert_plays("exp3-ix", json!({"eta": 1}), &draws([0, 1, 1]), &[0.5, second, second], 1e-15);
}
