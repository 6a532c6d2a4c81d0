//! A checked file as a graph of operations. Each value is a vertex, and equal formulas share one.

use std::collections::HashMap;
use std::sync::Arc;

use super::term::Term;
use crate::num::Number;
use crate::num::syntax::{Function, Operator, Relation};

/// A vertex. Its arguments have smaller ids, so the order of ids is an order of evaluation.
pub(crate) type Id = usize;

/// A value that comes from the setup or from the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    Size,
    /// The vector 1, 2, …, N.
    Index,
    Diameter,
    Pi,
    Parameter(usize),
    /// 1 if that parameter has a value, and else 0.
    Given(usize),
    Choice(usize),
    Horizon,
    /// The η of a learner of the slides, which may follow a schedule.
    Rate,
    Round,
    Weights,
    Losses,
    OwnLoss,
    Regrets,
    TotalLosses,
    TotalRegrets,
    Regret,
    TotalLoss,
    TrueLosses,
    TrueRegret,
    BestLoss,
    Advice,
    Outcome,
    Prediction,
    Awake,
    Point,
    Gradient,
    TotalGradient,
    Instance,
    Score,
    Mistake,
    Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// An index into [`Graph::numbers`].
    Number(usize),
    Input(Input),
    /// An input that is named above `play`, before it is known. It never passes the checker.
    Unrevealed(Input),
    /// A state as the round begins. It is an index into [`Graph::states`].
    State(usize),
    /// In a literal graph, what an `update` line gives to this state.
    Updated(usize),
    /// The argument, stretched if it is a scalar and the result a vector.
    Copy,
    Negate,
    Square,
    Binary(Operator),
    Map(Function),
    Compare(Relation),
    And,
    Or,
    If,
    Min,
    Max,
    Sum,
    Dot,
    /// A positive multiple of exp(rate × v). Its arguments are the rate, the vector v, and then the
    /// scalars of which the rate is made, from the outermost.
    Exponentials(Scaling),
    /// Equal shares for the largest entries.
    Leaders,
    Project,
    /// The least loss of a point of the domain under this gradient.
    LeastLoss,
    Entry,
    List,
    /// The least loss with so many switches, of these losses and all earlier ones.
    Shifting,
    /// The game's loss of a prediction against an outcome.
    Loss,
    MixLoss,
}

/// What [`Op::Exponentials`] must know where a scalar is infinite or a divisor is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scaling {
    /// A bit for each scalar, which is set if it divides.
    pub(super) divisors: u8,
    /// Whether the terms are to be divided by their sum, which must then be finite and above 0.
    pub(super) is_softmax: bool,
}

/// When a value may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Varies {
    Never,
    /// It has a value before the first round, but follows n = t or a schedule of η.
    Sometimes,
    EachRound,
}

#[derive(Clone, Debug)]
pub(crate) struct Vertex {
    pub(crate) op: Op,
    pub(crate) arguments: Vec<Id>,
    pub(crate) is_vector: bool,
    pub(crate) varies: Varies,
    /// The first formula of a file that needed it.
    pub(super) term: Option<Arc<Term>>,
}

/// A value that is kept between rounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kept {
    pub(crate) current: Id,
    pub(crate) first: Id,
    pub(crate) next: Id,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) numbers: Vec<Number>,
    pub(crate) states: Vec<Kept>,
    /// Whether it is for a proof. It then has each function in the form of its definition, and not
    /// in one that suits floats, and a state's new value is a vertex of its own.
    pub(super) is_literal: bool,
    known: HashMap<(Op, Vec<Id>, bool), Id>,
}

impl std::ops::Index<Id> for Graph {
    type Output = Vertex;
    fn index(&self, id: Id) -> &Vertex {
        &self.vertices[id]
    }
}

impl Graph {
    pub(super) fn add(&mut self, op: Op, arguments: &[Id], is_vector: bool) -> Id {
        use Input::*;
        let own = match op {
            Op::Input(Size | Index | Diameter | Pi | Parameter(_) | Given(_) | Choice(_)) => {
                Varies::Never
            }
            Op::Input(Horizon | Rate) => Varies::Sometimes,
            Op::Input(_) | Op::Unrevealed(_) | Op::State(_) | Op::Updated(_) => Varies::EachRound,
            _ => Varies::Never,
        };
        let varies = arguments.iter().map(|id| self[*id].varies).fold(own, Varies::max);
        *self.known.entry((op, arguments.to_vec(), is_vector)).or_insert_with(|| {
            let arguments = arguments.to_vec();
            self.vertices.push(Vertex { op, arguments, is_vector, varies, term: None });
            self.vertices.len() - 1
        })
    }

