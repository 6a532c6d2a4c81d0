//! Reading and writing files.

mod cell;
#[cfg(feature = "cli")]
mod child;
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
#[cfg(feature = "cli")]
mod output;
mod records;
mod rounds;
mod source;
#[cfg(feature = "cli")]
mod subject;
mod table;
pub mod wire;

pub use columns::Columns;
pub use error::InputError;
pub(crate) use error::quoted;
pub use forecasts::{Forecasts, Row, Rows};
pub use labelled::Dataset;
#[cfg(feature = "cli")]
pub(crate) use output::{probe_output, would_overwrite, write_whole};
pub use source::Source;
#[cfg(feature = "cli")]
pub(crate) use subject::Program;
pub(crate) use table::{Kind, Table};
