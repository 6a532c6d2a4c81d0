//! Online to batch: one hypothesis, with a bound on its risk, out of a classifier's run.
//!
//! ```
//! use regretcheck::learner::risk::Selection;
//! use regretcheck::num::{Interval, Number};
//! use regretcheck::setting::linear::*;
//!
//! let example = Example { x: Vector::dense([Number::ONE]), y: Label::Plus };
//! let sample = Sequence::new(Setup::new(Algorithm::Perceptron, 1), vec![example; 1000]);
//! let chosen = Selection::new(&sample, &Number::ratio(1, 20))?;
//! assert_eq!((chosen.round(), chosen.errors()), (1, 0));
//! assert!(chosen.risk_bound::<Interval>().hi() < 0.012);
//! # Ok::<(), regretcheck::learner::Fault>(())
//! ```

mod ensemble;
mod selection;

pub(crate) use ensemble::Ensemble;
pub use selection::Selection;
pub(crate) use selection::{guarantee, penalised, selection_log};
