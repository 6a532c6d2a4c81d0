use std::fmt::{self, Display};

use serde::Serialize;

use crate::engine::games::Realised;
use crate::engine::{Check, Status};
use crate::report::Report;
use crate::report::text::{Bounds, Table, bold, counted, harmless};
use crate::setting::games::Parameters;

#[derive(Serialize)]
pub(crate) struct FeedbackReport {
    pub(crate) file: String,
    pub(crate) algorithm: String,
    pub(crate) parameters: Parameters,
    pub(crate) seed: u64,
    pub(crate) rounds: usize,
    pub(crate) actions: Vec<String>,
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
        Status::of(&self.checks)
    }
}

impl Display for FeedbackReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parameters { delta, eta, gamma, budgets } = &self.parameters;
        write!(out, "{}", bold(&self.algorithm))?;
        eta.iter().try_for_each(|eta| write!(out, ", η = {eta}"))?;
        gamma.iter().try_for_each(|gamma| write!(out, ", γ = {gamma}"))?;
        delta.iter().try_for_each(|delta| write!(out, ", δ = {delta}"))?;
        budgets.iter().try_for_each(|budget| write!(out, ", budget {budget}"))?;
        let (rounds, actions) =
            (counted(self.rounds, "round"), counted(self.actions.len(), "action"));
        writeln!(out, ": {rounds}, {actions}, seed {}\n", self.seed)?;

        let (run, mut table) = (&self.realised, Table::default());
        table.row(&[&"regret", &run.regret]).row(&[&"loss", &run.loss]);
        table.row(&[
            &"best action",
            &format_args!("{} ({})", run.best_loss, harmless(&self.best_action)),
        ]);
        if let Some(queries) = &run.queries {
            table.row(&[&"queries", queries]);
        }
        write!(out, "{table}\n{}", Bounds(&self.checks))?;
        write!(
            out,
            "\nThe regret is that of one run, which neither confirms nor refutes the bound."
        )?;
        if let Some(runs) = self.runs {
            write!(
                out,
                "\nThe verdict rests on {runs} runs, with confidence limits at level 10⁻⁶."
            )?;
        }
        writeln!(out)?;
        self.notes.iter().try_for_each(|note| write!(out, "\nNote: {note}\n"))
    }
}
