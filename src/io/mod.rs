//! Reading and writing files.

mod cell;
mod columns;
mod dialect;
mod error;
mod forecasts;
pub mod games;
mod header;
mod lines;
mod output;
mod records;
mod rounds;
mod source;
mod table;

pub use columns::Columns;
pub use error::InputError;
pub(crate) use error::quoted;
pub use forecasts::{Forecasts, Row, Rows};
pub(crate) use output::write_whole;
pub use source::Source;
pub(crate) use table::{Kind, Table};
