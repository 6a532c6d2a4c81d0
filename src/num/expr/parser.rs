//! The one parser of formulas, conditions and sets, for flags and theorem files alike.

use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, not, opt};
use winnow::error::EmptyError;
use winnow::{Parser as _, token::one_of};

use super::names::{latin, unknown_function};
use super::syntax::{End, Function, Kind, Node, Operator, Relation, SetKind, SetNode, Span};
use crate::limits::EXPRESSION_DEPTH;
use crate::num::Number;

/// A byte offset and what is wrong there.
pub(crate) type Flaw = (usize, String);

const SUMS: [(&str, Operator); 4] = [
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("−", Operator::Subtract),
    ("–", Operator::Subtract),
];
const PRODUCTS: [(&str, Operator); 5] = [
    ("*", Operator::Multiply),
    ("·", Operator::Multiply),
    ("⋅", Operator::Multiply),
    ("×", Operator::Multiply),
    ("/", Operator::Divide),
];
/// Longer spellings come first. `None` is "differs from".
const RELATIONS: [(&str, Option<Relation>); 12] = [
    ("<=", Some(Relation::AtMost)),
    ("≤", Some(Relation::AtMost)),
    ("⩽", Some(Relation::AtMost)),
    (">=", Some(Relation::AtLeast)),
    ("≥", Some(Relation::AtLeast)),
    ("⩾", Some(Relation::AtLeast)),
    ("<", Some(Relation::Below)),
    (">", Some(Relation::Above)),
    ("==", Some(Relation::Equal)),
    ("=", Some(Relation::Equal)),
    ("!=", None),
    ("≠", None),
];

