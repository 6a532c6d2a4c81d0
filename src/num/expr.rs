//! The expression language of `--eta`, `--p` and `--bound`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use winnow::ascii::{digit0, digit1, multispace0};
use winnow::combinator::{alt, opt, preceded};
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{one_of, take_while};
use winnow::{Parser, error::EmptyError};

use super::extended::Extended;
use super::{Number, Real};
use crate::limits::{EXPRESSION_DEPTH, EXPRESSION_LENGTH};

/// A formula of exact numbers, variables, `+ - * / ^`, `sqrt ln exp min max` and `e`.
///
/// `^` binds tighter than a sign and groups to the right: `-2^2` is −4 and `2^3^2` is 512. A positive
/// number over zero is infinite, which `min` can cap.
///
/// ```
/// use regretcheck::num::{Expr, Field, Precise};
/// let formula: Expr = "sqrt(8 * n) / 3".parse()?;
/// let value = formula.evaluate(&|name| (name == "n").then(|| Precise::int(2)))?;
/// assert!((value - Precise::ratio(4, 3)).is_zero());
/// # Ok::<(), regretcheck::num::ExprError>(())
/// ```
#[derive(Clone)]
pub struct Expr {
    text: String,
    root: Node,
}

#[derive(Clone)]
enum Node {
    Constant(Number),
    E,
    Variable {
        name: String,
        at: usize,
    },
    Negation(Box<Node>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Node>, Vec<(char, Node)>),
    Call(Function, Vec<Node>),
}

#[derive(Clone, Copy)]
enum Function {
    Sqrt,
    Ln,
    Exp,
    Min,
    Max,
}

/// A fault in an expression. `Display` shows the text with a mark under the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}\n  {text}\n  {}^", " ".repeat(*.column))]
pub struct ExprError {
    message: String,
    text: String,
    column: usize,
}

impl ExprError {
    fn new(text: &str, (at, message): Fault) -> Self {
        let shown = text.chars().take(EXPRESSION_LENGTH);
        let shown = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        Self { message, text: shown, column: text.get(..at).map_or(0, |s| s.chars().count()) }
    }
}

impl Expr {
    /// The value, with variables supplied by `lookup`. Outside a function's domain it is undefined.
    ///
    /// # Errors
    /// If `lookup` does not know a variable.
    pub fn evaluate<T: Real>(&self, lookup: &dyn Fn(&str) -> Option<T>) -> Result<T, ExprError> {
        Ok(self.finite_value(lookup)?.unwrap_or_else(|| T::zero() / T::zero()))
    }

    /// The same, but `None` where the formula certainly has no finite value.
    pub(crate) fn finite_value<T: Real>(
        &self,
        lookup: &dyn Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ExprError> {
        let value = self.root.evaluate(lookup).map_err(|fault| ExprError::new(&self.text, fault));
        value.map(Extended::finite)
    }

    /// Checks that the formula has no variables but these.
    ///
    /// # Errors
    /// At the first other variable.
    pub fn allow_only(&self, names: &[&str]) -> Result<(), ExprError> {
        let result = self.evaluate(&|name| names.contains(&name).then_some(1.0));
        result.map(drop).map_err(|mut error| {
            error.message += &match names {
                [] => "; no variables are known here".to_owned(),
                _ => format!("; the variables here are {}", names.join(", ")),
            };
            error
        })
    }

    /// Whether the formula has this variable.
    pub fn uses(&self, variable: &str) -> bool {
        self.root.evaluate(&|name| (name != variable).then_some(1.0)).is_err()
    }

    /// Whether the two are written alike, apart from spaces.
    pub fn is_written(&self, text: &str) -> bool {
        let visible = |c: &char| !c.is_whitespace();
        self.text.chars().filter(visible).eq(text.chars().filter(visible))
    }
}

impl Node {
    fn evaluate<T: Real>(&self, lookup: &dyn Fn(&str) -> Option<T>) -> Result<Extended<T>, Fault> {
        let apply = |left: Extended<T>, operator, right: &Self| {
            Ok::<_, Fault>(left.combine(operator, right.evaluate(lookup)?))
        };
        Ok(match self {
            Self::Constant(number) => Extended::Finite(T::of(number)),
            Self::E => Extended::Finite(T::one().exp()),
            Self::Variable { name, at } => Extended::Finite(
                lookup(name).ok_or_else(|| (*at, format!("unknown variable '{name}'")))?,
            ),
            Self::Negation(inner) => apply(Extended::Finite(T::zero()), '-', inner)?,
            Self::Chain(first, rest) => {
                rest.iter().try_fold(first.evaluate(lookup)?, |left, (sign, right)| {
                    apply(left, *sign, right)
                })?
            }
            Self::Call(function, arguments) => {
                let (first, mut rest) = (arguments[0].evaluate(lookup)?, arguments.iter().skip(1));
                match function {
                    Function::Sqrt => first.rising(T::sqrt, T::is_negative),
                    Function::Ln => first.rising(T::ln, |x| x.sign().is_some_and(Ordering::is_le)),
                    Function::Exp => first.rising(T::exp, |_| false),
                    Function::Min => rest.try_fold(first, |least, next| apply(least, '<', next))?,
                    Function::Max => rest.try_fold(first, |most, next| apply(most, '>', next))?,
                }
            }
        })
    }
}

type Input<'a> = LocatingSlice<&'a str>;
/// A byte offset and what is wrong there.
type Fault = (usize, String);

/// The next token if `parser` matches it, and where the next token starts.
fn token<'a, O>(
    input: &mut Input<'a>,
    parser: impl Parser<Input<'a>, O, EmptyError>,
) -> (usize, Option<O>) {
    let _: Result<_, EmptyError> = multispace0.parse_next(input);
    (input.current_token_start(), opt(parser).parse_next(input).ok().flatten())
}

