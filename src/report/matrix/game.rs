use std::fmt::{self, Display};

use serde::Serialize;

use crate::engine::matrix::Solved;
use crate::engine::{Check, Status};
use crate::io::ColumnsUsed;
use crate::io::matrix::GameFile;
use crate::num::{Field, Number, Precise, Quantity};
use crate::report::Report;
use crate::report::text::{Bounds, Table, bold, counted, harmless, line};

/// Characters of a fraction beyond which the text shows only its decimal.
const LONGEST_FRACTION: usize = 40;

#[derive(Serialize)]
pub(crate) struct GameReport {
    file: String,
    /// `loss` or `payoff`: what the value is to the row player.
    terms: &'static str,
    value: Quantity,
    row: Vec<String>,
    column: Vec<String>,
    row_names: Vec<String>,
    column_names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<ColumnsUsed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    self_play: Vec<Gap>,
    checks: Vec<Check>,
    notes: Vec<String>,
    #[serde(skip)]
    strategies: [Vec<Number>; 2],
}

#[derive(Serialize)]
struct Gap {
    round: usize,
    gap: Quantity,
    bound: Quantity,
}

impl GameReport {
    pub(crate) fn new(file: String, game: GameFile, solved: Solved) -> Self {
        let Solved { solution, checkpoints, checks } = solved;
        let fractions = |strategy: &[Number]| strategy.iter().map(fraction).collect();
        let gaps = checkpoints.iter().map(|checkpoint| Gap {
            round: checkpoint.round,
            gap: checkpoint.gap().into(),
            bound: checkpoint.bound::<Precise>(&game.losses).quantity(),
        });
        let (terms, value) = if game.holds_payoffs {
            ("payoff", -&solution.value)
        } else {
            ("loss", solution.value)
        };
        Self {
            file,
            terms,
            value: value.into(),
            row: fractions(&solution.row),
            column: fractions(&solution.column),
            self_play: gaps.collect(),
            row_names: game.rows,
            column_names: game.columns,
            columns: game.used,
            checks,
            notes: game.notes,
            strategies: [solution.row, solution.column],
        }
    }
}

fn fraction(number: &Number) -> String {
    number.to_dashu().to_string()
}

/// The fraction, unless it is too long to read.
fn readable(number: &Number) -> String {
    let exact = Some(fraction(number)).filter(|text| text.len() <= LONGEST_FRACTION);
    exact.unwrap_or_else(|| format!("≈ {}", Quantity::from(number.clone())))
}

impl Report for GameReport {
    fn status(&self) -> Status {
        Status::of(&self.checks)
    }
}

impl Display for GameReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = counted(self.row.len(), "row");
        let columns = counted(self.column.len(), "column");
        let value = bold(self.value.exact().map(readable).unwrap_or_default());
        writeln!(
            out,
            "{rows}, {columns}. The value is {value}, as the row player's {}.",
            self.terms
        )?;
        out.write_str(&line(&self.columns))?;
        let players = [("row", &self.row_names), ("column", &self.column_names)];
        for ((player, names), strategy) in players.into_iter().zip(&self.strategies) {
            let mut table = Table::with_header(&[player, "probability"]);
            for (name, probability) in names.iter().zip(strategy).filter(|(_, p)| !p.is_zero()) {
                table.row(&[&harmless(name), &readable(probability)]);
            }
            write!(out, "\n{table}")?;
        }
        if !self.self_play.is_empty() {
            let mut table = Table::with_header(&["self-play round", "duality gap", "bound"]);
            for Gap { round, gap, bound } in &self.self_play {
                table.row(&[round, &format_args!("{gap:.6}"), &format_args!("{bound:.6}")]);
            }
            write!(out, "\n{table}")?;
        }
        write!(out, "\n{}", Bounds(&self.checks))?;
        for note in &self.notes {
            write!(out, "\nNote: {note}\n")?;
        }
        Ok(())
    }
}
