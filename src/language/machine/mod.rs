//! Runs a program in one number type, on registers that are allocated once for a game.
//!
//! A formula may be infinite or have no value on the way, as in `min(1, 1/V)` or in the branch of an
//! `if` that is not taken. Most never are, so each operation has a plain form on whole slices, and a
//! [careful](careful) one that runs only where an argument is marked or leaves the domain.

mod careful;
mod infinities;
mod plain;

use std::any::TypeId;
use std::sync::Arc;

use super::environment::Environment;
use super::graph::{Id, Input, Op};
use super::program::{Instruction, Program, Slot};
use crate::limits::language::HELD_VALUES;
use crate::num::{Extended, Infinity, Interval, Precise, Real, Sampled, Truth};
use crate::setting::Set;
use crate::setting::experts::Loss;

/// Writes an input into its registers, or returns `false` if it has no value.
pub(super) type Load<'a, T> = &'a dyn Fn(Input, &mut [T]) -> bool;

/// What a register holds, beside its number.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    Finite,
    Infinite(Infinity),
    /// A number or a condition that has no value.
    Undefined(Cause),
    Condition(Truth),
}

/// The operation at which a value first went missing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cause {
    vertex: u32,
    /// An index that is out of range is an error in the file, wherever its value is needed.
    pub(super) is_index: bool,
}

impl Cause {
    fn at(vertex: Id) -> Self {
        Self { vertex: vertex as u32, is_index: false }
    }

    /// The term that has no value.
    pub(super) fn term(self, program: &Program) -> Arc<str> {
        program.term(self.vertex as Id)
    }

    /// The same in a sentence, for a value that must exist.
    pub(super) fn explained(self, program: &Program) -> String {
        let term = self.term(program);
        if !self.is_index {
            return format!("{term} has no value");
        }
        let mut words = term.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let history = "; an index picks an entry and not a round, so keep the history in a 'state'";
        let hint = if words.any(|word| word == "t") { history } else { "" };
        format!("the index in {term} is no whole number from 1 to N{hint}")
    }
}

#[derive(Clone)]
pub(super) struct Machine<T> {
    pub(super) size: usize,
    /// N. It is more than the `size` of a vector if zeros are left out.
    dimension: usize,
    domain: Set,
    loss: Loss,
    values: Vec<T>,
    marks: Vec<Mark>,
    /// Whether a value was ever infinite or undefined.
    has_marks: bool,
    /// Whether entries that are computed from the same numbers are to be known as equal.
    keeps_ties: bool,
    /// For each `shifting`, its register and the least losses by switches and by last expert.
    tables: Vec<(usize, Vec<T>)>,
}

/// Whether the type stands for the true value, where the others stand for a program in floats.
pub(super) fn knows_its_error<T: 'static>() -> bool {
    [TypeId::of::<Interval>(), TypeId::of::<Precise>(), TypeId::of::<Sampled>()]
        .contains(&TypeId::of::<T>())
}

impl<T: Real> Machine<T> {
    /// Computes the program's constants, and starts its states.
    pub(super) fn start(program: &Program, given: &Environment<T>) -> Result<Self, String> {
        let size = given.width;
        let registers = program.end.range(size).start;
        if registers > HELD_VALUES {
            return Err(format!(
                "at N = {size} the file holds more than the limit of {HELD_VALUES} numbers"
            ));
        }
        let lists = [&program.start, &program.opening, &program.closing].into_iter().flatten();
        if let Some(list) =
            lists.into_iter().find(|list| list.op == Op::List && list.arguments.len() != size)
        {
            return Err(format!("a list has {} entries, but N is {size}", list.arguments.len()));
        }
        let mut machine = Self {
            size,
            dimension: given.size,
            domain: given.domain.clone(),
            loss: given.loss,
            values: vec![T::zero(); registers],
            marks: vec![Mark::Finite; registers],
            has_marks: false,
            keeps_ties: program.has_leaders && TypeId::of::<T>() == TypeId::of::<Precise>(),
            tables: Vec::new(),
        };
        machine.run(&program.start, &|input, out| given.load(input, out), program);
        for [state, first, _] in &program.states {
            machine.copy(*first, *state);
        }
        Ok(machine)
    }

