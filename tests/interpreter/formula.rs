//! The value of a formula, and the truth of a condition.

use std::collections::BTreeMap;

use crate::number::{Gap, Num, ratio};
use crate::tree::{Cond, Expr, Name, Set};
use crate::words::{Value, Word, at, zip};

pub type Truth = Result<bool, Gap>;

/// A false part settles it, whatever the other is.
pub fn and(a: Truth, b: Truth) -> Truth {
    match (a, b) {
        (Ok(false), _) | (_, Ok(false)) => Ok(false),
        (Err(a), Err(b)) => Err(a.max(b)),
        (Ok(true), other) | (other, Ok(true)) => other,
    }
}

fn or(a: Truth, b: Truth) -> Truth {
    let not = |truth: Truth| truth.map(|is_true| !is_true);
    not(and(not(a), not(b)))
}

pub fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
    truths.into_iter().fold(Ok(true), and)
}

pub fn relate(a: &Num, relation: &str, b: &Num) -> Truth {
    let order = a.compare(b)?;
    Ok(match relation {
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        "=" => order.is_eq(),
        "!=" => order.is_ne(),
        ">=" => order.is_ge(),
        ">" => order.is_gt(),
        other => panic!("{other} is no relation"),
    })
}

/// What the names and words mean at one line of one round.
pub struct Scope<'a> {
    pub words: &'a [Word],
    pub size: usize,
    pub domain: Option<&'a Set>,
    pub values: BTreeMap<Name, Value>,
}

impl Scope<'_> {
    pub fn set(&mut self, name: Name, value: Value) {
        self.values.insert(name, value);
    }

    pub fn get(&self, name: Name) -> Value {
        self.values[name].clone()
    }

    pub fn scalar(&self, formula: &Expr) -> Num {
        self.value(formula).remove(0)
    }

    pub fn value(&self, formula: &Expr) -> Value {
        match formula {
            Expr::Number((numerator, denominator)) => vec![ratio(*numerator, *denominator)],
            Expr::Name(name) => self.get(name),
            Expr::Call(form, arguments) => {
                let word = self.words.iter().find(|word| word.form == *form).unwrap();
                let arguments: Vec<_> = arguments.iter().map(|part| self.value(part)).collect();
                word.rule.apply(&arguments)
            }
            Expr::List(entries) => entries.iter().map(|entry| self.scalar(entry)).collect(),
            Expr::If(parts) => {
                let truths = self.truths(&parts.0);
                let branches = zip(&self.value(&parts.1), &self.value(&parts.2), |a, b| (a, b));
                let choose = |index| match at(&truths, index) {
                    Ok(true) => at(&branches, index).0,
                    Ok(false) => at(&branches, index).1,
                    Err(gap) => Num::Missing(gap),
                };
                (0..truths.len().max(branches.len())).map(choose).collect()
            }
            Expr::Project(point) => self.project(&self.value(point)),
        }
    }

    /// One truth for a condition on scalars, and N for one on vectors.
    pub fn truths(&self, condition: &Cond) -> Vec<Truth> {
        match condition {
            Cond::Chain(terms, relations) => {
                let mut truths = vec![Ok(true)];
                for (pair, relation) in terms.windows(2).zip(relations) {
                    let [left, right] = [&pair[0], &pair[1]].map(|term| self.value(term));
                    let link = zip(&left, &right, |a, b| relate(&a, relation, &b));
                    truths = zip(&truths, &link, and);
                }
                truths
            }
            Cond::And(parts) => zip(&self.truths(&parts[0]), &self.truths(&parts[1]), and),
            Cond::Or(parts) => zip(&self.truths(&parts[0]), &self.truths(&parts[1]), or),
        }
    }
}
