//! Which column of a table plays which part.

use std::collections::HashSet;

use super::cell::counts_from;
use super::error::listed;
use super::table::Cursor;
use super::{InputError, Kind, Source, Table, quoted};
use crate::limits::SIZE;
use crate::num::Number;

/// First cells of the rows that a spreadsheet adds below its data.
pub(super) const SUMMARIES: [&str; 6] =
    ["total", "totals", "grand total", "sum", "average", "mean"];

/// The user's choice of columns, each by its name in any letter case or its position from 1.
#[derive(Clone, Debug)]
pub struct Columns {
    /// The outcome. The default is the column `y`, else the last.
    pub outcome: Option<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// A log's predictions, which are then neither an expert nor the default outcome.
    pub prediction: Option<String>,
    /// False under linear loss, where every column is the loss of an action.
    pub has_outcome: bool,
}

impl Default for Columns {
    fn default() -> Self {
        Self { outcome: None, ignore: Vec::new(), prediction: None, has_outcome: true }
    }
}

/// What an outcome may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcomes {
    Numbers,
    Labels,
}

/// A table with [`Columns`] resolved to positions.
#[derive(Clone, Debug)]
pub(super) struct Selection {
    pub(super) table: Table,
    pub(super) inputs: Vec<usize>,
    pub(super) outcome: Option<usize>,
    pub(super) prediction: Option<usize>,
    pub(super) notes: Vec<String>,
    /// Columns that the user did not ask to leave out, and that every row must still justify.
    left_out: Vec<usize>,
}

impl Selection {
    pub(super) fn open(
        source: Source,
        columns: &Columns,
        outcomes: Outcomes,
    ) -> Result<Self, InputError> {
        let asked = columns.outcome.iter().chain(&columns.prediction).chain(&columns.ignore);
        let table = Table::open(source, &asked.map(|name| name.trim()).collect::<Vec<_>>())?;
        let (names, kinds) = (table.names(), table.kinds());
        let fault =
            |column: usize, cause: &str| table.source().error(cause).in_column(&names[column]);

        let mut is_free = vec![true; names.len()];
        for name in columns.ignore.iter().filter(|name| !name.trim().is_empty()) {
            find(&table, name)?.into_iter().for_each(|column| is_free[column] = false);
        }
        let mut take = |name: &String| match find(&table, name)?[..] {
            [column] if std::mem::take(&mut is_free[column]) => Ok(column),
            [column] => Err(fault(column, "is named by two options; it can play only one part")),
            _ => Err(twice_named(&table, name)),
        };
        let prediction = columns.prediction.as_ref().map(&mut take).transpose()?;
        let mut outcome = columns.outcome.as_ref().map(&mut take).transpose()?;
        let mut notes = table.notes().to_vec();
        match outcome {
            Some(column) if !columns.has_outcome => {
                return Err(fault(
                    column,
                    "cannot be the outcome, since linear loss has none; use --ignore",
                ));
            }
            None if columns.has_outcome => {
                let column = default_outcome(&table, &is_free, outcomes, &mut notes)?;
                is_free[column] = false;
                outcome = Some(column);
            }
            _ => {}
        }

        let (mut inputs, mut left_out) = (Vec::new(), Vec::new());
        for column in (0..names.len()).filter(|&column| is_free[column]) {
            let (part, note) = match kinds[column] {
                Kind::Numbers => (&mut inputs, ""),
                Kind::Counter => {
                    (&mut inputs, "counts the rows but is used; --ignore leaves it out")
                }
                Kind::Dates => (&mut left_out, "is left out: it holds dates"),
                Kind::Words => (&mut left_out, "is left out: it has no number in it"),
                Kind::RowLabels => (&mut left_out, "is left out: it has no name, like a row index"),
                Kind::DatesOrFractions => {
                    let cause = "may hold dates or fractions; --ignore it, or write it as decimals";
                    return Err(fault(column, cause));
                }
            };
            part.push(column);
            if !note.is_empty() {
                notes.push(format!("column {} {note}", quoted(&names[column])));
            }
        }
        check_inputs(&table, &inputs)?;
        notes.extend(numbered_header_note(&table)?);
        Ok(Self { table, inputs, outcome, prediction, notes, left_out })
    }