fn chain(
    input: &mut Input<'_>,
    operators: [char; 2],
    operand: impl Fn(&mut Input<'_>) -> Result<Node, Fault>,
) -> Result<Node, Fault> {
    let first = operand(input)?;
    let mut rest = Vec::new();
    while let (_, Some(operator)) = token(input, one_of(operators)) {
        rest.push((operator, operand(input)?));
    }
    Ok(if rest.is_empty() { first } else { Node::Chain(Box::new(first), rest) })
}

fn sum(input: &mut Input<'_>, depth: usize) -> Result<Node, Fault> {
    chain(input, ['+', '-'], |input| chain(input, ['*', '/'], |input| factor(input, depth)))
}

fn factor(input: &mut Input<'_>, depth: usize) -> Result<Node, Fault> {
    match token(input, one_of(['+', '-'])) {
        (at, _) if depth > EXPRESSION_DEPTH => {
            Err((at, format!("nested deeper than the limit of {EXPRESSION_DEPTH} levels")))
        }
        (_, Some('-')) => Ok(Node::Negation(Box::new(factor(input, depth + 1)?))),
        (_, Some(_)) => factor(input, depth + 1),
        (_, None) => {
            let base = atom(input, depth)?;
            Ok(match token(input, alt(("^", "**"))).1 {
                Some(_) => Node::Chain(Box::new(base), vec![('^', factor(input, depth + 1)?)]),
                None => base,
            })
        }
    }
}

fn atom(input: &mut Input<'_>, depth: usize) -> Result<Node, Fault> {
    let mantissa = alt(((digit1, opt(('.', digit0))).void(), preceded('.', digit1).void()));
    let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1));
    if let (at, Some(text)) = token(input, (mantissa, exponent).take()) {
        return text.parse().map(Node::Constant).map_err(|e| (at, format!("this number {e}")));
    }
    if token(input, '(').1.is_some() {
        let inner = sum(input, depth + 1)?;
        return close(input).map(|()| inner);
    }
    let (at, name) = token(input, take_while(1.., |c: char| c.is_alphanumeric() || c == '_'));
    let name = name.ok_or((at, "expected a number, a name or '('".to_owned()))?;
    let function = match name {
        "sqrt" => Some(Function::Sqrt),
        "ln" => Some(Function::Ln),
        "exp" => Some(Function::Exp),
        "min" => Some(Function::Min),
        "max" => Some(Function::Max),
        _ => None,
    };
    match (function, token(input, '(')) {
        (None, (_, None)) if name == "e" => Ok(Node::E),
        (None, (_, None)) => Ok(Node::Variable { name: name.to_owned(), at }),
        (None, _) => Err((at, format!("unknown function '{name}'; use sqrt, ln, exp, min or max"))),
        (Some(_), (after, None)) => Err((after, format!("expected '(' after {name}"))),
        (Some(function), _) => {
            let mut arguments = vec![sum(input, depth + 1)?];
            while token(input, ',').1.is_some() {
                arguments.push(sum(input, depth + 1)?);
            }
            close(input)?;
            match (matches!(function, Function::Min | Function::Max), arguments.len()) {
                (true, 1) => Err((at, format!("{name} takes two or more arguments"))),
                (false, 2..) => Err((at, format!("{name} takes one argument"))),
                _ => Ok(Node::Call(function, arguments)),
            }
        }
    }
}

fn close(input: &mut Input<'_>) -> Result<(), Fault> {
    let (at, bracket) = token(input, ')');
    bracket.map(drop).ok_or((at, "expected an operator or ')'".to_owned()))
}

impl FromStr for Expr {
    type Err = ExprError;

    fn from_str(text: &str) -> Result<Self, ExprError> {
        let text = text.trim();
        let parse = || {
            if text.len() > EXPRESSION_LENGTH {
                return Err((
                    0,
                    format!("longer than the limit of {EXPRESSION_LENGTH} characters"),
                ));
            }
            let mut input = Input::new(text);
            let root = sum(&mut input, 0)?;
            match token(&mut input, winnow::combinator::eof) {
                (_, Some(_)) => Ok(Self { text: text.to_owned(), root }),
                (at, None) => Err((at, "expected an operator such as '*'".to_owned())),
            }
        };
        parse().map_err(|fault| ExprError::new(text, fault))
    }
}

impl From<Number> for Expr {
    fn from(number: Number) -> Self {
        Self { text: number.to_string(), root: Node::Constant(number) }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.is_written(&other.text)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.text)
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.text)
    }
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::parse::deserialize_text(deserializer)
    }
}
