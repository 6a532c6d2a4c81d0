use std::fmt::{self, Display};

use serde::Serialize;

use crate::engine::matrix::Realised;
use crate::engine::trace::Trace;
use crate::engine::{Check, Status};
use crate::io::ColumnsUsed;
use crate::report::Report;
use crate::report::html::Page;
use crate::report::text::{Bounds, Table, bold, counted, harmless};
use crate::setting::matrix::Parameters;

#[derive(Serialize)]
pub(crate) struct FeedbackReport {
    pub(crate) file: String,
    pub(crate) algorithm: String,
    pub(crate) parameters: Parameters,
    pub(crate) seed: u64,
    pub(crate) rounds: usize,
    pub(crate) actions: Vec<String>,
    pub(crate) columns: ColumnsUsed,
    pub(crate) best_action: String,
    #[serde(flatten)]
    pub(crate) realised: Realised,
    /// The simulated runs behind the check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) runs: Option<usize>,
    pub(crate) checks: Vec<Check>,
    pub(crate) notes: Vec<String>,
}

impl Report for FeedbackReport {
    fn status(&self) -> Status {
        crate::report::run::status_with_bound(&self.checks)
    }
}

impl FeedbackReport {
    fn title(&self) -> String {
        let Parameters { delta, eta, gamma, beta, budgets } = &self.parameters;
        let mut parts = vec![bold(&self.algorithm)];
        parts.extend(eta.iter().map(|eta| format!("η = {eta}")));
        parts.extend(gamma.iter().map(|gamma| format!("γ = {gamma}")));
        parts.extend(beta.iter().map(|beta| format!("β = {beta}")));
        parts.extend(delta.iter().map(|delta| format!("δ = {delta}")));
        parts.extend(budgets.iter().map(|budget| format!("budget {budget}")));
        let rounds = counted(self.rounds, "round");
        let actions = counted(self.actions.len(), "action");
        format!("{}: {rounds}, {actions}, seed {}", parts.join(", "), self.seed)
    }

    fn figures(&self) -> Table {
        let run = &self.realised;
        let mut table = Table::default();
        table.row(&[&"regret", &run.regret]).row(&[&"loss", &run.loss]);
        table.row(&[
            &"best action",
            &format_args!("{} ({})", run.best_loss, harmless(&self.best_action)),
        ]);
        if let Some(queries) = &run.queries {
            table.row(&[&"queries", queries]);
        }
        table
    }

    fn caveat(&self) -> String {
        let basis = self.runs.map(|runs| {
            format!("\nThe verdict rests on {runs} runs, with confidence limits at level 10⁻⁶.")
        });
        let caveat = "The regret is that of one run, which neither confirms nor refutes the bound.";
        format!("{caveat}{}", basis.unwrap_or_default())
    }

    pub(crate) fn page(&self, trace: &Trace) -> Page {
        let mut page = Page::of_run(&self.title(), &self.file, &self.figures(), &self.checks);
        page.paragraph(&self.columns.to_string());
        page.paragraph(&self.caveat()).course(trace, &self.actions, None);
        page.tightness(&self.checks).notes(&self.notes);
        page
    }
}

impl Display for FeedbackReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = self.title();
        let figures = self.figures();
        let bounds = Bounds(&self.checks);
        writeln!(out, "{title}\n{}\n\n{figures}\n{bounds}\n{}", self.columns, self.caveat())?;
        for note in &self.notes {
            write!(out, "\nNote: {note}\n")?;
        }
        Ok(())
    }
}
