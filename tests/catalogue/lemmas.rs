//! The prover: on the catalogue's lemmas, on textbook ones, and on random formulas.

use std::cell::Cell;
use std::time::Duration;

use regretcheck::claim::Draw;
use regretcheck::proof::{Attempt, Certificate, Finding, Lemma};
use regretcheck::theorems;
use serde_json::Value;

#[path = "../support/random_lemmas.rs"]
mod random_lemmas;

/// Counts the search's calls in place of its time, so that a slow machine finds the same.
fn attempt(lemma: &Lemma, effort: usize) -> Attempt {
    let calls = Cell::new(0);
    lemma.prove(Duration::from_secs(3600), &|_| calls.replace(calls.get() + 1) < effort)
}

fn result(finding: &Finding) -> &'static str {
    match finding {
        Finding::Proved(_) => "proved",
        Finding::Refuted(_) => "refuted",
        _ => "unproved",
    }
}

/// From a row such as `ln(x) <= x | x in (0, 1] | x > 1/2`.
fn typed(row: &str) -> Lemma {
    let (claim, rest) = row.split_once(" | ").unwrap_or((row, ""));
    let parts = rest.split(" | ").filter(|part| !part.is_empty());
    let (ranges, hypotheses): (Vec<_>, Vec<_>) = parts.partition(|part| part.contains(" in "));
    Lemma::typed(claim, &ranges, &hypotheses).unwrap_or_else(|error| panic!("{error}"))
}

fn is_accepted(json: &str) -> bool {
    let outcomes = Certificate::read(json).and_then(|certificate| certificate.check());
    outcomes.is_ok_and(|outcomes| outcomes.iter().all(Result::is_ok))
}

#[test]
fn every_lemma_of_the_catalogue_has_a_certificate_that_reads_back() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/theorems/lemmas");
    let list = std::fs::read_to_string(format!("{folder}/mod.rs")).unwrap();
    for path in std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
        let name = path.file_stem().unwrap();
        assert!(name == "mod" || list.contains(&format!("{name:?}")), "{name:?} is not listed");
    }
    for lemma in theorems::lemmas() {
        let certificate = attempt(lemma, 100_000).certificate;
        let certificate = certificate.unwrap_or_else(|| panic!("{} is unproved", lemma.name()));
        assert!(is_accepted(&certificate.to_string()), "{}", lemma.name());
    }
}

#[test]
fn every_lemma_names_theorems_that_rest_on_it() {
    for lemma in theorems::lemmas() {
        assert!(!lemma.used_by().is_empty(), "{}", lemma.name());
        assert!(lemma.ids().all(|id| theorems::find(id).is_err()), "{}", lemma.name());
    }
}

#[test]
fn known_inequalities_get_their_known_results() {
    let rows = include_str!("../fixtures/lemmas.txt").lines();
    for (expected, row) in rows.filter_map(|row| row.split_once(" | ")) {
        let effort = if expected == "unproved" { 500 } else { 100_000 };
        assert_eq!(result(&attempt(&typed(row), effort).findings[0]), expected, "{row}");
    }
}

/// The certificate of a lemma, and the place of each of its steps.
fn certificate_of(row: &str) -> (Value, Vec<(String, usize)>) {
    let text = attempt(&typed(row), 100_000).certificate.unwrap().to_string();
    assert!(is_accepted(&text));
    let whole: Value = text.parse().unwrap();
    let goals = whole["proofs"][0]["goals"].as_array().unwrap().iter().enumerate();
    let places = goals.flat_map(|(goal, derivation)| {
        let steps = 0..derivation["steps"].as_array().unwrap().len();
        steps.map(move |step| (format!("/proofs/0/goals/{goal}/steps"), step))
    });
    (whole.clone(), places.collect())
}

#[test]
fn no_box_of_a_certificate_can_be_left_out() {
    let (whole, places) = certificate_of("ln(1+x) >= x - x^2 | x in [-1/2, inf)");
    assert!(places.len() > 5);
    for (steps, step) in places {
        let mut altered = whole.clone();
        let removed = altered.pointer_mut(&steps).unwrap().as_array_mut().unwrap().remove(step);
        // A rewriting stays on its box, and a proof may be right without it.
        assert!(removed["rule"] == "factor" || !is_accepted(&altered.to_string()), "{removed}");
    }
}

/// Each alteration is made in the whole certificate, so that its labels agree with its lemma and
/// only the arithmetic can reject it.
#[test]
fn a_proof_does_not_carry_over_to_a_false_neighbour() {
    for (row, old, new) in [
        ("ln(1+x) >= x - x^2 | x in [-17/25, 1]", "-17/25", "-69/100"),
        ("ln(1+x) >= x - x^2 | x in [-1/2, inf)", "x - x^2", "x - 0.77*x^2"),
        ("exp(x) <= 1 + x + (e-2)*x^2 | x in (-inf, 1]", "(e-2)", "0.718"),
        ("exp(-x) <= 1 - x + x^2/2 | x in [0, inf)", "x^2/2", "x^2/2.000001"),
        ("sqrt(x) <= (1+x)/2 | x in [0, 100]", "<=", "<"),
        ("2*a*b <= a^2 + b^2 | a in [-1, 1] | b in [-1, 1]", "2*a*b", "2.001*a*b"),
        ("x*y <= 1/4 | x in [0, 1] | y in [0, 1] | x + y <= 1", "y <= 1\\n", "y <= 1.001\\n"),
    ] {
        let text = certificate_of(row).0.to_string();
        assert!(text.contains(old), "{row}");
        assert!(!is_accepted(&text.replace(old, new)), "{row} with {new}");
    }
}

#[test]
fn no_point_refutes_a_random_lemma_that_was_proved() {
    let mut counts = [0; 3];
    for index in 0..100 {
        counts[random_lemmas::check(&mut Draw::seeded(0, "lemma", index)) as usize] += 1;
    }
    assert!(counts.iter().all(|count| *count >= 10), "proved, refuted, undecided: {counts:?}");
}

#[test]
fn the_checker_imports_nothing_from_the_search() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/proof/checker");
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let mut imports = text.lines().filter(|line| line.starts_with("use "));
        assert!(!text.contains("search::") && !imports.any(|line| line.contains("Interval")));
    }
}
