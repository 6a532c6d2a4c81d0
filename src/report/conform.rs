//! `conform`, `audit`, `replay` against a subject, and `vectors`.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

use super::Report;
use super::html::Page;
use super::text::{Bounds, Table, bold, counted, harmless, line, painted, shell_word};
use crate::engine::Status;
use crate::engine::trace::Trace;
use crate::io::ColumnsUsed;
use crate::oracle;

/// Findings that get a plot on a page.
const PLOTTED: usize = 3;

#[derive(Serialize)]
pub(crate) struct Conformance {
    /// The command line, or the name of the log.
    subject: String,
    /// That of the random cases of `conform`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<ColumnsUsed>,
    #[serde(flatten)]
    pub(crate) report: oracle::Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness_file: Option<String>,
}

impl Conformance {
    pub(crate) fn of_command(report: oracle::Report, command: &[OsString]) -> Self {
        let words: Vec<String> =
            command.iter().map(|word| shell_word(&word.to_string_lossy())).collect();
        Self::of_log(report, words.join(" "))
    }

    pub(crate) fn of_log(report: oracle::Report, subject: String) -> Self {
        Self { subject, seed: None, columns: None, report, witness_file: None }
    }

    pub(crate) fn with_columns(self, columns: Option<ColumnsUsed>) -> Self {
        Self { columns, ..self }
    }

    pub(crate) fn saved_to(&mut self, path: &Path) {
        self.witness_file = Some(path.to_string_lossy().into_owned());
    }

    fn title(&self) -> String {
        let report = &self.report;
        let subject = harmless(&self.subject);
        let runs = counted(report.runs, "run");
        let rounds = counted(report.rounds, "round");
        let algorithm = bold(report.algorithm);
        let precision = report.precision;
        let title = format!("{algorithm} in {precision}, {subject}: {runs}, {rounds}");
        match report.unsupported {
            0 => title,
            skipped => format!("{title}; {} unsupported", counted(skipped, "run")),
        }
    }

    fn verdict(&self) -> String {
        match self.report.conformance() {
            Status::Passed if !self.report.accepted.is_empty() => {
                format!(
                    "it differs only by {}",
                    counted(self.report.accepted.len(), "accepted finding")
                )
            }
            Status::Passed => "every play is within rounding error of the exact one".to_owned(),
            Status::Inconclusive => "not established".to_owned(),
            Status::Failed | Status::Error => counted(self.report.findings.len(), "finding"),
        }
    }

    fn replay(&self) -> Option<String> {
        let path = shell_word(self.witness_file.as_ref()?);
        let subject = harmless(&self.subject);
        Some(format!("Play it again: regretcheck replay {path} -- {subject}"))
    }

    fn allowance(&self) -> Option<String> {
        let excess = Some(self.report.excess).filter(|excess| *excess > 0.0)?;
        Some(format!("They allow up to {excess:.1e} for rounding within the tolerance."))
    }

    /// A line for each accepted finding, one for what was sent, and one for what never was.
    fn scope(&self) -> Vec<String> {
        let oracle::Report { accepted, sent, untested, .. } = &self.report;
        let accepted = accepted.iter().map(|finding| {
            format!(
                "Accepted ({}): {}.",
                finding.explanation.as_deref().unwrap_or_default(),
                finding.message
            )
        });
        let is_partial = !untested.is_empty() && self.report.runs > 0;
        let sent = (!sent.is_empty()).then(|| format!("Sent: {sent}"));
        accepted
            .chain(sent)
            .chain(is_partial.then(|| format!("Untested: {}", untested.join("; "))))
            .collect()
    }

    fn coverage(&self) -> Table {
        let mut table =
            Table::with_header(&["scenario", "runs", "failed", "unsupported", "rounds"]);
        for oracle::Coverage { name, runs, failed, unsupported, rounds, .. } in
            &self.report.scenarios
        {
            table.row(&[name, runs, failed, unsupported, rounds]);
        }
        table
    }

