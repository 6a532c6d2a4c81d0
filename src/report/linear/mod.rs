//! `run` of a classifier.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::html::Page;
use super::text::{Bounds, Table, bold, counted, line};
use crate::engine::linear::{Assessment, Judged};
use crate::engine::trace::Trace;
use crate::engine::{Check, Status};
use crate::io::{ColumnsUsed, Dataset};
use crate::num::{Field, Number, Precise, Quantity};
use crate::setting::linear::{Algorithm, Comparator, Setup};

/// Mistakes whose rounds the text lists.
const SHOWN_MISTAKES: usize = 12;
/// A comparator with more weights than this is left out of the JSON.
const LISTED_WEIGHTS: usize = 100_000;

#[derive(Serialize)]
pub(crate) struct RunReport {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<ColumnsUsed>,
    setup: Setup,
    rounds: usize,
    mistakes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    clean_pass: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    eta: Option<Quantity>,
    pub(crate) checks: Vec<Check>,
    comparators: Vec<Compared>,
    /// From 1.
    mistake_rounds: Vec<usize>,
    notes: Vec<String>,
}

/// The comparator behind one check.
#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
struct Compared {
    #[serde(rename = "id")]
    id: &'static str,
    d: Quantity,
    x: Quantity,
    u: Quantity,
    /// The smallest y·u·x.
    #[serde(rename = "margin")]
    margin: Quantity,
    /// Those other than zero, by the file's own index.
    #[serde(rename = "weights", skip_serializing_if = "Option::is_none")]
    weights: Option<BTreeMap<usize, Number>>,
}

impl Compared {
    fn new(bound: &Judged, first_index: usize) -> Option<Self> {
        let measures = bound.measures.clone()?;
        let weights = match &bound.comparator {
            Some(Comparator::Weights(u)) if u.values().len() <= LISTED_WEIGHTS => {
                Some(u.entries().map(|(at, weight)| (at + first_index, weight.clone())).collect())
            }
            _ => None,
        };
        let d = measures.D;
        let x = measures.X;
        let u = measures.U;
        let margin = measures.margin;
        Some(Self { id: bound.statement.id, d, x, u, margin, weights })
    }
}

impl RunReport {
    pub(crate) fn new(data: Dataset, Assessment { tuning, run, bounds }: Assessment) -> Self {
        let setup = tuning.setup().clone();
        let mut notes = data.notes;
        let is_winnow = matches!(setup.algorithm, Algorithm::Winnow(_));
        if is_winnow && !setup.signed {
            notes.push("without --signed, Winnow has no negative weights".to_owned());
        }
        if setup.algorithm.needs_comparator() {
            notes.push("η was tuned with hindsight, to the comparator; --eta fixes one".to_owned());
        }
        let check = |bound: &Judged| Check::new(bound.statement.id, bound.outcome.clone());
        Self {
            file: data.source.name().to_owned(),
            outcome: data.outcome,
            columns: data.columns,
            setup,
            rounds: run.rounds(),
            mistakes: run.mistakes().len(),
            clean_pass: run.clean_pass(),
            eta: tuning.parameter::<Precise>().filter(|_| is_winnow).map(|eta| eta.quantity()),
            checks: bounds.iter().map(check).collect(),
            comparators: bounds.iter().filter_map(|b| Compared::new(b, data.first_index)).collect(),
            mistake_rounds: run.mistakes().iter().map(|round| round + 1).collect(),
            notes,
        }
    }

    fn title(&self) -> String {
        let rounds = counted(self.rounds, "round");
        let features = counted(self.setup.size, "feature");
        format!("{}: {rounds}, {features}", bold(&self.setup))
    }

    fn figures(&self) -> Table {
        let mut table = Table::default();
        table.row(&[&"mistakes, M", &self.mistakes]);
        if self.mistakes > 0 {
            let shown = self.mistake_rounds.iter().take(SHOWN_MISTAKES).map(usize::to_string);
            let more = (self.mistakes > SHOWN_MISTAKES).then(|| "… (--json lists all)".to_owned());
            table.row(&[&"in rounds", &shown.chain(more).collect::<Vec<_>>().join(", ")]);
        }
        if let Some(pass) = self.clean_pass.filter(|_| self.setup.passes > 1) {
            table.row(&[&"first clean pass", &pass]);
        }
        if let Some(eta) = &self.eta {
            table.row(&[&"η", eta]);
        }
        table
    }

    fn measures(&self) -> Table {
        let [x, u] = self.norms();
        let mut table = Table::with_header(&["comparator of", "hinge loss D", x, u, "margin γ"]);
        for Compared { id, d, x, u, margin, .. } in &self.comparators {
            let gamma = Some(margin.approx() / u.approx()).filter(|gamma| *gamma > 0.0);
            let gamma = gamma.map_or("none".to_owned(), |gamma| format!("{gamma:.5e}"));
            table.row(&[id, d, x, u, &gamma]);
        }
        table
    }

    pub(crate) fn page(&self) -> Page {
        let trace =
            Trace::of_mistakes(self.rounds, self.mistake_rounds.iter().map(|round| round - 1));
        let mut page = Page::of_run(&self.title(), &self.file, &self.figures(), &self.checks);
        if let Some(columns) = &self.columns {
            page.paragraph(&columns.to_string());
        }
        page.course(&trace.with_mistake_bounds(self.rounds, &self.checks), &[], None);
        page.tightness(&self.checks);
        if !self.comparators.is_empty() {
            page.heading("Comparators").table(&self.measures());
        }
        page.notes(&self.notes);
        page
    }

    fn norms(&self) -> [&'static str; 2] {
        match self.setup.algorithm {
            Algorithm::Perceptron => ["X = max ‖x‖₂", "‖u‖₂"],
            Algorithm::PNorm(_) => ["X = max ‖x‖ₚ", "‖u‖_q"],
            Algorithm::Winnow(_) => ["X = max ‖x‖∞", "U = ‖u‖₁"],
            Algorithm::Kernel(_) => ["√κ", "‖f‖"],
        }
    }
}

impl Report for RunReport {
    fn status(&self) -> Status {
        crate::report::run::status_with_bound(&self.checks)
    }
}

impl Display for RunReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}\n{}\n{}\n{}",
            self.title(),
            line(&self.columns),
            self.figures(),
            Bounds(&self.checks)
        )?;
        if !self.comparators.is_empty() {
            write!(out, "\n{}", self.measures())?;
        }
        for note in &self.notes {
            write!(out, "\nNote: {note}\n")?;
        }
        Ok(())
    }
}
