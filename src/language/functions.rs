//! The functions of the language, in terms of the graph's operations.

use super::graph::{Graph, Id, Input, Op, Scaling, Varies};
use super::lower::{Lowering, Moment, Role};
use crate::num::Flaw;
use crate::num::syntax::Operator::{Add, Divide, Larger, Multiply, Power, Smaller, Subtract};
use crate::num::syntax::{Function, Kind, Node, Relation};
use crate::setting::Setting;

impl Lowering {
    /// The parser has checked the number of arguments.
    pub(super) fn call(
        &mut self,
        function: Function,
        arguments: &[Node],
        at: usize,
    ) -> Result<Id, Flaw> {
        let name =
            Function::NAMED.iter().find(|(_, own)| *own == function).map_or("", |(name, _)| name);
        let first = &arguments[0];
        let takes = format!("{name} takes");
        let only_in = |settings: &[Setting]| {
            if self.setting.is_some_and(|own| settings.contains(&own)) {
                Ok(())
            } else {
                Err((at, format!("{name} needs 'setting {}'", settings[0])))
            }
        };
        Ok(match function {
            Function::Min | Function::Max if arguments.len() > 1 => {
                let operator = if function == Function::Min { Smaller } else { Larger };
                arguments[1..].iter().try_fold(self.value(first)?, |best, next| {
                    self.value(next).map(|next| self.graph.binary(best, operator, next))
                })?
            }
            Function::Dot => {
                let left = self.value(first)?;
                let right = self.value(&arguments[1])?;
                if !self.graph[left].is_vector {
                    self.vector(&arguments[1], &takes)?;
                }
                self.graph.dot(left, right)
            }
            Function::Norm => {
                let vector = self.vector(first, &takes)?;
                match arguments.get(1) {
                    Some(exponent) => {
                        let exponent = self.scalar(exponent, "the exponent of a norm")?;
                        self.graph.norm(vector, exponent)
                    }
                    None => {
                        let two = self.graph.number(2);
                        self.graph.norm(vector, two)
                    }
                }
            }
            Function::Project => {
                only_in(&[Setting::Convex])?;
                let point = self.value(first)?;
                let point = self.graph.stretched(point);
                self.graph.add(Op::Project, &[point], true)
            }
            Function::Shifting => {
                only_in(&[Setting::Experts, Setting::Bandit])?;
                let switches = self.scalar(first, "the number of switches")?;
                if self.graph[switches].varies != Varies::Never {
                    return Err((
                        first.span.start,
                        "the number of switches may not depend on the round or on n".into(),
                    ));
                }
                let losses = self.graph.add(Op::Input(Input::Losses), &[], true);
                let least = self.graph.add(Op::Shifting, &[switches, losses], false);
                self.total(least)
            }
            Function::Loss => {
                only_in(&[Setting::Experts])?;
                let prediction = self.value(first)?;
                let own = std::mem::take(&mut self.scope);
                let outcome = self.named("y", at);
                self.scope = own;
                self.graph.entrywise(Op::Loss, &[prediction, outcome?])
            }
            Function::MixLoss => {
                let weights = self.vector(first, &takes)?;
                let losses = self.vector(&arguments[1], &takes)?;
                let rate = self.scalar(&arguments[2], "the rate")?;
                self.graph.mix_loss(weights, losses, rate)
            }
            Function::Old => match self.moment {
                _ if self.setting.is_none() => {
                    return Err((at, "a lemma has no rounds, so it has no 'old'".into()));
                }
                Moment::Before => {
                    return Err((at, "give the inner 'old' a name with 'let'".into()));
                }
                Moment::Start => self.value(first)?,
                Moment::Now => self.at(Moment::Before, |it| it.value(first))?,
            },
            Function::Given => {
                self.value(first)?;
                let binding =
                    if let Kind::Name(name) = &first.kind { self.find(name) } else { None };
                match binding.map(|binding| binding.role) {
                    Some(Role::Parameter(index)) => self.graph.scalar(Input::Given(index)),
                    Some(Role::Fixed) => self.graph.number(1),
                    _ => {
                        return Err((
                            first.span.start,
                            "given takes the name of a parameter".into(),
                        ));
                    }
                }
            }
            _ if function.is_entrywise() => {
                let argument = self.value(first)?;
                self.graph.map(function, argument)
            }
            _ => {
                let vector = self.vector(first, &takes)?;
                self.graph.of_vector(function, vector)
            }
        })
    }
}

impl Graph {
    fn sum(&mut self, vector: Id) -> Id {
        self.add(Op::Sum, &[vector], false)
    }

    pub(super) fn dot(&mut self, left: Id, right: Id) -> Id {
        let left = self.stretched(left);
        let right = self.stretched(right);
        if left != right {
            return self.add(Op::Dot, &[left, right], false);
        }
        let squares = self.square(left);
        self.sum(squares)
    }

    fn norm(&mut self, vector: Id, exponent: Id) -> Id {
        if exponent == self.number(2) {
            let square = self.dot(vector, vector);
            return self.map(Function::Sqrt, square);
        }
        let sizes = self.map(Function::Abs, vector);
        let one = self.number(1);
        let largest = self.add(Op::Max, &[sizes], false);
        let infinity = self.infinity();
        if exponent == infinity {
            return largest;
        }
        let powers = self.binary(sizes, Power, exponent);
        let sum = self.sum(powers);
        let root = self.binary(one, Divide, exponent);
        let norm = self.binary(sum, Power, root);
        // A proof shows that the exponent is finite.
        if self.as_number(exponent).is_some() || self.is_literal {
            return norm;
        }
        let is_infinite = self.entrywise(Op::Compare(Relation::Equal), &[exponent, infinity]);
        self.entrywise(Op::If, &[is_infinite, largest, norm])
    }

