use super::sources;
use crate::claim::{Origin, Statement};

/// The slides' claims that no program can decide. Each note gives the reason.
pub const UNCHECKED: &[Statement] = &[
    Statement::new("consistency", Origin::Corrected)
        .cites(sources::BOOK)
        .source("Comments on polynomial potential")
        .claims("The polynomial and the anytime forecasters have limsup R/n ≤ 0")
        .note(
            "No finite run decides a limit. It follows from polynomial-regret and anytime-regret, \
             which are checked. The slides print lim for limsup.",
        ),
    Statement::new("optimal-constant", Origin::Corrected)
        .cites(sources::BOOK)
        .source("Lower bound")
        .claims("Every forecaster can be forced to R ≥ (1 − o(1))√(n(ln N)/2) as n, N → ∞")
        .note("It is a limit over all forecasters. lower-bound checks its finite forms."),
    Statement::new("hannan-consistency", Origin::Printed)
        .cites(sources::BOOK)
        .source("Repeated zero-sum games")
        .claims("With probability 1, the randomised forecaster has limsup R/n ≤ 0 and limsup mean loss ≤ V")
        .note(
            "No finite run decides a limit. It follows from hannan, game-value and the \
             Borel–Cantelli lemma; label-efficient-rate does the same for a falling rate of queries.",
        ),
    Statement::new("label-efficient-optimal", Origin::Printed)
        .cites(sources::LABEL_EFFICIENT)
        .source("Label efficient prediction")
        .claims("The rate √((ln N)/m) is optimal to within constants")
        .note("It speaks of all algorithms at once, and names no constant."),
    Statement::new("partial-monitoring-necessary", Origin::Printed)
        .cites(sources::PARTIAL_MONITORING)
        .source("Partial monitoring and Hannan consistency")
        .claims("L = KH is almost necessary for Hannan consistency")
        .note("It speaks of all algorithms and all encodings of the signals, and \"almost\" is not defined."),
    Statement::new("partial-monitoring-optimal", Origin::Printed)
        .cites(sources::PARTIAL_MONITORING)
        .source("Partial monitoring and Hannan consistency")
        .claims("The rate n^(−1/3) is optimal")
        .note("It speaks of all algorithms at once, and names no constant."),
    Statement::new("covering-size", Origin::Printed)
        .cites(sources::SLIDES)
        .source("Direct application of experts' framework")
        .claims("A covering of the bounded linear classifiers has size exponential in d")
        .note("It speaks of all coverings, and names no radius or base."),
    Statement::new("vc-bound", Origin::Printed)
        .cites(sources::SLIDES)
        .source("Data-dependent VC theory")
        .claims("Whp, risk − empirical risk ≤ c₁√(empirical risk·V(ln n)/n) + c₂V(ln n)/n throughout a class")
        .note("Its constants are left open, so no case can refute it. finite-class checks an explicit form."),
];
