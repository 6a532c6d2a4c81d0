use regretcheck::claim::Verdict::{Error, Holds, NotApplicable, Undecided, Violated};
use regretcheck::claim::{Evidence, Scope};
use regretcheck::language::TheoremFile;

use super::{TREE, outcome, outcome_in, text, verdicts};
use crate::number;

#[test]
fn each_path_gets_a_certified_verdict() {
    for (claim, verdict) in [
        ("h < 1", Violated),
        ("h / 10^12 <= 1 / 10^13", Violated),
        ("h + 1 / 10^30 <= 1", Violated),
        ("h <= 1", Holds),
        ("floor(s) >= floor(t / 10)", Holds),
        ("s = t / 10", Holds),
        ("a[1] >= 0.9 or a[2] >= 0.9", Holds),
    ] {
        let lines = format!(
            "state s = 0; play ones; update s = s + 0.1; claim {claim} with probability 0.9"
        );
        assert_eq!(verdicts(&lines, ["1", "1"]), [verdict; 2], "{claim}");
        assert_eq!(outcome(&lines, ["1", "1"], 50).verdict, verdict, "{claim}");
    }
}

#[test]
fn a_short_simulation_takes_the_branches_of_the_learner() {
    // In doubles ten tenths are less than 1.
    let lines = "state s = 0; play if(s * 10 >= t - 1, [1, 0], [0, 1]); update s = s + 0.1; \
                 claim loss <= 0 with probability 0.9";
    assert_eq!(verdicts(lines, ["0", "1"]), [Holds; 2]);
}

#[test]
fn a_long_simulation_says_if_it_plays_in_doubles() {
    let claim = |bound| {
        format!(
            "state est = zeros; play softmax(-est); update est = est + a * h / (w + 1/10); \
             claim loss <= {bound} with probability 1/2"
        )
    };
    for (bound, verdict) in [("t", Holds), ("t / 2", Violated)] {
        let found = outcome(&claim(bound), ["1", "1"], 200);
        assert_eq!((found.verdict, found.evidence), (verdict, Evidence::Statistical));
        assert!(found.rounded_from.is_some());
        assert!(found.sides.unwrap().inequality.contains("plays in doubles"));
    }
    let coin = outcome("play ones; claim loss <= t with probability 1/2", ["1", "1"], 200);
    assert_eq!((coin.verdict, coin.rounded_from), (Holds, None));
}

#[test]
fn the_limits_enclose_the_probability() {
    let lines = "play ones; claim loss <= 1 when t = 2 with probability 1/2";
    let found = outcome(lines, ["0", "1"], TREE + 1);
    let lhs = found.sides.unwrap().lhs;
    assert!(found.verdict == Holds && lhs.contains(&number("1/4")) && lhs.width() < 0.3, "{lhs}");
}

#[test]
fn an_open_path_counts_against_both_verdicts() {
    // The second action has a chance of 1/4, and then the side has no value.
    let claim = |bound, probability| {
        format!(
            "play [3, 1]; claim sqrt(a[1] - 1/2) <= {bound} when t = 1 with probability {probability}"
        )
    };
    assert_eq!(verdicts(&claim(1, "1/2"), ["1", "1"]), [Holds; 2]);
    assert_eq!(verdicts(&claim(1, "0.95"), ["1", "1"]), [Undecided; 2]);
    assert_eq!(verdicts(&claim(0, "1/2"), ["1", "1"]), [Violated; 2]);
    assert_eq!(verdicts(&claim(0, "0.05"), ["1", "1"]), [Undecided; 2]);
    let reason = outcome(&claim(1, "0.95"), ["1", "1"], TREE + 1).reason.unwrap();
    assert!(reason.contains("no value in round 1"), "{reason}");
}

#[test]
fn a_missed_hypothesis_ends_only_its_own_path() {
    let claim = |assumed, claimed| {
        format!("play ones; assume {assumed}; claim {claimed} with probability 0.9")
    };
    assert_eq!(verdicts(&claim("t > 1 or h = 0", "loss < t"), ["0", "1"]), [Holds; 2]);
    assert_eq!(verdicts(&claim("t < 5", "loss <= t"), ["0", "1"]), [NotApplicable; 2]);
    assert_eq!(verdicts(&claim("t < 5", "loss < t"), ["0", "1"]), [Violated; 2]);
}

#[test]
fn the_tree_follows_paths_however_unlikely() {
    let claim = |delta| format!("play [1, 1/10^15]; claim loss <= 1 with probability 1 - {delta}");
    // Two draws of the second action in three rounds have a chance of about 3/10³⁰.
    assert_eq!(outcome(&claim("4/10^30"), ["0", "1"], 3).verdict, Holds);
    assert_eq!(outcome(&claim("2/10^30"), ["0", "1"], 3).verdict, Violated);
    assert_eq!(outcome(&claim("2/10^30"), ["0", "1"], TREE + 1).verdict, Undecided);
}

#[test]
fn a_probability_lies_between_0_and_1() {
    let claim = |bound, odds| format!("play ones; claim h <= {bound} with probability {odds}");
    for odds in ["95", "-1/2", "1 + 1/10^30"] {
        let error = TheoremFile::parse("odds", &text(&claim(1, odds))).err().unwrap();
        assert!(error.to_string().contains("[0, 1]"), "{error}");
    }
    let parameter = format!("param p in (0, 100) default 95; {}", claim(1, "p"));
    assert_eq!(verdicts(&parameter, ["0", "1"]), [Error; 2]);
    assert_eq!(verdicts(&claim(0, "1"), ["0", "1"]), [Violated; 2]);
    assert_eq!(verdicts(&claim(1, "1"), ["0", "1"]), [Holds, Undecided]);
    for rounds in [TREE, TREE + 1] {
        let found = outcome(&claim(0, "0"), ["1", "1"], rounds);
        assert_eq!((found.verdict, found.vacuous), (Holds, true));
    }
}

#[test]
fn a_scale_multiplies_the_bound_and_not_the_probability() {
    let lines = "play ones; claim h <= 3/2 with probability 0.9";
    for rounds in [TREE, TREE + 1] {
        let found = outcome_in(&Scope::scaled(number("1/2")), lines, &vec![["1", "1"]; rounds]);
        assert_eq!(found.verdict, Violated);
    }
}
