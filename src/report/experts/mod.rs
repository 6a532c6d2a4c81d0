//! `run` of a forecaster with expert advice.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::html::Page;
use super::text::{Bounds, Table, bold, counted, harmless};
use crate::engine::Status;
use crate::engine::experts::Run;
use crate::engine::trace::Trace;
use crate::io::{ColumnsUsed, Forecasts, InputError};
use crate::setting::experts::{Loss, Range};

#[derive(Serialize)]
pub(crate) struct RunReport {
    file: String,
    experts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<String>,
    columns: ColumnsUsed,
    best_expert: String,
    #[serde(flatten)]
    pub(crate) run: Run,
    notes: Vec<String>,
}

impl RunReport {
    pub(crate) fn new(table: &Forecasts, run: Run) -> Result<Self, InputError> {
        let mut notes = table.notes().to_vec();
        if run.span.is_some() {
            let range = run.setup.range.as_ref().unwrap_or(&Range::UNIT);
            notes.extend(table.range_advice(range.ends())?);
        }
        if let Some(round) = run.rounded_from {
            notes.push(format!(
                "from round {round} on, each play was rounded to a double; the figures are those of \
                 that rounded run, and the bounds get no allowance for it"
            ));
        }
        if run.checks.is_empty() {
            notes.push("no bound in the catalogue speaks of this forecaster, loss and rate".into());
        }
        Ok(Self {
            columns: table.columns.clone(),
            file: table.name().to_owned(),
            experts: table.experts().to_vec(),
            outcome: table.outcome().map(str::to_owned),
            best_expert: table.experts().get(run.best_expert).cloned().unwrap_or_default(),
            run,
            notes,
        })
    }

    fn noun(&self) -> &'static str {
        if self.run.setup.loss == Loss::Linear { "action" } else { "expert" }
    }

    fn title(&self) -> String {
        let (rounds, experts) =
            (counted(self.run.rounds, "round"), counted(self.experts.len(), self.noun()));
        let outcome = self.outcome.as_ref().map(|name| format!(", outcome {}", harmless(name)));
        format!("{}: {rounds}, {experts}{}", bold(&self.run.setup), outcome.unwrap_or_default())
    }

    fn figures(&self) -> Table {
        let (run, mut table) = (&self.run, Table::default());
        table.row(&[&"regret", &run.regret]).row(&[&"loss", &run.loss]);
        let best = format!("{} ({})", run.best_loss, harmless(&self.best_expert));
        table.row(&[&format_args!("best {}", self.noun()), &best]);
        if let Some(prediction) = &run.last_prediction {
            table.row(&[&"last prediction", prediction]);
        }
        table
    }

    pub(crate) fn page(&self, trace: &Trace) -> Page {
        let checks = &self.run.checks;
        let mut page = Page::of_run(&self.title(), &self.file, &self.figures(), checks);
        page.paragraph(&self.columns.to_string());
        page.course(trace, &self.experts, None).tightness(checks).notes(&self.notes);
        page
    }
}

impl Report for RunReport {
    fn status(&self) -> Status {
        Status::of(&self.run.checks)
    }
}

impl Display for RunReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = &self.run;
        write!(out, "{}\n{}\n\n{}", self.title(), self.columns, self.figures())?;
        if !run.checks.is_empty() {
            write!(out, "\n{}", Bounds(&run.checks))?;
        }
        self.notes.iter().try_for_each(|note| write!(out, "\nNote: {note}\n"))
    }
}
