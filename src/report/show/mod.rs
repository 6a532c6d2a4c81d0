//! A stored case for a reader, a paper, a table, or a script that recomputes it.

mod latex;
mod python;
mod table;

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::text::{Detail, Excerpt, Table, harmless};
use crate::claim::phases::phases;
use crate::claim::{Witness, pattern};
use crate::engine::Check;
use crate::engine::prove::ProofCheck;
use crate::limits::HUNTED_VALUES;
use crate::setting::Round;
use crate::theorems::Catalogue;
use python::Stated;

/// The forms of a case.
#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
    /// The verdict, the setup and every phase of the rounds
    Text,
    /// A paragraph and a table for a paper
    Latex,
    /// One row for each round, which `run` can read
    Csv,
    /// A script that recomputes the case with mpmath alone
    Python,
}

/// One case in one form.
#[derive(Serialize)]
pub(crate) struct Shown {
    #[serde(rename = "as")]
    form: Form,
    /// A case about another program has none.
    checks: Vec<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern: Option<String>,
    text: String,
}

impl Shown {
    /// # Errors
    /// If the case has no such form.
    pub(crate) fn new(
        witness: &Witness,
        check: Option<Check>,
        form: Form,
        catalogue: &'static Catalogue,
    ) -> Result<Self, String> {
        let text = match (form, &check) {
            (Form::Text, _) => text(witness, check.as_ref()),
            (Form::Latex, _) => latex::paragraph(witness, check.as_ref()),
            (Form::Csv, _) => table::csv(witness)?,
            (Form::Python, Some(check)) => python::script(&Stated::of(witness, catalogue)?, check)?,
            (Form::Python, None) => {
                return Err("it is about another program, which no script can stand in for".into());
            }
        };
        Ok(Self { form, checks: Vec::from_iter(check), pattern: witness.pattern(), text })
    }

    /// The theorems of a certificate that has been checked.
    ///
    /// # Errors
    /// If a proof is rejected, or the form is not LaTeX.
    pub(crate) fn of_proofs(proofs: &[ProofCheck], form: Form) -> Result<Self, String> {
        if form != Form::Latex {
            return Err("it is a certificate and no case; `replay` checks it, and `--as latex` prints its theorem".into());
        } else if let Some(rejected) = proofs.iter().find(|proof| !proof.is_accepted()) {
            return Err(rejected.check.reason.clone().unwrap_or_default());
        }
        let checks = proofs.iter().map(|proof| proof.check.clone()).collect();
        Ok(Self { form, checks, pattern: None, text: proofs.iter().map(latex::theorem).collect() })
    }
}

impl Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// One phase of a game: the rounds that it spans, the rounds of its block, and how often that repeats.
struct Row {
    span: [usize; 2],
    block: Vec<String>,
    repeats: usize,
}

fn rows(witness: &Witness) -> Vec<Row> {
    let mut last = 0;
    let phases = phases(witness.rounds().unwrap_or_default());
    let rows = phases.iter().map(|phase| {
        last += phase.rounds();
        let block = phase.block.iter().map(pattern::whole_round).collect();
        Row { span: [last + 1 - phase.rounds(), last], block, repeats: phase.repeats }
    });
    rows.collect()
}

fn text(witness: &Witness, check: Option<&Check>) -> String {
    let mut text = check.map_or(String::new(), |check| Detail(check).to_string());
    text += &Excerpt(witness).to_string();
    let mut table = Table::with_header(&["rounds", "times", "each time"]);
    for Row { span: [first, last], block, repeats } in rows(witness) {
        let span = if first == last { first.to_string() } else { format!("{first} to {last}") };
        table.row(&[&span, &repeats, &harmless(&block.join(", "))]);
    }
    if witness.rounds().is_some_and(|rounds| !rounds.is_empty()) {
        text += &format!("\n{table}");
    }
    if let Some(file) = witness.get("file").and_then(|file| file.as_str()) {
        text += "\nThe theorem file:\n";
        text.extend(
            file.lines().map(|line| format!("  {}", harmless(line)).trim_end().to_owned() + "\n"),
        );
    }
    text
}

/// Every round with all its coordinates, if the case is a game.
fn dense_rounds(witness: &Witness) -> Result<Option<Vec<Round>>, String> {
    let rounds = witness.get("rounds").and_then(|rounds| Vec::<Round>::deserialize(rounds).ok());
    let Some(mut rounds) = rounds else { return Ok(None) };
    let size = witness.get("setup").and_then(|setup| setup["size"].as_u64()).unwrap_or(0) as usize;
    let sparse = rounds.iter().filter(|round| round.sparse.is_some()).count();
    let most = 10 * HUNTED_VALUES;
    if sparse.saturating_mul(size) > most {
        return Err(format!("written out, it has more than the limit of {most} values"));
    }
    for round in &mut rounds {
        if let Some(features) = round.sparse.take() {
            round.x = features.to_dense(size);
        }
    }
    Ok(Some(rounds))
}
