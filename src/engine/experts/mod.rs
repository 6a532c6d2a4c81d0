//! Runs a forecaster on data, in memory that does not grow with the rounds.
//!
//! ```
//! use regretcheck::engine::{Status, experts::run};
//! use regretcheck::setting::experts::{Algorithm, Loss, Rate, Round, Setup};
//!
//! let setup = Setup::new(Algorithm::Hedge(Rate::Base("1/2".parse()?)), 2, Loss::Linear);
//! let rounds = vec![Round::losses(vec![0.into(), 1.into()]); 2];
//! let run = run(&setup, &rounds, &())?;
//! assert_eq!(run.regret.exact(), Some(&"5/6".parse()?));
//! assert_eq!(Status::of(&run.checks), Status::Passed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod rounds;
mod run;

pub use rounds::Rounds;
pub(crate) use run::final_bounds;
pub use run::{Played, Run, run};
