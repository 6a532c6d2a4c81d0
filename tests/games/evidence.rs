//! The trees, programmes and simulations against closed forms, and against bounds cut down.

use regretcheck::claim::{Draw, Entry, Evidence, Mutation, Outcome, Scope, Verdict};
use regretcheck::engine::verify::{Plan, verify};
use regretcheck::theorems;
use serde_json::{Value, json};

use crate::number;

fn read(claim: &str, mut case: Value) -> Result<regretcheck::claim::Trial<'static>, String> {
    (case["format"], case["claim"]) = (json!(1), json!(claim));
    theorems::read_witness(&case.to_string())
}

fn decide(claim: &str, case: Value) -> Outcome {
    read(claim, case).unwrap().decide(&Scope::default())
}

#[track_caller]
fn assert_lhs(outcome: Outcome, expected: f64) {
    let lhs = outcome.sides.unwrap().lhs;
    assert!(
        (lhs.approx() - expected).abs() < 1e-11 && lhs.width() < 1e-10,
        "{lhs:?} is not {expected}"
    );
}

fn pennies(horizon: usize, opponent: Value, method: Value, parameters: Value) -> Value {
    let losses = [["1", "0"], ["0", "1"]];
    json!({"horizon": horizon, "losses": losses, "opponent": opponent, "method": method, "parameters": parameters})
}

#[test]
fn a_tree_finds_the_mean_regret_and_the_worst_opponent() {
    // Action 0 always loses. It is drawn with probability 1/2, and then 1/5 if it was drawn before.
    let exp3 =
        |opponent| decide("exp3", pennies(2, opponent, json!("tree"), json!({"eta": "ln(2)"})));
    assert_lhs(exp3(json!({"cycle": [0]})), 0.5 + (0.2 + 0.5) / 2.0);
    assert_lhs(exp3(json!("worst")), 0.85);
    // Now the loss follows the last draw, and only after a draw of action 0 does that one lose twice.
    assert_lhs(exp3(json!({"against-last": [0, 1]})), 0.5 + (0.2 - 0.5) / 2.0);

    // With m/n = 1/2 the first round is seen half the time.
    let case = pennies(2, json!({"cycle": [0]}), json!("tree"), json!({"budgets": [1]}));
    let after_query = 1.0 / (1.0 + f64::exp(f64::sqrt(8.0 * f64::ln(2.0))));
    assert_lhs(decide("label-efficient-mean", case), 0.5 + (after_query + 0.5) / 2.0);
}

#[test]
fn the_programme_and_the_tree_find_one_tail() {
    // At n = 4 and δ = 0.7 the bound is 2.61, so only a loss of 4 against 1 breaks it.
    let hannan = |method| {
        decide(
            "hannan",
            pennies(4, json!({"cycle": [0, 1, 0, 0]}), method, json!({"delta": "0.7"})),
        )
    };
    let behind = |t: f64| 1.0 / (1.0 + f64::exp(f64::sqrt(8.0 * f64::ln(2.0) / t)));
    let all_lost = 0.5 * (1.0 - behind(2.0)) * 0.5 * behind(4.0);
    assert_lhs(hannan(json!("tree")), all_lost);
    assert_lhs(hannan(json!("programme")), all_lost);
}

#[test]
fn a_simulation_is_decided_only_outside_its_confidence_limits() {
    let case = |method| pennies(12, json!({"against-last": [0, 0]}), method, json!({}));
    let exact = decide("exp3", case(json!("tree")));
    let trial = read("exp3", case(json!({"simulation": {"seed": 3, "runs": 20_000}}))).unwrap();
    let verdict = |cut: f64| {
        let outcome =
            trial.decide(&Scope::scaled(number(&(exact.ratio.unwrap() * cut).to_string())));
        assert_eq!(outcome.evidence, Evidence::Statistical);
        outcome.verdict
    };
    assert_eq!(
        [1.3, 1.0, 0.7].map(verdict),
        [Verdict::Holds, Verdict::Undecided, Verdict::Violated]
    );

    // With no failure at all it takes 270 runs to bring the binomial limit under 1/20.
    let sampled = |runs: usize| {
        let method = json!({"simulation": {"seed": 3, "runs": runs}});
        decide("exp3p", pennies(300, json!({"cycle": [0]}), method, json!({"delta": "1/20"})))
            .verdict
    };
    assert_eq!([269, 270].map(sampled), [Verdict::Undecided, Verdict::Holds]);
}

