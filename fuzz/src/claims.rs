//! Attacks every claim of one setting through the registry.

use std::hint::black_box;
use std::sync::LazyLock;

use regretcheck::claim::{Scope, Verdict};
use regretcheck::theorems::groups;

/// The errata to treat as true, from `REGRETCHECK_AS_TRUE=ID,ID`.
static AS_TRUE: LazyLock<String> =
    LazyLock::new(|| std::env::var("REGRETCHECK_AS_TRUE").unwrap_or_default());

/// Panics unless the claim that the bytes choose holds on the case that they make.
pub fn attack(setting: &str, bytes: &[u8]) {
    let group = groups().iter().find(|group| group.name == setting).expect("a setting");
    let (index, trial) = group.trial_from(bytes);
    let statement = trial.statement();
    if statement.expected() != Verdict::Holds && !AS_TRUE.split(',').any(|id| id == statement.id) {
        return;
    }
    let outcome = trial.decide(&Scope::default());
    if outcome.verdict != Verdict::Holds && !outcome.is_tie() {
        let is_violated = outcome.verdict == Verdict::Violated;
        let trial = if is_violated { trial.shrunk(&Scope::default()) } else { trial };
        let outcome = trial.decide(&Scope::default());
        let sides =
            outcome.sides.map(|s| format!("{}: lhs {}, rhs {}", s.inequality, s.lhs, s.rhs));
        panic!(
            "{} is {}. {}\n{trial:?}\nKeep it: regretcheck witness {setting} ARTIFACT --out FILE",
            statement.id,
            outcome.verdict,
            outcome.reason.or(sides).unwrap_or_default(),
        );
    }
    feel(index, outcome.ratio.unwrap_or(0.0));
}

/// Takes a branch of its own for each claim and step of closeness, so that closer is new coverage.
fn feel(claim: usize, ratio: f64) {
    // Each step removes a quarter of the distance to 1.
    let step = ((1.0 - ratio.clamp(0.0, 1.0)).ln() / 0.75f64.ln()) as usize;
    macro_rules! branches {
        ($($number:literal)*) => {{
            #[inline(never)]
            fn mark<const CLAIM: usize, const STEP: usize>() {
                black_box((CLAIM, STEP));
            }
            fn steps<const CLAIM: usize>(step: usize) {
                [$(mark::<CLAIM, $number> as fn()),*][step.min(31)]();
            }
            [$(steps::<$number> as fn(usize)),*][claim % 32](step);
        }};
    }
    branches!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
}
