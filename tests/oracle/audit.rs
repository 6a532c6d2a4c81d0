//! `audit` on logs that are computed here, and on R opera's.

use serde_json::Value;

use crate::tool::{assert_says, tool};

/// Hedge under square loss on values from 0 to `unit`, with predictions as `print` writes them.
fn hedge_log(eta: f64, unit: f64, print: fn(f64) -> String) -> String {
    let mut totals = [0.0; 3];
    let row = |t: u32| {
        let [a, b, c, y] = [37, 61, 83, 35].map(|step| f64::from(t * step % 101) / 100.0 * unit);
        let weights = totals.map(|total: f64| (-eta * total).exp());
        let mean = (weights[0] * a + weights[1] * b + weights[2] * c) / weights.iter().sum::<f64>();
        totals.iter_mut().zip([a, b, c]).for_each(|(total, x)| *total += ((x - y) / unit).powi(2));
        format!("{a},{b},{c},{y},{}\n", print(mean))
    };
    "a,b,c,y,p\n".to_owned() + &(1..60).map(row).collect::<String>()
}

fn audit(words: &str, log: &str, code: i32) -> Value {
    tool(&format!("audit {words} - --prediction p --json"), &[], log).report(code)
}

#[test]
fn a_prediction_is_allowed_the_rounding_of_its_column() {
    let formats: [fn(f64) -> String; 4] =
        [|p| p.to_string(), |p| format!("{p:.4}"), |p| format!("{p:.3e}"), |p| format!("{p:.10}")];
    for print in formats {
        audit("hedge --loss square --eta 2", &hedge_log(2.0, 1.0, print), 0);
        audit("hedge --loss square --eta 2 --range 0:120", &hedge_log(2.0, 120.0, print), 0);
        let report = audit("hedge --loss square --eta 2", &hedge_log(4.0, 1.0, print), 1);
        assert_eq!(report["findings"][0]["round"], 2);
        assert_says(&report["findings"][0]["message"], "η times 2");
    }
}

#[test]
fn one_short_number_in_a_long_column_gets_no_more_slack() {
    let log = hedge_log(2.0, 1.0, |p| if p > 0.7 { format!("{p:.2}") } else { p.to_string() });
    audit("hedge --loss square --eta 2", &log, 1);
    audit("hedge --loss square --eta 2 --tolerance 0.006", &log, 0);
}

#[test]
fn an_unknown_rate_is_recovered() {
    let report = audit("hedge --loss square --eta 2", &hedge_log(0.7, 1.0, |p| p.to_string()), 1);
    assert_says(&report["findings"][0]["message"], "0.7 where it should be 2");
}

#[test]
fn a_column_too_coarse_to_show_anything_is_no_pass() {
    assert_eq!(audit("hedge --eta 1", "a,b,y,p\n0,1,0,1\n0,1,0,0\n", 3)["conforms"], false);
}

#[test]
fn a_classifier_may_follow_any_one_tie_rule() {
    // The first score is 0. Only after an update is the second one negative.
    let log = |second: i8| format!("a,b,y,p\n1,0,1,1\n-1,1,-1,{second}\n1,0,1,1\n");
    assert_eq!(audit("perceptron", &log(-1), 0)["tie"], "mistake");
    assert_eq!(audit("perceptron", &log(1), 0)["tie"], "plus");
    assert_eq!(audit("perceptron --tie mistake", &log(1), 1)["findings"][0]["round"], 2);
}

#[test]
fn a_score_within_rounding_of_zero_may_go_either_way() {
    // 0.1 + 0.2 − 0.3 is 0 as written, and above 0 in doubles.
    for shown in [-1, 1] {
        audit(
            "perceptron --tie minus",
            &format!("a,b,c,y,p\n0.1,0.2,-0.3,1,-1\n1,1,1,-1,{shown}\n"),
            0,
        );
    }
    audit("perceptron --tie minus", "a,b,c,y,p\n1,2,-3,1,-1\n1,1,1,-1,1\n", 1);
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn opera_conforms_unless_it_linearises() {
    let opera = |name: &str, code| {
        let path =
            format!("{}/logs/opera_ewa_{name}.csv", std::env::var("REGRETCHECK_DATA").unwrap());
        tool("audit hedge --prediction prediction --loss square --eta 50 --json", &[&path], "")
            .report(code)
    };
    assert_eq!(opera("plain", 0)["sharp_rounds"], 112);
    let finding = &opera("default", 1)["findings"][0];
    assert_eq!(finding["round"], 2);
    assert_says(&finding["message"], "linearised losses");
}
