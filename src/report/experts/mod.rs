//! `run` of a forecaster with expert advice.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::html::Page;
use super::text::{Bounds, Table, bold, counted, harmless};
use crate::engine::Status;
use crate::engine::experts::Run;
use crate::engine::trace::Trace;
use crate::io::Forecasts;
use crate::setting::experts::Loss;

#[derive(Serialize)]
pub(crate) struct RunReport {
    file: String,
    experts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<String>,
    best_expert: String,
    #[serde(flatten)]
    pub(crate) run: Run,
    notes: Vec<String>,
}

impl RunReport {
    pub(crate) fn new(table: &Forecasts, run: Run) -> Self {
        let mut notes = table.notes().to_vec();
        if let Some((lo, hi)) = run.span {
            notes.push(range_advice(lo, hi));
        }
        if let (Some(round), Some(excess)) = (run.rounded_from, &run.excess) {
            notes.push(format!(
                "from round {round} on, each play was rounded to a double; \
                 the bounds include the Σbₜ of about {:.1e} that this adds to the potential",
                excess.approx()
            ));
        }
        if run.checks.is_empty() {
            notes.push("no bound in the catalogue speaks of this forecaster, loss and rate".into());
        }
        Self {
            file: table.name().to_owned(),
            experts: table.experts().to_vec(),
            outcome: table.outcome().map(str::to_owned),
            best_expert: table.experts().get(run.best_expert).cloned().unwrap_or_default(),
            run,
            notes,
        }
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
        page.course(trace, &self.experts, None).tightness(checks).notes(&self.notes);
        page
    }
}

/// What to do about data from `lo` to `hi` that leaves its range.
pub(crate) fn range_advice(lo: f64, hi: f64) -> String {
    let exponent = (hi - lo).log10().floor();
    let unit = 10f64.powf(exponent);
    // Through text, so that three tenths is written 0.3.
    let round = |units: f64| {
        format!("{units}e{exponent}").parse().map_or(units * unit, |end: f64| end + 0.0)
    };
    let (from, to) = (round((lo / unit).floor()), round((hi / unit).ceil()));
    format!("the data leaves the range that the bounds assume; add --range={from}:{to} or wider")
}

impl Report for RunReport {
    fn status(&self) -> Status {
        Status::of(&self.run.checks)
    }
}

impl Display for RunReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = &self.run;
        write!(out, "{}\n\n{}", self.title(), self.figures())?;
        if !run.checks.is_empty() {
            write!(out, "\n{}", Bounds(&run.checks))?;
        }
        self.notes.iter().try_for_each(|note| write!(out, "\nNote: {note}\n"))
    }
}