    /// The page of `conform`, or that of `audit` with the log's course and its experts' names.
    pub(crate) fn page(&self, log: Option<(&Trace, &[String])>) -> Page {
        let report = &self.report;
        let bounds = Bounds(&self.report.checks);
        let mut page = Page::new(if log.is_some() { "audit" } else { "conform" }, &self.title());
        page.banner(report.conformance(), &format!("Conformance: {}.", self.verdict()));
        let least = if report.unjudged.is_empty() { Status::Passed } else { Status::Inconclusive };
        page.banner(
            Status::of(&report.checks).max(least),
            &format!("Guarantees: {}", bounds.summary()),
        );
        if let Some(columns) = &self.columns {
            page.paragraph(&columns.to_string());
        }
        if let Some(rule) = &report.tie {
            page.paragraph(&format!("Tie rule: {rule}"));
        }
        for line in &self.scope() {
            page.paragraph(line);
        }
        for (finding, number) in report.findings.iter().zip(1..) {
            let text = finding.to_string();
            let (heading, detail) = text.split_once('\n').unwrap_or((&text, ""));
            page.heading(&format!("Finding {number}: {heading}")).block(detail);
            if let Some(trace) = finding.trace.as_ref().filter(|_| number <= PLOTTED) {
                page.departure(trace, finding.round);
            }
        }
        if let Some(replay) = &self.replay() {
            page.block(replay);
        }
        if !report.checks.is_empty() {
            page.heading("Certified verdicts on these plays").table(&bounds.table());
            if let Some(allowance) = &self.allowance() {
                page.paragraph(allowance);
            }
        }
        if let Some((trace, names)) = log {
            page.course(trace, names, report.findings.iter().map(|finding| finding.round).min());
        }
        page.tightness(&report.checks);
        if log.is_none() {
            page.heading("What was played").table(&self.coverage());
        }
        page.notes(&report.notes);
        page
    }
}

impl Report for Conformance {
    fn status(&self) -> Status {
        self.report.status()
    }
}

impl Display for Conformance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = &self.report;
        let verdict = painted(report.conformance(), self.verdict());
        writeln!(
            out,
            "{}\n{}\n{} {verdict}",
            self.title(),
            line(&self.columns),
            bold("Conformance:")
        )?;
        if let Some(rule) = &report.tie {
            writeln!(out, "Tie rule: {rule}")?;
        }
        for line in &self.scope() {
            writeln!(out, "{line}")?;
        }
        for (finding, number) in report.findings.iter().zip(1..) {
            write!(out, "\n{} {finding}", bold(format_args!("{number}.")))?;
        }
        if let Some(replay) = &self.replay() {
            writeln!(out, "\n{replay}")?;
        }

        write!(out, "\n{} ", bold("Guarantees:"))?;
        if report.checks.is_empty() {
            writeln!(out, "no bound was judged")?
        } else {
            write!(
                out,
                "each bound on these plays, where it did worst\n{}",
                Bounds(&report.checks)
            )?
        }
        if let Some(allowance) = &self.allowance() {
            writeln!(out, "{allowance}")?;
        }
        for note in &report.notes {
            write!(out, "\nNote: {note}\n")?;
        }
        Ok(())
    }
}

/// The files that `vectors` wrote.
#[derive(Serialize)]
pub(crate) struct Exported {
    folder: String,
    files: Vec<File>,
}

#[derive(Serialize)]
struct File {
    name: String,
    vectors: usize,
}

impl Exported {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_string_lossy().into_owned(), files: Vec::new() }
    }

    pub(crate) fn add(&mut self, name: String, vectors: usize) {
        self.files.push(File { name, vectors });
    }
}

impl Display for Exported {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::with_header(&["file", "vectors"]);
        for File { name, vectors } in &self.files {
            table.row(&[name, vectors]);
        }
        writeln!(out, "{table}\nWritten to {}, with schema.json.", harmless(&self.folder))
    }
}
