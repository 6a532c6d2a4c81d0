//! Online to batch: one hypothesis, with a bound on its risk, out of a classifier's run.
//!
//! ```
//! use regretcheck::learner::risk::Selection;
//! use regretcheck::num::{Interval, Number};
//! use regretcheck::setting::Setup;
//! use regretcheck::setting::linear::{Example, Label, Vector};
//!
//! let example = Example { x: Vector::dense([Number::ONE]), y: Label::Plus };
//! let sample = vec![example; 1000];
//! let chosen = Selection::new(&Setup::new("perceptron", 1), &sample, &Number::ratio(1, 20))?;
//! assert_eq!((chosen.round(), chosen.errors()), (1, 0));
//! assert!(chosen.risk_bound::<Interval>().hi() < 0.012);
//! # Ok::<(), regretcheck::learner::Fault>(())
//! ```

mod ensemble;
mod selection;

pub(crate) use ensemble::Ensemble;
pub use selection::Selection;
pub(crate) use selection::{guarantee, penalised, selection_log};
