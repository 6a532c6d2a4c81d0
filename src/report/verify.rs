use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::evidence::verdicts_heading;
use super::html::Page;
use super::text::{Detail, Excerpt, Table, bold, counted, harmless, line, painted, shell_word};
use super::{Report, prove};
use crate::claim::Verdict;
use crate::engine::prove::ProofCheck;
use crate::engine::verify::{Shard, Verification};
use crate::engine::{Check, Status};
use crate::num::Number;
use crate::theorems::Group;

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
    /// What the flags fixed for each learner, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pinned: Vec<String>,
    pub(crate) checks: Vec<Verification>,
    /// The lemmas, which are proved and not tested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) lemmas: Vec<ProofCheck>,
    /// The stored certificates of the claims, checked again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) proofs: Vec<ProofCheck>,
    /// Where the witness of each unexpected violation was saved, by id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) saved: BTreeMap<String, String>,
    /// The catalogue's, whose titles head the tables.
    #[serde(skip)]
    pub(crate) groups: &'static [Group],
}

impl VerifyReport {
    /// A shard may lack the case that refutes an erratum or is not vacuous, and that is no failure.
    fn status_of(&self, result: &Verification) -> Status {
        match result.check.verdict {
            Verdict::Holds | Verdict::NotApplicable if self.shard.is_some() => Status::Passed,
            _ => result.status(),
        }
    }

    /// A table for each setting, under its heading if there are several.
    fn tables(&self) -> Vec<(Option<&'static str>, Table)> {
        let mut settings: Vec<&Option<String>> = Vec::new();
        for setting in self.checks.iter().map(|result| &result.setting) {
            settings.extend((!settings.contains(&setting)).then_some(setting));
        }
        let table = |setting: &&Option<String>| {
            let groups = if settings.len() > 1 { self.groups } else { &[] };
            let group = groups.iter().find(|group| Some(group.name) == setting.as_deref());
            (group.map(|group| group.title), self.table(setting))
        };
        settings.iter().map(table).collect()
    }

    fn table(&self, setting: &Option<String>) -> Table {
        let header = ["claim", "verdict", "evidence", "cases", "vacuous", "undecided", "closest"];
        let mut table = Table::with_header(&header);
        for result in self.checks.iter().filter(|result| result.setting == *setting) {
            let check = &result.check;
            let held = result.held;
            let verdict = match (check.verdict, result.expected) {
                (Verdict::Violated, Verdict::Violated) => "violated, as expected".to_owned(),
                (Verdict::Holds, Verdict::Violated) => "not refuted".to_owned(),
                (Verdict::Holds, _) if check.vacuous => "only vacuous cases".to_owned(),
                (Verdict::Undecided, _) if check.only_ties => "undecided (only ties)".to_owned(),
                (verdict, _) => verdict.to_string(),
            };
            let evidence = match check.verdict {
                Verdict::Holds if (1..result.cases).contains(&held.statistical) => {
                    format!("{} ({} simulated)", check.evidence, held.statistical)
                }
                _ => check.evidence.to_string(),
            };
            let status = self.status_of(result);
            table.judged_row(
                Some(status),
                &[
                    &harmless(&check.id),
                    &painted(status, verdict),
                    &evidence,
                    &result.cases,
                    &result.vacuous_cases,
                    &result.undecided,
                    &format_args!("{:.4}", check.ratio),
                ],
            );
        }
        table
    }

    /// What was enumerated, if anything was.
    fn scopes(&self) -> Option<Table> {
        let mut table = Table::default();
        for result in &self.checks {
            if let Some(scope) = &result.scope {
                table.row(&[&harmless(&result.check.id), &harmless(scope)]);
            }
        }
        Some(table).filter(|table| !table.rows.is_empty())
    }

    /// What the passes leave out.
    fn caveats(&self) -> Vec<String> {
        let pinned = self.pinned.iter().map(|pins| format!("Every game has {}.", harmless(pins)));
        let passes = self.checks.iter().filter(|result| self.status_of(result) == Status::Passed);
        let caveats = passes.flat_map(|result| {
            // Only the one case that is shown could be named as rounded.
            let check = Check { rounded_from: None, ..result.check.clone() };
            let id = harmless(&check.id);
            check.caveats().into_iter().map(move |caveat| format!("Note on {id}: {caveat}."))
        });
        pinned.chain(caveats).collect()
    }

    fn unexpected(&self) -> impl Iterator<Item = &Verification> {
        self.checks.iter().filter(|result| self.status_of(result) != Status::Passed)
    }

