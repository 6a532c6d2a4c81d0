use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Report;
use super::text::{Detail, Excerpt, Table, counted, harmless, painted, shell_word};
use crate::claim::Verdict;
use crate::engine::Status;
use crate::engine::verify::{Shard, Verification};
use crate::num::Number;

#[derive(Serialize, Deserialize)]
pub(crate) struct VerifyReport {
    pub(crate) version: String,
    pub(crate) seed: u64,
    /// The generated cases per claim, if the user set them.
    pub(crate) requested_cases: Option<usize>,
    /// The factor on every bound, if they were not checked as stated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Shard>,
    pub(crate) checks: Vec<Verification>,
    /// Where the witness of each unexpected violation was saved, by id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) saved: BTreeMap<String, String>,
}

impl VerifyReport {
    /// A shard may lack the case that refutes an erratum or is not vacuous, and that is no failure.
    fn status_of(&self, result: &Verification) -> Status {
        match result.check.verdict {
            Verdict::Holds | Verdict::NotApplicable if self.shard.is_some() => Status::Passed,
            _ => result.status(),
        }
    }

    fn table(&self) -> Table {
        let header = ["claim", "verdict", "evidence", "cases", "vacuous", "undecided", "closest"];
        let mut table = Table::with_header(&header);
        for result in &self.checks {
            let (check, held) = (&result.check, result.held);
            let verdict = match (check.verdict, result.expected) {
                (Verdict::Violated, Verdict::Violated) => "violated, as expected".to_owned(),
                (Verdict::Holds, Verdict::Violated) => "not refuted".to_owned(),
                (Verdict::Holds, _) if check.vacuous => "only vacuous cases".to_owned(),
                (verdict, _) => verdict.to_string(),
            };
            let evidence = match check.verdict {
                Verdict::Holds if (1..result.cases).contains(&held.statistical) => {
                    format!("{} ({} simulated)", check.evidence, held.statistical)
                }
                _ => check.evidence.to_string(),
            };
            table.row(&[
                &harmless(&check.id),
                &painted(self.status_of(result), verdict),
                &evidence,
                &result.cases,
                &result.vacuous_cases,
                &result.undecided,
                &format_args!("{:.4}", check.ratio),
            ]);
        }
        table
    }
}

impl Report for VerifyReport {
    fn status(&self) -> Status {
        let is_empty = self.checks.iter().all(|result| result.cases == 0);
        let worst = self.checks.iter().map(|result| self.status_of(result)).max();
        worst.filter(|_| !is_empty).unwrap_or(Status::Inconclusive)
    }
}

impl Display for VerifyReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.table())?;
        let mut scopes = Table::default();
        for result in &self.checks {
            result
                .scope
                .iter()
                .for_each(|scope| _ = scopes.row(&[&harmless(&result.check.id), &harmless(scope)]));
        }
        if self.checks.iter().any(|result| result.scope.is_some()) {
            writeln!(out, "Every game was tried within these scopes:\n{scopes}")?;
        }
        let is_unexpected = |result: &&Verification| self.status_of(result) != Status::Passed;
        for result in self.checks.iter().filter(is_unexpected) {
            Detail(&result.check).fmt(out)?;
            if let Some(witness) = &result.witness {
                Excerpt(witness).fmt(out)?;
            }
            if let Some(path) = self.saved.get(&result.check.id) {
                write!(out, "  Replay it: regretcheck replay {}", shell_word(path))?;
                self.scale.iter().try_for_each(|scale| write!(out, " --scale={scale}"))?;
                writeln!(out)?;
            }
            writeln!(out)?;
        }
        let cases = self.checks.iter().fold(0usize, |sum, result| sum.saturating_add(result.cases));
        let expected = self.checks.len() - self.checks.iter().filter(is_unexpected).count();
        let part = self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let summary = format!("{expected} of {} as expected", counted(self.checks.len(), "claim"));
        writeln!(
            out,
            "{} on {} (seed {}{part}). This is testing, not proof.",
            painted(self.status(), summary),
            counted(cases, "case"),
            self.seed
        )
    }
}
