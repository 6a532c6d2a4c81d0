//! The text of a theorem file, and errors that point into it.

use std::fmt;
use std::path::Path;

use crate::num::Flaw;
use crate::num::syntax::Span;

/// Characters of a long line that an error shows on either side of its place.
const SHOWN: usize = 100;

/// The text of a theorem file, under the name that errors give it.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

/// The text with a line feed for each other thing that an editor shows as the end of a line.
pub(super) fn with_line_feeds(text: &str) -> String {
    let row = |row: &str| {
        // Carriage returns before a line feed belong to that line's end.
        let own = row.strip_suffix('\n').map_or(row, |own| own.trim_end_matches('\r'));
        own.replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n") + &row[own.len()..]
    };
    text.split_inclusive('\n').map(row).collect()
}

/// The text with a space for whatever could end a line, so that it stays within one statement.
pub(crate) fn on_one_line(text: &str) -> String {
    text.replace(char::is_whitespace, " ")
}

impl Source {
    /// The name without its folder and extension.
    pub(crate) fn stem(&self) -> &str {
        Path::new(&self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(&self.name)
    }

    /// The line, from 1, of a byte offset.
    pub(crate) fn line(&self, at: usize) -> usize {
        self.text[..at].matches('\n').count() + 1
    }

    /// A part of the text on one line, without comments.
    pub(crate) fn quote(&self, span: &Span) -> String {
        let code = self.text[span.clone()].lines().filter_map(|line| line.split('#').next());
        code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    /// The flaw with its file, line and place.
    pub(crate) fn error(&self, (at, message): Flaw) -> FileError {
        let printable = |c: char| if c.is_control() || c == '\u{feff}' { ' ' } else { c };
        let before = self.text[..at].rsplit('\n').next().unwrap_or_default();
        let after = self.text[at..].lines().next().unwrap_or_default().trim_end();
        let column = before.chars().count();
        let shown = before.chars().skip(column.saturating_sub(SHOWN));
        let shown: String = shown.chain(after.chars().take(SHOWN)).map(printable).collect();
        let name = &self.name;
        let line = self.line(at);
        let indent = " ".repeat(column.min(SHOWN));
        let heading = format!("{name}:{line}:{}: {message}", column + 1);
        let heading = heading.replace(|c: char| c.is_control() && c != '\n', " ");
        FileError(format!("{heading}\n  {shown}\n  {indent}^"))
    }
}

/// Why a theorem file is refused. `Display` gives the file, the line and a mark under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError(pub(super) String);

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for FileError {}
