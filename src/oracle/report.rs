//! The two answers about a subject: conformance, and the guarantees on its plays.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::diagnose::{NONZERO_START, STALE_STATE};
use super::record::Record;
use super::{Algorithm, Finding, Precision, Sent};
use crate::claim::Verdict;
use crate::claim::game::OnGames;
use crate::engine::{Check, Status};

/// What was played under one scenario's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The scenario.
    pub name: String,
    /// The runs that the subject took on.
    pub runs: usize,
    /// Those that it skipped.
    pub unsupported: usize,
    /// Those in which it departed from the algorithm or the protocol.
    pub failed: usize,
    /// The rounds played.
    pub rounds: usize,
}

/// The result of testing a subject or a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// What the subject claims to be.
    pub algorithm: Algorithm,
    /// What it declared that it computes in.
    pub precision: Precision,
    /// Whether something was judged, nothing was left out, and there is no finding.
    pub conforms: bool,
    /// The runs that the subject took on.
    pub runs: usize,
    /// Those that it skipped.
    pub unsupported: usize,
    /// The rounds played.
    pub rounds: usize,
    /// Those whose tolerance was narrow enough to rule a play out.
    pub sharp_rounds: usize,
    /// Those whose play was outside the tolerance.
    pub wrong_rounds: usize,
    /// The tie rules that explain a classifier, such as "minus".
    pub tie: Option<String>,
    /// The faults, the plainest first.
    pub findings: Vec<Finding>,
    /// The faults that pass, because the plan accepts their explanations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Finding>,
    /// Each final bound on the subject's plays, on the run where it did worst.
    pub checks: Vec<Check>,
    /// The claims of the user's that applied to no run. With any, the test is no pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unjudged: Vec<String>,
    /// The most that rounding within the tolerance added to a bound.
    pub excess: f64,
    /// What was played.
    pub scenarios: Vec<Coverage>,
    /// The range of each input and parameter that the subject was sent.
    #[serde(default, skip_serializing_if = "Sent::is_empty")]
    pub sent: Sent,
    /// The scenarios that the subject never played.
    #[serde(default)]
    pub untested: Vec<String>,
    /// What else a reader should know.
    pub notes: Vec<String>,
}

/// Orders the outcomes of one bound, the most telling last.
fn gravity(check: &Check) -> (u8, f64) {
    let rank = match check.verdict {
        Verdict::NotApplicable => 0,
        Verdict::Holds => 2 - u8::from(check.vacuous),
        Verdict::Undecided => 3,
        Verdict::Violated => 4,
        Verdict::Error => 5,
    };
    (rank, check.ratio)
}

impl Report {
    pub(super) fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            precision: Precision::F64,
            conforms: false,
            runs: 0,
            unsupported: 0,
            rounds: 0,
            sharp_rounds: 0,
            wrong_rounds: 0,
            tie: None,
            findings: Vec::new(),
            accepted: Vec::new(),
            checks: Vec::new(),
            unjudged: Vec::new(),
            excess: 0.0,
            sent: Sent::default(),
            scenarios: Vec::new(),
            untested: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn coverage(&mut self, scenario: &str) -> &mut Coverage {
        let known = self.scenarios.iter().position(|coverage| coverage.name == scenario);
        let at = known.unwrap_or(self.scenarios.len());
        if known.is_none() {
            self.scenarios.push(Coverage { name: scenario.to_owned(), ..Coverage::default() });
        }
        &mut self.scenarios[at]
    }

    /// Counts a run that the subject does not support.
    pub(super) fn refuse(&mut self, scenario: &str) {
        self.coverage(scenario).unsupported += 1;
        self.unsupported += 1;
    }

