//! `prove`, and certificates as files.

use serde_json::{Value, json};

use crate::regretcheck;

const PROD: &str = "prove ln(1+x)>=x-x^2 --for x∈[-1/2,inf)";

fn fixture() -> Value {
    include_str!("../fixtures/format-1/certificate.json").parse().unwrap()
}

#[test]
fn a_proof_exits_0_and_its_certificate_replays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let proved = regretcheck(&format!("{PROD} --json --out {}", path.display()), "");
    let replayed = regretcheck(&format!("replay {} --json", path.display()), "");
    for output in [proved, replayed] {
        let report = output.json();
        assert_eq!((output.code, &report["verdict"]), (0, &json!("holds")), "{report}");
        assert_eq!(report["evidence"], "proof");
    }
}

#[test]
fn a_refutation_exits_1_with_a_point_that_fails() {
    let output = regretcheck("prove ln(1+x)>=x-x^2 --for x∈[-0.69,1] --json", "");
    let report = output.json();
    assert_eq!((output.code, &report["verdict"]), (1, &json!("violated")));
    assert_ne!(report["evidence"], "proof");
    let x = report["witness"]["for"]["x"].as_str().unwrap();
    let x = x.parse::<regretcheck::num::Number>().unwrap().to_f64();
    assert!(x >= -0.69 && x.ln_1p() < x - x * x, "{x}");
}

#[test]
fn a_side_without_a_value_exits_3_and_is_named() {
    let output = regretcheck("prove 0*ln(x)>=0 --for x∈[0,1]", "");
    assert_eq!(output.code, 3);
    assert!(output.out.contains("ln(x) has no value at x = 0"), "{}", output.out);
}

#[test]
fn an_undecided_claim_says_where_it_stuck_and_by_how_much() {
    // The square of x³ + x − 1, multiplied out, touches 0 at an irrational point near 0.6823.
    let claim = "x^6+2*x^4-2*x^3+x^2-2*x+1>0";
    let output = regretcheck(&format!("prove {claim} --for x∈[0,1] --seconds 2 --json"), "");
    let report = output.json();
    assert_eq!((output.code, &report["verdict"]), (3, &json!("undecided")));
    assert_ne!(report["evidence"], "proof");
    let left = &report["checks"][0]["remainder"];
    assert!(left["unproved"][0]["within"][0].as_str().unwrap().starts_with("x in "), "{left}");
    assert!(left["margin"]["lo"].as_str().unwrap().starts_with('-'), "{left}");
}

#[test]
fn hypotheses_that_no_point_meets_prove_nothing() {
    let output = regretcheck("prove x<=-1 --for x∈[0,1] --assume x>2 --json", "");
    assert_eq!((output.code, &output.json()["verdict"]), (3, &json!("not-applicable")));
}

#[test]
fn a_file_is_proved_only_if_all_its_claims_are() {
    let file = "setting lemma\r\nfor x in [0, 1]\r\nclaim a: x^2 <= x\r\nclaim b: x <= x^2\r\n";
    let output = regretcheck("prove - --json", file);
    let verdicts = [0, 1].map(|at| output.json()["checks"][at]["verdict"].clone());
    assert_eq!((output.code, verdicts), (1, [json!("holds"), json!("violated")]));
}

/// Lemmas whose truth turns on how they are read, each with whether it is true.
const READINGS: [(&str, bool); 16] = [
    ("let c = pi; for pi in [0,1]; claim c <= 1", false),
    ("let c = pi; for pi in [0,1]; claim c >= 3 + pi / 10", true),
    ("let c = π; let pi = 0; claim c <= 1", false),
    ("let c = pi; let d = c; for π in {0}; claim d <= 1", false),
    ("let pi = pi + 1; claim pi >= 4", true),
    ("let c = pi; for pi in [0,1]; for x in [0, c]; claim x <= 2", false),
    ("let c = pi; for pi in [0,1]; assume c > 3; claim pi <= 1/2", false),
    ("let c = pi; for pi in [0,1]; claim pi <= 1/2 when c > 3", false),
    ("assume pi > 3; for pi in [0,1]; claim pi <= 2", true),
    ("claim x <= 3/4; for x in [0,1]; assume x <= 1/2", true),
    ("for η in [0,1]; claim eta <= 1/2", false),
    ("for N in 2..9; claim N <= 8", false),
    ("let N = 3; claim N >= 2", true),
    ("for index in [2,3]; claim index >= 3/2", true),
    ("for x in [0,1]; for y in [0, x]; claim y <= x + 1/8", true),
    ("for x in {0}; claim x^x <= 1/2", false),
];

fn lemma(lines: &str) -> String {
    format!("setting lemma\n{}\n", lines.replace("; ", "\n"))
}

#[test]
fn a_name_means_what_it_meant_where_it_was_written() {
    for (lines, is_true) in READINGS {
        let output = regretcheck("prove -", &lemma(lines));
        assert_eq!(output.code, i32::from(!is_true), "{lines}: {}{}", output.out, output.err);
    }
}

