//! Lines cut into cells. Only a line with quotes needs the CSV parser, and a copy.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::lines::Lines;
use super::{InputError, Source};
use crate::limits::input::{COLUMNS, ROW_BYTES};

/// The records of a source that are not blank. A space as separator stands for any run of them.
pub(super) struct Records {
    lines: Lines,
    separator: u8,
    parser: Reader,
    unquoted: Vec<u8>,
    has_quotes: bool,
    cells: Vec<Range<usize>>,
    line: u64,
}

impl Records {
    pub(super) fn new(source: &Source, separator: u8) -> Self {
        Self {
            lines: Lines::new(source),
            separator,
            parser: ReaderBuilder::new().delimiter(separator).build(),
            unquoted: Vec::new(),
            has_quotes: false,
            cells: Vec::new(),
            line: 0,
        }
    }

    /// Moves to the next record. Its cells are there after [`split`](Self::split).
    pub(super) fn advance(&mut self) -> Result<bool, InputError> {
        while self.lines.advance()? {
            let text = self.lines.text();
            let is_filler =
                |byte: &u8| byte.is_ascii_whitespace() || [self.separator, b'"'].contains(byte);
            // A table that was pasted from Markdown still has its fences.
            if text.iter().all(is_filler) || text.starts_with(b"```") {
                continue;
            }
            self.line = self.lines.number();
            self.cells.clear();
            self.has_quotes = !self.is_remark() && memchr::memchr(b'"', text).is_some();
            if self.has_quotes {
                self.unquote()?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    pub(super) fn split(&mut self) -> Result<(), InputError> {
        if self.cells.is_empty() {
            let text = self.lines.text();
            let mut start = 0;
            for end in memchr::memchr_iter(self.separator, text) {
                if end > start || self.separator != b' ' {
                    self.cells.push(start..end);
                }
                start = end + 1;
                if self.cells.len() > COLUMNS {
                    break;
                }
            }
            self.cells.push(start..text.len());
        }
        if self.cells.len() > COLUMNS {
            return Err(self.error(format!("is past the limit of {COLUMNS} columns")));
        }
        Ok(())
    }

    fn unquote(&mut self) -> Result<(), InputError> {
        let mut start = 0;
        let mut end = 0;
        loop {
            let text = self.lines.text();
            self.unquoted.resize(end + text.len() + 2, 0);
            for mut input in [text, b"\n"] {
                let mut starts_cell = start == end;
                while !input.is_empty() && self.cells.len() <= COLUMNS {
                    // The parser knows a quote only as the first byte of a cell.
                    while starts_cell && let [b' ', rest @ ..] = input {
                        input = rest;
                    }
                    if input.is_empty() {
                        break;
                    }
                    let (result, read, written) =
                        self.parser.read_field(input, &mut self.unquoted[end..]);
                    input = &input[read..];
                    end += written;
                    if let ReadFieldResult::Field { record_end } = result {
                        self.cells.push(start..end);
                        start = end;
                        starts_cell = true;
                        if record_end {
                            return Ok(());
                        }
                    }
                }
            }
            if self.cells.len() > COLUMNS {
                return self.split();
            }
            if end > ROW_BYTES || !self.lines.advance()? {
                return Err(self.error("opens a quote that is never closed"));
            }
        }
    }

    /// Whether the line starts with `#` and a space, as no cell of data does.
    pub(super) fn is_remark(&self) -> bool {
        self.starts_with_hash() && matches!(self.lines.text().trim_ascii(), [_] | [_, b' ', ..])
    }

    pub(super) fn starts_with_hash(&self) -> bool {
        self.line == self.lines.number() && self.lines.text().trim_ascii_start().starts_with(b"#")
    }

    pub(super) fn starts_with_quote(&self) -> bool {
        self.lines.text().trim_ascii_start().starts_with(b"\"")
    }

    /// The line on which the record starts.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last one that is not empty.
    pub(super) fn filled_len(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell without its padding.
    #[inline(always)]
    pub(super) fn cell(&self, column: usize) -> &[u8] {
        let text = if self.has_quotes { &self.unquoted } else { self.lines.text() };
        let cell = &text[self.cells[column].clone()];
        match cell {
            [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => cell,
            _ => trimmed(cell),
        }
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> InputError {
        self.lines.error(cause).in_row(self.line)
    }
}

#[inline(never)]
fn trimmed(cell: &[u8]) -> &[u8] {
    str::from_utf8(cell).map_or(cell.trim_ascii(), |text| text.trim().as_bytes())
}
