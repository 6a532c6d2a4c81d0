//! The separator and the decimal mark of a table, worked out from its first rows.

use super::cell::{Look, is_formatted_number, look, may_be_grouped};
use super::lines::Lines;
use super::records::Records;
use super::{InputError, Source, quoted};
use crate::limits::input::SAMPLE;
use crate::num::Number;

/// In order of preference: a comma inside a cell is commoner than a tab or a semicolon is.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// Rows sampled however long they are.
const FEWEST_SAMPLED: usize = 12;

/// One of the first records, without the empty cells at its end.
#[derive(Default)]
pub(super) struct Sampled {
    pub(super) line: u64,
    pub(super) cells: Vec<(Vec<u8>, Look)>,
    /// The number of its cells with those empty ones.
    pub(super) written: usize,
    pub(super) starts_with_quote: bool,
    pub(super) is_remark: bool,
    pub(super) starts_with_hash: bool,
}

impl Sampled {
    pub(super) fn text(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| &cell.0)
    }

    pub(super) fn look(&self, column: usize) -> Look {
        self.cells.get(column).map_or(Look::Empty, |cell| cell.1)
    }

    pub(super) fn count(&self, look: Look) -> usize {
        self.cells.iter().filter(|cell| cell.1 == look).count()
    }

    pub(super) fn has_value(&self) -> bool {
        self.count(Look::Number) > 0 || self.count(Look::Truth) > self.count(Look::Word)
    }

    /// Cuts a line again if another separator gives `width` words. NumPy writes a header as the
    /// user typed it, whatever separates the numbers.
    pub(super) fn split_into(&mut self, width: usize) {
        let is_apart = |cell: &(Vec<u8>, Look)| !cell.0.ends_with(b",") && !cell.0.ends_with(b";");
        if self.starts_with_quote || (self.cells.len() >= width && self.cells.iter().all(is_apart))
        {
            return;
        }
        let line = self.cells.iter().map(|cell| &cell.0[..]).collect::<Vec<_>>().join(&b' ');
        let line = line.strip_prefix(b"#").unwrap_or(&line);
        // A line that the table's own separator has cut is not cut at its spaces as well.
        let space = (self.cells.len() == 1).then_some(b' ');
        for separator in SEPARATORS.into_iter().chain(space) {
            let words = line.split(|&byte| byte == separator).map(<[u8]>::trim_ascii);
            let words = words.filter(|word| !word.is_empty());
            let cells: Vec<_> = words.map(|word| (word.to_vec(), look(word))).collect();
            if cells.len() == width && cells.iter().all(|cell| cell.1 == Look::Word) {
                self.cells = cells;
                self.written = width;
                return;
            }
        }
    }
}

