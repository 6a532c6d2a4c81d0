use std::fmt::Display;

use crate::claim::{Verdict, Witness};
use crate::engine::{Check, Status};
use crate::io::InputError;
use crate::learner::Fault;
use crate::report::text::{Excerpt, harmless};
use crate::theorems::UnknownId;

/// Why a job has no report.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    message: String,
    code: u8,
}

impl Failure {
    /// Bad usage or input.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { message: message.to_string(), code: Status::Error.code() }
    }

    /// Fails if the check has found an error in its learner or its file, with the game that shows it.
    pub(crate) fn unless_sound(check: &Check, witness: Option<&Witness>) -> Result<(), Self> {
        if check.verdict != Verdict::Error {
            return Ok(());
        }
        let cause = format!("{}: {}", check.id, check.reason.as_deref().unwrap_or_default());
        let game = witness.map(|witness| Excerpt(witness).to_string()).unwrap_or_default();
        Err(Self::usage(format!("{}\n{game}", harmless(&cause)).trim_end()))
    }

    /// The command's exit code: 2 for bad usage or input, or 3 if no precision was enough to play.
    pub fn exit_code(&self) -> u8 {
        self.code
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::usage(error)
    }
}

impl From<UnknownId> for Failure {
    fn from(error: UnknownId) -> Self {
        Self::usage(error)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Invalid(cause) | Fault::Illegal(cause) => Self::usage(cause),
            Fault::Undecided(cause) | Fault::Tied(cause) => Self {
                message: format!("undecided at the highest precision: {cause}"),
                code: Status::Inconclusive.code(),
            },
        }
    }
}