    fn mix_loss(&mut self, weights: Id, losses: Id, rate: Id) -> Id {
        if !self.is_literal {
            return self.add(Op::MixLoss, &[weights, losses, rate], false);
        }
        let total = self.sum(weights);
        let shares = self.binary(weights, Divide, total);
        let falling = self.entrywise(Op::Negate, &[rate]);
        let exponents = self.binary(falling, Multiply, losses);
        let factors = self.map(Function::Exp, exponents);
        let mean = self.dot(shares, factors);
        let logarithm = self.map(Function::Ln, mean);
        let scaled = self.binary(logarithm, Divide, rate);
        self.entrywise(Op::Negate, &[scaled])
    }

    pub(super) fn infinity(&mut self) -> Id {
        let one = self.number(1);
        let zero = self.number(0);
        self.binary(one, Divide, zero)
    }

    /// The regret against the best point of the domain, which is infinite if there is none.
    pub(super) fn convex_regret(&mut self) -> Id {
        let gradients = self.add(Op::Input(Input::TotalGradient), &[], true);
        let least = self.add(Op::LeastLoss, &[gradients], false);
        let own = self.scalar(Input::TotalLoss);
        self.binary(own, Subtract, least)
    }

    fn of_vector(&mut self, function: Function, vector: Id) -> Id {
        match function {
            Function::Min => self.add(Op::Min, &[vector], false),
            Function::Max => self.add(Op::Max, &[vector], false),
            Function::ArgMax => self.add(Op::Leaders, &[vector], true),
            Function::ArgMin => {
                let negated = self.entrywise(Op::Negate, &[vector]);
                self.add(Op::Leaders, &[negated], true)
            }
            Function::Mean => {
                let sum = self.sum(vector);
                let size = self.scalar(Input::Size);
                self.binary(sum, Divide, size)
            }
            Function::Softmax if self.is_literal => {
                let terms = self.map(Function::Exp, vector);
                let total = self.sum(terms);
                self.binary(terms, Divide, total)
            }
            Function::LogSumExp if self.is_literal => {
                let terms = self.map(Function::Exp, vector);
                let total = self.sum(terms);
                self.map(Function::Ln, total)
            }
            Function::Softmax => {
                let terms = self.exponentials(vector, true);
                let total = self.sum(terms);
                self.binary(terms, Divide, total)
            }
            Function::LogSumExp => {
                // At rate 1 the largest term is exactly 1, though its enclosure may reach lower.
                let one = self.number(1);
                let scaling = Scaling { divisors: 0, is_softmax: false };
                let terms = self.add(Op::Exponentials(scaling), &[one, vector], true);
                let total = self.sum(terms);
                let total = self.binary(total, Larger, one);
                let top = self.add(Op::Max, &[vector], false);
                let rest = self.map(Function::Ln, total);
                self.binary(top, Add, rest)
            }
            _ => self.sum(vector),
        }
    }

    /// A positive multiple of exp(v). Scalar factors of v become the rate, so that the width of
    /// their enclosure multiplies only the differences between the entries.
    fn exponentials(&mut self, mut vector: Id, is_softmax: bool) -> Id {
        let one = self.number(1);
        let mut rate = one;
        let mut scalars = Vec::new();
        let mut divisors = 0;
        while scalars.len() < u8::BITS as usize {
            let is_scalar = |id: Id| !self[id].is_vector;
            let (operator, scalar, rest) = match (self[vector].op, &self[vector].arguments[..]) {
                (Op::Negate, &[rest]) => (Multiply, self.number(-1), rest),
                (Op::Binary(Multiply), &[scalar, rest]) if is_scalar(scalar) => {
                    (Multiply, scalar, rest)
                }
                (Op::Binary(operator @ (Multiply | Divide)), &[rest, scalar])
                    if is_scalar(scalar) =>
                {
                    (operator, scalar, rest)
                }
                _ => break,
            };
            let is_first = rate == one && operator == Multiply;
            rate = if is_first { scalar } else { self.binary(rate, operator, scalar) };
            divisors |= u8::from(operator == Divide) << scalars.len();
            scalars.push(scalar);
            vector = rest;
        }
        let arguments = [vec![rate, vector], scalars].concat();
        self.add(Op::Exponentials(Scaling { divisors, is_softmax }), &arguments, true)
    }

    /// The same weights up to a positive factor, in a form that neither overflows nor vanishes.
    ///
    /// It looks `depth` operations down.
    pub(super) fn up_to_a_factor(&mut self, weights: Id, depth: usize) -> Id {
        let vertex = self[weights].clone();
        let same = match (vertex.op, &vertex.arguments[..]) {
            _ if depth == 0 || !vertex.is_vector => weights,
            (Op::Map(Function::Exp), &[exponents]) => self.exponentials(exponents, false),
            (Op::Binary(Divide), &[terms, total])
                if matches!(self[terms].op, Op::Exponentials(_)) && total == self.sum(terms) =>
            {
                terms
            }
            (Op::Binary(Multiply), &[left, right]) => {
                let [left, right] =
                    [left, right].map(|factor| self.up_to_a_factor(factor, depth - 1));
                self.binary(left, Multiply, right)
            }
            (Op::If, &[condition, yes, no]) if !self[condition].is_vector => {
                let [yes, no] = [yes, no].map(|branch| self.up_to_a_factor(branch, depth - 1));
                self.entrywise(Op::If, &[condition, yes, no])
            }
            _ => weights,
        };
        self.vertices[same].term = vertex.term;
        same
    }
}
