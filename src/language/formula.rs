//! A formula that has a value before the first round.

use super::environment::Environment;
use super::graph::{Graph, Id};
use super::machine::Machine;
use super::program::Program;
use crate::num::{Extended, Infinity, Real};

#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub(super) program: Program,
    root: Id,
}

impl Formula {
    pub(super) fn new(graph: &Graph, root: Id) -> Self {
        Self { program: Program::new(graph, &[], &[root]), root }
    }

    /// Its entries, if all are finite.
    pub(super) fn evaluate<T: Real>(&self, given: &Environment<T>) -> Result<Vec<T>, String> {
        let machine = Machine::start(&self.program, given)?;
        let values = machine.values(self.program.slot(self.root));
        values.map(<[T]>::to_vec).ok_or_else(|| "it has no finite value".to_owned())
    }

    /// The infinity that it is, if it is one.
    pub(super) fn infinity<T: Real>(&self, given: &Environment<T>) -> Option<Infinity> {
        match Machine::start(&self.program, given).ok()?.get(self.program.slot(self.root), 0) {
            Extended::Infinite(infinity) => Some(infinity),
            _ => None,
        }
    }

    /// Why it has no value, if it certainly has none.
    pub(super) fn missing<T: Real>(&self, given: &Environment<T>) -> Option<String> {
        let machine = Machine::start(&self.program, given).ok()?;
        Some(machine.any_cause(self.program.slot(self.root))?.explained(&self.program))
    }
}
