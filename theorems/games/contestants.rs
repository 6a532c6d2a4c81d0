//! The learners of the registry whose bound is judged on a contest.

use std::ops::Bound::{Included, Unbounded};
use std::sync::LazyLock;

use super::{exp3, exp3_auer, exp3p, label_efficient, partial_monitoring};
use crate::claim::Trial;
use crate::claim::matrix::Contestant;
use crate::learner::matrix::{Exp3Form, delta_parameter, gamma_parameter};
use crate::learner::{Declaration, Definition, Parameter};
use crate::setting::{Set, Setting};

static ALL: LazyLock<[Contestant; 5]> = LazyLock::new(|| {
    [
        Contestant {
            declaration: Exp3Form::Losses.declaration(),
            reads_signals: false,
            player: exp3::player,
            promise: exp3::promise,
            trial: |contest| Trial::new(&exp3::Exp3Regret, contest),
        },
        Contestant {
            declaration: Exp3Form::Gains.declaration(),
            reads_signals: false,
            player: exp3_auer::player,
            promise: exp3_auer::promise,
            trial: |contest| Trial::new(&exp3_auer::Exp3Auer, contest),
        },
        Contestant {
            declaration: Exp3Form::Optimistic.declaration(),
            reads_signals: false,
            player: exp3p::player,
            promise: exp3p::promise,
            trial: |contest| Trial::new(&exp3p::Exp3P, contest),
        },
        Contestant {
            declaration: label_efficient_declaration(),
            reads_signals: false,
            player: label_efficient::player,
            promise: label_efficient::promise,
            trial: |contest| Trial::new(&label_efficient::LabelEfficientRegret, contest),
        },
        Contestant {
            declaration: partial_monitoring_declaration(),
            reads_signals: true,
            player: partial_monitoring::player,
            promise: partial_monitoring::promise,
            trial: |contest| Trial::new(&partial_monitoring::PartialMonitoring, contest),
        },
    ]
});

/// Every built-in learner whose bound is judged on a contest.
pub(crate) fn contestants() -> impl Iterator<Item = &'static Contestant> {
    ALL.iter()
}

/// The one with this name, in any letter case.
pub(crate) fn contestant(name: &str) -> Option<&'static Contestant> {
    contestants().find(|known| known.name().eq_ignore_ascii_case(name.trim()))
}

fn label_efficient_declaration() -> Declaration {
    let summary = "Hedge on a budget of labels. Only run plays it";
    let budget = Parameter::new("budget", Set::Interval(Included(1.into()), Unbounded))
        .help("The most rounds whose losses it sees, up to n. By default a tenth of them");
    Declaration::new("label-efficient", Setting::Bandit, summary)
        .parameter(budget)
        .parameter(delta_parameter())
}

fn partial_monitoring_declaration() -> Declaration {
    let summary = "Hedge on losses that are estimated from signals. Only run plays it";
    let eta =
        Parameter::new("eta", Set::above(0)).help("The learning rate. By default it is tuned");
    let gamma = gamma_parameter().help("The share of uniform exploration. By default it is tuned");
    Declaration::new("partial-monitoring", Setting::Bandit, summary)
        .parameter(eta)
        .parameter(gamma)
        .parameter(delta_parameter())
}
