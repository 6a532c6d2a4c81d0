//! Tells titles, the header and the data apart.
//!
//! A row is skipped only on good evidence. Any other row is data, so that a flaw in it is an error.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cell::{Look, counts_from};
use super::dialect::Sampled;

/// Names that make a row a header although its other names are numbers.
pub(super) const USUAL_NAMES: [&str; 6] = ["y", "outcome", "label", "target", "class", "date"];

pub(super) struct Head {
    /// The column names, if the file has any. One that it leaves out is empty.
    pub(super) names: Option<Vec<String>>,
    pub(super) width: usize,
    /// The position in the sample of the first row of data.
    pub(super) first_row: usize,
}

/// `asked` holds the column names that the user gave.
pub(super) fn find(sample: &[Sampled], asked: &[&str]) -> Head {
    let width = usual_width(sample);
    let is_full = |row: &&Sampled| row.cells.len() == width && !row.is_remark;
    let full: Vec<_> = sample.iter().filter(is_full).collect();
    let lower_half = &full[full.len() / 2..];
    let is_numeric: Vec<_> = (0..width)
        .map(|column| lower_half.iter().any(|row| row.look(column) == Look::Number))
        .collect();
    let has_known_name = |row: &Sampled| {
        row.cells.iter().zip(&is_numeric).enumerate().any(
            |(column, ((text, look), &is_numeric))| {
                let is_it = |name: &&str| name.as_bytes().eq_ignore_ascii_case(text);
                let is_alone =
                    || full.iter().filter(|other| other.text(column) == text).count() == 1;
                *look == Look::Word
                    && USUAL_NAMES.iter().chain(asked).any(is_it)
                    && (is_numeric || (text.len() > 1 && is_alone()))
            },
        )
    };
    let names_columns = |at: usize| {
        let row = &sample[at];
        let is_worded = row.count(Look::Number) == 0
            && (0..row.cells.len()).any(|column| {
                row.look(column) == Look::Word && is_numeric.get(column) != Some(&false)
            });
        let is_titled = row.cells.len() == width && has_known_name(row);
        let is_named = row.count(Look::Word) > 1 || row.cells.len() >= width;
        (is_worded && is_named) || is_titled || is_numbered_frame(&sample[at..])
    };
    let is_sound = |row: &Sampled| {
        is_full(&row)
            && (0..width).all(|column| !is_numeric[column] || row.look(column) == Look::Number)
    };
    let has_numbers = is_numeric.contains(&true);
    let first_sound = (0..sample.len())
        .find(|&at| has_numbers && is_sound(&sample[at]) && !names_columns(at))
        .unwrap_or(sample.len());

    // A row of units has as many names as the header above it; a title is set off by a gap.
    let rank = |&at: &usize| {
        let row = &sample[at];
        let touches_next = sample.get(at + 1).is_some_and(|next| next.line == row.line + 1);
        let names = row.cells.iter().skip(1).filter(|cell| cell.1 != Look::Empty).count();
        (row.cells.len() == width, !row.is_remark, names, touches_next, Reverse(at))
    };
    let may_head = |&at: &usize| {
        let row = &sample[at];
        names_columns(at) && (!row.starts_with_hash || row.cells.len() == width)
    };
    match (0..first_sound).filter(may_head).max_by_key(rank) {
        Some(at) => named(&sample[at], &sample[at + 1..], width, at + 1),
        None if !has_numbers && let Some(at) = sample.iter().position(|row| is_full(&row)) => {
            named(&sample[at], &[], width, at + 1)
        }
        None => {
            let is_title = |row: &Sampled| {
                let is_phrase = row.cells.len() == 1 && row.look(0) == Look::Word && width > 1;
                row.is_remark || is_phrase || (row.starts_with_hash && row.cells.len() != width)
            };
            Head {
                names: None,
                width,
                first_row: sample.iter().take_while(|row| is_title(row)).count(),
            }
        }
    }
}

/// The width that takes in most cells, among those of rows with a number.
fn usual_width(sample: &[Sampled]) -> usize {
    let mut widths = BTreeMap::<usize, (bool, usize)>::new();
    for row in sample.iter().filter(|row| !row.is_remark) {
        let (has_number, cells) = widths.entry(row.cells.len()).or_default();
        *has_number |= row.count(Look::Number) > 0;
        *cells += row.cells.len();
    }
    widths.into_iter().max_by_key(|entry| entry.1).map_or(0, |entry| entry.0)
}

/// An empty corner, with the columns and the rows counted off from it, as pandas writes them.
fn is_numbered_frame(rows: &[Sampled]) -> bool {
    let [top, below @ ..] = rows else { return false };
    top.look(0) == Look::Empty
        && top.cells.len() > 2
        && counts_from(top.cells[1..].iter().map(|cell| &cell.0[..])).is_some()
        && (counts_from(below.iter().map(|row| row.text(0))).is_some_and(|first| first <= 1)
            || below.iter().all(|row| row.look(0) == Look::Word))
}

fn named(header: &Sampled, rows: &[Sampled], width: usize, first_row: usize) -> Head {
    let name = |cell: &(Vec<u8>, Look)| String::from_utf8_lossy(&cell.0).into_owned();
    let mut names: Vec<_> = header.cells.iter().map(name).collect();
    if header.is_remark {
        // NumPy writes its header as a remark.
        names[0] = names[0].trim_start_matches(['#', ' ']).to_owned();
    } else if names.len() + 1 == width
        && rows.len() > 1
        && counts_from(rows.iter().map(|row| row.text(0))) == Some(1)
    {
        // R's `write.table` has no cell above the row numbers.
        names.insert(0, String::new());
    }
    Head { width: names.len(), names: Some(names), first_row }
}