    /// Moves to the next row and reads its inputs into `x`.
    pub(super) fn advance(
        &self,
        cursor: &mut Cursor<'_>,
        x: &mut Vec<Number>,
    ) -> Result<bool, InputError> {
        if !cursor.advance()? {
            return Ok(false);
        }
        for &column in &self.left_out {
            let cell = cursor.cell(column);
            let cause = if self.table.kinds()[column] == Kind::Words && cursor.parse(column).is_ok()
            {
                "is a number in a column that starts with text; correct the column or --ignore it"
            } else if column == 0
                && SUMMARIES.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
            {
                "starts a summary row; delete it, or --ignore the column if the row is data"
            } else {
                continue;
            };
            return Err(cursor.error(column, format!("{} {cause}", quoted(cell))));
        }
        x.resize(self.inputs.len(), Number::ZERO);
        for (value, &column) in x.iter_mut().zip(&self.inputs) {
            // Passing each number through a `Result` costs a tenth of a run.
            match Number::parse_short(cursor.cell(column), self.table.decimal_mark()) {
                Some(number) => *value = number,
                None => *value = cursor.number(column)?,
            }
        }
        Ok(true)
    }
}

/// The columns that go by `name`: as written, else in another letter case, else by position.
fn find(table: &Table, name: &str) -> Result<Vec<usize>, InputError> {
    let (name, names) = (name.trim(), table.names());
    let lower = name.to_lowercase();
    let tests: [&dyn Fn(usize) -> bool; 3] = [
        &|column| names[column] == name,
        &|column| names[column].to_lowercase() == lower,
        &|column| name.parse() == Ok(column + 1),
    ];
    let matching =
        |test: &&dyn Fn(usize) -> bool| (0..names.len()).filter(|&at| test(at)).collect();
    tests.iter().map(matching).find(|found: &Vec<_>| !found.is_empty()).ok_or_else(|| {
        let short = |text: &str| text.to_lowercase().chars().take(100).collect::<String>();
        let likeness = |other| strsim::jaro_winkler(&short(name), &short(other));
        let nearest =
            names.iter().map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
        let advice = match nearest {
            _ if !table.has_header() => format!("with no header, they go by 1 to {}", names.len()),
            Some((0.75.., other)) => format!("did you mean {}?", quoted(other)),
            _ => format!("it has {}", listed(names.iter())),
        };
        table.source().error(format!("has no column {}; {advice}", quoted(name)))
    })
}

fn twice_named(table: &Table, name: &str) -> InputError {
    table
        .source()
        .error("two columns have this name; rename one, or choose by position")
        .in_column(name)
}

fn default_outcome(
    table: &Table,
    is_free: &[bool],
    outcomes: Outcomes,
    notes: &mut Vec<String>,
) -> Result<usize, InputError> {
    let mut named = find(table, "y").unwrap_or_default();
    named.retain(|&column| is_free[column]);
    match named[..] {
        [] => {}
        [column] => return Ok(column),
        _ => return Err(twice_named(table, "y")),
    }
    let may_be_outcome = |&column: &usize| match table.kinds()[column] {
        Kind::Dates | Kind::RowLabels => false,
        Kind::Words => is_free[column] && outcomes == Outcomes::Labels,
        _ => is_free[column],
    };
    let last = (0..is_free.len()).rfind(may_be_outcome);
    let last = last.ok_or_else(|| table.source().error("has no column of numbers"))?;
    if (last + 1..is_free.len()).any(|column| is_free[column]) {
        let name = quoted(&table.names()[last]);
        notes.push(format!("column {name} is taken as the outcome; --outcome names another"));
    }
    Ok(last)
}

fn check_inputs(table: &Table, inputs: &[usize]) -> Result<(), InputError> {
    if inputs.is_empty() {
        let columns = listed(table.names().iter());
        let cause = format!("has no column of numbers to predict from; its columns are {columns}");
        return Err(table.source().error(cause));
    }
    if inputs.len() > SIZE {
        return Err(table.source().error(format!("is past the limit of {SIZE} columns in use")));
    }
    let mut seen = HashSet::new();
    let mut names = inputs.iter().map(|&column| &table.names()[column]);
    names.find(|name| !seen.insert(*name)).map_or(Ok(()), |name| Err(twice_named(table, name)))
}

/// pandas names columns 0, 1, 2 by default, which no reader can tell from a row of data.
fn numbered_header_note(table: &Table) -> Result<Option<String>, InputError> {
    let (mut cursor, width) = (table.cursor(), table.names().len());
    let may_be_header = !table.has_header()
        && width > 2
        && cursor.advance()?
        && counts_from((0..width).map(|column| cursor.cell(column))) == Some(0);
    let line = cursor.line();
    Ok(may_be_header
        .then(|| format!("row {line} is read as data; if it is a header, name a column y")))
}
