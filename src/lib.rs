//! Checks the regret, mistake and risk bounds of online learning with certified arithmetic.
//!
//! A verdict rests on exact numbers or on enclosures that are rounded outward, never on an epsilon.
//! It speaks of the cases that were tried, and is no proof of a theorem.
//!
//! ```
//! use regretcheck::engine::{Status, experts::run};
//! use regretcheck::setting::experts::{Algorithm, Loss, Rate, Round, Setup};
//!
//! // Hedge halves the weight of an action that loses, so that action gets 1/2, 1/3 and 1/5.
//! let setup = Setup::new(Algorithm::Hedge(Rate::Base("1/2".parse()?)), 2, Loss::Linear);
//! let rounds = vec![Round::losses(vec![0.into(), 1.into()]); 3];
//! let run = run(&setup, &rounds, &())?;
//! assert_eq!(run.regret.exact(), Some(&"31/30".parse()?));
//! assert_eq!(Status::of(&run.checks), Status::Passed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Test your own implementation from `cargo test` | [`oracle`] |
//! | Run a learner on data and judge its bounds | [`engine::experts`], [`engine::linear`], [`io`] |
//! | Check a theorem of the catalogue | [`theorems`], [`engine::verify`] |
//! | State your own claim and search for its worst case | [`claim`], [`engine::hunt`] |
//! | Play a learner in floats, fractions or intervals | [`learner`], [`num`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The command-line tool |
//! | `proptest`, `quickcheck` | Generators of cases for your own property tests |

pub mod adversary;
pub mod claim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod engine;
pub mod io;
#[cfg(feature = "cli")]
pub mod job;
pub mod language;
pub mod learner;
pub mod limits;
pub mod num;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
pub mod oracle;
mod parallel;
pub mod proof;
mod released;
#[cfg(feature = "cli")]
mod report;
pub mod setting;
#[path = "../theorems/mod.rs"]
pub mod theorems;