/// A place in a text. Each method skips white space first, and moves on only if it matches.
#[derive(Clone)]
pub(crate) struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self::within(text, 0..text.len())
    }

    /// Reads one part of the text. Spans still count from the start of the whole.
    pub(crate) fn within(text: &'a str, part: Span) -> Self {
        Self { text: &text[..part.end], at: part.start, depth: 0 }
    }

    /// The text from the next token on.
    pub(crate) fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    /// Where the next token starts.
    pub(crate) fn place(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    pub(crate) fn expected(&self, what: &str) -> Flaw {
        (self.place(), format!("expected {what}"))
    }

    /// Checks that nothing is left.
    pub(crate) fn end(&self) -> Result<(), Flaw> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("an operator such as '*'")) }
    }

    pub(crate) fn symbol(&mut self, symbol: &str) -> bool {
        let matches = self.rest().starts_with(symbol);
        if matches {
            self.at = self.place() + symbol.len();
        }
        matches
    }

    fn one_of<V: Copy>(&mut self, symbols: &[(&str, V)]) -> Option<V> {
        symbols.iter().find(|(symbol, _)| self.symbol(symbol)).map(|(_, value)| *value)
    }

    fn require(&mut self, symbol: &str, what: &str) -> Result<(), Flaw> {
        if self.symbol(symbol) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn next_word(&self) -> &'a str {
        let is_letter = |c: char| (c.is_alphanumeric() || "_∆∞".contains(c)) && !"²³".contains(c);
        self.rest().split(|c| !is_letter(c)).next().unwrap_or_default()
    }

    /// Takes this whole word.
    pub(crate) fn keyword(&mut self, word: &str) -> bool {
        self.next_word() == word && self.symbol(word)
    }

    /// A name, in its Latin spelling.
    pub(crate) fn name(&mut self) -> Option<(String, Span)> {
        let start = self.place();
        let word = self.next_word();
        let is_name = word.starts_with(|c: char| !c.is_ascii_digit()) && self.symbol(word);
        is_name.then(|| (latin(word), start..self.at))
    }

    /// A formula, which has a value.
    pub(crate) fn expression(&mut self) -> Result<Node, Flaw> {
        self.sum().and_then(value)
    }

    /// A condition, which holds or fails.
    pub(crate) fn condition(&mut self) -> Result<Node, Flaw> {
        let node = self.either()?;
        self.truth(node)
    }

    /// A formula and nothing else.
    pub(crate) fn whole_expression(text: &str) -> Result<Node, Flaw> {
        let mut parser = Parser::new(text);
        let node = parser.expression()?;
        parser.end().map(|()| node)
    }

    fn truth(&self, node: Node) -> Result<Node, Flaw> {
        if node.is_condition() { Ok(node) } else { Err(self.expected("a comparison such as '<='")) }
    }

    fn node(&self, start: usize, kind: Kind) -> Node {
        Node { kind, span: start..self.at }
    }

    fn deeper<V>(&mut self, parse: fn(&mut Self) -> Result<V, Flaw>) -> Result<V, Flaw> {
        if self.depth == EXPRESSION_DEPTH {
            let message = format!("nested deeper than the limit of {EXPRESSION_DEPTH} levels");
            return Err((self.place(), message));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// A formula or a condition: a bracket may open either.
    fn either(&mut self) -> Result<Node, Flaw> {
        self.joined("or", Kind::Or, |parser| parser.joined("and", Kind::And, Self::comparison))
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Node>) -> Kind,
        part: fn(&mut Self) -> Result<Node, Flaw>,
    ) -> Result<Node, Flaw> {
        let start = self.place();
        let first = part(self)?;
        if self.next_word() != word {
            return Ok(first);
        }
        let mut parts = vec![self.truth(first)?];
        while self.keyword(word) {
            let next = part(self)?;
            parts.push(self.truth(next)?);
        }
        Ok(self.node(start, join(parts)))
    }

    fn comparison(&mut self) -> Result<Node, Flaw> {
        let start = self.place();
        let mut left = self.sum()?;
        let mut links = Vec::new();
        while let Some(relation) = self.one_of(&RELATIONS) {
            let from = left.span.start;
            let right = self.expression()?;
            let sides = Box::new([value(left)?, right.clone()]);
            let compare = |relation| self.node(from, Kind::Compare(relation, sides.clone()));
            links.push(relation.map_or_else(
                || {
                    self.node(
                        from,
                        Kind::Or([Relation::Below, Relation::Above].map(compare).into()),
                    )
                },
                compare,
            ));
            left = right;
            // A side is copied, so conditions within conditions would double the tree each time.
            if (relation.is_none() || links.len() > 1) && self.depth > 0 && sides.iter().any(has_if)
            {
                return Err((from, "give this 'if' a name with 'let' before comparing it".into()));
            }
        }
        Ok(match links.len() {
            0 => left,
            1 => links.remove(0),
            _ => self.node(start, Kind::And(links)),
        })
    }

    fn sum(&mut self) -> Result<Node, Flaw> {
        self.chain(&SUMS, |parser| parser.chain(&PRODUCTS, Self::factor))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Result<Node, Flaw>,
    ) -> Result<Node, Flaw> {
        let start = self.place();
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.one_of(operators) {
            rest.push((operator, value(operand(self)?)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.node(start, Kind::Chain(Box::new(value(first)?), rest)))
    }

    fn factor(&mut self) -> Result<Node, Flaw> {
        let start = self.place();
        let inner = |parser: &mut Self| parser.deeper(Self::factor).and_then(value);
        let kind = match self.one_of(&SUMS) {
            Some(Operator::Add) => return inner(self),
            Some(_) => Kind::Negation(Box::new(inner(self)?)),
            None if self.symbol("√") => Kind::Call(Function::Sqrt, vec![inner(self)?]),
            None => {
                let base = self.indexed()?;
                let exponent = match self.one_of(&[("²", 2), ("³", 3), ("^", 0), ("**", 0)]) {
                    None => return Ok(base),
                    Some(0) => inner(self)?,
                    Some(whole) => self.node(base.span.end, Kind::Number(Number::from(whole))),
                };
                Kind::Chain(Box::new(value(base)?), vec![(Operator::Power, exponent)])
            }
        };
        Ok(self.node(start, kind))
    }

    fn indexed(&mut self) -> Result<Node, Flaw> {
        let start = self.place();
        let atom = self.atom()?;
        // The bracket must touch the vector, since `[0, 1[` is no index either.
        if self.place() != self.at || matches!(atom.kind, Kind::Number(_)) || !self.symbol("[") {
            return Ok(atom);
        }
        let index = self.deeper(Self::expression)?;
        self.require("]", "an operator or ']'")?;
        Ok(self.node(start, Kind::Entry(Box::new([value(atom)?, index]))))
    }

    fn atom(&mut self) -> Result<Node, Flaw> {
        let start = self.place();
        let kind = if let Some(text) = self.numeral() {
            Kind::Number(text.parse().map_err(|cause| (start, format!("this number {cause}")))?)
        } else if self.symbol("(") {
            let inner = self.deeper(Self::either)?;
            self.require(")", "an operator or ')'")?;
            inner.kind
        } else if self.symbol("[") {
            Kind::List(self.list("]")?)
        } else {
            let (name, _) = self.name().ok_or_else(|| self.expected("a number, a name or '('"))?;
            if self.symbol("(") {
                self.call(&name, start)?
            } else if ["sqrt", "ln", "exp", "min", "max", "if"].contains(&name.as_str()) {
                return Err(self.expected(&format!("'(' after {name}")));
            } else {
                Kind::Name(name)
            }
        };
        Ok(self.node(start, kind))
    }

    fn numeral(&mut self) -> Option<&'a str> {
        // The points of `2..10` belong to the range.
        let decimals = ('.', not('.'), digit0);
        let mantissa = alt(((digit1, opt(decimals)).void(), ('.', digit1).void()));
        let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1));
        let found: Result<_, EmptyError> = (mantissa, exponent).take().parse_next(&mut self.rest());
        found.ok().filter(|text| self.symbol(text))
    }

    fn list(&mut self, close: &str) -> Result<Vec<Node>, Flaw> {
        let mut items = vec![self.deeper(Self::expression)?];
        while self.symbol(",") {
            items.push(self.deeper(Self::expression)?);
        }
        self.require(close, &format!("an operator or '{close}'")).map(|()| items)
    }

    fn call(&mut self, name: &str, start: usize) -> Result<Kind, Flaw> {
        if name == "if" {
            let condition = self.deeper(Self::condition)?;
            self.require(",", "',' and the value where the condition holds")?;
            let usage = "if takes a condition and two values";
            let [yes, no] = self.list(")")?.try_into().map_err(|_| (start, usage.to_owned()))?;
            return Ok(Kind::If(Box::new([condition, yes, no])));
        }
        let Some((_, function)) = Function::NAMED.into_iter().find(|(own, _)| *own == name) else {
            return Err((start, unknown_function(name)));
        };
        let arguments = self.list(")")?;
        let takes = match (function, &arguments[..]) {
            (Function::Min | Function::Max, [Node { kind: Kind::Number(_), .. }]) => {
                "two or more arguments"
            }
            (Function::MixLoss, [_, _, _]) => return Ok(Kind::Call(function, arguments)),
            (Function::MixLoss, _) => "weights, losses and a rate",
            (Function::Dot, [_] | [_, _, _, ..]) => "two arguments",
            (Function::Norm, [_, _, _, ..]) => "a vector and at most one exponent",
            (Function::Min | Function::Max | Function::Dot | Function::Norm, _) | (_, [_]) => {
                return Ok(Kind::Call(function, arguments));
            }
            _ => "one argument",
        };
        Err((start, format!("{name} takes {takes}")))
    }

    /// A set of numbers or of vectors.
    pub(crate) fn set(&mut self) -> Result<SetNode, Flaw> {
        let start = self.place();
        let kind = if self.keyword("free") {
            SetKind::Free
        } else if self.keyword("domain") {
            SetKind::Domain
        } else if self.keyword("simplex") {
            SetKind::Simplex { is_open: false }
        } else if self.keyword("open") {
            self.require("simplex", "'simplex'")?;
            SetKind::Simplex { is_open: true }
        } else if self.keyword("ball") {
            self.require("(", "'(' and the radius")?;
            let radius = self.expression()?;
            self.require(")", "an operator or ')'")?;
            SetKind::Ball(radius)
        } else {
            let (kind, mut is_power) = self.numbers()?;
            if self.symbol("^") {
                if !self.keyword("N") {
                    return Err(self.expected("N, the size"));
                }
                is_power = true;
            }
            if is_power {
                SetKind::Power(Box::new(SetNode { kind, span: start..self.at }))
            } else {
                kind
            }
        };
        Ok(SetNode { kind, span: start..self.at })
    }

    /// A set of numbers, and whether its last formula has swallowed a `^N`, as in `0..3^N`.
    fn numbers(&mut self) -> Result<(SetKind, bool), Flaw> {
        for (open, close) in [("", ""), ("(", ")"), ("{", "}")] {
            let mut trial = self.clone();
            if trial.symbol(open)
                && let Ok(first) = trial.expression()
                && trial.symbol("..")
            {
                *self = trial;
                let (last, is_power) = match self.expression()? {
                    Node { kind: Kind::Chain(base, rest), .. } if is_power_of_size(&rest) => {
                        (*base, true)
                    }
                    last => (last, false),
                };
                self.require(close, &format!("an operator or '{close}'"))?;
                return Ok((SetKind::Whole(first, unless_infinite(last)), is_power));
            }
        }
        if self.symbol("{") {
            return Ok((SetKind::Finite(self.list("}")?), false));
        }
        let sets = "a set, such as [0, 1], (0, inf), 1..10, {0, 1}, [0, 1]^N, ball(1) or simplex";
        let is_open =
            self.one_of(&[("(", true), ("[", false)]).ok_or_else(|| self.expected(sets))?;
        let low = match self.expression()? {
            Node { kind: Kind::Negation(inner), .. } if is_infinity(&inner) => None,
            low => Some(low),
        };
        self.require(",", "',' and the upper end")?;
        let high = unless_infinite(self.expression()?);
        let closing = self.one_of(&[(")", true), ("]", false)]);
        let closing = closing.ok_or_else(|| self.expected("an operator, ']' or ')'"))?;
        let end = |value: Option<Node>, is_open| End { is_open: is_open || value.is_none(), value };
        Ok((SetKind::Interval(end(low, is_open), end(high, closing)), false))
    }
}

fn value(node: Node) -> Result<Node, Flaw> {
    if node.is_condition() {
        Err((node.span.start, "a condition has no value; write if(…, 1, 0)".to_owned()))
    } else {
        Ok(node)
    }
}

fn has_if(node: &Node) -> bool {
    matches!(node.kind, Kind::If(_)) || node.children().into_iter().any(has_if)
}

fn is_infinity(node: &Node) -> bool {
    matches!(&node.kind, Kind::Name(name) if name == "inf")
}

fn unless_infinite(node: Node) -> Option<Node> {
    (!is_infinity(&node)).then_some(node)
}

fn is_power_of_size(rest: &[(Operator, Node)]) -> bool {
    matches!(rest, [(Operator::Power, Node { kind: Kind::Name(name), .. })] if name == "N")
}
