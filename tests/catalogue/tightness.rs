//! How tight each bound is, as a tested fact; and so each check is shown able to fail.

use regretcheck::claim::{Evidence, Scope, Verdict};
use regretcheck::num::Number;
use regretcheck::theorems;

/// Ratios that are known to be reachable, from constructions made without this code.
const KNOWN: &[(&str, f64)] = &[
    ("no-free-lunch", 1.0),
    ("potential-inversion", 1.0),
    ("taylor-potential", 1.0),
    ("polynomial-regret", 0.53),
    ("polynomial-tuned", 0.39),
    ("exponential-regret", 0.99),
    ("exponential-tuned", 0.60),
    ("hoeffding-regret", 0.989),
    ("anytime-regret", 0.73),
    ("anytime-sharp", 0.98),
    ("small-loss-regret", 0.999),
    ("lower-bound", 1.0),
    ("mixable-square", 0.99),
    ("mixable-entropy", 1.0),
    ("hinge-dominates", 1.0),
    ("p-norm-potential", 1.0),
    ("p-norm-mistakes", 1.0),
    ("perceptron-mistakes", 1.0),
    ("perceptron-convergence", 1.0),
    ("log-sum", 1.0),
    ("winnow-mistakes", 0.92),
    ("winnow-tuned", 0.96),
    ("sparse-target", 1.0),
    ("kernel-mistakes", 1.0),
    ("bernstein", 0.73),
];

fn stored_ratio(id: &str) -> f64 {
    let trial = theorems::tightest(id).unwrap_or_else(|| panic!("{id} has no stored witness"));
    trial.decide(&Scope::default()).ratio.unwrap_or_else(|| panic!("{id} has no ratio"))
}

#[test]
fn the_stored_witnesses_reach_the_known_ratios() {
    for (id, known) in KNOWN {
        assert!(stored_ratio(id) >= 0.99 * known, "{id} reaches {}", stored_ratio(id));
    }
}

#[test]
fn every_bound_is_refuted_when_it_is_cut_to_just_under_its_best_ratio() {
    let statements = theorems::all().map(|claim| claim.about());
    for id in statements.filter(|claim| claim.expected() == Verdict::Holds).map(|claim| claim.id) {
        let (trial, ratio) = (theorems::tightest(id).unwrap(), stored_ratio(id));
        let cut =
            |share: f64| trial.decide(&Scope::scaled(Number::from_f64(ratio * share).unwrap()));
        let mut outcome = cut(0.999);
        // A simulation's ratio is its upper confidence limit, and only the lower one can refute.
        if (outcome.evidence, outcome.verdict) == (Evidence::Statistical, Verdict::Undecided) {
            outcome = cut(0.1);
        }
        assert_eq!(outcome.verdict, Verdict::Violated, "{id}: {outcome:?}");
    }
}

#[test]
fn the_mistake_bounds_are_met_with_equality_where_they_are_not_vacuous() {
    for id in
        ["perceptron-mistakes", "p-norm-mistakes", "perceptron-convergence", "kernel-mistakes"]
    {
        let outcome = theorems::tightest(id).unwrap().decide(&Scope::default());
        assert!(outcome.is_tight && !outcome.vacuous, "{id}: {outcome:?}");
    }
}
