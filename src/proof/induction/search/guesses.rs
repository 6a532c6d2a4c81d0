//! Invariants that a file need not state: the signs of its states, and that a point stays in the domain.

use crate::language::graph::{Id, Input, Op};
use crate::language::outline::{Extent, Outline};
use crate::num::Number;
use crate::num::syntax::{Function, Operator};
use crate::proof::induction::kernel::obligations::Guess;

/// Those that the form of the updates makes likely, if all of them held before the round.
pub(crate) fn guesses(outline: &Outline) -> Vec<Guess> {
    let states = outline.states.iter().map(|(state, _)| *state);
    let has_domain = outline.domains.iter().any(|domain| !matches!(domain, Extent::Free));
    let members = states.clone().filter(|_| has_domain).map(Guess::InDomain);
    let mut guesses = Vec::from_iter(members.chain(states.map(Guess::NotNegative)));
    loop {
        let [is_member, is_nonnegative] = marks(outline, &guesses);
        let before = guesses.len();
        guesses.retain(|guess| match *guess {
            Guess::InDomain(state) => is_member[outline.graph.states[state].next],
            Guess::NotNegative(state) => {
                let state = outline.graph.states[state];
                is_nonnegative[state.first] && is_nonnegative[state.next]
            }
        });
        if guesses.len() == before {
            return guesses;
        }
    }
}

/// For each vertex, whether it plainly lies in the domain, and whether it is plainly not negative.
fn marks(outline: &Outline, guesses: &[Guess]) -> [Vec<bool>; 2] {
    let mut members = Vec::new();
    let mut signs = Vec::new();
    for (id, vertex) in outline.graph.vertices.iter().enumerate() {
        let all = |marks: &[bool], arguments: &[Id]| arguments.iter().all(|id| marks[*id]);
        let arguments = &vertex.arguments[..];
        members.push(match vertex.op {
            Op::Project | Op::Input(Input::Point) => true,
            Op::State(state) => guesses.contains(&Guess::InDomain(state)),
            Op::Updated(_) => all(&members, arguments),
            Op::If => all(&members, &arguments[1..]),
            _ => false,
        });
        signs.push(match vertex.op {
            Op::Number(_) => outline.graph.as_number(id).is_some_and(|it| *it >= Number::ZERO),
            Op::Input(Input::Round | Input::Size | Input::Mistake) => true,
            Op::State(state) => guesses.contains(&Guess::NotNegative(state)),
            Op::Square | Op::Map(Function::Abs | Function::Pos | Function::Sqrt) => true,
            Op::Binary(Operator::Larger) => arguments.iter().any(|id| signs[*id]),
            Op::Binary(Operator::Add | Operator::Multiply | Operator::Divide) => {
                all(&signs, arguments)
            }
            Op::Copy | Op::Updated(_) | Op::Sum | Op::Max => all(&signs, arguments),
            Op::If => all(&signs, &arguments[1..]),
            _ => false,
        });
    }
    [members, signs]
}
