//! A job's progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::engine::Progress;
use crate::job::Host;

/// Work that ends sooner than this shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(400);
const SPINNER_TICK: Duration = Duration::from_millis(200);
/// The time between two lines of progress, where standard error is a log and not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// A [`Host`] that shows progress as the command does, and leaves signals to its owner.
pub struct Meter {
    bar: ProgressBar,
    started: Instant,
    shows_bar: AtomicBool,
    /// When the next line of progress is due, unless there is a terminal to draw the bar on.
    next_line: Option<Mutex<Duration>>,
    pub(super) is_cancelled: Arc<AtomicBool>,
    /// What to do when the job asks that an interrupt should only cancel it.
    pub(super) catch_interrupts: fn(&Arc<AtomicBool>),
}

impl Default for Meter {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:30}] {percent}% {msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        Self {
            bar: ProgressBar::hidden().with_style(style),
            started: Instant::now(),
            shows_bar: AtomicBool::new(false),
            next_line: (!io::stderr().is_terminal()).then(|| LOG_INTERVAL.into()),
            is_cancelled: Arc::default(),
            catch_interrupts: |_| {},
        }
    }
}

impl Meter {
    /// Asks the job to end as soon as it can.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Takes the bar off the terminal.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    /// Writes a line of progress to a log, if one is due.
    fn log(&self, text: impl FnOnce() -> String) {
        let Some(due) = &self.next_line else { return };
        let mut due = due.lock().unwrap_or_else(PoisonError::into_inner);
        let now = self.started.elapsed();
        if now >= *due {
            // The lines thin out, so that a run of hours does not fill the log.
            *due = now + LOG_INTERVAL.max(now / 10);
            let _ = writeln!(io::stderr(), "[{} s] {}", now.as_secs(), text().trim_end());
        }
    }
}

impl Host for Meter {
    fn catch_interrupts(&self) {
        (self.catch_interrupts)(&self.is_cancelled);
    }

    fn wait_for(&self, stage: &'static str, work: &mut dyn FnMut()) {
        self.clear();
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

impl Progress for Meter {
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
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
