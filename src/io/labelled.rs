use super::classes::Classes;
use super::columns::{Outcomes, Selection};
use super::header::USUAL_NAMES;
use super::{Columns, InputError, Source, libsvm, quoted};
use crate::limits::input::NON_ZEROS;
use crate::setting::linear::{Example, Label, Vector};

/// Labelled examples from a table or a LIBSVM file, in memory in proportion to their non-zeros.
///
/// ```
/// use regretcheck::io::{Columns, Dataset, Source};
/// use regretcheck::setting::linear::Label;
///
/// let source = Source::from_reader("example", "2 1:0.5 1000000:1\n1 7:1/3\n".as_bytes())?;
/// let data = Dataset::read(source, &Columns::default(), None)?;
/// assert_eq!((data.size, data.examples[0].y), (1_000_000, Label::Plus));
/// # Ok::<(), regretcheck::io::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dataset {
    /// The file.
    pub source: Source,
    /// The number of features.
    pub size: usize,
    /// The examples; at least one.
    pub examples: Vec<Example>,
    /// A log's predictions, if a column was named for them. `None` is a logged 0 that is no label.
    pub predictions: Vec<Option<Label>>,
    /// The name of the labels' column, in a table.
    pub outcome: Option<String>,
    /// The index that the file gives its first feature: 0 or 1.
    pub first_index: usize,
    /// What the user should know about how the file was read.
    pub notes: Vec<String>,
}

/// The rows of a file before their labels have signs.
#[derive(Default)]
pub(super) struct Unlabelled {
    pub(super) size: usize,
    pub(super) first_index: usize,
    pub(super) labels: Classes,
    pub(super) notes: Vec<String>,
    predictions: Classes,
    instances: Vec<Vector>,
    values: usize,
}

impl Unlabelled {
    pub(super) fn push(&mut self, x: Vector) -> Result<(), String> {
        self.values += x.values().len() + 1;
        self.instances.push(x);
        let is_within = self.values <= NON_ZEROS;
        is_within.then_some(()).ok_or_else(|| format!("is past the limit of {NON_ZEROS} values"))
    }
}

impl Dataset {
    /// Reads the whole file. `positive` names the label that is set against all others.
    ///
    /// # Errors
    /// At the first flaw, or if there are more than two labels and none is named.
    pub fn read(
        source: Source,
        columns: &Columns,
        positive: Option<&str>,
    ) -> Result<Self, InputError> {
        let mut rows = if libsvm::is_format_of(&source)? {
            if columns.outcome.is_some()
                || columns.prediction.is_some()
                || !columns.ignore.is_empty()
            {
                return Err(source.error("is a LIBSVM file, which has no columns to choose"));
            }
            libsvm::read(&source)?
        } else {
            read_table(source.clone(), columns)?
        };
        if rows.instances.is_empty() {
            return Err(source.error("has no rows of data"));
        }
        let signs = rows.labels.signs(&source, positive, &mut rows.notes)?;
        let predictions = rows.predictions.as_predictions(&source, &rows.labels, &signs)?;
        let example = |(x, class): (Vector, usize)| Example { x, y: signs[class] };
        let examples = rows.instances.into_iter().zip(rows.labels.by_row()).map(example).collect();
        let Unlabelled { size, first_index, notes, labels, .. } = rows;
        Ok(Self { source, size, examples, predictions, outcome: labels.column, first_index, notes })
    }
}

fn read_table(source: Source, columns: &Columns) -> Result<Unlabelled, InputError> {
    let selection = Selection::open(source, columns, Outcomes::Labels)?;
    let (mut cursor, mut x) = (selection.table.cursor(), Vec::new());
    let (size, notes) = (selection.inputs.len(), selection.notes.clone());
    let mut rows = Unlabelled { size, first_index: 1, notes, ..Unlabelled::default() };
    let name = |column: Option<usize>| column.map(|at| selection.table.names()[at].clone());
    rows.labels.column = name(selection.outcome);
    rows.predictions.column = name(selection.prediction);
    let outcome =
        selection.outcome.ok_or(selection.table.source().error("needs a label column"))?;
    let is_default = columns.outcome.is_none() && selection.table.has_header();
    let label = &selection.table.names()[outcome];
    if is_default && !USUAL_NAMES.iter().any(|usual| usual.eq_ignore_ascii_case(label)) {
        let label = quoted(label);
        rows.notes.push(format!("column {label} is taken as the label; --outcome names another"));
        rows.notes.retain(|note| !note.contains("is taken as the outcome"));
    }
    while selection.advance(&mut cursor, &mut x)? {
        let labelled =
            [(Some(outcome), &mut rows.labels), (selection.prediction, &mut rows.predictions)];
        for (column, classes) in labelled {
            if let Some(column) = column {
                let added =
                    classes.add(cursor.cell(column), cursor.parse(column).ok(), cursor.line());
                added.map_err(|cause| cursor.error(column, cause))?;
            }
        }
        rows.push(Vector::dense(x.drain(..))).map_err(|cause| cursor.error(outcome, cause))?;
    }
    Ok(rows)
}
