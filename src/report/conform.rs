//! `conform`, `audit`, `replay` against a subject, and `vectors`.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

use super::Report;
use super::text::{Bounds, Table, bold, counted, harmless, painted, shell_word};
use crate::engine::Status;
use crate::oracle;

#[derive(Serialize)]
pub(crate) struct Conformance {
    /// The command line, or the name of the log.
    subject: String,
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
        Self { subject, report, witness_file: None }
    }

    pub(crate) fn saved_to(&mut self, path: &Path) {
        self.witness_file = Some(path.to_string_lossy().into_owned());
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
        let (runs, rounds) = (counted(report.runs, "run"), counted(report.rounds, "round"));
        let subject = harmless(&self.subject);
        write!(
            out,
            "{} in {}, {subject}: {runs}, {rounds}",
            bold(report.algorithm),
            report.precision
        )?;
        if report.unsupported > 0 {
            write!(out, "; {} unsupported", counted(report.unsupported, "run"))?;
        }
        let verdict = match report.conformance() {
            Status::Passed => "every play is within rounding error of the exact one".to_owned(),
            Status::Inconclusive => "not established".to_owned(),
            Status::Failed => counted(report.findings.len(), "finding"),
        };
        writeln!(out, "\n\n{} {}", bold("Conformance:"), painted(report.conformance(), verdict))?;
        report.tie.iter().try_for_each(|rule| writeln!(out, "Tie rule: {rule}"))?;
        for (finding, number) in report.findings.iter().zip(1..) {
            write!(out, "\n{} {finding}", bold(format_args!("{number}.")))?;
        }
        if let Some(path) = &self.witness_file {
            writeln!(out, "\nPlay it again: regretcheck replay {} -- {subject}", shell_word(path))?;
        }

        write!(out, "\n{} ", bold("Guarantees:"))?;
        match report.checks.is_empty() {
            true => writeln!(out, "no bound was judged")?,
            false => write!(
                out,
                "each bound on these plays, where it did worst\n{}",
                Bounds(&report.checks)
            )?,
        }
        if report.excess > 0.0 {
            writeln!(
                out,
                "They allow up to {:.1e} for rounding within the tolerance.",
                report.excess
            )?;
        }
        report.notes.iter().try_for_each(|note| write!(out, "\nNote: {note}\n"))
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

impl Report for Exported {
    fn status(&self) -> Status {
        Status::Passed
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
