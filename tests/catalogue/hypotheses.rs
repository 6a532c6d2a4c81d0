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
    for (claim, path, value, cause) in [
        ("absolute-not-mixable", "eta", json!("0"), "eta must lie in (0,inf)"),
        ("dense-target", "comparator/0", json!("1/2"), "each unit vector once"),
        ("dense-target", "rounds/0/x/1", json!("1"), "each unit vector once"),
        ("dual-norms", "comparator/0", json!("0"), "it assumes 0 < outer"),
        ("dual-norms", "rounds/0/x", json!([0, 0, 0]), "it assumes 0 < outer"),
        ("lower-bound", "setup/loss", json!("square"), "absolute loss on [0,1]"),
        ("p-norm-potential", "comparator", json!([0, 0]), "the hypothesis 0 < U"),
        ("sparse-target", "rounds/1/x/1", json!("1/2"), "lies outside {-1,1}^N"),
        ("sparse-target", "rounds/1/y", json!("-1"), "misses the hypothesis y = x[1]"),
        ("worked-example", "rounds/0/y", json!("0"), "the slide's table"),
        ("worked-example", "setup/loss", json!("absolute"), "the slide's table"),
    ] {
        let outcome = altered(claim, path, value).unwrap().decide(&Scope::default());
        assert_eq!(outcome.verdict, Verdict::NotApplicable, "{claim}, {path}: {outcome:?}");
        let reason = outcome.reason.unwrap_or_default();
        assert!(reason.contains(cause), "{claim}, {path}: {reason}");
    }
}

#[test]
fn malformed_and_oversized_cases_are_refused() {
    for (claim, path, value, cause) in [
        ("average-risk-as-printed", "risk", json!("3/2"), "the risk must lie in [0,1]"),
        ("finite-class", "errs", json!([]), "there must be examples, and members"),
        ("finite-class", "errs/0", json!([true]), "an entry for each weight"),
        ("finite-class", "horizon", json!(0), "there must be examples"),
        ("finite-class", "horizon", json!(2_000_000), "5e6 states in a programme"),
        ("game-value", "self_play", json!(10_000_000_000u64), "self-play is past the limit"),
        ("lower-bound", "setup/rounds", json!(2_001), "up to 2000"),
        ("lower-bound", "setup/size", json!(4_097), "up to 4096"),
        ("no-free-lunch", "advice/0", json!(["0"]), "round 1 has 1 values, not 3"),
        ("risk-martingale", "horizon", json!(60), "2e6 paths in a tree"),
        ("risk-martingale", "weights", json!([1]), "one weight for each"),
    ] {
        let error = altered(claim, path, value).expect_err(claim);
        assert!(error.contains(cause), "{claim}, {path}: {error}");
    }
}
