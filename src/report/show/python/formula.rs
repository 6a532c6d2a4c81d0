//! Formulas of the language as Python expressions over the runtime's vectors.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::language::resolution::{Constant, Meaning, Place, Resolution};
use crate::num::syntax::{Function, Kind, Node, Operator, Relation};
use crate::num::{Flaw, Number};

/// The words that a formula's own names must avoid: Python's, and those of the script's loop.
const TAKEN: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield __debug__ mp enumerate print range zip data rounds judge project shifting loss_of slope_of \
    true_loss PHASES PLAYS int times block e pi inf nan zeros ones index diameter N n t w l h r L R \
    regret loss Lstar f y prediction awake true_l true_R true_regret x g G s mistake M a";

/// A variable of the script.
#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) is_vector: bool,
    /// Whether it is an optional parameter that has no value.
    pub(super) is_unset: bool,
}

/// The Python names that are in use.
#[derive(Default)]
pub(super) struct Used(BTreeSet<String>);

impl Used {
    /// A Python name like this one that nothing else has.
    pub(super) fn fresh(&mut self, name: &str) -> String {
        let plain = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
        let mut own: String = plain.collect();
        while self.0.contains(&own)
            || super::defines(&own)
            || TAKEN.split_whitespace().any(|it| it == own)
        {
            own.push('_');
        }
        self.0.insert(own.clone());
        own
    }
}

/// The variables for what the names of one file, and of those that it leads to, denote.
pub(super) struct Variables {
    pub(super) resolution: Resolution,
    /// That of the file which is being written.
    pub(super) depth: usize,
    pub(super) defined: HashMap<Place, Variable>,
    pub(super) supplied: Supplied,
}

/// The values that a setup or a learner of the slides has, by their keys.
pub(super) type Supplied = BTreeMap<String, Variable>;

impl Variables {
    /// `resolve` is told each supplied name, and whether it is a vector.
    pub(super) fn new(
        supplied: Supplied,
        resolve: impl FnOnce(&[(&str, bool)]) -> Result<Resolution, Flaw>,
    ) -> Result<Self, String> {
        let shapes = Vec::from_iter(supplied.iter().map(|(key, it)| (key.as_str(), it.is_vector)));
        let resolution = resolve(&shapes).map_err(|(_, cause)| cause)?;
        Ok(Self { resolution, depth: 0, defined: HashMap::new(), supplied })
    }

    pub(super) fn place(&self, at: usize) -> Place {
        Place { depth: self.depth, at }
    }

    pub(super) fn variable(&self, meaning: &Meaning) -> Option<&Variable> {
        match meaning {
            Meaning::Defined(place) => self.defined.get(place),
            Meaning::Supplied(key) => self.supplied.get(key),
            Meaning::Constant(_) | Meaning::Word { .. } => None,
        }
    }

    /// The variable that the name at this offset denotes, unless that is a constant or a word.
    pub(super) fn variable_at(&self, at: usize) -> Option<&Variable> {
        self.variable(self.resolution.meaning(self.place(at))?)
    }

    /// The Python name for the name at this offset.
    pub(super) fn name(&self, at: usize) -> &str {
        match self.resolution.meaning(self.place(at)) {
            Some(Meaning::Constant(Constant::E)) => "e",
            Some(Meaning::Constant(Constant::Pi)) => "pi",
            Some(Meaning::Constant(Constant::Infinity)) => "inf",
            Some(Meaning::Constant(Constant::Zeros)) => "zeros",
            Some(Meaning::Constant(Constant::Ones)) => "ones",
            Some(Meaning::Word { name, .. }) => name,
            _ => self.variable_at(at).map_or("nan", |variable| &variable.name),
        }
    }

    /// Arguments of a `lambda` that keep what the formula reads as it is now, above the play.
    pub(super) fn kept(&self, node: &Node) -> BTreeSet<String> {
        let at = node.span.start;
        let own = match (&node.kind, self.resolution.meaning(self.place(at))) {
            (Kind::Name(_), Some(Meaning::Word { is_after_play: true, .. })) => None,
            (Kind::Name(_), _) => Some(format!("{0}={0}", self.name(at))),
            (Kind::Call(Function::Shifting, _), _) => Some("shifting=shifting.so_far()".to_owned()),
            _ => None,
        };
        node.children().into_iter().flat_map(|child| self.kept(child)).chain(own).collect()
    }

    /// A formula as a value of the runtime, even if it is a whole number.
    pub(super) fn value(&self, node: &Node) -> String {
        let formula = self.formula(node);
        if is_whole(node) { format!("num({formula})") } else { formula }
    }

    pub(super) fn formula(&self, node: &Node) -> String {
        let list =
            |nodes: &[Node]| Vec::from_iter(nodes.iter().map(|it| self.formula(it))).join(", ");
        match &node.kind {
            Kind::Number(number) if is_whole(node) => number.to_string(),
            Kind::Number(number) => numbers(std::slice::from_ref(number)),
            Kind::Name(_) => self.name(node.span.start).to_owned(),
            Kind::Negation(inner) => format!("-{}", self.operand(inner, 2)),
            Kind::Chain(first, rest) => {
                let own = tightness(node);
                // Python would divide two whole numbers in floats.
                let start = if is_whole(first) && rest.first().is_some_and(|(_, it)| is_whole(it)) {
                    format!("num({})", self.formula(first))
                } else {
                    self.operand(first, if own == 3 { 4 } else { own })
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
            Kind::Call(Function::Given, all) => {
                let parameter = self.variable_at(all[0].span.start);
                format!("num({})", u8::from(parameter.is_some_and(|it| !it.is_unset)))
            }
            Kind::Call(Function::Loss, all) => format!("loss_of({}, y)", list(all)),
            Kind::Call(function, all) => format!("{}({})", python_name(*function), list(all)),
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

/// Whether it is written as a Python integer, which only a short one is.
fn is_whole(node: &Node) -> bool {
    match &node.kind {
        Kind::Number(number) => number.to_string().parse::<u64>().is_ok(),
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
