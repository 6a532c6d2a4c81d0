//! Each bound against its formula in plain floats, at values where no factor is 0, 1 or 2.
//!
//! A bound that is too loose passes every other test of whether it holds.

use std::f64::consts::E;

use regretcheck::claim::Scope;
use serde_json::{Value, json};

use crate::trial;

#[track_caller]
fn assert_bound(claim: &str, case: &Value, expected: f64) {
    let outcome = trial(claim, case).unwrap().decide(&Scope::final_bounds());
    let rhs = outcome.sides.as_ref().unwrap_or_else(|| panic!("{claim}: {outcome:?}")).rhs.approx();
    assert!((rhs / expected - 1.0).abs() < 1e-12, "{claim} has {rhs} for {expected}");
}

#[test]
fn regret_bounds() {
    let (n, size, best, log) = (7.0, 5.0f64, 7.0 * 0.3, 5f64.ln());
    let game = |algorithm: &str, key: &str, value: &str| {
        let setup = json!({"algorithm": algorithm, "size": 5, "loss": "linear", key: value});
        json!({"setup": setup, "rounds": vec![json!({"losses": ["0.3", "0.4", "0.5", "0.9", "1"]}); 7]})
    };
    let hedge = |eta| game("hedge", "eta", eta);
    let tuned = game("polynomial", "p", "max(2,2*ln(N))");
    for (claim, case, bound) in [
        (
            "polynomial-regret",
            game("polynomial", "p", "3.5"),
            (n * 2.5 * size.powf(2.0 / 3.5)).sqrt(),
        ),
        ("polynomial-tuned", tuned, (2.0 * E * n * log).sqrt()),
        (
            "polynomial-tuned-as-printed",
            game("polynomial", "p", "2*ln(N)"),
            (2.0 * E * n * log).sqrt(),
        ),
        ("exponential-regret", hedge("0.3"), log / 0.3 + 0.3 * n / 2.0),
        ("exponential-tuned", hedge("taylor"), (2.0 * n * log).sqrt()),
        ("hoeffding-regret", hedge("0.3"), log / 0.3 + 0.3 * n / 8.0),
        ("hoeffding-regret", hedge("tuned"), (n * log / 2.0).sqrt()),
        ("anytime-regret", hedge("anytime"), (2.0 * n * log).sqrt() + (log / 8.0).sqrt()),
        ("anytime-sharp", hedge("anytime"), (9.0 * n * log / 8.0).sqrt()),
        ("small-loss-regret", hedge("small-loss"), 2.4 * (best * log).sqrt() + log * E / (E - 1.0)),
    ] {
        assert_bound(claim, &case, bound);
    }
}

#[test]
fn mistake_bounds() {
    // With u = (0.3, 0.4, 0) the margins are 0.9, −0.7 and 1.6, and each round is a mistake at first.
    let run = |algorithm: &str, key: &str, value: &str| {
        json!({
            "setup": {"algorithm": algorithm, "size": 3, key: value},
            "rounds": [{"x": [3, 0, 0], "y": 1}, {"x": [1, 1, 0], "y": -1}, {"x": [0, 4, 3], "y": 1}],
            "comparator": ["0.3", "0.4", "0"],
        })
    };
    let (hinge, log) = (1.8f64, 3f64.ln());
    let by_root = |a: f64| hinge + a * a + a * hinge.sqrt();
    let p_norms = 337f64.powf(0.25) * (0.3f64.powf(4.0 / 3.0) + 0.4f64.powf(4.0 / 3.0)).powf(0.75);
    let winnow = (hinge + 0.7 * log / 0.1) / (1.0 - 0.1 * 0.7 * 16.0 / 2.0);
    let a = 0.49 * 16.0 * log;
    // The closer of two inequalities is shown, and these weights leave the first one far from tight.
    let mut against_poor_weights = run("p-norm", "p", "4");
    against_poor_weights["comparator"] = json!([-1, 0, 0]);
    for (claim, case, bound) in [
        ("perceptron-mistakes", run("perceptron", "tie", "mistake"), by_root(5.0 * 0.5)),
        ("p-norm-mistakes", run("p-norm", "p", "4"), by_root(3f64.sqrt() * p_norms)),
        ("p-norm-mistakes-as-printed", run("p-norm", "p", "4"), by_root(1.5f64.sqrt() * p_norms)),
        ("p-norm-potential", against_poor_weights, 3.0 * 337f64.sqrt() * 3.0),
        ("p-norm-potential-as-printed", run("p-norm", "p", "4"), 1.5 * 337f64.sqrt() * 3.0),
        ("winnow-mistakes", run("winnow", "eta", "0.1"), winnow),
        ("winnow-mistakes-as-printed", run("winnow", "eta", "0.1"), winnow),
        ("winnow-potential", run("winnow", "eta", "0.1"), log / 0.1 + 0.1 * 16.0 / 2.0),
        (
            "winnow-tuned",
            run("winnow", "eta", "tuned"),
            hinge + a + (a * a + 2.0 * a * hinge).sqrt(),
        ),
    ] {
        assert_bound(claim, &case, bound);
    }
    let setup = json!({"algorithm": "winnow", "size": 3, "eta": "0.3", "signed": true});
    let corner = json!({"setup": setup, "rounds": [{"x": [1, -1, 1], "y": 1}]});
    assert_bound("sparse-target", &corner, 4.0 * 6f64.ln());
}

