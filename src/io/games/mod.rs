//! Games as CSV matrices and as Gambit's `.nfg` files, and tables of losses.

#[cfg(feature = "cli")]
mod losses;
mod nfg;

use std::io::Read;

#[cfg(feature = "cli")]
pub(crate) use losses::LossTable;

use super::cell::counts_from;
use super::columns::SUMMARIES;
use super::{InputError, Kind, Source, Table};
use crate::limits::games::GAME_CELLS;
use crate::setting::games::{GameError, Matrix};

const SUMMARY: &str = "is named like a summary; delete it, or rename it if it is an action";

fn is_summary(name: &[u8]) -> bool {
    SUMMARIES.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(name))
}

/// A two-player zero-sum game as a file gives it.
///
/// ```
/// use regretcheck::io::{Source, games::GameFile};
/// use regretcheck::num::Number;
///
/// let text = r#"NFG 1 R "" { "Ann" "Bob" } { 2 2 }  2 0  0 2  0 2  1 1"#;
/// let game = GameFile::read(Source::from_reader("example", text.as_bytes())?)?;
/// assert!(game.holds_payoffs);
/// assert_eq!(game.losses.solve()?.value, Number::ratio(-2, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameFile {
    /// The row player's losses.
    pub losses: Matrix,
    /// Whether the file gave that player's payoffs, which are the losses negated.
    pub holds_payoffs: bool,
    /// The names of the rows. One without a name goes by its position, from 1.
    pub rows: Vec<String>,
    /// The names of the columns, likewise.
    pub columns: Vec<String>,
    /// What the user should know about how the file was read.
    pub notes: Vec<String>,
}

impl GameFile {
    /// Reads an `.nfg` file of payoffs in either form, or a table of losses.
    ///
    /// # Errors
    /// If it is malformed, too large, or not a constant-sum game of two players.
    pub fn read(source: Source) -> Result<Self, InputError> {
        let mut start = Vec::new();
        let unreadable = |cause| source.error(format!("cannot be read: {cause}"));
        source.reader().take(1 << 12).read_to_end(&mut start).map_err(unreadable)?;
        let start = String::from_utf8_lossy(&start).to_ascii_uppercase();
        match start.split_whitespace().take(2).collect::<Vec<_>>()[..] {
            ["EFG", "2"] => Err(source.error("is a game tree; export it from Gambit as .nfg")),
            ["NFG", "1"] => nfg::read(&source),
            _ if source.name().to_ascii_lowercase().ends_with(".nfg") => {
                Err(source.error("does not start with \"NFG 1\", as an .nfg file must"))
            }
            _ => Self::from_table(&Table::open(source, &[])?),
        }
    }

    fn from_table(table: &Table) -> Result<Self, InputError> {
        let first = usize::from(matches!(table.kinds()[0], Kind::Words | Kind::RowLabels));
        let (width, mut cursor) = (table.names().len(), table.cursor());
        let (mut rows, mut cells, mut notes) = (Vec::new(), Vec::new(), table.notes().to_vec());
        if let Some(name) = table.names()[first..].iter().find(|name| is_summary(name.as_bytes())) {
            return Err(table.source().error(SUMMARY).in_column(name));
        }
        while cursor.advance()? {
            if (cells.len() + 1) * (width - first) > GAME_CELLS {
                return Err(table.source().error(GameError::TooManyCells));
            }
            if table.kinds()[0] == Kind::Words && cursor.parse(0).is_ok() {
                return Err(cursor.error(0, "is a number in a column of names"));
            }
            if first == 1 && is_summary(cursor.cell(0)) {
                return Err(cursor.error(0, SUMMARY));
            }
            let may_be_header = cells.is_empty() && !table.has_header() && width - first > 2;
            if may_be_header
                && matches!(counts_from((first..width).map(|at| cursor.cell(at))), Some(0 | 1))
            {
                notes.push(format!("row {} is read as losses, not as a header", cursor.line()));
            }
            cells.push((first..width).map(|at| cursor.number(at)).collect::<Result<Vec<_>, _>>()?);
            rows.push(match first {
                0 => cells.len().to_string(),
                _ => String::from_utf8_lossy(cursor.cell(0)).into_owned(),
            });
        }
        let losses = Matrix::try_from(cells).map_err(|_| table.source().error("has no numbers"))?;
        // Positions count the columns of the game, which a column of names is not one of.
        let name = |at: usize| match &table.names()[at] {
            name if table.has_header() => name.clone(),
            _ => (at + 1 - first).to_string(),
        };
        let columns = (first..width).map(name).collect();
        Ok(Self { losses, holds_payoffs: false, rows, columns, notes })
    }
}
