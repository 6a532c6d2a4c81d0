use std::fmt::Display;

use crate::engine::Status;
use crate::io::InputError;
use crate::learner::Fault;
use crate::theorems::UnknownId;

const BAD_INPUT: u8 = 2;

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
        Self { message: message.to_string(), code: BAD_INPUT }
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
            Fault::Invalid(cause) => Self::usage(cause),
            Fault::Undecided(cause) => Self {
                message: format!("undecided at the highest precision: {cause}"),
                code: Status::Inconclusive.code(),
            },
        }
    }
}
