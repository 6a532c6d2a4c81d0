//! `list`: the claims or the learners, by setting.

use std::fmt::{self, Display};

use serde::Serialize;

use super::html::Page;
use super::text::{Table, bold};
use crate::claim::{Statement, Verdict};
use crate::learner::{Declaration, Parameter};
use crate::proof::Lemma;
use crate::theorems::Group;

/// Tables under headings.
struct Sections(Vec<(&'static str, Table)>);

impl Sections {
    fn page(&self, title: &str) -> Page {
        let mut page = Page::new("list", title);
        for (heading, table) in &self.0 {
            page.heading(heading).table(table);
        }
        page
    }
}

impl Display for Sections {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, table) in &self.0 {
            writeln!(out, "{}\n{table}", bold(heading))?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
pub(crate) struct ClaimList {
    claims: Vec<ListedClaim>,
    not_checkable: &'static [Statement],
    lemmas: Vec<ListedLemma>,
    #[serde(skip)]
    groups: Vec<Group>,
}

#[derive(Serialize)]
struct ListedLemma {
    id: &'static str,
    claim: &'static str,
    given: Vec<String>,
    used_by: Vec<String>,
}

#[derive(Serialize)]
struct ListedClaim {
    #[serde(flatten)]
    statement: Statement,
    setting: &'static str,
    expected: Verdict,
}

impl ClaimList {
    pub(crate) fn new(
        groups: Vec<Group>,
        not_checkable: &'static [Statement],
        lemmas: &[&'static Lemma],
    ) -> Self {
        let claims = groups.iter().flat_map(|group| {
            group.entries.iter().map(|entry| entry.about()).map(|statement| ListedClaim {
                statement,
                setting: group.name,
                expected: statement.expected(),
            })
        });
        let lemmas = lemmas.iter().flat_map(|lemma| {
            lemma.ids().zip(lemma.statements()).map(|(id, claim)| ListedLemma {
                id,
                claim,
                given: lemma.hypotheses(),
                used_by: lemma.used_by(),
            })
        });
        Self { claims: claims.collect(), not_checkable, lemmas: lemmas.collect(), groups }
    }

    fn sections(&self) -> Sections {
        let table = |statements: &mut dyn Iterator<Item = Statement>| {
            let mut table = Table::with_header(&["id", "origin", "learner", "claim"]);
            for Statement { id, origin, learner, claim, differs, .. } in statements {
                let differs = if differs.is_empty() { "" } else { &format!(". {differs}") };
                table.row(&[&id, &origin, &learner, &format_args!("{claim}{differs}")]);
            }
            table
        };
        let of_group =
            |group: &Group| (group.title, table(&mut group.entries.iter().map(|it| it.about())));
        let unchecked = ("Not checkable", table(&mut self.not_checkable.iter().copied()));
        let mut lemmas = Table::with_header(&["id", "claim"]);
        for ListedLemma { id, claim, given, .. } in &self.lemmas {
            lemmas.row(&[id, &format_args!("{claim}, {}", given.join(", "))]);
        }
        let sections = self.groups.iter().map(of_group).chain([("Lemmas", lemmas), unchecked]);
        Sections(sections.filter(|(_, table)| !table.rows.is_empty()).collect())
    }

    pub(crate) fn page(&self) -> Page {
        self.sections().page("The claims")
    }
}

impl Display for ClaimList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hint = "`regretcheck explain ID` gives a claim's hypotheses and source.";
        writeln!(out, "{}{hint}", self.sections())
    }
}

#[derive(Serialize)]
pub(crate) struct LearnerList {
    learners: Vec<ListedLearner>,
    #[serde(skip)]
    groups: Vec<Group>,
}

#[derive(Serialize)]
struct ListedLearner {
    #[serde(flatten)]
    declaration: Declaration,
    /// The ids of the claims about it.
    claims: Vec<&'static str>,
}

impl LearnerList {
    pub(crate) fn new(
        learners: Vec<(&Declaration, Vec<&'static str>)>,
        groups: Vec<Group>,
    ) -> Self {
        let listed = |(declaration, claims): (&Declaration, _)| ListedLearner {
            declaration: declaration.clone(),
            claims,
        };
        Self { learners: learners.into_iter().map(listed).collect(), groups }
    }

    fn sections(&self) -> Sections {
        let of_group = |group: &Group| {
            let mut table = Table::default();
            let declarations = self.learners.iter().map(|listed| &listed.declaration);
            for learner in declarations.filter(|it| Some(it.setting) == group.setting) {
                table.row(&[&learner.name, &learner.summary]);
                for it in &learner.parameters {
                    table.row(&[&"", &described(it)]);
                }
            }
            (group.title, table)
        };
        let sections = self.groups.iter().map(of_group);
        Sections(sections.filter(|(_, table)| !table.rows.is_empty()).collect())
    }

    pub(crate) fn page(&self) -> Page {
        self.sections().page("The learners")
    }
}

/// A parameter on one line, such as `p in (1,inf), default 2: The exponent`.
pub(super) fn described(Parameter { name, help, range, default, .. }: &Parameter) -> String {
    let default = default.as_ref().map(|value| format!(", default {value}")).unwrap_or_default();
    let help = if help.is_empty() { "" } else { &format!(": {help}") };
    format!("  {name} in {range}{default}{help}")
}

impl Display for LearnerList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hint =
            "`--set NAME=EXPR` sets a parameter, and `regretcheck explain LEARNER` says more.";
        writeln!(out, "{}{hint}", self.sections())
    }
}
