//! `run` passes only if it has judged all that the user has claimed.

use serde_json::json;

use crate::regretcheck;
use crate::rounded::{run, run_on};

const FORECASTS: &str = "a,b,y\n0.9,0.2,1\n0.3,0.6,0\n0.7,0.1,1\n";

#[test]
fn a_small_finite_set_is_tried_whole() {
    let file = "for s in 1..2000; state v = 0; play ones; \
                update v = v + if(s <= t and t < s + 3, r[1], 0); claim v <= 1";
    let output = run(file, &[("0,0", 776), ("0,1", 3), ("1,0", 3), ("0,0", 300)], " --json");
    let check = &output.json()["checks"][0];
    // Only the window of the three rounds (0, 1) adds up to more than 1.
    assert_eq!((output.code, &check["for"]["s"]), (1, &json!("777")), "{check}");
    assert_eq!(check["choices_tried"], 2000);
}

#[test]
fn a_member_that_fails_by_a_hair_or_has_no_value_is_found() {
    let file =
        |side: &str| format!("for s in 1..50; for k in {{1, 2}}; play ones; claim {side} <= 1");
    let rows = [("0,1", 3)];
    assert_eq!(run(&file("if(s * k = 74, 1 + 1 / 10^30, 1)"), &rows, "").code, 1);
    assert_eq!(run(&file("(s * k - 74) / (s * k - 74)"), &rows, "").code, 3);
    assert_eq!(run(&file("s * k / 100"), &rows, "").code, 0);
}

#[test]
fn a_value_that_was_searched_for_is_reported_as_such() {
    let file = "for s in [0, 1]; play ones; claim s * h <= 2";
    let check = &run(file, &[("0,1", 3)], " --json").json()["checks"][0];
    assert_eq!(check["searched"], json!({"names": ["s"], "rounds": 3}));
    assert!(run(file, &[("0,1", 3)], "").out.contains("was searched for"));
    assert!(!run(file, &[("0,1", 3)], " --set s=1").out.contains("was searched for"));
}

#[test]
fn no_other_bound_stands_in_for_a_claim_that_never_applied() {
    let never = "play ones; claim h <= 1; claim h <= 0 when t > 10^6";
    assert_eq!(run_on(never, FORECASTS, "--json").code, 3);
    assert_eq!(run_on("play softmax(-L); claim regret <= -5", FORECASTS, "--gradient").code, 3);

    let other = "param c in [0, 2] default 1; play ones; claim h <= 1; claim h <= 0 for c in {2}";
    let output = run_on(other, FORECASTS, "--json");
    assert_eq!(
        (output.code, &output.json()["checks"][1]["verdict"]),
        (3, &json!("not-applicable"))
    );
}

#[test]
fn a_claim_that_never_applied_counts_beside_other_learners() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.regret");
    for (claim, code) in [("h <= 1", 0), ("h <= 1 when t > 10^6", 3)] {
        std::fs::write(&path, format!("play ones\nclaim {claim}\n")).unwrap();
        assert_eq!(regretcheck(&format!("run hedge {} -", path.display()), FORECASTS).code, code);
    }
}

#[test]
fn a_typed_bound_must_apply() {
    let table = "a,b\n2,0\n0,2\n";
    assert_eq!(regretcheck("run rm-plus - --loss linear", table).code, 0);
    assert_eq!(regretcheck("run rm-plus - --loss linear --bound 100", table).code, 3);
}

#[test]
fn a_file_without_a_claim_is_bound_by_its_for_lines() {
    let rows = [("0,0.25", 2), ("0,1", 1)];
    run("for l in [0, 1/2]^N; play ones", &rows, "").assert_refused(&["for l in"]);
    run("for N in 3..5; play ones", &rows, "").assert_refused(&["for N in 3..5", "N = 2"]);
    let tuned = "param c in [0, 2] default 1; for c in [1, 2]; play ones";
    run(tuned, &rows, " --set c=1/2").assert_refused(&["c must lie in"]);
    let convex = "setting convex; for g in [0, 1/2]^N; play zeros";
    run_on(convex, "a,b\n0,1\n", "--json").assert_refused(&[]);

    assert!(run("for l in [0, 1/2]^N; play ones", &rows[..1], "").out.contains("regret"));
    for file in ["for l in [0, 1/2]^N; play ones", "for N in 3..5; play ones"] {
        assert_eq!(run(&format!("{file}; claim h <= 1"), &rows, "").code, 3, "{file}");
    }
}

#[test]
fn a_repeated_tie_is_settled_once_and_a_later_violation_still_wins() {
    let rows = [("0,1", 150), ("1,0", 150)];
    for play in ["softmax(-L)", "softmax(R / 7)"] {
        let tied = run(&format!("play {play}; claim sum(w) <= 1"), &rows, " --json");
        let check = &tied.json()["checks"][0];
        assert_eq!((tied.code, &check["ties"]), (3, &json!(1)), "{check}");
        let broken = format!("play {play}; claim sum(w) <= 1 - if(t = 290, 1 / 10^18, 0)");
        assert_eq!(run(&broken, &rows, "").code, 1, "{play}");
    }
}

#[test]
fn a_long_run_does_not_forget_what_its_first_rounds_left_unsettled() {
    let rows = [("0,1", 11_000)];
    for (claim, code) in [
        ("sum(w) <= if(t < 5, 1, 2)", 3),
        ("sqrt(t - 3) >= -1", 3),
        ("l[if(t = 2, 3, 1)] <= 1", 2),
        ("sum(w) <= if(t < 5, 1, if(t < 10^4, 2, 1/2))", 1),
        ("t / 10 <= if(t < 5, t / 10, t)", 0),
    ] {
        let output = run(&format!("play softmax(-L / 1000); claim {claim}"), &rows, "");
        assert_eq!(output.code, code, "{claim}: {}{}", output.out, output.err);
    }
}
