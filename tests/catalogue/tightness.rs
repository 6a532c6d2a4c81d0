//! How tight each bound is, as a tested fact.

use regretcheck::claim::{Scope, Verdict};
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
        let ratio = stored_ratio(id);
        assert!(ratio >= 0.99 * known, "{id} reaches {ratio}");
        // A check that compared a side with itself would have the ratio 1 everywhere.
        assert!(*known > 0.98 || ratio < 1.0, "{id} is met with equality");
    }
}

#[test]
fn every_claim_has_a_stored_witness_with_a_ratio() {
    let statements = theorems::all().map(|claim| claim.about());
    for statement in statements.filter(|claim| claim.expected() == Verdict::Holds) {
        assert!(stored_ratio(statement.id) <= 1.0, "{}", statement.id);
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