/// The separator under which most of the text is numbers, and the first records under it.
pub(super) fn separator(source: &Source) -> Result<(u8, Vec<Sampled>), InputError> {
    if let Some(frame) = source.frame() {
        let row = |row: usize| {
            let cells = (0..frame.columns.len()).map(|column| frame.cell(row, column));
            let cells = cells.map(|cell| (cell.to_vec(), look(&cell))).collect();
            Sampled { line: row as u64 + 1, cells, ..Sampled::default() }
        };
        let rows = (SAMPLE.1 / (8 * frame.columns.len() + 1)).clamp(FEWEST_SAMPLED, SAMPLE.0);
        return Ok((b',', (0..frame.rows.min(rows)).map(row).collect()));
    }
    let mut lines = Lines::new(source);
    if lines.advance()?
        && let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', declared, ..] = *lines.text()
    {
        let mut sample = sample(source, declared)?;
        sample.remove(0);
        return Ok((declared, sample));
    }
    let mut best = (0, b',');
    let mut refusal = None;
    for separator in SEPARATORS.into_iter().chain([b' ']) {
        if separator == b' ' && best.0 > 0 {
            break;
        }
        match sample(source, separator) {
            Ok(sample) => {
                best = std::cmp::max_by_key((digits_in(&sample), separator), best, |s| s.0)
            }
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    match refusal {
        Some(error) if best.0 == 0 => Err(error),
        _ => Ok((best.1, sample(source, best.1)?)),
    }
}

fn digits_in(sample: &[Sampled]) -> usize {
    // Grouped digits are refused later, but they too show where the cells end.
    let is_grouped =
        |text: &[u8]| is_formatted_number(text) && !text.iter().any(u8::is_ascii_whitespace);
    let rows = sample.iter().filter(|row| row.cells.len() > 1 && !row.is_remark);
    rows.flat_map(|row| &row.cells)
        .filter(|(text, look)| look.is_value() || is_grouped(text))
        .map(|cell| cell.0.len())
        .sum()
}

fn sample(source: &Source, separator: u8) -> Result<Vec<Sampled>, InputError> {
    let mut records = Records::new(source, separator);
    let mut sample = Vec::<Sampled>::new();
    let mut bytes = 0;
    while sample.len() < SAMPLE.0
        && (bytes < SAMPLE.1 || sample.len() < FEWEST_SAMPLED)
        && records.advance()?
    {
        records.split()?;
        let is_bare_hash = separator == b' ' && records.is_remark();
        let cells = (usize::from(is_bare_hash)..records.filled_len()).map(|at| records.cell(at));
        let cells: Vec<_> = cells.map(|cell| (cell.to_vec(), look(cell))).collect();
        bytes += cells.iter().map(|cell| cell.0.len() + 1).sum::<usize>();
        // Of a block of remarks only the last can be a header.
        sample.pop_if(|last| last.is_remark && records.is_remark());
        sample.push(Sampled {
            line: records.line(),
            cells,
            written: records.len() - usize::from(is_bare_hash),
            starts_with_quote: records.starts_with_quote(),
            is_remark: records.is_remark(),
            starts_with_hash: records.starts_with_hash(),
        });
    }
    Ok(sample)
}

/// The decimal mark of most numbers in `rows`, or else of the first later one that shows it.
pub(super) fn decimal_mark(
    source: &Source,
    separator: u8,
    rows: &[Sampled],
    notes: &mut Vec<String>,
) -> Result<u8, InputError> {
    let mut votes = Votes::default();
    for row in rows {
        for cell in &row.cells {
            votes.add(row.line, &cell.0);
        }
    }
    let can_be_comma =
        separator != b',' || votes.doubtful.as_ref().is_some_and(|doubt| doubt.2 == b',');
    if can_be_comma && votes.points + votes.commas == 0 {
        let sampled = rows.last().map_or(0, |row| row.line);
        let mut records = Records::new(source, separator);
        while votes.points + votes.commas == 0 && records.advance()? {
            if records.line() > sampled && !records.is_remark() {
                records.split()?;
                for column in 0..records.len() {
                    votes.add(records.line(), records.cell(column));
                }
            }
        }
    }
    match votes.doubtful {
        Some((line, text, mark)) if votes.points + votes.commas == 0 => {
            if separator == b';' {
                notes.push(format!("{text} in row {line} is read as a decimal, not as thousands"));
            } else if mark == b',' {
                let cause = format!(
                    "the comma in {text} may mark decimals or thousands; \
                     write decimals with a point, and thousands with no mark"
                );
                return Err(source.error(cause).in_row(line));
            }
            Ok(mark)
        }
        _ => Ok(if votes.commas > votes.points { b',' } else { b'.' }),
    }
}

#[derive(Default)]
struct Votes {
    points: usize,
    commas: usize,
    /// The line, text and mark of the first number that could be in thousands.
    doubtful: Option<(u64, String, u8)>,
}

impl Votes {
    fn add(&mut self, line: u64, cell: &[u8]) {
        let Some(&mark) = cell.iter().find(|byte| b".,".contains(byte)) else { return };
        match mark {
            _ if Number::parse(cell, mark).is_err() => {}
            _ if may_be_grouped(cell) => {
                _ = self.doubtful.get_or_insert_with(|| (line, quoted(cell), mark))
            }
            b'.' => self.points += 1,
            _ => self.commas += 1,
        }
    }
}