    pub(super) fn add(&mut self, scenario: &str, record: &Record) {
        if record.is_unsupported {
            return self.refuse(scenario);
        }
        let coverage = self.coverage(scenario);
        coverage.runs += 1;
        coverage.failed += usize::from(!record.departures.is_empty());
        coverage.rounds += record.rounds;
        self.sent.merge(&record.sent);
        self.runs += 1;
        self.rounds += record.rounds;
        self.sharp_rounds += record.sharp;
        self.wrong_rounds += record.wrong;
        self.excess = self.excess.max(record.excess);
        for check in &record.checks {
            match self.checks.iter_mut().find(|kept| kept.id == check.id) {
                Some(kept) if gravity(check) > gravity(kept) => *kept = check.clone(),
                Some(_) => {}
                None => self.checks.push(check.clone()),
            }
        }
    }

    /// Sets apart the findings whose accepted cause no single run could show, and notes idle ids.
    pub(super) fn accept(&mut self, ids: &[String]) {
        let has = |finding: &Finding, id: &str| finding.explanation.as_deref() == Some(id);
        for id in ids {
            if [NONZERO_START, STALE_STATE].contains(&id.as_str()) {
                self.accepted.extend(self.findings.extract_if(.., |finding| has(finding, id)));
            }
            if !self.accepted.iter().chain(&self.findings).any(|finding| has(finding, id)) {
                self.notes.push(format!(
                    "--accept {id:.60} has no effect: no finding has that explanation"
                ));
            }
        }
    }

    /// Notes those of these claims that no run has judged.
    pub(crate) fn require<'a>(&mut self, claims: impl IntoIterator<Item = &'a OnGames>) {
        for id in claims.into_iter().map(|claim| claim.words().id) {
            let is_judged =
                |check: &Check| check.id == id && check.verdict != Verdict::NotApplicable;
            if !self.checks.iter().any(is_judged) {
                self.notes.push(format!("the claim {id} never applied, so this is no pass"));
                self.unjudged.push(id.to_owned());
            }
        }
    }

    /// Settles `conforms`. `shortfall` says why not everything was judged.
    pub(super) fn finish(mut self, shortfall: Option<String>) -> Self {
        let nothing = match (self.runs, self.sharp_rounds) {
            (0, _) if self.unsupported > 0 => Some("the subject supports none of the runs"),
            (_, 0) if self.findings.is_empty() => {
                Some("in no round could a play have been ruled out")
            }
            _ => None,
        };
        self.conforms = self.findings.is_empty() && shortfall.is_none() && nothing.is_none();
        self.notes.extend(shortfall.into_iter().chain(nothing.map(str::to_owned)));
        self
    }

    /// How conformance alone came out.
    pub(crate) fn conformance(&self) -> Status {
        match (self.conforms, self.findings.is_empty()) {
            (true, _) => Status::Passed,
            (_, true) => Status::Inconclusive,
            _ => Status::Failed,
        }
    }

    /// How the whole test came out. A bound of the catalogue need not apply, but one of the user's must.
    pub fn status(&self) -> Status {
        let applicable = self.checks.iter().filter(|check| check.verdict != Verdict::NotApplicable);
        let unjudged = self.unjudged.iter().map(|_| Status::Inconclusive);
        let statuses = applicable.map(|check| Status::of([check])).chain(unjudged);
        statuses.fold(self.conformance(), Status::max)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { algorithm, runs, rounds, .. } = self;
        let verdict = if self.conforms { "conforms" } else { "does not pass" };
        writeln!(out, "the subject {verdict} as {algorithm} (runs: {runs}, rounds: {rounds})")?;
        for finding in &self.findings {
            write!(out, "\n{finding}")?;
        }
        for finding in &self.accepted {
            write!(out, "\nAccepted: {finding}")?;
        }
        if !self.sent.is_empty() {
            writeln!(out, "\nSent: {}", self.sent)?;
        }
        if !self.untested.is_empty() {
            writeln!(out, "\nUntested: {}", self.untested.join("; "))?;
        }
        for check in &self.checks {
            write!(out, "\n{}: {}", check.id, check.verdict)?;
        }
        for note in &self.notes {
            write!(out, "\nNote: {note}")?;
        }
        Ok(())
    }
}