#[test]
fn bounds_under_limited_feedback() {
    let (n, size, log, delta) = (700.0, 3.0, 3f64.ln(), 0.4);
    let contest = |parameters: Value| {
        json!({
            "horizon": 700, "parameters": parameters, "method": {"simulation": {"seed": 1, "runs": 40}},
            "losses": [["1", "0"], ["0", "1"], ["1/2", "1/2"]], "opponent": {"cycle": [0, 1]},
        })
    };
    let likely = || contest(json!({"delta": "0.4"}));
    let (m, events) = (600.0, f64::ln((size + 2.0) / delta));
    let per_round = (2.0 * log / m).sqrt()
        + 2.0 * (events / m).sqrt()
        + 4.0 * events / (3.0 * m)
        + (events / (2.0 * n)).sqrt();
    for (claim, case, bound) in [
        ("hannan", likely(), (9.0 * n * log / 8.0).sqrt() + (-n / 2.0 * delta.ln()).sqrt()),
        ("exp3", contest(json!({"eta": "0.03"})), log / 0.03 + 0.03 * n * size / 2.0),
        ("exp3", contest(json!({})), (2.0 * n * size * log).sqrt()),
        ("exp3-auer", contest(json!({"gamma": "0.3"})), (E - 1.0) * 0.3 * n + size * log / 0.3),
        ("exp3p", likely(), 5.15 * (n * size * (size / delta).ln()).sqrt()),
        ("label-efficient", contest(json!({"delta": "0.4", "budgets": [600]})), n * per_round),
        ("label-efficient-mean", contest(json!({"budgets": [600]})), n * (log / (2.0 * m)).sqrt()),
    ] {
        assert_bound(claim, &case, bound);
    }

    // Only the last of these epochs is long enough for its bound to be below its length.
    let mut epochs = contest(json!({"delta": "0.4", "budgets": [1, 1, 1, 1, 1, 1, 1, 200]}));
    epochs["horizon"] = json!(510);
    let last = 256.0 * 4.5 * (f64::ln((size + 2.0) * 8.0 * 9.0 / delta) / 200.0).sqrt();
    assert_bound("label-efficient-rate", &epochs, 254.0 + last);

    // Each loss is twice the first signal less the second, so W = 2² + 1².
    let with_signals = |mut case: Value| {
        case["losses"] = json!([["1", "0"], ["1", "0"]]);
        case["signals"] = json!([["1", "1/2"], ["1", "1"]]);
        case
    };
    let (cube, events) = (n * n * 2.0 * 5.0, f64::ln(4.0 / delta));
    let bound = 5.0 * (cube * events).cbrt() + (n * events / 2.0).sqrt();
    assert_bound("partial-monitoring", &with_signals(likely()), bound);
    let bound = 3.0 * (cube * 2f64.ln()).cbrt();
    assert_bound("partial-monitoring-mean", &with_signals(contest(json!({}))), bound);
}

#[test]
fn the_duality_gap_is_the_sum_of_the_mean_regrets() {
    // The path loses 3. The best row would lose 5 on it, and the best column would win 6.
    let path =
        json!({"losses": [[3, 0], [0, 5]], "path": [[0, 0], [0, 1], [1, 0]], "self_play": 0});
    assert_bound("game-value", &path, ((3.0 - 5.0) + (6.0 - 3.0)) / 3.0);
}

#[test]
fn a_risk_bound_is_vacuous_until_it_is_below_one() {
    let outcome = |claim, case: Value| trial(claim, &case).unwrap().decide(&Scope::default());
    // With no mistake the bounds are ln 40 = 3.69 and ln 20 = 2.996 in all.
    for (horizon, is_vacuous) in [(3, true), (4, false)] {
        let learners = json!({"horizon": horizon, "grid": 2, "delta": "0.05"});
        assert_eq!(
            outcome("average-risk", json!({"method": {"programme": learners}})).vacuous,
            is_vacuous
        );
        let class = json!({"horizon": horizon - 1, "delta": "0.05", "weights": [1, 1], "errs": [[false, true]]});
        assert_eq!(outcome("finite-class", class).vacuous, is_vacuous);
    }
}

#[test]
fn the_printed_average_risk_fails_on_one_to_three_mistakes() {
    // At c = 1 the bound is 1, 3.87, 5.91 and 7.74 for M = 1 to 4, and the total risk is 6.
    let fixed = json!({"horizon": 12, "risk": "1/2", "c": "1", "delta": "1/20"});
    let outcome = trial("average-risk-as-printed", &fixed).unwrap().decide(&Scope::default());
    assert!(outcome.sides.unwrap().lhs.contains(&"298/4096".parse().unwrap()));
}