#[test]
fn each_method_refutes_a_learner_that_moves_toward_what_loses() {
    let runs = |runs: usize| json!({"simulation": {"seed": 7, "runs": runs}});
    let doubling = Vec::from_iter((1..=9).map(|k| 1 << k));
    for (claim, rounds, method, budgets) in [
        ("hannan", 8, json!("tree"), vec![]),
        ("hannan", 200, json!("programme"), vec![]),
        ("hannan", 200, runs(60), vec![]),
        ("label-efficient", 1_022, runs(60), vec![100]),
        ("label-efficient-mean", 6, json!("tree"), vec![3]),
        ("label-efficient-mean", 100, runs(2_000), vec![10]),
        ("label-efficient-rate", 1_022, runs(60), doubling),
        ("partial-monitoring", 3_000, runs(30), vec![]),
        ("partial-monitoring-mean", 500, runs(300), vec![]),
        ("exp3", 8, json!("tree"), vec![]),
        ("exp3-auer", 100, runs(500), vec![]),
        ("exp3p", 1_000, runs(30), vec![]),
    ] {
        let evidence = if method.is_object() { Evidence::Statistical } else { Evidence::Interval };
        let parameters = json!({"delta": "1/2", "budgets": budgets});
        let trial =
            read(claim, pennies(rounds, json!({"cycle": [0]}), method, parameters)).unwrap();
        let right = trial.decide(&Scope::default());
        assert_eq!((right.verdict, right.vacuous), (Verdict::Holds, false), "{claim}: {right:?}");
        let wrong = trial.decide(&Scope::mutated(Mutation::WrongSign));
        assert_eq!((wrong.verdict, wrong.evidence), (Verdict::Violated, evidence), "{claim}");
    }
}

#[test]
fn a_long_contest_of_the_first_release_opens_whole() {
    let runs = json!({"simulation": {"seed": u64::MAX, "runs": 2}});
    let long = pennies(1_000_000, json!({"cycle": [0, 1, 1]}), runs, json!({"eta": 1}));
    let witness = read("exp3", long).unwrap().witness();
    assert_eq!(witness.get("setup").unwrap()["rounds"], 1_000_000);
    assert_eq!(theorems::read_witness(&witness.to_string()).unwrap().witness(), witness);

    let budgets = |budgets: Value| {
        let parameters = json!({"delta": "1/2", "budgets": budgets});
        decide("label-efficient-rate", pennies(3, json!("worst"), json!("tree"), parameters))
            .verdict
    };
    assert_eq!(budgets(json!(vec![2; 30])), Verdict::Holds);
    assert_eq!([json!([2]), json!([3, 1])].map(budgets), [Verdict::NotApplicable; 2]);
    let without_delta = pennies(2, json!("worst"), json!("tree"), json!({}));
    assert_eq!(decide("hannan", without_delta).verdict, Verdict::NotApplicable);
}

/// The outcome of a file's one claim on matching pennies.
fn of_file(text: &str, rounds: usize, reply: Value, method: Value) -> Outcome {
    let outcomes = json!([{"losses": [1, 0]}, {"losses": [0, 1]}]);
    decide(
        "mine",
        json!({
            "file": format!("setting bandit\n{text}\n"),
            "setup": {"algorithm": "mine", "size": 2, "rounds": rounds},
            "opponent": {"outcomes": outcomes, "reply": reply},
            "method": method,
        }),
    )
}

/// After a fair draw it keeps to that action. So its mean loss is t/2 on any fixed losses, and an
/// opponent that has seen the draw makes it t − 1/2.
const STUBBORN: &str = "state last = ones\nplay last\nupdate last = a\n";

#[test]
fn only_an_adaptive_claim_faces_an_opponent_that_sees_the_draws() {
    let verdict = |claim: &str, reply| {
        of_file(&format!("{STUBBORN}claim mine: {claim}"), 3, reply, json!("tree")).verdict
    };
    let half = "loss <= t / 2 in the mean";
    assert_eq!(verdict(half, json!({"cycle": [0, 1]})), Verdict::Holds);
    assert_eq!(verdict(half, json!("worst")), Verdict::NotApplicable);
    for (claim, expected) in [
        ("loss <= t - 1/2 in the mean", Verdict::Holds),
        ("loss <= t - 1/2 - (t - 1) * (t - 2) * 1e-30 in the mean", Verdict::Violated),
        ("loss >= 1/2 in the mean", Verdict::Holds),
        ("loss = t - 1/2 in the mean", Verdict::Undecided),
        ("loss < t with probability 1/2", Verdict::Holds),
        ("loss <= 1 with probability 1/100", Verdict::Violated),
    ] {
        assert_eq!(verdict(&format!("{claim}\nadaptive"), json!("worst")), expected, "{claim}");
    }
}