    /// An operation entry by entry, whose result is a vector if any argument is.
    pub(super) fn entrywise(&mut self, op: Op, arguments: &[Id]) -> Id {
        self.add(op, arguments, arguments.iter().any(|id| self[*id].is_vector))
    }

    pub(super) fn scalar(&mut self, input: Input) -> Id {
        self.add(Op::Input(input), &[], false)
    }

    pub(super) fn number(&mut self, number: impl Into<Number>) -> Id {
        let number = number.into();
        let index = self.numbers.iter().position(|known| *known == number).unwrap_or_else(|| {
            self.numbers.push(number);
            self.numbers.len() - 1
        });
        self.add(Op::Number(index), &[], false)
    }

    pub(crate) fn as_number(&self, id: Id) -> Option<&Number> {
        if let Op::Number(index) = self[id].op { self.numbers.get(index) } else { None }
    }

    pub(super) fn stretched(&mut self, id: Id) -> Id {
        if self[id].is_vector {
            return id;
        }
        let vector = self.add(Op::Copy, &[id], true);
        self.vertices[vector].term = self[id].term.clone();
        vector
    }

    pub(super) fn map(&mut self, function: Function, argument: Id) -> Id {
        self.entrywise(Op::Map(function), &[argument])
    }

    pub(super) fn binary(&mut self, left: Id, operator: Operator, right: Id) -> Id {
        let is_square = match operator {
            Operator::Multiply => left == right,
            Operator::Power => self.as_number(right) == Some(&Number::from(2)),
            _ => false,
        };
        if is_square {
            self.square(left)
        } else {
            self.entrywise(Op::Binary(operator), &[left, right])
        }
    }

    /// A square is never negative, even in intervals, and that of a norm needs no root.
    pub(super) fn square(&mut self, id: Id) -> Id {
        if let (Op::Map(Function::Sqrt), &[sum]) = (self[id].op, &self[id].arguments[..])
            && self[sum].op == Op::Sum
            && self[self[sum].arguments[0]].op == Op::Square
        {
            return sum;
        }
        self.entrywise(Op::Square, &[id])
    }

    /// A new state that starts at `first` and, until it is updated, stays there.
    pub(super) fn state(&mut self, first: Id) -> usize {
        let current = self.add(Op::State(self.states.len()), &[], self[first].is_vector);
        self.states.push(Kept { current, first, next: current });
        self.states.len() - 1
    }

    pub(super) fn set_next(&mut self, state: usize, value: Id) {
        // States take their next values one by one, so none may read another's place.
        let is_vector = self[self.states[state].current].is_vector;
        let is_in_place =
            self[value].is_vector == is_vector && !matches!(self[value].op, Op::State(_));
        self.states[state].next =
            if is_in_place { value } else { self.add(Op::Copy, &[value], is_vector) };
    }

    /// The words in which a file wrote a vertex.
    pub(crate) fn text(&self, id: Id) -> Arc<str> {
        self[id].term.as_ref().map_or_else(|| "a term".into(), |term| term.text())
    }

    /// What a vertex is computed from, in this round or, for a state, in earlier ones.
    pub(super) fn sources(&self, id: Id) -> Vec<Id> {
        match self[id].op {
            Op::State(state) => vec![self.states[state].next, self.states[state].first],
            _ => self[id].arguments.clone(),
        }
    }

    /// For each vertex, whether the roots need it: in this round, or also `through_states`.
    pub(super) fn needed(&self, roots: &[Id], through_states: bool) -> Vec<bool> {
        let mut is_needed = vec![false; self.vertices.len()];
        let mut pending = roots.to_vec();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_needed[id], true) {
                pending.extend(if through_states {
                    self.sources(id)
                } else {
                    self[id].arguments.clone()
                });
            }
        }
        is_needed
    }

    /// The vertices that the roots depend on in any way, with their ids.
    pub(crate) fn below(&self, roots: &[Id]) -> impl Iterator<Item = (Id, &Vertex)> {
        let is_needed = self.needed(roots, true);
        self.vertices.iter().enumerate().filter(move |(id, _)| is_needed[*id])
    }

    /// The inputs that the roots depend on.
    pub(crate) fn inputs(&self, roots: &[Id]) -> impl Iterator<Item = Input> {
        self.below(roots).filter_map(|(_, vertex)| match vertex.op {
            Op::Input(input) => Some(input),
            _ => None,
        })
    }
}
