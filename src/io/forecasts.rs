use super::columns::{Outcomes, Selection};
use super::table::Cursor;
use super::{Columns, InputError, Source};
use crate::num::Number;

/// A table with a row for each round and a column for each expert or action.
///
/// ```
/// use regretcheck::io::{Columns, Forecasts, Source};
///
/// let text = "date;a;b;y\n2024-01-01;0,5;1/4;1\n";
/// let source = Source::from_reader("example", text.as_bytes())?;
/// let forecasts = Forecasts::open(source, &Columns::default())?;
/// assert_eq!(forecasts.experts(), ["a", "b"]);
/// let mut rows = forecasts.rows()?;
/// assert_eq!(rows.next_row()?.unwrap().x, ["0.5".parse()?, "0.25".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Forecasts {
    selection: Selection,
    experts: Vec<String>,
}

/// One round of [`Forecasts`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Row {
    /// The line of the file, from 1.
    pub line: u64,
    /// The experts' advice, or the actions' losses.
    pub x: Vec<Number>,
    /// The outcome, if the table has one.
    pub y: Option<Number>,
    /// The logged prediction, if a column was named for it.
    pub prediction: Option<Number>,
    /// That prediction as written, but with a decimal point. Its digits show how it was rounded.
    pub prediction_text: String,
}

impl Forecasts {
    /// Works out the layout from the first rows. Flaws in the data show when it is read.
    pub fn open(source: Source, columns: &Columns) -> Result<Self, InputError> {
        let selection = Selection::open(source, columns, Outcomes::Numbers)?;
        let names = selection.table.names();
        let experts = selection.inputs.iter().map(|&column| names[column].clone()).collect();
        Ok(Self { selection, experts })
    }

    /// The name of the file.
    pub fn name(&self) -> &str {
        self.source().name()
    }

    /// The file.
    pub fn source(&self) -> &Source {
        self.selection.table.source()
    }

    /// The names of the experts or actions, as written.
    pub fn experts(&self) -> &[String] {
        &self.experts
    }

    /// The name of the outcome's column.
    pub fn outcome(&self) -> Option<&str> {
        self.selection.outcome.map(|column| self.selection.table.names()[column].as_str())
    }

    /// What the user should know about how the file was read, such as columns left out.
    pub fn notes(&self) -> &[String] {
        &self.selection.notes
    }

    /// The number of rounds, at least 1, from a quick pass that parses no numbers.
    pub fn count_rows(&self) -> Result<usize, InputError> {
        self.selection.table.count_rows()
    }

    /// A new pass over the rounds.
    pub fn rows(&self) -> Result<Rows<'_>, InputError> {
        let selection = &self.selection;
        Ok(Rows { selection, cursor: selection.table.cursor(), row: Row::default() })
    }
}

/// A pass over [`Forecasts`] that reuses one [`Row`].
pub struct Rows<'a> {
    selection: &'a Selection,
    cursor: Cursor<'a>,
    row: Row,
}

impl Rows<'_> {
    /// The next round, or `None` after the last.
    pub fn next_row(&mut self) -> Result<Option<&mut Row>, InputError> {
        let Self { selection, cursor, row } = self;
        if !selection.advance(cursor, &mut row.x)? {
            return Ok(None);
        }
        row.line = cursor.line();
        row.y = selection.outcome.map(|column| cursor.number(column)).transpose()?;
        if let Some(column) = selection.prediction {
            row.prediction = Some(cursor.number(column)?);
            let text = String::from_utf8_lossy(cursor.cell(column));
            row.prediction_text.clear();
            row.prediction_text
                .extend(text.chars().map(|letter| if letter == ',' { '.' } else { letter }));
        }
        Ok(Some(row))
    }
}
