//! The set of a `param`, `for` or `domain` line, whose ends are formulas.

use std::ops::Bound;

use super::environment::Environment;
use super::formula::Formula;
use super::graph::Id;
use crate::claim::Stop;
use crate::num::Real;
use crate::setting::Set;

#[derive(Clone, Debug)]
pub(super) struct Limit {
    pub(super) id: Id,
    pub(super) formula: Formula,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Interval(Bound<Limit>, Bound<Limit>),
    Whole(Limit, Option<Limit>),
    Finite(Vec<Limit>),
    Power(Box<Shape>),
    Ball(Limit),
    Plain(Set),
    Domain,
}

/// A set as a file states it.
#[derive(Clone, Debug)]
pub(super) struct Range {
    pub(super) shape: Shape,
    /// The set, if it is the same in every game.
    pub(super) fixed: Option<Set>,
    pub(super) ends: Vec<Limit>,
    /// Whether an end depends on what the adversary has chosen.
    pub(super) uses_choices: bool,
}

impl From<Set> for Range {
    fn from(set: Set) -> Self {
        Self {
            shape: Shape::Plain(set.clone()),
            fixed: Some(set),
            ends: Vec::new(),
            uses_choices: false,
        }
    }
}

impl Range {
    pub(super) fn has_vectors(&self) -> bool {
        match &self.shape {
            Shape::Plain(set) => set.has_vectors(),
            other => !matches!(other, Shape::Interval(..) | Shape::Whole(..) | Shape::Finite(_)),
        }
    }

    pub(super) fn fixed(&self) -> Option<&Set> {
        self.fixed.as_ref()
    }

    /// The vertices of its ends.
    pub(super) fn ends(&self) -> impl Iterator<Item = Id> {
        self.ends.iter().map(|end| end.id)
    }

    /// Refuses a set that has an end with no value, which is not the same as an empty one.
    pub(super) fn require_ends<T: Real>(&self, given: &Environment<T>) -> Result<(), Stop> {
        match self.ends.iter().find_map(|end| end.formula.missing(given)) {
            Some(cause) => Err(Stop::Illegal(format!("a set has no end, because {cause}"))),
            None => Ok(()),
        }
    }
}
