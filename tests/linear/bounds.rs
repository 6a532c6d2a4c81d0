use regretcheck::adversary::{Draw, linear as cases};
use regretcheck::claim::{Evidence, Scope, Verdict};
use regretcheck::engine::linear::{Judged, assess, judge_mistakes};
use regretcheck::engine::verify::{Plan, verify};
use regretcheck::setting::linear::*;
use regretcheck::theorems;

use super::{kernel, p_norm, sequence, vector, winnow};

pub(super) fn find<'a>(bounds: &'a [Judged], id: &str) -> &'a Judged {
    bounds.iter().find(|bound| bound.statement.id == id).unwrap_or_else(|| panic!("no {id}"))
}

pub(super) fn rhs(bounds: &[Judged], id: &str) -> f64 {
    find(bounds, id).outcome.sides.as_ref().unwrap().rhs.approx()
}

#[test]
fn each_bound_has_the_value_of_its_formula() {
    // With u = (2, 0): margins 2, 1 and −1, so D = 2. X∞ = 1, X₂ = √2 and X₄ = 2^(1/4).
    let (rows, ln2, root2) = (["1 1 +", "1/2 -1 +", "1/2 0 -"], 2f64.ln(), 2f64.sqrt());
    let (a, tuned) = (3f64.sqrt() * root2.sqrt() * 2.0, 4.0 * ln2);
    for (algorithm, id, expected) in [
        (Algorithm::Perceptron, "perceptron-mistakes", 2.0 + 8.0 + 4.0),
        (p_norm("4"), "p-norm-mistakes", 2.0 + a * a + a * root2),
        (winnow("1/2"), "winnow-mistakes", (2.0 + 4.0 * ln2) / 0.5),
        (winnow("tuned"), "winnow-tuned", 2.0 + tuned + (tuned * tuned + 4.0 * tuned).sqrt()),
        (winnow("tuned"), "winnow-mistakes", 2.0 + tuned + (tuned * tuned + 4.0 * tuned).sqrt()),
    ] {
        let case = sequence(algorithm, &rows).against(Comparator::Weights(vector("2 0")));
        let found = rhs(&assess(case).unwrap().bounds, id);
        assert!((found - expected).abs() < 1e-9, "{id}: {found} for {expected}");
    }
    // f = (1 + x₁)²/4 has ‖f‖² = 1/4 and margins 1, 9/16 and −9/16, so D = 2; κ = 9.
    let f = Comparator::Expansion(vec![("1/4".parse().unwrap(), vector("1 0"))]);
    let bounds = assess(sequence(kernel("poly:2"), &rows).against(f)).unwrap().bounds;
    assert!((rhs(&bounds, "kernel-mistakes") - (2.0 + 2.25 + 1.5 * root2)).abs() < 1e-9);
}

#[test]
fn orthonormal_instances_give_an_exact_equality_without_a_comparator() {
    for size in [1, 2, 7, 30] {
        let data = cases::orthonormal(&mut Draw::seeded(2, "orthonormal", 0), size);
        let case = Sequence::new(Setup::new(Algorithm::Perceptron, size), data.examples);
        let bounds = assess(case).unwrap().bounds;
        let outcome = &find(&bounds, "perceptron-convergence").outcome;
        assert_eq!((outcome.verdict, outcome.evidence), (Verdict::Holds, Evidence::Exact));
        assert_eq!(outcome.sides.as_ref().unwrap().rhs.exact(), Some(&size.into()));
    }
}

#[test]
fn the_search_finds_a_known_widest_margin() {
    // The nearest point of the hull of y·x is (1, 0), so γ = 1, and X² = 109.
    let case = sequence(Algorithm::Perceptron, &["1 2 +", "-1 7 -", "10 3 +"]);
    let found = rhs(&assess(case).unwrap().bounds, "perceptron-convergence");
    assert!((109.0..109.01).contains(&found), "{found}");
}

#[test]
fn the_search_is_at_least_as_good_as_the_planted_target() {
    let algorithms = [
        (Algorithm::Perceptron, "perceptron-mistakes"),
        (p_norm("5"), "p-norm-mistakes"),
        (winnow("1/20"), "winnow-mistakes"),
        (winnow("tuned"), "winnow-tuned"),
    ];
    for (seed, (algorithm, id)) in (0..12).zip(algorithms.into_iter().cycle()) {
        let data = cases::separable(&mut Draw::seeded(seed, "planted", 0), (8, 2), 600, 2, true);
        let mut case = data.for_classifier(algorithm);
        case.rounds.iter_mut().step_by(40).for_each(|example| example.y = -example.y);
        case.setup.signed = id.starts_with("winnow");
        let planted = rhs(&assess(case.clone()).unwrap().bounds, id);
        case.comparator = None;
        let found = rhs(&assess(case).unwrap().bounds, id);
        assert!(found <= planted * 1.001, "{id}: {found} against {planted}");
    }
}

