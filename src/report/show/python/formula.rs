//! Formulas of the language as Python expressions over the runtime's vectors.

use std::collections::{BTreeMap, BTreeSet};

use crate::num::syntax::{Function, Kind, Node, Operator, Relation};
use crate::num::{Expr, Number};
use crate::setting::Value;

/// The words that a formula's own names must avoid: Python's, and those of the script's loop.
const TAKEN: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield mp enumerate print range zip data rounds judge main project shifting loss_of slope_of \
    true_loss PHASES PLAYS set int times block e pi inf zeros ones index diameter N n t w l h r L R \
    regret loss Lstar f y prediction awake true_l true_R true_regret x g G s mistake M a";

/// The Python name of each name that the formulas may use. Any other is the loop's own.
#[derive(Clone, Default)]
pub(super) struct Names {
    known: BTreeMap<String, String>,
    used: BTreeSet<String>,
    /// The optional parameters that have no value.
    pub(super) unset: BTreeSet<String>,
}

impl Names {
    /// Gives the name a new meaning, and returns a Python name that nothing else has.
    pub(super) fn define(&mut self, name: &str) -> String {
        let plain = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
        let mut own: String = plain.collect();
        while self.used.contains(&own)
            || super::defines(&own)
            || TAKEN.split_whitespace().any(|it| it == own)
        {
            own.push('_');
        }
        self.used.insert(own.clone());
        self.known.insert(name.to_owned(), own.clone());
        own
    }

    pub(super) fn of(&self, name: &str) -> String {
        self.known.get(name).map_or(name, String::as_str).to_owned()
    }

    /// Gives the names of an outer file their meanings back.
    pub(super) fn restore(&mut self, outer: Self) {
        self.known.extend(outer.known);
    }

    /// Whether the formula uses a name that a file has defined.
    pub(super) fn occur_in(&self, node: &Node) -> bool {
        self.known.keys().any(|name| node.uses(name))
    }

    /// The Python names that the formula uses.
    pub(super) fn used_in(&self, node: &Node) -> BTreeSet<String> {
        match &node.kind {
            Kind::Name(name) => [self.of(name)].into(),
            _ => node.children().into_iter().flat_map(|child| self.used_in(child)).collect(),
        }
    }

    /// A number, a list, or a formula that is given as text.
    pub(super) fn value(&self, value: &Value) -> Result<String, String> {
        match value {
            Value::Text(text) => self.text(text).map(|formula| format!("num({formula})")),
            _ => Ok(numbers(value.numbers())),
        }
    }

    fn text(&self, text: &str) -> Result<String, String> {
        text.parse().map(|it: Expr| self.formula(it.root())).map_err(|cause| cause.to_string())
    }

    pub(super) fn formula(&self, node: &Node) -> String {
        let list =
            |nodes: &[Node]| Vec::from_iter(nodes.iter().map(|it| self.formula(it))).join(", ");
        match &node.kind {
            Kind::Number(number) if is_whole(node) => number.to_string(),
            Kind::Number(number) => numbers(std::slice::from_ref(number)),
            Kind::Name(name) => self.of(name),
            Kind::Negation(inner) => format!("-{}", self.operand(inner, 2)),
            Kind::Chain(first, rest) => {
                let own = tightness(node);
                // Python would divide two whole numbers in floats.
                let start =
                    match is_whole(first) && rest.first().is_some_and(|(_, it)| is_whole(it)) {
                        true => format!("num({})", self.formula(first)),
                        false => self.operand(first, if own == 3 { 4 } else { own }),
                    };
                rest.iter().fold(start, |left, (operator, right)| {
                    let sign = match operator {
                        Operator::Subtract => " - ",
                        Operator::Multiply => " * ",
                        Operator::Divide => " / ",
                        Operator::Power => "**",
                        _ => " + ",
                    };
                    format!("{left}{sign}{}", self.operand(right, own + 1))
                })
            }
            Kind::Call(function, all) => match (function.name(), &all[0].kind) {
                ("given", Kind::Name(name)) => {
                    format!("num({})", u8::from(!self.unset.contains(name)))
                }
                ("loss", _) => format!("loss_of({}, y)", list(all)),
                _ => format!("{}({})", python_name(*function), list(all)),
            },
            Kind::If(parts) => format!("where({})", list(&parts[..])),
            Kind::Entry(parts) => {
                format!("{}[{}]", self.operand(&parts[0], 4), self.formula(&parts[1]))
            }
            Kind::List(all) => format!("num({})", list(all)),
            Kind::Compare(relation, sides) => {
                let (relation, lhs, rhs) = self.comparison(*relation, sides);
                format!("{relation}({lhs}, {rhs})")
            }
            Kind::And(all) => format!("both({})", list(all)),
            Kind::Or(all) => format!("either({})", list(all)),
        }
    }

    /// The runtime's relation, the side that is claimed smaller, and the other.
    pub(super) fn comparison(
        &self,
        relation: Relation,
        sides: &[Node; 2],
    ) -> (&str, String, String) {
        let [left, right] = sides.each_ref().map(|side| self.formula(side));
        match relation {
            Relation::Below => ("below", left, right),
            Relation::AtMost => ("at_most", left, right),
            Relation::Equal => ("equal", left, right),
            Relation::AtLeast => ("at_most", right, left),
            Relation::Above => ("below", right, left),
        }
    }

    fn operand(&self, node: &Node, least: u8) -> String {
        let text = self.formula(node);
        if tightness(node) < least { format!("({text})") } else { text }
    }
}

/// A vector of these exact numbers.
pub(super) fn numbers(numbers: &[Number]) -> String {
    format!("num({})", Vec::from_iter(numbers.iter().map(|it| format!("\"{it}\""))).join(", "))
}

/// Whether it is written as a Python integer.
fn is_whole(node: &Node) -> bool {
    match &node.kind {
        Kind::Number(number) => number.to_string().bytes().all(|it| it.is_ascii_digit()),
        Kind::Negation(inner) => is_whole(inner),
        _ => false,
    }
}

/// How tightly it binds in Python: a sum, a product, a sign, a power, or anything else.
fn tightness(node: &Node) -> u8 {
    match &node.kind {
        Kind::Chain(_, rest) => match rest.first().map(|(operator, _)| operator) {
            Some(Operator::Power) => 3,
            Some(Operator::Multiply | Operator::Divide) => 1,
            _ => 0,
        },
        Kind::Negation(_) => 2,
        _ => 4,
    }
}

/// Python has functions of its own under four of the names.
fn python_name(function: Function) -> &'static str {
    match function {
        Function::Abs => "magnitude",
        Function::Min => "least",
        Function::Max => "largest",
        Function::Sum => "total",
        other => other.name(),
    }
}