    pub(super) fn run(
        &mut self,
        instructions: &[Instruction],
        load: Load<'_, T>,
        program: &Program,
    ) {
        for instruction in instructions {
            let result = instruction.result.range(self.size);
            if self.has_marks {
                self.marks[result.clone()].fill(Mark::Finite);
            }
            match instruction.op {
                Op::Number(index) => {
                    self.values[result.start] = T::of(&program.numbers[index]).saturated()
                }
                Op::Input(input) => {
                    if !load(input, &mut self.values[result.clone()]) {
                        // Only an unbounded domain has no diameter.
                        let mark = match input {
                            Input::Diameter => Mark::Infinite(Infinity::Plus),
                            _ => Mark::Undefined(Cause::at(instruction.vertex)),
                        };
                        self.marks[result].fill(mark);
                        self.has_marks = true;
                    }
                }
                _ if self.has_marks
                    && instruction.arguments.iter().any(|slot| !self.has_value(*slot)) =>
                {
                    self.carefully(instruction);
                }
                _ => {
                    if !self.plainly(instruction) {
                        self.carefully(instruction);
                    }
                }
            }
            if self.size < self.dimension && matches!(instruction.op, Op::Sum | Op::Dot) {
                self.add_left_out(instruction);
            }
            if self.keeps_ties && instruction.result.is_vector {
                self.keep_ties(instruction);
            }
        }
    }

    /// Adds the terms that are left out of a sum. Each equals the last, which 0^0 makes nonzero.
    fn add_left_out(&mut self, sum: &Instruction) {
        let mut rest = T::count(self.dimension - self.size);
        for factor in &sum.arguments {
            // One term that is infinite or missing counts as all of them.
            match self.get(*factor, self.size - 1).finite() {
                Some(last) if !last.is_zero() => rest = rest * last,
                _ => return,
            }
        }
        let total = &mut self.values[sum.result.entry(self.size, 0)];
        *total = (rest + &*total).saturated();
    }

    /// Gives the vectors another length between two rounds. Only the scalars keep their values.
    pub(super) fn resize(&mut self, size: usize, program: &Program) {
        if size == self.size {
            return;
        }
        let registers = program.end.range(size).start;
        let mut values = vec![T::zero(); registers];
        let mut marks = vec![Mark::Finite; registers];
        let constants = program.start.iter().map(|instruction| instruction.result);
        let states = program.states.iter().map(|[state, ..]| *state);
        for slot in constants.chain(states).filter(|slot| !slot.is_vector) {
            values[slot.entry(size, 0)] = self.values[slot.entry(self.size, 0)].clone();
            marks[slot.entry(size, 0)] = self.marks[slot.entry(self.size, 0)];
        }
        self.size = size;
        self.values = values;
        self.marks = marks;
    }

    /// Ends a round: each state takes its next value.
    pub(super) fn advance(&mut self, program: &Program) {
        for [state, _, next] in &program.states {
            self.copy(*next, *state);
        }
    }

    fn copy(&mut self, from: Slot, to: Slot) {
        let from = from.range(self.size);
        let to = to.range(self.size);
        if let Ok([from, to]) = self.values.get_disjoint_mut([from.clone(), to.clone()]) {
            to.clone_from_slice(from);
        }
        if self.has_marks {
            self.marks.copy_within(from, to.start);
        }
    }

    /// Whether no entry is infinite or certainly undefined.
    fn has_value(&self, slot: Slot) -> bool {
        let marks = &self.marks[slot.range(self.size)];
        !marks.iter().any(|mark| matches!(mark, Mark::Infinite(_) | Mark::Undefined(_)))
    }

    /// The entries, if each has a finite value.
    #[inline]
    pub(super) fn values(&self, slot: Slot) -> Option<&[T]> {
        (!self.has_marks || self.has_value(slot)).then(|| &self.values[slot.range(self.size)])
    }

    /// One entry.
    #[inline]
    pub(super) fn get(&self, slot: Slot, entry: usize) -> Extended<T> {
        let at = slot.entry(self.size, entry);
        match self.marks[at] {
            Mark::Finite => Extended::Finite(self.values[at].clone()),
            Mark::Infinite(infinity) => Extended::Infinite(infinity),
            Mark::Undefined(_) | Mark::Condition(_) => Extended::Undefined,
        }
    }

    /// Why one entry of a number or a condition has no value, if it has none.
    #[inline]
    pub(super) fn cause(&self, slot: Slot, entry: usize) -> Option<Cause> {
        match self.marks[slot.entry(self.size, entry)] {
            Mark::Undefined(cause) => Some(cause),
            _ => None,
        }
    }

    /// The same for any entry.
    pub(super) fn any_cause(&self, slot: Slot) -> Option<Cause> {
        gravest((0..slot.range(self.size).len()).map(|entry| self.cause(slot, entry)))
    }

    /// One entry of a condition.
    #[inline]
    pub(super) fn truth(&self, slot: Slot, entry: usize) -> Truth {
        match self.marks[slot.entry(self.size, entry)] {
            Mark::Condition(truth) => truth,
            _ => Truth::Undefined,
        }
    }

    pub(super) fn domain(&self) -> &Set {
        &self.domain
    }
}

/// The first cause that is an error in the file, or else the first.
fn gravest(causes: impl Iterator<Item = Option<Cause>>) -> Option<Cause> {
    causes.flatten().min_by_key(|cause| !cause.is_index)
}
