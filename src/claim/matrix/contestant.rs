//! A randomised forecaster with its bound, as `run` and `list` know it.

use super::experiment::Start;
use super::promise::Promise;
use super::symbols::Symbols;
use crate::claim::{Stop, Trial};
use crate::learner::Declaration;
use crate::setting::matrix::Contest;

/// A learner whose bound is judged on a contest. The bound's id is the learner's name.
pub(crate) struct Contestant {
    pub(crate) declaration: Declaration,
    /// Whether it may be shown signals in place of its own loss.
    pub(crate) reads_signals: bool,
    pub(crate) player: Start<f64>,
    /// Its bound in plain floats, for a plot and to choose a number of runs.
    pub(crate) promise: fn(&Symbols<f64>) -> Result<Promise<f64>, Stop>,
    /// Pairs its bound with a contest.
    pub(crate) trial: fn(Contest) -> Trial<'static>,
}

impl Contestant {
    pub(crate) fn name(&self) -> &str {
        &self.declaration.name
    }

    /// Whether it has a parameter of this name.
    pub(crate) fn declares(&self, parameter: &str) -> bool {
        self.declaration.find(parameter).is_some()
    }
}
