//! Randomised forecasters, from full information down to bandit feedback.
//!
//! ```
//! use regretcheck::learner::matrix::Exp3;
//! use regretcheck::num::{Field, Precise, Real};
//!
//! let mut exp3 = Exp3::new(2, Precise::int(2).ln());
//! exp3.update(0, &Precise::one());
//! assert!((exp3.distribution()[0].clone() - Precise::ratio(1, 5)).is_zero());
//! ```

mod estimator;
mod exp3;
mod label_efficient;
mod partial_monitoring;
mod randomised;
mod self_play;
mod slides;
mod weights;

use estimator::Estimator;
pub use exp3::Exp3;
pub(crate) use label_efficient::LabelEfficient;
pub(crate) use partial_monitoring::PartialMonitor;
use randomised::Randomised;
pub(crate) use randomised::RandomisedHedge;
pub(crate) use self_play::{Checkpoint, most_self_play, self_play};
pub use slides::Exp3Form;
pub(crate) use slides::delta_parameter;
