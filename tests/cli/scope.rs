//! A search misses no counterexample for lack of range, and says what it has covered.

use serde_json::Value;

use crate::regretcheck;

const HEDGE: &str = "hunt hedge --loss linear --cases 2000 --json";

fn notes(report: &Value) -> String {
    report["notes"].to_string()
}

#[test]
fn a_value_beyond_the_doubles_is_still_a_value() {
    let huge =
        regretcheck("hunt perceptron --bound 2*n-exp(n^3)*max(0,n-9) --cases 2000 --json", "");
    let rounds = huge.json()["witness"]["rounds"].as_array().map(Vec::len);
    assert_eq!((huge.code, rounds), (1, Some(10)));
    let negative = regretcheck(&format!("{HEDGE} --eta 1 --bound=-1e400"), "");
    assert_eq!((negative.code, &negative.json()["checks"][0]["round"]), (1, &1.into()));
}

#[test]
fn rounds_without_a_value_are_counted_and_one_over_infinity_is_zero() {
    let report =
        regretcheck(&format!("{HEDGE} --eta 1 --rounds 20 --bound sqrt(3-n)+10"), "").json();
    assert!(report["undefined_rounds"].as_u64() > Some(0), "{report}");
    // With a perfect expert this bound is 0, and the regret of round 1 is 1/2.
    let run = regretcheck("run hedge - --loss linear --bound 1/(1+1/Lstar)", "a,b\n0,1\n");
    assert_eq!(run.code, 1, "{}", run.out);
}

#[test]
fn the_size_goes_as_far_as_a_counterexample_needs() {
    for (flags, least) in
        [("--eta 1 --bound Lstar+10", 4_097), ("--rounds 3 --bound n*min(1,4097-N)", 4_097)]
    {
        let output = regretcheck(&format!("{HEDGE} {flags}"), "");
        assert_eq!(output.code, 1, "{flags}");
        assert!(output.json()["witness"]["setup"]["size"].as_u64() >= Some(least), "{flags}");
    }
}

#[test]
fn a_fixed_rate_is_named_and_can_be_varied() {
    let bound = "--rounds 100 --bound ln(N)/eta+sqrt(n*ln(N)/8)";
    let fixed = regretcheck(&format!("{HEDGE} {bound}"), "");
    assert!(fixed.code == 0 && notes(&fixed.json()).contains("--for 'eta in"), "{}", fixed.out);
    assert_eq!(regretcheck(&format!("{HEDGE} {bound} --for eta∈(0,10]"), "").code, 1);
}

#[test]
fn a_closest_case_in_the_last_round_suggests_more_rounds() {
    let hunt = "hunt hedge --loss linear --eta 1/100 --size 2 --bound ln(N)/eta+13 --cases 300";
    let report = regretcheck(&format!("{hunt} --json"), "").json();
    assert!(
        report["verdict"] == "holds" && notes(&report).contains("--rounds"),
        "{}",
        notes(&report)
    );
    assert_eq!(report["scope"]["rounds"][1], 10_000);
    assert_eq!(regretcheck(&format!("{hunt} --rounds 25000"), "").code, 1);
}

#[test]
fn a_rate_that_uses_the_best_loss_is_said_to_use_the_running_one() {
    let report =
        regretcheck(&format!("{HEDGE} --rounds 20 --eta 1/(1+Lstar) --bound n"), "").json();
    assert!(notes(&report).contains("running L*"), "{}", notes(&report));
}

#[test]
fn without_a_counterexample_the_headline_is_not_refuted() {
    let output = regretcheck("hunt hoeffding-regret --cases 100 --rounds 10", "");
    assert!(output.out.starts_with("hoeffding-regret: not refuted"), "{}", output.out);
}

#[test]
fn worst_goes_on_to_a_larger_ratio() {
    let ratio = |flag: &str| {
        let hunt = format!("{HEDGE} --eta 1 --size 2 --rounds 200 --bound 1{flag}");
        regretcheck(&hunt, "").json()["ratio"].as_f64().unwrap()
    };
    // Losses that alternate cost Hedge tanh(1/2)/4 a round, which is 23 in all.
    assert!(ratio("") < 2.0 && ratio(" --worst") > 20.0);
}

#[test]
fn greedy_keeps_its_digits_at_a_huge_rate() {
    let report =
        regretcheck("run greedy - --eta 1e15 --json", "a,b,y\n0,0,1\n1,0,1\n0,1,0\n").json();
    for end in ["lo", "hi"] {
        let regret: regretcheck::num::Number =
            report["regret"][end].as_str().unwrap().parse().unwrap();
        assert!((regret.to_f64() - 0.25).abs() < 1e-9, "{regret}");
    }
}
