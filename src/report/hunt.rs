use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::html::Page;
use super::text::{Bounds, Detail, Excerpt, counted, harmless, shell_word};
use crate::claim::{Verdict, Witness};
use crate::engine::hunt::Found;
use crate::engine::trace::Trace;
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

    fn summary(&self) -> String {
        let (cases, ratio) = (counted(self.cases as usize, "case"), self.ratio);
        match self.checks[0].verdict {
            Verdict::Violated => format!("This is a certified counterexample, found in {cases}."),
            _ => format!(
                "No counterexample in {cases}; the closest ratio was {ratio:.4}. This is no proof."
            ),
        }
    }

    fn replay(&self) -> Option<String> {
        self.saved
            .as_ref()
            .map(|path| format!("Replay it: regretcheck replay {}", shell_word(path)))
    }

    /// `trace` is the run in the witness, if that is one run.
    pub(crate) fn page(&self, trace: Option<&Trace>) -> Page {
        let [check] = &self.checks;
        let bound = self.witness.get("bound").and_then(|bound| bound.as_str());
        let title =
            bound.map_or(check.id.clone(), |bound| format!("The conjectured bound {bound}"));
        let mut page = Page::new("hunt", &title);
        page.banner(self.status(), &self.summary());
        page.heading("Certified verdict on the case found").table(&Bounds(&self.checks).table());
        if let Some(trace) = trace {
            page.course(trace, &[], check.sides.as_ref().and_then(|sides| sides.round));
        }
        page.tightness(&self.checks).heading("The case").block(&Excerpt(&self.witness).to_string());
        self.replay().iter().for_each(|replay| _ = page.block(replay));
        page.notes(&self.notes);
        page
    }
}

impl Report for HuntReport {
    fn status(&self) -> Status {
        Status::of(&self.checks)
    }
}

impl Display for HuntReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}{}\n{}", Detail(&self.checks[0]), Excerpt(&self.witness), self.summary())?;
        self.replay().iter().try_for_each(|replay| writeln!(out, "{replay}"))?;
        self.notes.iter().try_for_each(|note| writeln!(out, "Note: {}", harmless(note)))
    }
}
