use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::text::Detail;
use crate::claim::Verdict;
use crate::engine::{Check, Status};

/// One stored case, judged again.
#[derive(Serialize)]
pub(crate) struct Replay {
    expected: Verdict,
    ratio: f64,
    checks: [Check; 1],
}

impl Replay {
    pub(crate) fn new(check: Check, expected: Verdict) -> Self {
        Self { expected, ratio: check.ratio, checks: [check] }
    }
}

impl Report for Replay {
    fn status(&self) -> Status {
        Status::of(&self.checks)
    }
}

impl Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Detail(&self.checks[0]).fmt(out)?;
        if self.expected == Verdict::Violated {
            writeln!(out, "This is an erratum: the claim is known to be false.")?;
        }
        Ok(())
    }
}
