//! Reading and writing files.

mod cell;
mod classes;
mod columns;
mod comparator;
mod dialect;
mod error;
mod forecasts;
pub mod games;
mod header;
mod labelled;
mod libsvm;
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
pub use labelled::Dataset;
pub(crate) use output::write_whole;
pub use source::Source;
pub(crate) use table::{Kind, Table};
