//! Rounded plays never pass for the learner's own.

use std::fs;

use regretcheck::num::Number;
use serde_json::{Value, json};

use crate::{Output, regretcheck};

/// Rows of two losses, each so many times.
pub(crate) type Rows<'a> = &'a [(&'a str, usize)];

/// Runs a theorem file, whose lines are parted by `;`, under linear loss.
pub(crate) fn run(lines: &str, rows: Rows, flags: &str) -> Output {
    let rows: String = rows.iter().map(|(row, count)| format!("{row}\n").repeat(*count)).collect();
    run_on(lines, &format!("a,b\n{rows}"), &format!("--loss linear{flags}"))
}

pub(crate) fn run_on(lines: &str, table: &str, flags: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.regret");
    fs::write(&path, lines.replace("; ", "\n")).unwrap();
    regretcheck(&format!("run {} - {flags}", path.display()), table)
}

fn number(quantity: &Value) -> f64 {
    quantity["lo"].as_str().unwrap().parse::<Number>().unwrap().to_f64()
}

/// The logistic map at this rate gives the first weight.
fn logistic(rate: &str, claim: &str) -> String {
    format!("state p = 0.3; play [p, 1 - p]; update p = {rate} * w[1] * (1 - w[1]); claim {claim}")
}

#[test]
fn a_weight_that_underflows_and_comes_back_is_not_lost() {
    let rows = [("0,1", 800), ("1,0", 850), ("0,0", 60), ("0,1", 1)];
    // The first weight is the logistic function of L[2] − L[1].
    let share = |lead: i32| 1.0 / (1.0 + f64::from(-lead).exp());
    let falling: f64 = (0..800).map(|lead| 1.0 - share(lead)).sum();
    let rising: f64 = (-49..=800).map(share).sum();
    let regret = falling + rising + (1.0 - share(-50)) - 801.0;
    for kept in ["v", "w"] {
        let file = format!(
            "state v = ones; play v; update v = {kept} * exp(-l); claim h <= 0.9 when t > 1700"
        );
        let output = run(&file, &rows, " --json");
        let report = output.json();
        assert_eq!((output.code, &report["checks"][0]["round"]), (1, &json!(1711)), "{report}");
        assert!((number(&report["regret"]) - regret).abs() < 1e-6, "{report}");
    }
}

#[test]
fn a_tie_that_doubles_break_is_played_exactly() {
    let rows = [("0,0", 10_001), ("0.1,0.3", 1), ("0.2,0", 1), ("1,0", 1)];
    let output = run("play argmin(L); claim regret <= 1/4", &rows, " --json");
    assert_eq!(output.code, 1);
    assert_eq!(output.json()["regret"], json!({"lo": "0.6", "hi": "0.6"}));
}

#[test]
fn plays_that_follow_the_learner_pass_as_rounded() {
    let output = run(&logistic("2.5", "h <= 0.63"), &[("1,0", 3000)], " --json");
    let report = output.json();
    assert_eq!((output.code, &report["checks"][0]["evidence"]), (0, &json!("rounded")));
    assert!(report.get("strayed_from").is_none());
}

#[test]
fn chaos_is_played_precisely_and_is_undecided_once_no_precision_is_enough() {
    let short = run(&logistic("3.9", "h <= 0.99"), &[("1,0", 300)], " --json");
    assert_eq!((short.code, &short.json()["checks"][0]["evidence"]), (0, &json!("interval")));

    let long = run(&logistic("3.9", "h <= 0.99"), &[("1,0", 5000)], " --json");
    let report = long.json();
    assert_eq!((long.code, &report["checks"][0]["verdict"]), (3, &json!("undecided")));
    assert!(report["strayed_from"].is_u64(), "{report}");
}

#[test]
fn a_claim_that_holds_by_less_than_the_error_of_the_plays_is_no_pass() {
    // The weight climbs to 1/2 and never reaches it, but its doubles do.
    let learner = "state p = 1/4; play [p, 1 - p]; update p = (w[1] + 1/2) / 2";
    let growing = format!("{learner} - exp(-t) / 100");
    for claim in ["w[1] >= 1/2 when t > 900", "t <= 900 when w[1] < 1/2"] {
        let output = run(&format!("{growing}; claim {claim}"), &[("1,0", 1000)], "");
        assert_eq!(output.code, 1, "{claim}: {}", output.out);
    }
}

#[test]
fn a_witness_is_not_judged_on_plays_that_have_strayed() {
    let folder = tempfile::tempdir().unwrap();
    let file = "state v = ones\nplay v\nupdate v = v * exp(-800 * l)\n\
                claim late: h <= 0.9 when t > 40\n";
    // Doubles lose the second weight for good in round 1, though it leads from round 3 on.
    let mut rounds = vec![["0", "1"], ["1", "0"], ["1/2", "0"]];
    rounds.extend([["0", "0"]; 40]);
    rounds.push(["0", "1"]);
    let rounds: Vec<_> = rounds.iter().map(|losses| json!({"losses": losses})).collect();
    let setup = json!({"algorithm": "mine", "size": 2, "loss": "linear"});
    let witness =
        json!({"format": 1, "claim": "late", "file": file, "setup": setup, "rounds": rounds});
    let path = folder.path().join("witness.json");
    fs::write(&path, witness.to_string()).unwrap();
    let output = regretcheck(&format!("replay {}", path.display()), "");
    assert_eq!(output.code, 1, "{}{}", output.out, output.err);
}

#[test]
fn only_an_unrounded_prediction_has_an_enclosure() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    let flags = format!(" --json --predictions {}", path.display());
    let report = run(&logistic("2.5", "h <= 1"), &[("1,0", 400)], &flags).json();
    let rounded_from = report["rounded_from"].as_u64().unwrap();
    let written = fs::read_to_string(&path).unwrap();
    assert_eq!(written.lines().count(), 401);
    for (round, line) in (1..).zip(written.lines().skip(1)) {
        let is_empty: Vec<_> = line.split(',').skip(1).take(3).map(str::is_empty).collect();
        assert_eq!(is_empty, [false, round >= rounded_from, round >= rounded_from], "{line}");
    }
}