#[test]
fn verify_finds_the_opponent_that_breaks_an_adaptive_claim() {
    let verdict = |remark: &str| {
        let claim = "claim loss <= 0.6 * t when t <= 3 in the mean";
        let text =
            format!("setting bandit\nfor N in 2..2\nfor l in simplex\n{STUBBORN}{claim}\n{remark}");
        let file = regretcheck::language::TheoremFile::parse("mine", &text).unwrap();
        let claim = &file.registered().claims[0];
        let generated = (0..24).map(|index| claim.generated(&mut Draw::seeded(0, "mine", index)));
        generated.filter(|trial| trial.steer() > Some(1.2)).any(|trial| {
            trial.witness().get("opponent").is_some()
                && trial.decide(&Scope::default()).verdict == Verdict::Violated
        })
    };
    assert_eq!(["", "adaptive"].map(verdict), [false, true]);
}

#[test]
fn a_file_gets_a_tree_past_the_usual_size() {
    // Thirteen fair draws all lose with probability 1/8192.
    let verdict = |odds: &str| {
        let text = format!("play ones\nclaim mine: loss < 13 with probability 1 - {odds}");
        let outcome = of_file(&text, 13, json!({"cycle": [0]}), json!("tree"));
        assert_ne!(outcome.evidence, Evidence::Statistical);
        outcome.verdict
    };
    assert_eq!(["1/8191", "1/8193"].map(verdict), [Verdict::Holds, Verdict::Violated]);
}

#[test]
fn a_mean_is_decided_beyond_a_path_whose_probability_underflows() {
    // The second draw of the bad action adds some e²⁰⁰ to its estimate.
    let verdict = |bound: &str| {
        let text = format!(
            "state sums = zeros\nplay softmax(-100 * sums)\nupdate sums = sums + a * h / w\n\
             claim mine: loss <= {bound} in the mean"
        );
        of_file(&text, 6, json!({"cycle": [0]}), json!("tree")).verdict
    };
    // It draws that action until it first has, so its mean loss is just over 1 − 2⁻⁶ = 0.984375.
    assert_eq!(["0.9844", "0.9843"].map(verdict), [Verdict::Holds, Verdict::Violated]);
}

#[test]
fn bernstein_meets_its_closed_forms() {
    let walk = |sum, variance| {
        decide("bernstein", json!({"grid": 1, "steps": [[1, 1]], "sum": sum, "variance": variance}))
    };
    assert_eq!((walk("1", "1").ratio.unwrap() * 100.0).round(), 73.0);
    // By reflection, a walk of 10 steps reaches 4 with probability P(S ≥ 4) + P(S > 4).
    assert_lhs(walk("3.5", "10.9"), (176.0 + 56.0) / 1024.0);
}

#[test]
fn the_worst_learner_fails_average_risk_about_half_as_often_as_it_may() {
    let worst = |horizon, grid| {
        decide(
            "average-risk",
            json!({"method": {"programme": {"horizon": horizon, "grid": grid, "delta": "0.05"}}}),
        )
    };
    let outcome = worst(150, 20);
    let failure = outcome.sides.as_ref().unwrap().lhs.clone();
    assert_eq!((outcome.verdict, outcome.evidence), (Verdict::Holds, Evidence::Interval));
    assert!(
        failure.lo().unwrap() > &number("0.02") && failure.hi().unwrap() < &number("0.05"),
        "{failure}"
    );
    // With risks of 0, 1/2 and 1, the one way past ln 40 = 3.69 is eight halves and no mistake.
    assert_lhs(worst(8, 2), 1.0 / 256.0);
}

