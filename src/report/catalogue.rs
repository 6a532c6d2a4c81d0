//! `list` and `explain`.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Report;
use super::text::{Detail, Excerpt, Table, bold};
use crate::claim::{Scope, Statement, Verdict, Witness};
use crate::engine::{Check, Status};
use crate::theorems::{self, GROUPS, UNCHECKED};

#[derive(Serialize)]
pub(crate) struct List {
    claims: Vec<Listed>,
    not_checkable: &'static [Statement],
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    statement: Statement,
    setting: &'static str,
    expected: Verdict,
}

impl List {
    pub(crate) fn new() -> Self {
        let claims = GROUPS.iter().flat_map(|group| {
            let statements = group.entries.iter().map(|entry| entry.about());
            statements.map(|statement| Listed {
                statement,
                setting: group.name,
                expected: statement.expected(),
            })
        });
        Self { claims: claims.collect(), not_checkable: UNCHECKED }
    }
}

impl Report for List {
    fn status(&self) -> Status {
        Status::Passed
    }
}

impl Display for List {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::default();
        for group in GROUPS {
            table.row(&[&bold(group.title)]);
            for Statement { id, origin, claim, .. } in
                group.entries.iter().map(|entry| entry.about())
            {
                table.row(&[&format_args!("  {id}"), &origin, &claim]);
            }
        }
        table.row(&[&bold("Not checkable")]);
        for Statement { id, origin, claim, .. } in self.not_checkable {
            table.row(&[&format_args!("  {id}"), origin, claim]);
        }
        writeln!(out, "{table}\n`regretcheck explain ID` gives a claim's hypotheses and source.")
    }
}

#[derive(Serialize)]
pub(crate) struct Explanation {
    #[serde(flatten)]
    statement: Statement,
    /// None for a claim that cannot be checked.
    expected: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ratio: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tightest: Option<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<Witness>,
}

impl Explanation {
    pub(crate) fn of(id: &str) -> Result<Self, theorems::UnknownId> {
        let (statement, expected) = match UNCHECKED.iter().find(|claim| claim.id == id) {
            Some(claim) => (*claim, None),
            None => {
                theorems::find(id).map(|entry| (entry.about(), Some(entry.about().expected())))?
            }
        };
        let trial = theorems::tightest(statement.id);
        let tightest =
            trial.as_ref().map(|trial| Check::new(statement.id, trial.decide(&Scope::default())));
        let (ratio, witness) =
            (tightest.as_ref().map(|check| check.ratio), trial.map(|trial| trial.witness()));
        Ok(Self { statement, expected, ratio, tightest, witness })
    }
}

impl Report for Explanation {
    fn status(&self) -> Status {
        Status::Passed
    }
}

impl Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Statement { id, origin, source, hypotheses, claim, note, .. } = self.statement;
        let expected =
            self.expected.map_or("not checkable".to_owned(), |verdict| verdict.to_string());
        let mut table = Table::default();
        let rows = [
            ("Given", hypotheses),
            ("Claim", claim),
            ("Note", note),
            ("Slide", source),
            ("Expected", &expected),
        ];
        for (heading, text) in rows.iter().filter(|(_, text)| !text.is_empty()) {
            table.row(&[&bold(heading), text]);
        }
        write!(out, "{} ({origin})\n\n{table}", bold(id))?;
        if let (Some(check), Some(witness)) = (&self.tightest, &self.witness) {
            let is_erratum = self.expected == Some(Verdict::Violated);
            let heading = if is_erratum { "Counterexample" } else { "Tightest known input" };
            write!(out, "\n{}\n{}{}", bold(heading), Detail(check), Excerpt(witness))?;
        }
        Ok(())
    }
}