#[test]
fn the_tester_reads_a_lemma_as_the_prover_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lemma.regret");
    let hunt = |lines| {
        std::fs::write(&path, lemma(lines)).unwrap();
        regretcheck(&format!("hunt {} --cases 300", path.display()), "")
    };
    for (lines, is_true) in READINGS {
        let output = hunt(lines);
        assert_eq!(output.code, i32::from(!is_true), "{lines}: {}{}", output.out, output.err);
    }
    for lines in [
        "for inf in [0,1]; claim inf <= 1",
        "let ones = 1; claim ones <= 1",
        "for e in [0,1]; claim e <= 1",
        "for N in 1..2; for N in 3..4; claim N >= 3",
        "for N in 1..9; claim N >= 5 for N in 5..9",
        "let c = x; for x in [0,1]; claim c <= 1",
        "setting experts; claim 0 <= 1",
    ] {
        assert_eq!(
            (regretcheck("prove -", &lemma(lines)).code, hunt(lines).code),
            (2, 2),
            "{lines}"
        );
    }
}

#[test]
fn what_is_no_number_for_the_tester_is_not_proved_as_one() {
    for lines in ["let c = N; for N in 2..3; claim c >= 2", "for x in [0,1]; claim x <= inf"] {
        regretcheck("prove -", &lemma(lines)).assert_refused(&["about numbers"]);
    }
    // Beside a vector, a free x is a vector too, and differs from its mean.
    let output =
        regretcheck("prove -", &lemma("let v = ones; for x in free; claim x <= sum(x * v) / N"));
    assert_eq!(output.code, 1);
}

#[test]
fn a_released_certificate_that_pi_is_at_most_1_is_rejected() {
    let output = regretcheck("replay tests/fixtures/format-1/false-certificate.json --json", "");
    assert_eq!((output.code, &output.json()["rejected"]), (1, &json!(true)));
}

#[test]
fn bad_lemmas_are_refused_with_their_cause() {
    let five = ["a", "b", "c", "d", "f"].map(|name| format!(" --for {name}∈[0,1]")).concat();
    regretcheck(&format!("prove a<=1{five}"), "").assert_refused(&["at most 4 variables"]);
    regretcheck("prove x<=y --for x∈[0,1]", "").assert_refused(&["unknown variable 'y'"]);
    regretcheck("prove x<=1 --for x∈[1,0]", "").assert_refused(&["no number lies"]);
    regretcheck("prove sum(x)<=1 --for x∈simplex", "").assert_refused(&["about numbers"]);
    regretcheck("prove pinsker --for p∈[0,1]", "").assert_refused(&["own ranges"]);
    regretcheck("prove hoeffding-lema", "").assert_refused(&["hoeffding-lemma"]);
}

#[test]
fn an_unknown_function_is_not_taken_for_a_product() {
    let output = regretcheck("prove erf(x)<=1 --for x∈[0,1]", "");
    output.assert_refused(&["unknown function 'erf'", "the nearest are exp"]);
    assert!(!output.err.contains("product"), "{}", output.err);
    regretcheck("prove η(x+1)<=1", "").assert_refused(&["a product is written eta * ("]);
}

#[test]
fn verify_keeps_what_is_proved_apart_from_what_is_tested() {
    let command = "verify prod-inequality worked-example";
    let report = regretcheck(&format!("{command} --json"), "").json();
    assert_eq!(report["lemmas"][0]["evidence"], "proof");
    assert_eq!(report["checks"].as_array().unwrap().len(), 1);
    let output = regretcheck(command, "");
    assert_eq!(output.code, 0);
    assert!(output.out.contains("1 of 1 lemma proved for all values.\n1 of 1 claim as expected"));
}

#[test]
fn a_certificate_of_format_1_is_accepted() {
    let output = regretcheck("replay tests/fixtures/format-1/certificate.json --json", "");
    assert_eq!((output.code, &output.json()["evidence"]), (0, &json!("proof")));
    let mut later = fixture();
    later["format"] = json!(3);
    regretcheck("replay -", &later.to_string()).assert_refused(&["format 1 and 2, not 3"]);
}

#[test]
fn an_altered_certificate_is_rejected() {
    let with_text = |old: &str, new: &str| {
        let mut altered = fixture();
        assert!(altered["lemma"].as_str().unwrap().contains(old));
        altered["lemma"] = altered["lemma"].as_str().unwrap().replace(old, new).into();
        altered
    };
    let mut short = fixture();
    short["proofs"][0]["goals"][0]["steps"].as_array_mut().unwrap().pop();
    let wider = with_text("[-1/2, inf)", "[-3/4, inf)");
    for altered in [short, wider, with_text("x - x^2", "x - x^2 / 2")] {
        let output = regretcheck("replay - --json", &altered.to_string());
        let report = output.json();
        assert_eq!((output.code, &report["rejected"]), (1, &json!(true)), "{report}");
        assert!(!output.out.contains("\"proof\""), "{report}");
    }
}
