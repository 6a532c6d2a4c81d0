//! Matrix games: zero-sum ones, and those of partial monitoring.
//!
//! ```
//! use regretcheck::num::Number;
//! use regretcheck::setting::matrix::Matrix;
//!
//! let losses = Matrix::from_fn(2, 2, |row, column| Number::from([[3, 0], [1, 2]][row][column]));
//! let solution = losses.solve()?;
//! assert_eq!(solution.value, Number::ratio(3, 2));
//! assert!(solution.is_optimal_for(&losses));
//! # Ok::<(), regretcheck::setting::matrix::GameError>(())
//! ```

mod certificate;
mod monitored;
mod monitoring;
mod simplex;
mod solver;
mod table;

pub use certificate::Solution;
pub(crate) use monitored::Monitored;
pub use monitoring::Monitoring;
pub use table::{GameError, Matrix};
