//! The terminal: reports, errors and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};

use signal_hook::{consts, flag};

use super::Meter;
use crate::engine::{Progress, Status};
use crate::job::{Failure, Output};
use crate::report;
use crate::report::text::painted;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

pub(super) struct Console {
    wants_json: bool,
    pub(super) meter: Meter,
}

impl Console {
    pub(super) fn new(wants_json: bool) -> Self {
        let mut meter = Meter::default();
        meter.catch_interrupts = catch_interrupts;
        Self { wants_json, meter }
    }

    /// Prints the report as text or JSON.
    fn report(&self, output: &Output) -> Result<Status, Failure> {
        if !output.has_report() {
            // Standard output has served another purpose, so the notes go to standard error.
            let _ = write!(anstream::stderr(), "{}", output.text());
            return Ok(output.status());
        }
        let text = if self.wants_json { output.json()? + "\n" } else { output.styled_text() };
        self.print(&text).map(|()| output.status())
    }

    /// Writes to standard output. A reader that has gone away is no error.
    fn print(&self, text: &str) -> Result<(), Failure> {
        self.meter.clear();
        let mut out = anstream::stdout().lock();
        match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::usage(format!("cannot write the report: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// Prints how the job ended, and gives the exit code.
    pub(super) fn finish(&self, ended: Result<Output, Failure>) -> u8 {
        let (message, code) = match ended.and_then(|output| self.report(&output)) {
            Ok(status) => return status.code(),
            Err(_) if self.meter.is_cancelled() => ("interrupted".to_owned(), INTERRUPTED),
            Err(failure) => (failure.to_string(), failure.exit_code()),
        };
        self.meter.clear();
        // There is nowhere left to report a failure to report.
        let _ = writeln!(anstream::stderr(), "{} {message}", painted(Status::Failed, "error:"));
        if self.wants_json {
            let error = report::json(&serde_json::json!({ "error": message }));
            let _ = self.print(&(error.unwrap_or_default() + "\n"));
        }
        code
    }
}

/// From now on Ctrl-C only raises the flag. A second one ends the process.
fn catch_interrupts(is_cancelled: &Arc<AtomicBool>) {
    static CATCHING: Once = Once::new();
    CATCHING.call_once(|| {
        let mut signals = vec![consts::SIGINT, consts::SIGTERM];
        // `nohup` ignores a hangup, and a handler would undo that. It leaves no terminal here.
        #[cfg(unix)]
        signals.extend(io::stderr().is_terminal().then_some(consts::SIGHUP));
        for signal in signals {
            // Where a handler cannot be set, the signal ends the process as it did before.
            let raised = || Arc::clone(is_cancelled);
            let _ = flag::register_conditional_shutdown(signal, INTERRUPTED.into(), raised())
                .and_then(|_| flag::register(signal, raised()));
        }
    });
}
