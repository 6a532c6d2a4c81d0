//! A Python class as the subject of a job.

use std::sync::{Arc, OnceLock};

use pyo3::intern;
use pyo3::prelude::*;
use regretcheck::cli::Meter;
use regretcheck::io::{Conversation, NoAnswer};
use regretcheck::job::Job;

use crate::interrupt::Ended;

struct Shared {
    /// Makes a `regretcheck._subject.Conversation`.
    launch: Py<PyAny>,
    meter: Meter,
    /// The exception that ends the job, such as `KeyboardInterrupt`.
    raised: OnceLock<PyErr>,
}

struct Subject {
    shared: Arc<Shared>,
    conversation: Option<Py<PyAny>>,
}

impl Subject {
    /// The reply; or else the error and the traceback of a failure that is a finding.
    fn ask(&mut self, py: Python<'_>, request: &str) -> PyResult<Result<String, NoAnswer>> {
        let conversation = match &self.conversation {
            Some(conversation) => conversation,
            None => self.conversation.insert(self.shared.launch.call0(py)?),
        };
        let answer = conversation.call_method1(py, intern!(py, "answer_or_explain"), (request,))?;
        let (text, traceback): (String, Option<String>) = answer.extract(py)?;
        Ok(match traceback {
            None => Ok(text),
            Some(traceback) => Err(NoAnswer::Raised { error: text, traceback }),
        })
    }
}

impl Conversation for Subject {
    fn answer(&mut self, request: &str) -> Result<String, NoAnswer> {
        if self.shared.raised.get().is_some() {
            return Err(NoAnswer::Interrupted);
        }
        Python::attach(|py| self.ask(py, request)).unwrap_or_else(|raised| {
            self.shared.meter.cancel();
            let _ = self.shared.raised.set(raised);
            Err(NoAnswer::Interrupted)
        })
    }
}

/// Runs the job on the caller's thread. The subject then has the caller's thread-local settings and
/// debugger, and Ctrl-C reaches it even where it hangs.
pub(crate) fn execute_with(py: Python<'_>, job: Job, launch: Py<PyAny>) -> PyResult<Ended> {
    let shared = Arc::new(Shared { launch, meter: Meter::default(), raised: OnceLock::new() });
    let for_subjects = Arc::clone(&shared);
    let job = job.with_subject(move || {
        Box::new(Subject { shared: Arc::clone(&for_subjects), conversation: None })
    });
    let ended = py.detach(|| job.execute(&shared.meter));
    shared.meter.clear();
    shared.raised.get().map_or(Ok(ended), |raised| Err(raised.clone_ref(py)))
}
