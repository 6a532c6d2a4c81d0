use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::evidence::{CHANCE_OF_ERROR, verdicts_heading};
use super::html::Page;
use super::text::{Bounds, Detail, Excerpt};
use crate::claim::{Evidence, Verdict, Witness};
use crate::engine::trace::Trace;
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

    pub(crate) fn check(&self) -> &Check {
        &self.checks[0]
    }

    /// What a violation that rests on a simulation is worth.
    fn warning(&self) -> Option<String> {
        let Check { verdict, evidence, .. } = self.check();
        (*verdict == Verdict::Violated && *evidence == Evidence::Statistical)
            .then(|| format!("This is a statistical counterexample. {CHANCE_OF_ERROR}"))
    }

    pub(crate) fn page(&self, witness: &Witness, trace: Option<&Trace>) -> Page {
        let mut page = Page::new("replay", &self.check().id);
        let bounds = Bounds(&self.checks);
        page.banner(self.status(), bounds.summary());
        page.heading(&verdicts_heading(&self.checks, "verdict")).table(&bounds.table());
        if let Some(warning) = self.warning() {
            page.paragraph(&warning);
        }
        if let Some(trace) = trace {
            page.course(trace, &[], self.check().sides.as_ref().and_then(|sides| sides.round));
        }
        page.heading("The case").block(&Excerpt(witness).to_string());
        page.notes(&self.check().caveats());
        page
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
        if let Some(warning) = self.warning() {
            writeln!(out, "{warning}")?;
        }
        if self.expected == Verdict::Violated {
            writeln!(out, "This is an erratum: the claim is known to be false.")?;
        }
        Ok(())
    }
}
