//! `prove`, and the `replay` of a certificate.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::html::Page;
use super::text::{Excerpt, Table, bold, counted, harmless, painted};
use crate::claim::{Evidence, Sides, Verdict, Witness};
use crate::engine::Status;
use crate::engine::prove::ProofCheck;
use crate::engine::prove::open::{OpenLine, Reason};

#[derive(Serialize)]
pub(crate) struct ProofReport {
    /// That of the claim which came out worst, as are the next two.
    verdict: Verdict,
    evidence: Evidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) witness: Option<Witness>,
    checks: Vec<ProofCheck>,
    /// The file to which the certificate or the witness was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) out: Option<String>,
    /// Whether a certificate failed its check, which says nothing of the lemma.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rejected: bool,
}

/// Unlike a bound that does not apply to a run, a lemma that says nothing is never passed over.
pub(super) fn status(result: &ProofCheck) -> Status {
    Status::of([&result.check])
}

impl ProofReport {
    pub(crate) fn new(checks: Vec<ProofCheck>) -> Self {
        let worst = checks.iter().rev().max_by_key(|result| status(result));
        Self {
            verdict: worst.map_or(Verdict::NotApplicable, |worst| worst.check.verdict),
            evidence: worst.map_or(Evidence::Interval, |worst| worst.check.evidence),
            witness: worst.and_then(|worst| worst.witness.clone()),
            checks,
            out: None,
            rejected: false,
        }
    }

    pub(crate) fn of_certificate(checks: Vec<ProofCheck>) -> Self {
        let report = Self::new(checks);
        Self { rejected: report.checks.iter().any(|result| !result.is_accepted()), ..report }
    }

    pub(crate) fn page(&self) -> Page {
        let mut page = Page::new("prove", &counted(self.checks.len(), "claim"));
        let proved = self.checks.iter().filter(|result| status(result) == Status::Passed).count();
        page.banner(self.status(), &format!("{proved} of {} proved.", self.checks.len()));
        for result in &self.checks {
            page.block(&Outcome(result).to_string());
        }
        page
    }
}

impl Report for ProofReport {
    fn status(&self) -> Status {
        if self.rejected {
            Status::Failed
        } else {
            self.checks.iter().map(status).max().unwrap_or(Status::Inconclusive)
        }
    }
}

impl Display for ProofReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcomes: Vec<_> = self.checks.iter().map(|one| Outcome(one).to_string()).collect();
        out.write_str(&outcomes.join("\n"))?;
        let what = if self.witness.is_some() { "witness" } else { "certificate" };
        if let Some(path) = &self.out {
            writeln!(out, "The {what} is in {}.", harmless(path))?;
        }
        Ok(())
    }
}

fn headline(result: &ProofCheck) -> String {
    let word = match result.check.verdict {
        Verdict::Holds => "proved".to_owned(),
        Verdict::Violated => "refuted".to_owned(),
        _ if !result.follows_from.is_empty() => {
            format!("follows from {}", harmless(&result.follows_from.join(", ")))
        }
        other => other.to_string(),
    };
    painted(status(result), word)
}

/// One row for each claim.
pub(super) fn table(results: &[ProofCheck]) -> Table {
    let mut table = Table::with_header(&["lemma", "verdict", "steps", "for all values"]);
    for result in results {
        let steps = result.steps.map(|steps| steps.to_string()).unwrap_or_default();
        let id = harmless(&result.check.id);
        let claim = harmless(&result.claim);
        table.judged_row(Some(status(result)), &[&id, &headline(result), &steps, &claim]);
    }
    table
}

/// One claim in full: its statement, and its proof, its counterexample or what is left to show.
pub(super) struct Outcome<'a>(pub(super) &'a ProofCheck);

