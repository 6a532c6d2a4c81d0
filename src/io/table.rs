//! A table of cells, read row by row in constant memory.

use std::fmt::Display;

use super::cell::{Look, as_slashed_date, counts_from, is_formatted_number, look};
use super::dialect::{self, Sampled};
use super::records::Records;
use super::{InputError, Source, header, quoted};
use crate::num::{Number, NumberError};

/// What a column holds, judging by its name and its first rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Numbers, or cells that were meant to be.
    Numbers,
    /// Whole numbers that go up by one.
    Counter,
    /// Cells such as `1/2024`.
    DatesOrFractions,
    Dates,
    /// No number, so far.
    Words,
    /// The first column, under an empty corner of the header.
    RowLabels,
}

/// Rows that it takes to call a column a counter.
const FEWEST_COUNTED: usize = 8;

/// A delimited text file whose layout is known.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    source: Source,
    separator: u8,
    decimal_mark: u8,
    has_header: bool,
    names: Vec<String>,
    kinds: Vec<Kind>,
    first_line: u64,
    notes: Vec<String>,
}

impl Table {
    /// Works out the layout. A row that has one of the `asked` names is taken for the header.
    pub(crate) fn open(source: Source, asked: &[&str]) -> Result<Self, InputError> {
        let (separator, mut sample) = dialect::separator(&source)?;
        let head = header::find(&sample, asked);
        sample.drain(..head.first_row);
        sample.retain(|row| {
            !row.is_remark && (!row.starts_with_hash || row.cells.len() == head.width)
        });
        let Some(first_line) = sample.first().map(|row| row.line).filter(|_| head.width > 0) else {
            return Err(source.error("has no rows of data"));
        };
        let mut notes = Vec::new();
        let decimal_mark = dialect::decimal_mark(&source, separator, &sample, &mut notes)?;
        let given = |column: usize| head.names.as_ref().map(|names| names[column].as_str());
        let kinds = (0..head.width).map(|column| kind(&sample, column, given(column))).collect();
        let name = |column| match given(column) {
            None | Some("") => (column + 1).to_string(),
            Some(name) => name.to_owned(),
        };
        let (names, has_header) = ((0..head.width).map(name).collect(), head.names.is_some());
        Ok(Self { source, separator, decimal_mark, has_header, names, kinds, first_line, notes })
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    pub(crate) fn has_header(&self) -> bool {
        self.has_header
    }

    pub(super) fn decimal_mark(&self) -> u8 {
        self.decimal_mark
    }

    /// The column names as written. A column without one is named by its position, from 1.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// What the user should know about how the file was read.
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A new pass over the rows of data.
    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor { table: self, records: Records::new(&self.source, self.separator) }
    }

    /// Counts the rows of data without looking into their cells.
    pub(crate) fn count_rows(&self) -> Result<usize, InputError> {
        let (mut cursor, mut rows) = (self.cursor(), 0);
        while cursor.skip_to_row()? {
            rows += 1;
        }
        Ok(rows)
    }
}

fn kind(rows: &[Sampled], column: usize, name: Option<&str>) -> Kind {
    let is_named = |names: &[&str]| {
        name.is_some_and(|name| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    };
    let cells = || rows.iter().map(|row| row.text(column));
    let has = |look| rows.iter().any(|row| row.look(column) == look);
    let slashed: Option<Vec<_>> = cells().map(as_slashed_date).collect();
    match slashed {
        _ if column == 0 && is_named(&["", "#", "Unnamed: 0"]) => Kind::RowLabels,
        _ if is_named(&["date", "datetime", "timestamp"]) => Kind::Dates,
        Some(dates) if dates.iter().any(|date| date.is_padded) => Kind::Dates,
        Some(dates) if dates.iter().all(|date| date.has_year) => Kind::DatesOrFractions,
        _ if rows.len() >= FEWEST_COUNTED && counts_from(cells()).is_some() => Kind::Counter,
        _ if has(Look::Number) => Kind::Numbers,
        _ if has(Look::Word) => Kind::Words,
        _ if has(Look::Date) => Kind::Dates,
        _ => Kind::Numbers,
    }
}

/// A position in the rows of a [`Table`].
pub(crate) struct Cursor<'a> {
    table: &'a Table,
    records: Records,
}

impl Cursor<'_> {
    /// Moves to the next row, if there is one, and checks that it has a cell for each column.
    pub(crate) fn advance(&mut self) -> Result<bool, InputError> {
        if !self.skip_to_row()? {
            return Ok(false);
        }
        self.records.split()?;
        let (width, cells) = (self.table.names.len(), self.records.len());
        if cells < width {
            let cause = format!("is missing: the row has {cells} of the table's {width} cells");
            return Err(self.error(cells, cause));
        }
        if let Some(extra) = (width..cells).find(|&column| !self.cell(column).is_empty()) {
            let cause = format!(
                "{} is one too many: the row has {} cells and the table has {width} columns",
                quoted(self.cell(extra)),
                self.records.filled_len(),
            );
            return Err(self.records.error(cause).in_column(&(extra + 1).to_string()));
        }
        Ok(true)
    }

    fn skip_to_row(&mut self) -> Result<bool, InputError> {
        while self.records.advance()? {
            if self.records.line() >= self.table.first_line && !self.is_comment()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `#N/A,0.5,1` is a row with a flaw, not a comment.
    fn is_comment(&mut self) -> Result<bool, InputError> {
        if !self.records.starts_with_hash() {
            return Ok(false);
        }
        self.records.split()?;
        let is_row =
            self.records.len() >= self.table.names.len() || look(self.cell(0)) == Look::Broken;
        Ok(self.records.is_remark() || !is_row)
    }

    /// The line of the file on which the row starts.
    pub(crate) fn line(&self) -> u64 {
        self.records.line()
    }

    /// A cell without quotes and padding.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &[u8] {
        self.records.cell(column)
    }

    /// A cell as a number, under the table's decimal mark.
    #[inline]
    pub(crate) fn parse(&self, column: usize) -> Result<Number, NumberError> {
        Number::parse(self.cell(column), self.table.decimal_mark)
    }

    /// A cell that has to be a number.
    #[inline]
    pub(crate) fn number(&self, column: usize) -> Result<Number, InputError> {
        self.parse(column).map_err(|cause| self.not_a_number(column, cause))
    }

    /// A fault of a cell in this row.
    pub(crate) fn error(&self, column: usize, cause: impl Display) -> InputError {
        self.records.error(cause).in_column(&self.table.names[column])
    }

    #[cold]
    fn not_a_number(&self, column: usize, cause: NumberError) -> InputError {
        let cell = self.cell(column);
        let advice = match cause {
            NumberError::Empty => return self.error(column, "the cell is empty"),
            NumberError::Malformed => match look(cell) {
                Look::Number if self.table.decimal_mark == b',' => "; this file has decimal commas",
                Look::Number => "; this file has decimal points, and thousands take no mark",
                Look::Broken if is_formatted_number(cell) => {
                    "; write plain digits, with no grouping, unit or brackets"
                }
                Look::Word if !self.table.has_header && self.line() == self.table.first_line => {
                    "; a header with numbers among its names needs a column named y, or --outcome"
                }
                _ => "",
            },
            _ => "",
        };
        self.error(column, format!("{} {cause}{advice}", quoted(cell)))
    }
}
