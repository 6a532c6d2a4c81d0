use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::text::{Detail, Excerpt, counted, harmless, shell_word};
use crate::claim::{Verdict, Witness};
use crate::engine::hunt::Found;
use crate::engine::{Check, Status};

#[derive(Serialize)]
pub(crate) struct HuntReport {
    seed: u64,
    cases: u64,
    ratio: f64,
    pub(crate) checks: [Check; 1],
    /// Where the witness was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<String>,
    notes: Vec<String>,
    pub(crate) witness: Witness,
}

impl HuntReport {
    pub(crate) fn new(seed: u64, found: Found, saved: Option<String>) -> Self {
        let Found { check, witness, cases, notes } = found;
        Self { seed, cases, ratio: check.ratio, checks: [check], saved, notes, witness }
    }
}

impl Report for HuntReport {
    fn status(&self) -> Status {
        Status::of(&self.checks)
    }
}

impl Display for HuntReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([check], cases) = (&self.checks, counted(self.cases as usize, "case"));
        writeln!(out, "{}{}", Detail(check), Excerpt(&self.witness))?;
        match check.verdict {
            Verdict::Violated => {
                writeln!(out, "This is a certified counterexample, found in {cases}.")?
            }
            _ => writeln!(
                out,
                "No counterexample in {cases}; the closest ratio was {:.4}. This is no proof.",
                self.ratio
            )?,
        }
        if let Some(path) = &self.saved {
            writeln!(out, "Replay it: regretcheck replay {}", shell_word(path))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "Note: {}", harmless(note)))
    }
}