    fn detail(&self, result: &Verification) -> String {
        let mut text = Detail(&result.check).to_string();
        text.extend(result.witness.iter().map(|witness| Excerpt(witness).to_string()));
        if let Some(path) = self.saved.get(&result.check.id) {
            let scale = self.scale.as_ref().map(|scale| format!(" --scale={scale}"));
            let path = shell_word(path);
            let scale = scale.unwrap_or_default();
            text += &format!("  Replay it: regretcheck replay {path}{scale}\n");
        }
        text
    }

    fn summary(&self) -> String {
        let cases = self.checks.iter().fold(0usize, |sum, result| sum.saturating_add(result.cases));
        let expected = self.checks.len() - self.unexpected().count();
        let part = self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let claims = format!("{expected} of {} as expected", counted(self.checks.len(), "claim"));
        let claims = painted(self.status(), claims);
        let cases = counted(cases, "case");
        format!("{claims} on {cases} (seed {}{part}).", self.seed)
    }

    fn unproved(&self) -> impl Iterator<Item = &ProofCheck> {
        self.lemmas.iter().filter(|lemma| prove::status(lemma) != Status::Passed)
    }

    fn lemma_summary(&self) -> String {
        let proved = self.lemmas.len() - self.unproved().count();
        format!("{proved} of {} proved for all values.", counted(self.lemmas.len(), "lemma"))
    }

    fn rejected(&self) -> impl Iterator<Item = &ProofCheck> {
        self.proofs.iter().filter(|proof| !proof.is_accepted())
    }

    /// What the certificates show, if there are any.
    fn proof_summary(&self) -> Vec<String> {
        let proved = self.proofs.iter().filter(|it| prove::status(it) == Status::Passed).count();
        let are = if proved == 1 { "is" } else { "are" };
        let total = format!("{} {are} also proved, by a certificate.", counted(proved, "claim"));
        let others =
            self.proofs.iter().filter(|it| prove::status(it) != Status::Passed).map(|it| {
                let reason = it.check.reason.as_deref().unwrap_or_default();
                harmless(&format!("Note on {}: {reason}.", it.check.id))
            });
        others.chain((proved > 0).then_some(total)).collect()
    }

    pub(crate) fn page(&self) -> Page {
        let scale = self.scale.as_ref().map(|scale| format!(", each bound times {scale}"));
        let title = counted(self.checks.len(), "claim") + &scale.unwrap_or_default();
        let mut page = Page::new("verify", &title);
        page.banner(self.status(), &self.summary());
        if self.unexpected().next().is_some() {
            page.heading("Not as expected");
            for result in self.unexpected() {
                page.block(&self.detail(result));
            }
        }
        page.tightness(self.checks.iter().map(|result| &result.check));
        let heading = verdicts_heading(self.checks.iter().map(|result| &result.check), "verdicts");
        for (title, table) in self.tables() {
            page.heading(title.unwrap_or(&heading)).table(&table);
        }
        if let Some(scopes) = self.scopes() {
            page.heading("Scopes within which every game was tried").table(&scopes);
        }
        if !self.lemmas.is_empty() {
            page.heading("Lemmas").paragraph(&self.lemma_summary());
            page.table(&prove::table(&self.lemmas));
        }
        page.notes(&[self.caveats(), self.proof_summary()].concat());
        page
    }
}

impl Report for VerifyReport {
    fn status(&self) -> Status {
        let is_empty = self.lemmas.is_empty() && self.checks.iter().all(|result| result.cases == 0);
        let tested = self.checks.iter().map(|result| self.status_of(result));
        let rejected = self.rejected().map(|_| Status::Failed);
        let worst = tested.chain(self.lemmas.iter().map(prove::status)).chain(rejected).max();
        worst.filter(|_| !is_empty).unwrap_or(Status::Inconclusive)
    }
}

impl Display for VerifyReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, table) in self.tables() {
            writeln!(out, "{}{table}", line(&title.map(bold)))?;
        }
        if let Some(scopes) = self.scopes() {
            writeln!(out, "Every game was tried within these scopes:\n{scopes}")?;
        }
        if !self.lemmas.is_empty() {
            writeln!(out, "{}", prove::table(&self.lemmas))?;
            for lemma in self.unproved() {
                writeln!(out, "{}", prove::Outcome(lemma))?;
            }
        }
        for result in self.unexpected() {
            writeln!(out, "{}", self.detail(result))?;
        }
        for caveat in [self.caveats(), self.proof_summary()].concat() {
            writeln!(out, "{caveat}")?;
        }
        if !self.lemmas.is_empty() {
            writeln!(out, "{}", self.lemma_summary())?;
            if self.checks.is_empty() {
                return Ok(());
            }
        }
        writeln!(out, "{} This is testing, not proof.", self.summary())
    }
}
