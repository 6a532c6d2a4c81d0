use std::fs;

use serde_json::{Value, json};

/// The exit code, the report and the error of `run` on standard input.
pub(super) fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("regretcheck");
    let output = command.arg("run").args(arguments).arg("-").write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub(super) fn report(arguments: &[&str], input: &str) -> Value {
    let (code, out, err) = run(&[arguments, &["--json"]].concat(), input);
    assert_eq!(code, 0, "{out}{err}");
    serde_json::from_str(&out).unwrap()
}

const ORTHONORMAL: &str = "a,b,c,y\n1/3,2/3,2/3,1\n2/3,1/3,-2/3,0\n2/3,-2/3,1/3,1\n";

#[test]
fn an_orthonormal_file_meets_the_convergence_bound_exactly() {
    let report = report(&["perceptron"], ORTHONORMAL);
    let (check, three) = (&report["checks"][2], json!({"lo": "3", "hi": "3"}));
    assert_eq!((&report["mistakes"], &report["mistake_rounds"]), (&json!(3), &json!([1, 2, 3])));
    assert_eq!(
        [&check["id"], &check["verdict"], &check["evidence"]],
        ["perceptron-convergence", "holds", "exact"]
    );
    assert_eq!((&check["lhs"], &check["rhs"]), (&three, &three));
}

#[test]
fn the_text_shows_the_mistakes_the_norms_and_the_bounds() {
    insta::assert_snapshot!(run(&["perceptron", "--passes", "3"], ORTHONORMAL).1);
}

#[test]
fn predictions_are_written_and_a_comparator_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let [u, out] = ["u.txt", "out.csv"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&u, "2 -1").unwrap();
    let data = "1 1:1\n-1 1:-1\n-1 1:1 2:3\n";
    let report = report(&["perceptron", "--comparator", &u, "--predictions", &out], data);
    // X² = 10, ‖u‖² = 5 and the margins are 2, 2 and 1.
    assert!(report["checks"][2]["rhs"]["hi"].as_str().unwrap().starts_with("50"));
    assert_eq!(
        fs::read_to_string(&out).unwrap(),
        "round,prediction,lo,hi\n1,0,0,0\n2,-1,-1,-1\n3,1,1,1\n"
    );
    assert_eq!(run(&["perceptron", "--comparator", &u, "--predictions", &u], data).0, 2);
    assert_eq!(fs::read_to_string(&u).unwrap(), "2 -1");
}

#[test]
fn side_by_side_each_classifier_has_the_bounds_that_it_has_alone() {
    let data = include_str!("../../examples/labelled.libsvm");
    let figures = |run: &Value| {
        let checks = run["checks"].as_array().unwrap().iter();
        let check =
            |it: &Value| json!([it["id"], it["verdict"], it["lhs"], it["rhs"], it["ratio"]]);
        (run["mistakes"].clone(), Vec::from_iter(checks.map(check)))
    };
    for options in [
        &["perceptron"][..],
        &["p-norm", "--p", "2*ln(d)", "--passes", "2"],
        &["winnow", "--signed"],
        &["winnow", "--eta", "1/(4*X)", "--intercept"],
        &["kernel-perceptron", "--kernel", "poly:2", "--tie", "plus"],
    ] {
        let alone = figures(&report(options, data));
        assert!(!alone.1.is_empty(), "{options:?}");
        // It has no bound, and so no search of its own for a comparator.
        let compared = report(&[&["averaged-perceptron"], options].concat(), data);
        assert_eq!(figures(&compared["runs"][1]), alone, "{options:?}");
        assert_eq!(compared["runs"][0]["setup"]["algorithm"], "averaged-perceptron");
    }
}

#[test]
fn bad_options_exit_2_and_missed_hypotheses_exit_3() {
    for (arguments, code, words) in [
        (&["winnow", "--eta", "0"][..], 2, "eta must lie in (0,inf)"),
        (&["winnow", "--eta", "1/t"], 2, "unknown variable"),
        (&["p-norm", "--p", "1"], 2, "p must lie in (1,inf)"),
        (&["perceptron", "--passes", "0"], 2, "from 1 pass"),
        (&["perceptron", "--passes", "999999999999"], 2, "100000000 rounds"),
        (&["perceptron", "--tie", "coin"], 2, "mistake, plus and minus"),
        (&["kernel-perceptron", "--kernel", "rbf"], 2, "gaussian:G"),
        (&["kernel-perceptron", "--kernel", "gaussian:-1"], 2, "positive"),
        (&["p-norm", "--p", "3/2"], 3, "p must lie in [2,inf)"),
    ] {
        let (found, out, err) = run(arguments, ORTHONORMAL);
        assert!(
            found == code && format!("{out}{err}").contains(words),
            "{arguments:?}: {out}{err}"
        );
    }
}
