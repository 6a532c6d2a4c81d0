//! The operations entry by entry, on values that may be infinite or undefined.

use std::any::Any;

use super::plain::whole;
use super::{Machine, Mark};
use crate::language::graph::Op;
use crate::language::program::{Instruction, Slot};
use crate::num::Extended::{self, Finite, Infinite, Undefined};
use crate::num::syntax::Operator;
use crate::num::{Field, Precise, Real, Truth, floor, unknown};

/// Ties are looked for among so many entries, since each is compared with all before it.
const TIED_ENTRIES: usize = 32;

impl<T: Real> Machine<T> {
    fn get(&self, slot: Slot, entry: usize) -> Extended<T> {
        let at = slot.entry(self.size, entry);
        match self.marks[at] {
            Mark::Finite => Finite(self.values[at].clone()),
            Mark::Infinite => Infinite,
            _ => Undefined,
        }
    }

    fn set(&mut self, at: usize, value: Extended<T>) {
        match value {
            Finite(value) => (self.values[at], self.marks[at]) = (value, Mark::Finite),
            Infinite => (self.marks[at], self.has_marks) = (Mark::Infinite, true),
            Undefined => (self.marks[at], self.has_marks) = (Mark::Undefined, true),
        }
    }

    pub(super) fn fill(&mut self, slot: Slot, value: &Extended<T>) {
        slot.range(self.size).for_each(|at| self.set(at, value.clone()));
    }

    pub(super) fn carefully(&mut self, instruction: &Instruction) {
        let Instruction { op, result, arguments } = instruction;
        if *op == Op::Leaders {
            return self.lead_among_infinities(arguments[0], *result);
        }
        for (entry, at) in result.range(self.size).enumerate() {
            let get = |index: usize| self.get(arguments[index], entry);
            let join = |neutral: Truth, decisive| {
                arguments
                    .iter()
                    .fold(neutral, |all, part| all.join(self.truth(*part, entry), decisive))
            };
            let truth = match op {
                Op::Compare(relation) => get(0).compare(*relation, &get(1)),
                Op::And => join(Truth::True, Truth::False),
                Op::Or => join(Truth::False, Truth::True),
                _ => {
                    self.set(at, self.one_entry(instruction, entry));
                    continue;
                }
            };
            self.marks[at] = Mark::Condition(truth);
        }
    }

    fn one_entry(
        &self,
        Instruction { op, arguments, .. }: &Instruction,
        entry: usize,
    ) -> Extended<T> {
        let get = |index: usize| self.get(arguments[index], entry);
        let entries =
            |index: usize| (0..self.size).map(move |entry| self.get(arguments[index], entry));
        let reduce = |all: &mut dyn Iterator<Item = Extended<T>>, operator| {
            all.reduce(|a, b| a.combine(operator, b)).unwrap_or(Undefined)
        };
        match *op {
            Op::Copy => get(0),
            Op::Negate => Finite(T::zero()).combine(Operator::Subtract, get(0)),
            Op::Square => match get(0) {
                Finite(value) => Finite(value.square().saturated()),
                other => other,
            },
            Op::Binary(operator) => get(0).combine(operator, get(1)),
            Op::Map(function) => get(0).map(function),
            Op::If => Extended::choose(self.truth(arguments[0], entry), get(1), get(2)),
            Op::Min => reduce(&mut entries(0), Operator::Smaller),
            Op::Max => reduce(&mut entries(0), Operator::Larger),
            Op::Sum => reduce(&mut entries(0), Operator::Add),
            Op::Dot => {
                let products = entries(0).zip(entries(1));
                reduce(&mut products.map(|(a, b)| a.combine(Operator::Multiply, b)), Operator::Add)
            }
            Op::List => get(entry),
            Op::Entry => match get(1).finite().map(|index| (whole(&index), index)) {
                Some((Some(index), _)) if (1..=self.size).contains(&index) => {
                    self.get(arguments[0], index - 1)
                }
                Some((None, index)) if may_be_whole(&index) => Finite(unknown()),
                _ => Undefined,
            },
            Op::Shifting if get(0).finite().is_some_and(|m| may_be_whole(&m)) => Finite(unknown()),
            _ => Undefined,
        }
    }

    /// Infinite entries share the lead, as an index 1/0 of an action that was never drawn does.
    fn lead_among_infinities(&mut self, of: Slot, result: Slot) {
        let marks = &self.marks[of.range(self.size)];
        if marks.contains(&Mark::Undefined) {
            return self.fill(result, &Undefined);
        }
        // The number type decides what a tie means: another program may break it in any way.
        let ranks = marks.iter().map(|mark| T::int((*mark == Mark::Infinite).into()));
        for (share, to) in
            T::leaders(&Vec::from_iter(ranks)).into_iter().zip(result.range(self.size))
        {
            self.set(to, Finite(share));
        }
    }

    /// Makes two entries one value if they were computed from the same values. No precision could
    /// show that two enclosures are equal, and `argmin` needs to know.
    pub(super) fn keep_ties(&mut self, Instruction { op, result, arguments }: &Instruction) {
        let is_entrywise =
            matches!(op, Op::Negate | Op::Square | Op::Binary(_) | Op::Map(_) | Op::If);
        let size = self.size;
        let Some(values) = (&mut self.values as &mut dyn Any).downcast_mut::<Vec<Precise>>() else {
            return;
        };
        for entry in (1..size.min(TIED_ENTRIES)).filter(|_| is_entrywise) {
            if values[result.entry(size, entry)].is_exact() {
                continue;
            }
            let is_twin = |other: &usize| {
                arguments.iter().all(|slot| {
                    let [a, b] = [entry, *other].map(|entry| slot.entry(size, entry));
                    let marks = [self.marks[a], self.marks[b]];
                    a == b
                        || match marks {
                            [Mark::Finite, Mark::Finite] => {
                                (values[a].clone() - &values[b]).is_zero()
                            }
                            [Mark::Condition(Truth::Either | Truth::Unknown), _] => false,
                            [own, other] => own == other,
                        }
                })
            };
            if let Some(twin) = (0..entry).find(is_twin) {
                values[result.entry(size, entry)] = values[result.entry(size, twin)].clone();
            }
        }
    }
}

/// Whether an enclosure leaves it open that the value is a whole number.
fn may_be_whole<T: Real>(value: &T) -> bool {
    !value.is_exact()
        && floor(value).is_none_or(|whole| (value.clone() - T::int(whole)).sign().is_none())
}
