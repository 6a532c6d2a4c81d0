//! Matrix games: zero-sum ones, and contests of a randomised forecaster under limited feedback.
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
mod contest;
mod monitoring;
mod player;
mod simplex;
mod solver;
mod table;

pub use certificate::Solution;
pub(crate) use contest::Parameters;
pub(crate) use contest::{Contest, History, Method, Opponent};
pub use monitoring::Monitoring;
pub(crate) use player::play_round;
pub use player::{Outcome, Player};
pub use table::{GameError, Matrix};
