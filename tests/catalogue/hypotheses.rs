//! A stored witness with one value changed misses a hypothesis, or is no case at all.

use regretcheck::claim::{Scope, Trial, Verdict};
use regretcheck::theorems;
use serde_json::{Value, json};

use crate::trial;

/// The claim's stored witness, with this value at a path such as `setup/size`.
fn altered(claim: &str, path: &str, value: Value) -> Result<Trial<'static>, String> {
    let mut witness: Value = theorems::witnesses(claim).next().unwrap().parse().unwrap();
    let place = path.split('/').fold(&mut witness, |place, key| match key.parse::<usize>() {
        Ok(index) => &mut place[index],
        Err(_) => &mut place[key],
    });
    *place = value;
    trial(claim, &witness)
}

#[test]
fn each_missed_hypothesis_is_noticed() {
    for (claim, path, value) in [
        ("absolute-not-mixable", "eta", json!("0")),
        ("dense-target", "comparator/0", json!("1/2")),
        ("dense-target", "rounds/0/x/1", json!("1")),
        ("dual-norms", "comparator/0", json!("0")),
        ("dual-norms", "rounds/0/x", json!([0, 0, 0])),
        ("lower-bound", "setup/loss", json!("square")),
        ("p-norm-potential", "comparator", json!([0, 0])),
        ("sparse-target", "rounds/1/x/1", json!("1/2")),
        ("sparse-target", "rounds/1/y", json!("-1")),
        ("sparse-target", "setup/intercept", json!(true)),
        ("worked-example", "rounds/0/y", json!("0")),
        ("worked-example", "setup/loss", json!("absolute")),
    ] {
        let outcome = altered(claim, path, value).unwrap().decide(&Scope::default());
        assert_eq!(outcome.verdict, Verdict::NotApplicable, "{claim}, {path}: {outcome:?}");
    }
}

#[test]
fn malformed_and_oversized_cases_are_refused() {
    for (claim, path, value) in [
        ("average-risk-as-printed", "risk", json!("3/2")),
        ("finite-class", "errs", json!([])),
        ("finite-class", "errs/0", json!([true])),
        ("finite-class", "horizon", json!(0)),
        ("finite-class", "horizon", json!(2_000_000)),
        ("game-value", "self_play", json!(10_000_000_000u64)),
        ("lower-bound", "setup/rounds", json!(2_001)),
        ("lower-bound", "setup/size", json!(4_097)),
        ("no-free-lunch", "advice/0", json!(["0"])),
        ("risk-martingale", "horizon", json!(60)),
        ("risk-martingale", "weights", json!([1])),
    ] {
        assert!(altered(claim, path, value).is_err(), "{claim}, {path}");
    }
}
