//! The part of a graph that some values need, as lists of instructions.

use std::ops::Range;
use std::sync::Arc;

use super::graph::{Graph, Id, Input, Op, Varies};
use super::term::Term;
use crate::num::Number;

/// Where a value lies among a machine's registers: after so many scalars and so many vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Slot {
    scalars: usize,
    vectors: usize,
    pub(super) is_vector: bool,
}

impl Slot {
    /// Its registers, where vectors have `size` entries.
    #[inline(always)]
    pub(super) fn range(self, size: usize) -> Range<usize> {
        let start = self.scalars + self.vectors * size;
        start..start + if self.is_vector { size } else { 1 }
    }

    /// The register of one entry. A scalar is the same in every entry.
    #[inline(always)]
    pub(super) fn entry(self, size: usize, entry: usize) -> usize {
        self.scalars + self.vectors * size + if self.is_vector { entry } else { 0 }
    }
}

/// Its result lies after all its arguments.
#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub(super) op: Op,
    pub(super) vertex: Id,
    pub(super) result: Slot,
    pub(super) arguments: Vec<Slot>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    /// What is computed before the first round.
    pub(super) start: Vec<Instruction>,
    /// The part of it that is computed again in each round if n = t, or if η has a schedule.
    pub(super) again: Vec<Instruction>,
    /// What the play needs.
    pub(super) opening: Vec<Instruction>,
    /// The rest of a round.
    pub(super) closing: Vec<Instruction>,
    /// Each state, its start and its next value.
    pub(super) states: Vec<[Slot; 3]>,
    pub(super) numbers: Vec<Number>,
    pub(super) inputs: Vec<Input>,
    pub(super) has_leaders: bool,
    /// The first register that is not used.
    pub(super) end: Slot,
    slots: Vec<Slot>,
    /// The words for its vertices, in the order of their ids.
    terms: Vec<(Id, Arc<Term>)>,
}

impl Program {
    /// Computes `play` as a round opens, and `others` as it closes.
    pub(super) fn new(graph: &Graph, play: &[Id], others: &[Id]) -> Self {
        let is_opening = graph.needed(play, false);
        let mut program = Self::default();
        let mut kept = Vec::new();
        for (id, vertex) in graph.below(&[play, others].concat()) {
            let result = Slot { is_vector: vertex.is_vector, ..program.end };
            *(if vertex.is_vector {
                &mut program.end.vectors
            } else {
                &mut program.end.scalars
            }) += 1;
            program.slots.resize(id + 1, result);
            program.terms.extend(vertex.term.clone().map(|term| (id, term)));
            let mut op = vertex.op;
            match op {
                Op::State(state) => {
                    kept.push(graph.states[state]);
                    continue;
                }
                Op::Number(index) => {
                    op = Op::Number(program.numbers.len());
                    program.numbers.push(graph.numbers[index].clone());
                }
                Op::Input(input) => program.inputs.push(input),
                _ => program.has_leaders |= op == Op::Leaders,
            }
            let arguments = vertex.arguments.iter().map(|id| program.slot(*id)).collect();
            let instruction = Instruction { op, vertex: id, result, arguments };
            if vertex.varies == Varies::Sometimes {
                program.again.push(instruction.clone());
            }
            match vertex.varies {
                Varies::EachRound if is_opening[id] => program.opening.push(instruction),
                Varies::EachRound => program.closing.push(instruction),
                _ => program.start.push(instruction),
            }
        }
        let slots = kept
            .iter()
            .map(|kept| [kept.current, kept.first, kept.next].map(|id| program.slot(id)));
        program.states = slots.collect();
        program
    }

    /// The place of a vertex that the program computes.
    #[inline(always)]
    pub(super) fn slot(&self, id: Id) -> Slot {
        self.slots[id]
    }

    /// The words in which the file wrote a vertex.
    pub(super) fn term(&self, id: Id) -> Arc<str> {
        match self.terms.binary_search_by_key(&id, |(id, _)| *id) {
            Ok(at) => self.terms[at].1.text(),
            Err(_) => "a term".into(),
        }
    }

    pub(super) fn reads(&self, input: Input) -> bool {
        self.inputs.contains(&input)
    }
}
