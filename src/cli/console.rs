//! The terminal: reports, errors, the progress bar and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::{consts, flag};

use crate::engine::{Progress, Status};
use crate::job::{Failure, Host, Output};
use crate::report;
use crate::report::text::painted;

/// Work that ends sooner than this shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(400);
const SPINNER_TICK: Duration = Duration::from_millis(200);
/// The time between two lines of progress, where standard error is a log and not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(5);
/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

pub(super) struct Console {
    wants_json: bool,
    bar: ProgressBar,
    started: Instant,
    shows_bar: AtomicBool,
    /// When the next line of progress is due, unless there is a terminal to draw the bar on.
    next_line: Option<Mutex<Duration>>,
    catching: Once,
    is_interrupted: Arc<AtomicBool>,
}

impl Console {
    pub(super) fn new(wants_json: bool) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:30}] {percent}% {msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::hidden().with_style(style);
        Self {
            wants_json,
            bar,
            started: Instant::now(),
            shows_bar: AtomicBool::new(false),
            next_line: (!io::stderr().is_terminal()).then(|| LOG_INTERVAL.into()),
            catching: Once::new(),
            is_interrupted: Arc::default(),
        }
    }

    /// Writes a line of progress to a log, if one is due.
    fn log(&self, text: impl FnOnce() -> String) {
        let Some(due) = &self.next_line else { return };
        let (mut due, now) =
            (due.lock().unwrap_or_else(PoisonError::into_inner), self.started.elapsed());
        if now >= *due {
            // The lines thin out, so that a run of hours does not fill the log.
            *due = now + LOG_INTERVAL.max(now / 10);
            let _ = writeln!(io::stderr(), "[{} s] {}", now.as_secs(), text().trim_end());
        }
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
        self.bar.finish_and_clear();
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
            Err(_) if self.is_cancelled() => ("interrupted".to_owned(), INTERRUPTED),
            Err(failure) => (failure.to_string(), failure.exit_code()),
        };
        self.bar.finish_and_clear();
        // There is nowhere left to report a failure to report.
        let _ = writeln!(anstream::stderr(), "{} {message}", painted(Status::Failed, "error:"));
        if self.wants_json {
            let error = report::json(&serde_json::json!({ "error": message }));
            let _ = self.print(&(error.unwrap_or_default() + "\n"));
        }
        code
    }
}

impl Host for Console {
    /// A second Ctrl-C ends the process.
    fn catch_interrupts(&self) {
        self.catching.call_once(|| {
            let mut signals = vec![consts::SIGINT, consts::SIGTERM];
            // `nohup` ignores a hangup, and a handler would undo that. It leaves no terminal here.
            #[cfg(unix)]
            signals.extend(io::stderr().is_terminal().then_some(consts::SIGHUP));
            for signal in signals {
                // Where a handler cannot be set, the signal ends the process as it did before.
                let raised = || Arc::clone(&self.is_interrupted);
                let _ = flag::register_conditional_shutdown(signal, INTERRUPTED.into(), raised())
                    .and_then(|_| flag::register(signal, raised()));
            }
        });
    }

    fn wait_for(&self, stage: &'static str, work: &mut dyn FnMut()) {
        self.bar.finish_and_clear();
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            // Without the thread there is only no spinner.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                let style = ProgressStyle::with_template("{msg} {spinner} {elapsed}");
                let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
                let spinner = ProgressBar::new_spinner().with_style(style).with_message(stage);
                let mut wait = QUIET_TIME;
                while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    spinner.tick();
                    self.log(|| stage.to_owned());
                    wait = SPINNER_TICK;
                }
                spinner.finish_and_clear();
            });
            let _running = running;
            work();
        });
    }
}

impl Progress for Console {
    fn begin(&self, stage: &str, total: u64) {
        self.bar.set_prefix(stage.to_owned());
        self.bar.reset();
        self.bar.set_length(total);
    }

    fn advance(&self, units: u64) {
        if self.started.elapsed() > QUIET_TIME && !self.shows_bar.swap(true, Ordering::Relaxed) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(units);
        self.log(|| {
            let total = self.bar.length().unwrap_or(0).max(1);
            let percent = (100.0 * self.bar.position() as f64 / total as f64).min(100.0);
            format!("{} {percent:.0}% {}", self.bar.prefix(), self.bar.message())
        });
    }

    fn remark(&self, text: &str) {
        self.bar.set_message(text.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}
