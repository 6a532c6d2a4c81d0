use regretcheck::claim::Evidence;
use regretcheck::claim::Verdict::{Holds, NotApplicable, Undecided, Violated};
use regretcheck::language::TheoremFile;

use super::{TREE, outcome, text, verdicts};
use crate::number;

#[test]
fn an_unbiased_estimate_is_never_refuted() {
    for eta in ["1", "4"] {
        let exp3 = format!(
            "state est = zeros; play softmax(-{eta} * est); update est = est + a * h / w; \
             claim L <= est + 1 in the mean"
        );
        for rounds in [TREE + 1, 60] {
            assert_eq!(outcome(&exp3, ["1", "1"], rounds).verdict, Undecided, "{eta}, {rounds}");
        }
        assert_eq!(outcome(&exp3, ["1", "1"], 2).verdict, Holds);
    }
}

#[test]
fn a_rare_draw_that_carries_the_mean_allows_no_pass() {
    let rare = "state est = 0; play [1, 1/1000000]; update est = est + a[2] * l[2] / w[2]; \
                claim est <= L[2]/2 in the mean";
    assert_eq!(verdicts(rare, ["1", "1"]), [Violated, Undecided]);
    // One run in 10⁹ has an infinite side, and so has the mean.
    let infinite = "play [1, 1/10^9]; claim 1 / a[1] <= 2 in the mean";
    assert_eq!(verdicts(infinite, ["1", "1"]), [Violated, Undecided]);
}

#[test]
fn importance_weights_have_a_range_if_the_play_explores() {
    // The mean of est is L, which is t.
    let claim = |bound| {
        format!(
            "state est = zeros; play ones; update est = est + a * h / w; \
             claim est <= {bound} * L in the mean"
        )
    };
    assert_eq!(verdicts(&claim("3/2"), ["1", "1"]), [Holds; 2]);
    assert_eq!(verdicts(&claim("1/2"), ["1", "1"]), [Violated; 2]);
}

#[test]
fn the_scale_of_a_mean_changes_no_verdict() {
    for unit in ["10^12", "10^-12", "10^-200", "10^-400"] {
        let claim = |bound| format!("play ones; claim h * {unit} <= {bound} * {unit} in the mean");
        assert_eq!(verdicts(&claim("3/4"), ["0", "1"]), [Holds; 2], "{unit}");
        assert_eq!(verdicts(&claim("1/4"), ["0", "1"]), [Violated; 2], "{unit}");
    }
}

#[test]
fn what_no_draw_changes_is_certified() {
    for (claim, verdict) in [
        ("h < 1", Violated),
        ("h <= 1", Holds),
        ("loss = t", Holds),
        ("floor(s) >= floor(t / 10)", Holds),
        ("s = t / 10", Holds),
    ] {
        let lines =
            format!("state s = 0; play ones; update s = s + 0.1; claim {claim} in the mean");
        assert_eq!(verdicts(&lines, ["1", "1"]), [verdict; 2], "{claim}");
    }
}

#[test]
fn two_drawn_values_are_not_taken_for_one() {
    // The factor leaves intervals of doubles open, and exact arithmetic knows clones as equal.
    for vector in ["a", "argmax(a)"] {
        let lines =
            format!("play [9, 1]; let v = {vector}; claim (v[1] - v[2]) / 10^400 <= 0 in the mean");
        assert_eq!(verdicts(&lines, ["1", "1"]), [Violated; 2], "{vector}");
    }
}

#[test]
fn a_simulation_refutes_an_equality_and_confirms_none() {
    assert_eq!(verdicts("play ones; claim h = 1/2 in the mean", ["0", "1"]), [Holds, Undecided]);
    assert_eq!(verdicts("play ones; claim h = 0.99 in the mean", ["0", "1"]), [Violated; 2]);
}

#[test]
fn an_entry_is_claimed_only_if_every_path_claims_it() {
    let some = "play ones; claim h <= 0 when a[2] = 1 in the mean";
    assert_eq!(verdicts(some, ["0", "1"]), [NotApplicable; 2]);
    let all = "play ones; claim h <= 0 when t = 3 in the mean";
    assert_eq!(verdicts(all, ["0", "1"]), [Violated; 2]);
    let nearly_all = "play [1, 1/10^9]; claim h <= 2 when a[1] = 1 in the mean";
    assert_eq!(verdicts(nearly_all, ["0", "1"]), [NotApplicable, Undecided]);
}

#[test]
fn a_hypothesis_must_be_met_on_every_path() {
    let claim = |bound| format!("play ones; assume loss <= 3; claim h <= {bound} in the mean");
    assert_eq!(verdicts(&claim("1/8"), ["0", "1"]), [Violated; 2]);
    assert_eq!(verdicts(&claim("7/8"), ["0", "1"]), [NotApplicable; 2]);
    let rare = "play [1, 1/10^9]; assume a[1] = 1; claim h <= 2 in the mean";
    assert_eq!(verdicts(rare, ["0", "1"]), [NotApplicable, Undecided]);
}

#[test]
fn a_path_without_a_value_leaves_no_mean() {
    for play in ["ones", "[1, 1/10^9]"] {
        let lines = format!("play {play}; claim sqrt(a[1] - 1/2) <= 2 in the mean");
        assert_eq!(verdicts(&lines, ["1", "1"]), [Undecided; 2], "{play}");
    }
}

#[test]
fn a_disjunction_has_no_mean() {
    for claim in [
        "a[1] >= 0.9 or a[2] >= 0.9 in the mean",
        "h <= 1 and (a[1] >= 0.9 or a[2] >= 0.9) in the mean",
        "h != 1/2 in the mean",
        "h <= 1 in the mean; wrong h <= 0 or h >= 1",
    ] {
        let file = TheoremFile::parse("or", &text(&format!("play ones; claim {claim}")));
        assert!(file.err().unwrap().to_string().contains("no mean"), "{claim}");
    }
}

#[test]
fn both_limits_are_reported_and_the_ratio_is_that_of_the_estimate() {
    // A fair coin loses 20 in 40 rounds.
    let found = outcome("play ones; claim loss <= 38 when t = 40 in the mean", ["0", "1"], 40);
    let lhs = found.sides.unwrap().lhs;
    assert_eq!((found.verdict, found.evidence), (Holds, Evidence::Statistical));
    assert!(lhs.contains(&number("19")) && lhs.contains(&number("21")), "{lhs}");
    assert!((found.ratio.unwrap() - 20.0 / 38.0).abs() < 0.03);

    let level = outcome("play ones; claim loss - mean(L) <= 10 in the mean", ["1", "1"], TREE + 1);
    assert_eq!(level.sides.unwrap().lhs.exact(), Some(&number("0")));
}
