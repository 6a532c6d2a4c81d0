//! Witnesses in the shapes of earlier releases, against values worked out by hand.

use regretcheck::claim::{Outcome, Scope, Verdict};
use regretcheck::theorems;
use serde_json::{Value, json};

fn replay(claim: &str, mut case: Value) -> Result<Outcome, String> {
    case["format"] = json!(1);
    case["claim"] = json!(claim);
    Ok(theorems::read_witness(&case.to_string())?.decide(&Scope::final_bounds()))
}

#[track_caller]
fn assert_sides(claim: &str, case: Value, verdict: Verdict, [lhs, rhs]: [f64; 2]) {
    let outcome = replay(claim, case).unwrap();
    assert_eq!(outcome.verdict, verdict, "{outcome:?}");
    let sides = outcome.sides.unwrap();
    assert!((sides.lhs.approx() - lhs).abs() < 1e-12, "{sides:?}");
    assert!((sides.rhs.approx() - rhs).abs() < 1e-12, "{sides:?}");
}

#[test]
fn passes_an_intercept_and_doubling_are_kept() {
    // The instances are (1,1,−1,−1) with either label, so all four rounds are mistakes. The weights
    // (1,0) become (1/2,0,−1/2,0), whose hinge loss is 2 in each pass. So a = √(1/2)·2·√(1/2) = 1.
    let setup = json!({"algorithm": "perceptron", "size": 1, "intercept": true, "signed": true, "passes": 2});
    let rounds = json!([{"x": [1], "y": -1}, {"x": {"0": 1}, "y": 1}]);
    let case = json!({"setup": setup, "rounds": rounds, "comparator": [1, 0]});
    assert_sides("p-norm-mistakes-as-printed", case, Verdict::Holds, [4.0, 7.0]);
}

#[test]
fn a_rate_with_hindsight_keeps_its_value() {
    // X = 2, U = 1 and d = 2 give η = 1, and so the bound (0 + ln 2)/(1 − 2).
    let setup = json!({"algorithm": "winnow", "size": 2, "eta": "(X)*U/d"});
    let case = json!({"setup": setup, "rounds": [{"x": [2, -2], "y": 1}], "comparator": [1, 0]});
    assert_sides("winnow-mistakes-as-printed", case, Verdict::Violated, [1.0, -2f64.ln()]);
}

#[test]
fn recorded_mistakes_give_the_sums_of_a_lemma_and_of_a_game() {
    let setup = json!({"algorithm": "winnow", "size": 2, "eta": "1/d"});
    let rounds = json!([{"x": [5, 0], "y": 1}, {"x": [0, 2], "y": -1}]);
    let case = json!({"setup": setup, "rounds": rounds, "comparator": [3, 3], "mistakes": [2]});
    let sides = [2.0 * 2f64.ln() - 1.0, 2.0 * (-1f64).exp().ln_1p()];
    assert_sides("log-sum", case.clone(), Verdict::Holds, sides);
    // M = 1 and D = 2, and the potential is that of R = (0, −2).
    let potential = 2.0 * (-1f64).exp().ln_1p();
    assert_sides("winnow-potential-as-printed", case, Verdict::Holds, [-1.0, potential.ln()]);
}

#[test]
fn the_example_that_refutes_a_lemma_is_the_one_that_is_kept() {
    let rounds = json!([{"x": [1], "y": -1}, {"x": ["1/4"], "y": 1}, {"x": [-1], "y": -1}]);
    let setup = json!({"algorithm": "perceptron", "size": 1});
    let case = json!({"setup": setup, "rounds": rounds, "comparator": [1]});
    assert_sides("hinge-dominates-as-printed", case, Verdict::Violated, [1.0, 0.75]);
}

#[test]
fn a_case_without_rounds_keeps_its_sides() {
    let setup =
        json!({"algorithm": "winnow", "size": 1, "eta": "1", "signed": true, "tie": "plus"});
    let case = json!({"setup": setup, "rounds": [], "comparator": [-2]});
    assert_sides("winnow-potential-as-printed", case, Verdict::Violated, [0.0, 2f64.ln().ln()]);
}

#[test]
fn a_sparse_case_stays_sparse() {
    let setup = json!({"algorithm": "perceptron", "size": 1_000_000_000});
    let rounds = json!([{"x": {"999999999": 3}, "y": 1}]);
    let case = json!({"setup": setup, "rounds": rounds, "comparator": {"999999999": 1}});
    assert_sides("perceptron-mistakes", case.clone(), Verdict::Holds, [1.0, 9.0]);
    // It keeps R, which is a dense vector.
    assert_eq!(replay("p-norm-potential", case).unwrap().verdict, Verdict::NotApplicable);
}

#[test]
fn a_tuned_rate_without_a_value_is_no_game() {
    let setup = json!({"algorithm": "winnow", "size": 1, "eta": "tuned"});
    let case = json!({"setup": setup, "rounds": [{"x": [1], "y": 1}], "comparator": [1]});
    for claim in ["winnow-tuned", "winnow-mistakes", "winnow-potential"] {
        assert_eq!(replay(claim, case.clone()).unwrap().verdict, Verdict::NotApplicable, "{claim}");
    }
}

#[test]
fn a_script_reads_the_dimension_under_either_name() {
    let script = |p: &str| {
        let witness = json!({
            "format": 1, "claim": "p-norm-mistakes-as-printed",
            "setup": {"algorithm": "p-norm", "size": 2, "p": p},
            "for": {"u": [1, 0]}, "rounds": [{"x": [1, 1], "y": 1}],
        });
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("case.json");
        std::fs::write(&path, witness.to_string()).unwrap();
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("regretcheck");
        let shown = command.arg("show").arg(path).args(["--as", "python"]).assert().success();
        shown.get_output().stdout.clone()
    };
    assert_eq!(script("d+1"), script("N+1"));
}

#[test]
fn the_linear_kernel_is_held_against_the_perceptron_whichever_classifier_is_named() {
    for setup in [
        json!({"algorithm": "winnow", "size": 2, "eta": "tuned", "signed": true}),
        json!({"algorithm": "p-norm", "size": 2, "p": "3"}),
    ] {
        let rounds = json!([{"x": [-1, 1], "y": -1}, {"x": [2, 1], "y": 1}]);
        let case = json!({"setup": setup, "rounds": rounds, "comparator": [0, 2]});
        assert_eq!(replay("kernel-linear", case).unwrap().verdict, Verdict::Holds, "{setup}");
    }
}
