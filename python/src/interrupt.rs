//! Ctrl-C during a long job. Python handles signals on its main thread alone, so that thread waits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use regretcheck::cli::Meter;
use regretcheck::engine::Progress;
use regretcheck::job::{Failure, Host, Job, Output};

pub(crate) type Ended = Result<Output, Failure>;

/// The time between two looks for a signal.
const POLL: Duration = Duration::from_millis(50);
/// The time that a cancelled job has to tidy up, before it is abandoned.
const GRACE: Duration = Duration::from_millis(500);
/// The stack of the command's main thread.
const STACK_BYTES: usize = 8 << 20;

/// Some jobs never ask whether they are cancelled, since Ctrl-C ends the command's whole process.
/// Here the process lives on, so an abandoned job is unwound when it next reports its progress.
#[derive(Default)]
struct Background {
    meter: Meter,
    is_abandoned: AtomicBool,
}

impl Host for Background {
    fn wait_for(&self, stage: &'static str, work: &mut dyn FnMut()) {
        self.meter.wait_for(stage, work);
    }
}

impl Progress for Background {
    fn begin(&self, stage: &str, total: u64) {
        self.meter.begin(stage, total);
    }

    fn advance(&self, units: u64) {
        if self.is_abandoned.load(Ordering::Relaxed) {
            std::panic::resume_unwind(Box::new(()));
        }
        self.meter.advance(units);
    }

    fn remark(&self, text: &str) {
        self.meter.remark(text);
    }

    fn is_cancelled(&self) -> bool {
        self.meter.is_cancelled()
    }
}

/// Runs the job on other threads, and raises what a signal's handler raises.
pub(crate) fn execute_in_background(py: Python<'_>, job: Job) -> PyResult<Ended> {
    // A pool that outlived the call would have no threads in a child that `multiprocessing` forks.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).panic_handler(drop).build();
    let pool = pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
    let (background, (sender, receiver)) = (Arc::new(Background::default()), mpsc::channel());
    let host = Arc::clone(&background);
    pool.spawn(move || _ = sender.send(job.execute(&*host)));
    py.detach(move || {
        let ended = loop {
            match receiver.recv_timeout(POLL) {
                Ok(ended) => break Ok(ended),
                Err(RecvTimeoutError::Disconnected) => {
                    break Err(PyRuntimeError::new_err("regretcheck panicked; see standard error"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(raised) = Python::attach(|py| py.check_signals()) {
                background.meter.cancel();
                let _ = receiver.recv_timeout(GRACE);
                background.is_abandoned.store(true, Ordering::Relaxed);
                break Err(raised);
            }
        };
        background.meter.clear();
        ended
    })
}
