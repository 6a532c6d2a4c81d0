//! Zero-sum games, and the protocol of randomised play under limited feedback.
//!
//! ```
//! use regretcheck::num::Number;
//! use regretcheck::setting::games::Matrix;
//!
//! let losses = Matrix::from_fn(2, 2, |row, column| Number::from([[3, 0], [1, 2]][row][column]));
//! let solution = losses.solve()?;
//! assert_eq!(solution.value, Number::ratio(3, 2));
//! assert!(solution.is_optimal_for(&losses));
//! # Ok::<(), regretcheck::setting::games::GameError>(())
//! ```

mod certificate;
mod contest;
mod matrix;
mod monitoring;
mod player;
mod simplex;
mod solver;

pub use certificate::Solution;
pub(crate) use contest::Parameters;
pub(crate) use contest::{Contest, History, Method, Opponent};
pub use matrix::{GameError, Matrix};
pub use monitoring::Monitoring;
pub(crate) use player::play_round;
pub use player::{Outcome, Player};