impl Display for Outcome<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ProofCheck {
            check, claim, given, used_by, steps, remainder, witness, scope, open, ..
        } = self.0;
        writeln!(out, "{}: {}", headline(self.0), bold(harmless(claim)))?;
        for line in given {
            writeln!(out, "  {}", harmless(line))?;
        }
        if let Some(steps) = steps {
            writeln!(out, "The checker accepted a proof of {}.", counted(*steps, "step"))?;
        }
        if let Some(scope) = scope {
            writeln!(out, "It covers {}.", harmless(&scope.to_string()))?;
            if let Some(learner) = &scope.twin_of {
                writeln!(
                    out,
                    "It speaks of the twin file of {learner}, which a test ties to the learner in Rust."
                )?;
            }
        }
        for line in open {
            write_open(out, line)?;
        }
        if let Some(Sides { inequality, lhs, rhs, .. }) =
            check.sides.as_ref().filter(|_| open.is_empty())
        {
            let point = witness.as_ref().and_then(|witness| witness.get("for")?.as_object());
            let pairs = point.into_iter().flatten();
            let pairs = pairs.filter_map(|(name, at)| Some(format!("{name} = {}", at.as_str()?)));
            let place = pairs.collect::<Vec<_>>().join(", ");
            let place = if place.is_empty() { place } else { format!(" at {}", harmless(&place)) };
            let subject = if inequality == claim { "It".to_owned() } else { harmless(inequality) };
            writeln!(out, "{subject} fails{place}:\n  lhs  {lhs}\n  rhs  {rhs}")?;
        }
        if let Some(why) = &check.reason {
            writeln!(out, "Reason: {}.", harmless(why))?;
        }
        if let Some(left) = remainder.as_ref().filter(|left| !left.unproved.is_empty()) {
            let boxes = |count| format!("{count} box{}", if count == 1 { "" } else { "es" });
            writeln!(out, "The search settled {}, and left open:", boxes(left.proved_boxes))?;
            for part in &left.unproved {
                let within = if part.within.is_empty() { "" } else { " within " };
                let place = format!("{}{within}{}", boxes(part.boxes), part.within.join(", "));
                writeln!(out, "  {}, on {}", harmless(&part.goal), harmless(&place))?;
            }
            match left.margin.lo() {
                Some(_) => {
                    let least = left.margin.to_strings().0;
                    writeln!(
                        out,
                        "Wherever both sides have a value, the margin is at least {least}."
                    )?;
                }
                None => writeln!(out, "No bound on the margin is known.")?,
            }
        }
        if used_by.is_empty() {
            Ok(())
        } else {
            writeln!(out, "Used by: {}", harmless(&used_by.join(", ")))
        }
    }
}

/// An obligation that is left, with the game, the state or the case that shows why.
fn write_open(out: &mut fmt::Formatter<'_>, open: &OpenLine) -> fmt::Result {
    let reason = match open.reason {
        Reason::False => "is false",
        Reason::NotInductive => "is not inductive",
        Reason::TooWeak => "needs stronger invariants",
        Reason::Undecided => "is undecided",
    };
    writeln!(out, "Line {} {reason}: {}", open.line, harmless(&open.text))?;
    if let (Some(Sides { inequality, round, lhs, rhs }), Some(witness)) =
        (&open.sides, &open.witness)
    {
        let when = round.map(|round| format!(" in round {round}")).unwrap_or_default();
        writeln!(out, "  {} fails{when}, with lhs {lhs} and rhs {rhs}", harmless(inequality))?;
        for line in Excerpt(witness).to_string().lines() {
            writeln!(out, "  {line}")?;
        }
    } else if let Some(state) = &open.state {
        let parts = [
            ("with", &state.constants),
            ("the invariants hold at", &state.before),
            ("and it fails in the round", &state.round),
        ];
        for (words, values) in parts.into_iter().filter(|(_, values)| !values.is_empty()) {
            writeln!(out, "  {words} {}", harmless(&values.join(", ")))?;
        }
        if state.round.is_empty() {
            writeln!(out, "  and it fails there")?;
        }
    } else {
        writeln!(out, "  left: {}", harmless(&open.left))?;
        if !open.case.is_empty() {
            writeln!(out, "  in the case: {}", harmless(&open.case.join("; ")))?;
        }
    }
    Ok(())
}