#[test]
fn every_generated_case_is_assessed_without_its_comparator() {
    for seed in 0..120 {
        let mut case = cases::any_classifier(&mut Draw::seeded(seed, "assess", 0));
        case.comparator = None;
        let bounds = assess(case.clone()).unwrap_or_else(|e| panic!("{e}: {case:?}")).bounds;
        let verdicts: Vec<Verdict> = bounds.iter().map(|bound| bound.outcome.verdict).collect();
        let is_fine =
            |verdict: &Verdict| matches!(verdict, Verdict::Holds | Verdict::NotApplicable);
        assert!(
            verdicts.contains(&Verdict::Holds) && verdicts.iter().all(is_fine),
            "{verdicts:?} {case:?}"
        );
    }
}

#[test]
fn no_bound_is_worse_than_the_number_of_rounds() {
    for rows in [["1e400 1 +", "1e-400 -1 -", "-1e300 3 -"], ["1 0 +", "1 0 -", "0 0 +"]] {
        let bounds = assess(sequence(Algorithm::Perceptron, &rows)).unwrap().bounds;
        assert_eq!(rhs(&bounds, "perceptron-mistakes"), 3.0);
        assert!(find(&bounds, "perceptron-mistakes").outcome.vacuous);
    }
}

#[test]
fn a_learner_that_never_learns_violates_every_bound() {
    for algorithm in [Algorithm::Perceptron, p_norm("3"), winnow("1"), kernel("gaussian:1")] {
        let mut case = sequence(algorithm, &["1 -1 +", "-1 -1 -"]);
        (case.setup.passes, case.setup.signed) = (100, true);
        let verdicts = |is_rounded| {
            let bounds = judge_mistakes(case.clone(), (0..200).collect(), is_rounded);
            let mut verdicts: Vec<Verdict> =
                bounds.iter().map(|bound| bound.outcome.verdict).collect();
            verdicts.dedup();
            verdicts
        };
        assert_eq!(verdicts(false), [Verdict::Violated], "{}", case.setup);
        assert_eq!(verdicts(true), [Verdict::NotApplicable]);
    }
}

#[test]
fn hypotheses_that_are_missed_are_not_passes() {
    for (algorithm, u, id) in [
        (p_norm("3/2"), "1 0", "p-norm-mistakes"),
        (winnow("2"), "1 0", "winnow-mistakes"),
        (winnow("1/2"), "1 -1", "winnow-mistakes"),
        (Algorithm::Perceptron, "0 1", "perceptron-convergence"),
    ] {
        let case = sequence(algorithm, &["1 0 +"]).against(Comparator::Weights(vector(u)));
        assert_eq!(find(&assess(case).unwrap().bounds, id).outcome.verdict, Verdict::NotApplicable);
    }
}

#[test]
fn every_claim_fails_once_its_right_side_is_cut() {
    let entries =
        theorems::slide_groups().iter().find(|group| group.name == "linear").unwrap().entries;
    for claim in entries.iter().filter(|claim| claim.about().expected() == Verdict::Holds) {
        // Its right side is 0, which no factor changes.
        if claim.about().id != "linear-blackwell" {
            // No stored case of winnow-tuned comes closer than 0.967.
            let cut = if claim.about().id == "winnow-tuned" { "0.96" } else { "0.98" };
            let plan = Plan::new(1).cases(20).scope(Scope::scaled(cut.parse().unwrap()));
            let plan = plan.stored(theorems::witnesses(claim.about().id));
            let verdict = verify(*claim, &plan, &()).check.verdict;
            assert_eq!(verdict, Verdict::Violated, "{}", claim.about().id);
        }
    }
    // A learner that never learns errs again where the Perceptron's score is 1.
    let twice = r#"{"format": 1, "claim": "linear-blackwell", "setup": {"algorithm": "perceptron", "size": 1},
        "rounds": [{"x": ["1"], "y": "1"}, {"x": {"0": "1"}, "y": 1}]}"#;
    let wrong = Scope::mutated(regretcheck::claim::Mutation::NeverLearns);
    let outcome = theorems::read_witness(twice).unwrap().decide(&wrong);
    assert_eq!((outcome.verdict, outcome.sides.unwrap().round), (Verdict::Violated, Some(2)));
}

#[test]
fn malformed_witnesses_are_refused() {
    for (setup, rest, cause) in [
        (r#""size": 2"#, r#""rounds": [{"x": ["1"], "y": "1"}]"#, "round 1 must have 2"),
        (r#""size": 1"#, r#""rounds": [{"x": {"1": "1"}, "y": "1"}]"#, "round 1 must have 1"),
        (r#""size": 1"#, r#""rounds": [{"x": ["1"], "y": "0"}]"#, "a label is -1 or 1"),
        (r#""size": 1"#, r#""rounds": [], "mistakes": [1]"#, "rising order"),
        (r#""size": 1"#, r#""rounds": [], "expansion": []"#, "does not fit"),
        (r#""size": 1, "eta": "1""#, r#""rounds": []"#, "with winnow"),
        (r#""size": 0"#, r#""rounds": []"#, "number of features"),
        (r#""size": 1, "passes": 9999999999"#, r#""rounds": [{"x": ["1"], "y": "1"}]"#, "limit"),
    ] {
        let text = format!(
            r#"{{"format": 1, "claim": "perceptron-mistakes", "setup": {{"algorithm": "perceptron", {setup}}}, {rest}}}"#
        );
        let message = theorems::read_witness(&text).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