#[test]
fn the_sums_over_samples_meet_their_closed_forms() {
    let rare =
        json!({"horizon": 1000, "delta": "1/20", "weights": [997, 3], "errs": [[false, true]]});
    assert_lhs(decide("finite-class", rare), f64::powi(0.997, 1000));
    let printed = decide(
        "average-risk-as-printed",
        json!({"horizon": 2, "risk": "3/4", "c": "1e9", "delta": "1/20"}),
    );
    assert_eq!(printed.verdict, Verdict::Violated);
    assert_eq!(printed.sides.unwrap().lhs.exact(), Some(&number("3/8")));
}

#[test]
fn selection_is_vacuous_below_338_examples() {
    let is_vacuous = |horizon: usize| {
        let setup = json!({"algorithm": "perceptron", "size": 1, "tie": "plus"});
        let support = json!({"setup": setup, "rounds": [{"x": ["1"], "y": "1"}]});
        let training = json!({"horizon": horizon, "weights": [1], "support": support});
        decide(
            "ensemble-selection",
            json!({"seed": 0, "runs": 270, "delta": "0.05", "training": training}),
        )
        .vacuous
    };
    assert_eq!([337, 338].map(is_vacuous), [true, false]);
}

#[test]
fn every_bound_fails_when_it_is_cut_down() {
    for (id, scale) in [
        ("game-value", "0.9"),
        ("hannan", "0.2"),
        ("label-efficient", "0.1"),
        ("label-efficient-mean", "0.8"),
        ("label-efficient-rate", "0.02"),
        ("partial-monitoring", "0.03"),
        ("partial-monitoring-mean", "0.1"),
        ("exp3", "0.5"),
        ("exp3p", "0.1"),
        ("exp3-auer", "0.5"),
        ("risk-martingale", "0.9"),
        ("bernstein", "0.9"),
        ("average-risk", "0.3"),
        ("ensemble-selection", "0.4"),
        ("finite-class", "0.9"),
    ] {
        let fails = |trial: &regretcheck::claim::Trial| {
            trial.decide(&Scope::scaled(number(scale))).verdict == Verdict::Violated
        };
        assert!(theorems::find(id).unwrap().landmark_trials().iter().any(fails), "{id}");
    }
}

#[test]
fn vacuous_cases_are_counted_apart() {
    let plan = Plan::new(1).cases(5).stored(theorems::witnesses("exp3p"));
    let result = verify(theorems::find("exp3p").unwrap(), &plan, &());
    // Three hard cases and the stored witness join the five that are generated.
    assert_eq!((result.cases, result.vacuous_cases, result.check.vacuous), (9, 1, false));
}

#[test]
fn malformed_and_oversized_cases_are_refused() {
    let contest = |horizon, opponent, method| pennies(horizon, opponent, method, json!({}));
    let runs = |runs: u64| json!({"simulation": {"seed": 0, "runs": runs}});
    for (claim, case, cause) in [
        ("exp3", contest(11, json!("worst"), json!("tree")), "limit"),
        ("exp3", contest(0, json!("worst"), json!("tree")), "horizon"),
        ("exp3", contest(5, json!("worst"), runs(100)), "only a tree"),
        ("exp3", contest(5, json!({"cycle": [2]}), json!("tree")), "outcomes from 0 to 1"),
        ("exp3", contest(5, json!({"against-last": [0]}), json!("tree")), "each action"),
        ("exp3", contest(1_000_000, json!({"cycle": [0]}), runs(1_000_000)), "limit"),
        ("hannan", contest(100_000, json!({"cycle": [0]}), json!("programme")), "limit"),
        (
            "bernstein",
            json!({"grid": 1, "steps": [[2, 1]], "sum": "1", "variance": "1"}),
            "from 1 to the grid",
        ),
        (
            "bernstein",
            json!({"grid": 1, "steps": [[1, 1]], "sum": "1", "variance": "1e99"}),
            "limit",
        ),
        (
            "average-risk",
            json!({"method": {"programme": {"horizon": 9999, "grid": 20, "delta": "0.1"}}}),
            "limit",
        ),
        (
            "finite-class",
            json!({"horizon": 9999, "delta": "0.1", "weights": [1, 1, 1, 1], "errs": [[true, true, true, true]]}),
            "limit",
        ),
        (
            "finite-class",
            json!({"horizon": 9, "delta": "0.1", "weights": [0], "errs": [[true]]}),
            "positive",
        ),
        ("game-value", json!({"losses": [["1"]], "path": [[0, 1]], "self_play": 0}), "cells"),
    ] {
        let message = read(claim, case).unwrap_err();
        assert!(message.contains(cause), "{claim}: {message}");
    }
}
