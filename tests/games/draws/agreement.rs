//! The tree and the simulation on one game: rounds that no claim speaks of make it long enough.

use regretcheck::claim::{Draw, Evidence, Scope, Verdict};

use super::{TREE, outcome_in};

/// The rounds in which something is claimed.
const CLAIMED: usize = 4;
const FILES: u64 = 40;

const PLAYS: [&str; 7] = [
    "ones",
    "[3, 1]",
    "[1, 1/10^6]",
    "softmax(-est)",
    "softmax(-est) + 1/4",
    "argmin(est)",
    "if(s * 10 >= t - 1, [1, 0], [1, 1])",
];
const TERMS: [&str; 12] = [
    "h",
    "loss / t",
    "regret",
    "R",
    "a",
    "w",
    "est / t",
    "est[2] - L[2]",
    "a[2] / w[2]",
    "floor(10 * s) / t",
    "sqrt(a[1] - 1/2)",
    "1 / a[1]",
];
const BOUNDS: [&str; 8] = ["0", "1/5", "1/2", "0.9", "1", "3", "L / t", "h"];
const CONDITIONS: [&str; 7] =
    ["t > 0", "t > 0", "t > 2", "t = 1", "a[1] = 1", "loss < 2", "index = 2"];

fn comparison(draw: &mut Draw) -> String {
    let unit = draw.pick(&["1", "1", "10^-13", "10^-400", "10^9"]);
    let relation = draw.pick(&["<=", "<=", "<", ">=", ">", "="]);
    format!("({}) * {unit} {relation} ({}) * {unit}", draw.pick(&TERMS), draw.pick(&BOUNDS))
}

fn file(draw: &mut Draw) -> String {
    let clause =
        draw.pick(&["in the mean", "in the mean", "with probability 0.9", "with probability 1/3"]);
    let mut claim = comparison(draw);
    if draw.one_in(3) {
        let word = if clause == "in the mean" { "and" } else { "or" };
        claim = format!("{claim} {word} {}", comparison(draw));
    }
    let assumed = draw.pick(&["t > 0", "t > 0", "t > 0", "loss < 3", "a[1] = 1"]);
    format!(
        "state est = zeros; state s = 0; play if(t > {CLAIMED}, [1, 0], {}); \
         update est = est + if(a = 1, h / w, 0); update s = s + 0.1; \
         assume t > {CLAIMED} or {assumed}; claim {claim} when t <= {CLAIMED} and {} {clause}",
        draw.pick(&PLAYS),
        draw.pick(&CONDITIONS),
    )
}

#[test]
fn a_simulation_never_contradicts_the_tree() {
    let mut agreed = Vec::new();
    for index in 0..FILES {
        let draw = &mut Draw::seeded(0, "draws", index);
        let lines = file(draw);
        let row = |_| [(); 2].map(|()| draw.pick(&["0", "1", "1", "0.1", "1/2"]));
        let rows: Vec<_> = (0..=TREE).map(row).collect();
        let tree = outcome_in(&Scope::default(), &lines, &rows[..TREE]);
        let simulation = outcome_in(&Scope::default(), &lines, &rows);
        assert_ne!(tree.evidence, Evidence::Statistical);
        if [Verdict::Holds, Verdict::Violated].contains(&simulation.verdict) {
            // The tree may tie on an equality of irrational means, which only the runs avoid.
            let is_agreed = tree.verdict == simulation.verdict;
            assert!(is_agreed || tree.is_tie(), "{lines}\n{rows:?}\n{tree:?}\n{simulation:?}");
            agreed.push(simulation.verdict);
        }
    }
    for verdict in [Verdict::Holds, Verdict::Violated] {
        assert!(agreed.iter().filter(|agreed| **agreed == verdict).count() >= 3, "{agreed:?}");
    }
}
