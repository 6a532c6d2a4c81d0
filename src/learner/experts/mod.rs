//! Forecasters with expert advice.
//!
//! Each one is a function of the [`Ledger`](crate::setting::experts::Ledger) and the advice, so it
//! holds no state of its own.
//!
//! ```
//! use regretcheck::learner::{experts::*, potential::RationalBase};
//! use regretcheck::num::{Field, Rational};
//! use regretcheck::setting::experts::{Ledger, Losses};
//!
//! let hedge = WeightedAverage(RationalBase(Rational::ratio(1, 2)));
//! let mut ledger = Ledger::new(2);
//! for losses in [[0, 1], [0, 1]] {
//!     let play = hedge.play(&ledger, None)?;
//!     ledger.record(&Losses::new(&play, &losses.map(Rational::int), Rational::clone));
//! }
//! assert_eq!(ledger.regret(), Rational::ratio(1, 2) + Rational::ratio(1, 3));
//! # Ok::<(), regretcheck::learner::Fault>(())
//! ```

mod forecaster;
mod game;
mod greedy;
mod reference;
mod tuning;

pub use forecaster::{Forecaster, WeightedAverage};
pub use game::{Game, Step};
pub use greedy::{Greedy, mix_loss};
pub use reference::Reference;
pub(crate) use reference::{Player, UNROUNDED_ROUNDS, polynomial_excess};
pub use tuning::Tuning;
