//! `run --select`: a classifier's report, and the hypothesis that was chosen from its run.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::html::Page;
use super::run::RunReport;
use super::text::{Table, bold, counted};
use crate::engine::Status;
use crate::engine::trace::Trace;
use crate::io::Dataset;
use crate::learner::linear::MistakeDriven;
use crate::learner::risk::Selection;
use crate::num::{Field, Number, Precise, Quantity, Rational};
use crate::setting::Setup;
use crate::setting::linear::Coordinates;

/// Coordinates of the hypothesis that the text lists.
const SHOWN: usize = 12;

const ASSUMPTION: &str = "the risk bound assumes that the rows are i.i.d., that is, independent \
    draws from one distribution; it says nothing for a file that is sorted or drifts";

#[derive(Serialize)]
pub(crate) struct SelectReport {
    #[serde(flatten)]
    pub(crate) run: RunReport,
    pub(crate) selection: Chosen,
}

#[derive(Serialize)]
pub(crate) struct Chosen {
    round: usize,
    /// The rounds, from 1, of the mistakes that it has learned from.
    updates: Vec<usize>,
    /// R, the sum of y·x over them, by the file's own index. A kernel has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    sums: Option<BTreeMap<usize, Number>>,
    /// How the sums or the updates make a score.
    score: &'static str,
    errors: usize,
    tests: usize,
    delta: Number,
    risk_bound: Quantity,
    vacuous: bool,
    guarantee: Quantity,
    assumption: &'static str,
}

impl Chosen {
    pub(crate) fn new(
        kind: MistakeDriven,
        setup: &Setup,
        sample: &Dataset,
        delta: Number,
        chosen: &Selection,
    ) -> Self {
        let mut sums = Coordinates::<Rational>::new();
        for example in chosen.updates().iter().map(|&round| &sample.examples[round]) {
            let x = setup.instance(&example.x);
            for (at, value) in x.entries() {
                sums.add(at, example.y.times(value.to_rational()));
            }
        }
        let sums =
            sums.entries().into_iter().map(|(at, sum)| (at + sample.first_index, sum.into()));
        let risk_bound = chosen.risk_bound::<Precise>();
        Self {
            round: chosen.round(),
            updates: chosen.updates().iter().map(|round| round + 1).collect(),
            sums: (kind != MistakeDriven::Kernel).then(|| sums.collect()),
            score: match kind {
                MistakeDriven::Perceptron => "Σ Rᵢxᵢ",
                MistakeDriven::PNorm => "Σ sgn(Rᵢ)|Rᵢ|^(p−1)xᵢ",
                MistakeDriven::Winnow => "Σ exp(ηRᵢ)xᵢ",
                MistakeDriven::Kernel => "Σ yₛK(xₛ,x) over the updates s",
            },
            errors: chosen.errors(),
            tests: chosen.tests(),
            delta,
            vacuous: !(Precise::one() - &risk_bound).is_positive(),
            risk_bound: risk_bound.quantity(),
            guarantee: chosen.guarantee::<Precise>().quantity(),
            assumption: ASSUMPTION,
        }
    }
}

impl Report for SelectReport {
    fn status(&self) -> Status {
        self.run.status()
    }
}

impl SelectReport {
    pub(crate) fn page(&self, trace: &Trace) -> Page {
        let mut page = self.run.page(trace);
        page.heading("Selected").table(&self.table()).paragraph(&format!("Note: {ASSUMPTION}."));
        page
    }

    fn table(&self) -> Table {
        let chosen = &self.selection;
        let mut table = Table::default();
        let updates = counted(chosen.updates.len(), "update");
        table.row(&[
            &"hypothesis",
            &format_args!("the one after round {} ({updates})", chosen.round),
        ]);
        table.row(&[&"score", &chosen.score]);
        if let Some(sums) = chosen.sums.as_ref().filter(|sums| !sums.is_empty()) {
            let shown = sums
                .iter()
                .take(SHOWN)
                .map(|(at, sum)| format!("{at}:{:.6}", Quantity::from(sum.clone())));
            let more = (sums.len() > SHOWN).then(|| "… (--json lists all)".to_owned());
            table.row(&[&"R", &shown.chain(more).collect::<Vec<_>>().join(" ")]);
        }
        table.row(&[
            &"errors",
            &format_args!("{} in {}", chosen.errors, counted(chosen.tests, "later row")),
        ]);
        let bound = &chosen.risk_bound;
        let remark = if chosen.vacuous { " (vacuous)" } else { "" };
        table.row(&[
            &"risk bound",
            &format_args!("{bound}, with probability ≥ 1 − {}{remark}", chosen.delta),
        ]);
        table.row(&[&"bound from M alone", &chosen.guarantee]);
        table
    }
}

impl Display for SelectReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = self.table();
        write!(out, "{}\n{}\n{table}\nNote: {ASSUMPTION}\n", self.run, bold("Selected"))
    }
}
