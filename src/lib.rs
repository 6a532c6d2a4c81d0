//! Checks the regret, mistake and risk bounds of online learning with certified arithmetic.
//!
//! A verdict rests on exact numbers or on enclosures that are rounded outward, never on an epsilon.
//! It speaks of the cases that were tried, and is no proof. Only [`proof`] and the command `prove`
//! settle all values.
//!
//! A learner and its claims are written as a theorem file, and then played or attacked:
//!
//! ```
//! use regretcheck::claim::Verdict;
//! use regretcheck::engine::hunt::{Hunt, hunt_all};
//! use regretcheck::language::TheoremFile;
//!
//! // Following the leader has no bound of this kind.
//! let file = TheoremFile::parse("leader", "play argmin(L)\nclaim regret <= 2 * sqrt(t * ln(N))")?;
//! let found = hunt_all(&file.registered().claims, &Hunt::new(0).cases(500).rounds(100), &())?;
//! assert_eq!(found.check.verdict, Verdict::Violated);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Most programs need only these few items. The other public ones are their parts.
//!
//! | To | Use |
//! |---|---|
//! | Test your own implementation from `cargo test` | [`oracle::Subject`], [`oracle::assert_conforms`] |
//! | Do what any command does, and get its report | `job::Job`, with the feature `cli` |
//! | State a learner and its claims as text | [`language::TheoremFile`] |
//! | State them in Rust, as `examples/own_learner.rs` does | [`learner::Definition`], [`claim::game::Theorem`] |
//! | Play a built-in learner in floats, exact values or intervals | [`theorems::learner`], [`learner::Driver`] |
//! | Search for a counterexample | [`engine::hunt::hunt_all`] |
//! | Prove an inequality in a few variables | [`proof::Lemma`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The command-line tool, and `job` |
//! | `proptest`, `quickcheck` | Generators of cases for your own property tests |

// Many inner items serve only the commands. The default build still reports any that nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[doc(hidden)]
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
#[doc(hidden)]
pub mod limits;
pub mod num;
pub mod oracle;
mod parallel;
pub mod proof;
#[cfg(feature = "cli")]
mod report;
pub mod setting;
#[path = "../theorems/mod.rs"]
pub mod theorems;
