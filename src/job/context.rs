use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::files::Files;
use super::output::{AnyReport, Extras};
use super::{Ended, Host, Job, Output, Plays};
use crate::engine::{Progress, Status};
use crate::io::{Hosted, InputError, Program, Source};
use crate::oracle::{Halt, Link};
use crate::report::Report;
use crate::theorems::Catalogue;

/// What a command has beside its own flags: the catalogue, the host, what the job was given, and its notes.
pub(super) struct Context<'a> {
    pub(super) job: &'a Job,
    pub(super) catalogue: &'static Catalogue,
    host: &'a dyn Host,
    extras: Mutex<Extras>,
    files: Mutex<Files>,
    /// What has been opened so far, because a stream cannot be opened twice.
    sources: Mutex<BTreeMap<PathBuf, Source>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(job: &'a Job, catalogue: &'static Catalogue, host: &'a dyn Host) -> Self {
        Self {
            job,
            catalogue,
            host,
            extras: Mutex::default(),
            files: Mutex::default(),
            sources: Mutex::default(),
        }
    }

    fn extras(&self) -> MutexGuard<'_, Extras> {
        self.extras.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The long names of the flags that were given.
    pub(super) fn given(&self) -> impl Iterator<Item = &str> {
        self.job.given.iter().map(String::as_str)
    }

    /// Adds a note to the report, in its text and under `notes` in its JSON.
    pub(super) fn note(&self, note: String) {
        let notes = &mut self.extras().notes;
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Notes each of these flags that was given as having no effect, and says why.
    pub(super) fn no_effect(&self, flags: &[&str], because: impl Display) {
        for flag in self.given().filter(|given| flags.contains(given)) {
            self.note(format!("--{flag} has no effect: {because}"));
        }
    }

    /// The table that the job was given under this name, or else the file.
    pub(super) fn open(&self, path: &Path) -> Result<Source, InputError> {
        let given = self.job.tables.iter().find(|table| Path::new(table.name()) == path);
        let mut sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = given.or(sources.get(path)) {
            return Ok(known.clone());
        }
        let source = Source::open(path)?;
        sources.insert(path.to_owned(), source.clone());
        Ok(source)
    }

    /// Starts the subject that the job was given, or else the command.
    pub(super) fn launch(
        &self,
        command: &[OsString],
        timeout: Duration,
    ) -> Result<Box<dyn Link + '_>, Halt> {
        Ok(match &self.job.subject {
            Some(launch) => Box::new(Hosted::launch(launch())?),
            None => Box::new(Program::launch(command, timeout, self)?),
        })
    }

    /// See [`Host::catch_interrupts`].
    pub(super) fn catch_interrupts(&self) {
        self.host.catch_interrupts();
    }

    /// See [`Host::wait_for`].
    pub(super) fn busy<R>(&self, stage: &'static str, work: impl FnOnce() -> R) -> R {
        let mut work = Some(work);
        let mut result = None;
        self.host
            .wait_for(stage, &mut || result = work.take().map(|work| work()).or(result.take()));
        // A host that never calls the work has still asked for the job.
        result.or_else(|| work.map(|work| work())).expect("the work is either done or still there")
    }

    pub(super) fn wants_json(&self) -> bool {
        self.job.wants_json()
    }

    pub(super) fn wants_page(&self) -> bool {
        self.job.keeps_page
    }

    pub(super) fn keep_page(&self, html: String) {
        self.extras().page = self.wants_page().then_some(html);
    }

    pub(super) fn wants_plays(&self) -> bool {
        self.job.keeps_plays
    }

    pub(super) fn keep_plays(&self, plays: Plays) {
        self.extras().plays = Some(plays);
    }

    /// Ends the command with this report.
    pub(super) fn report(&self, report: impl Report + Send + 'static) -> Ended {
        let status = report.status();
        self.inform(report).map(|output| Output { status, ..output })
    }

    /// Ends a command that judges nothing, such as `list`.
    pub(super) fn inform(&self, report: impl AnyReport + 'static) -> Ended {
        self.without_report().map(|output| Output { report: Some(Box::new(report)), ..output })
    }

    /// Ends a command that has used standard output for something else.
    pub(super) fn without_report(&self) -> Ended {
        Ok(Output {
            report: None,
            status: Status::Passed,
            extras: std::mem::take(&mut self.extras()),
        })
    }
}

impl Progress for Context<'_> {
    fn begin(&self, stage: &str, total: u64) {
        self.host.begin(stage, total);
    }

    fn advance(&self, units: u64) {
        self.host.advance(units);
    }

    fn remark(&self, text: &str) {
        self.host.remark(text);
    }

    fn is_cancelled(&self) -> bool {
        self.host.is_cancelled()
    }
}
