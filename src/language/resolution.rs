//! What each name in a file denotes, as the checker found it.
//!
//! Whatever reads the statements of a file for itself, as the prover and `show` do, asks this record
//! and never looks a name up. So all read a file as the tester does.

use std::collections::HashMap;

use super::check::Checker;
use super::graph::{Id, Varies};
use super::link::Linked;
use super::lower::{Lowering, Role};
use super::syntax::{Draws, File, Statement};
use crate::num::Flaw;
use crate::num::syntax::Node;
use crate::setting::Setting;

/// Where a name or a formula stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    /// The number of `learner` lines that lead to its file.
    pub(crate) depth: usize,
    /// The byte offset in that file.
    pub(crate) at: usize,
}

impl Place {
    /// An offset in the first file.
    pub(crate) fn own(at: usize) -> Self {
        Self { depth: 0, at }
    }
}

/// What one occurrence of a name denotes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    Constant(Constant),
    /// A word of the setting, and whether it has a value only once the play is made.
    Word {
        name: &'static str,
        is_after_play: bool,
    },
    /// What a `param`, `for`, `state` or `let` line, or an option after `with`, names at this place.
    Defined(Place),
    /// A value that no line defines, such as the η of a learner of the slides.
    Supplied(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Constant {
    E,
    Pi,
    Infinity,
    Zeros,
    Ones,
}

/// The kind of value that a line gives its name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    pub(crate) is_vector: bool,
    pub(crate) varies: Varies,
}

/// What a `learner` line gives to a parameter of a learner of the slides.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Value(Meaning),
    /// Such as `tuned`.
    Word(String),
}

/// The record for a file and for those that its `learner` line leads to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resolution {
    /// A `param` line whose parameter is given by the file above has that value as its meaning.
    pub(super) meanings: HashMap<Place, Meaning>,
    pub(super) definitions: HashMap<Place, Definition>,
    pub(super) arguments: Vec<(String, Argument)>,
    /// Whether a claim names n and t, by the offset of its condition.
    claims: HashMap<usize, [bool; 2]>,
}

impl Resolution {
    /// Checks the names and the shapes of a file.
    pub(crate) fn of(linked: &Linked) -> Result<Self, Flaw> {
        Self::read(linked, Lowering::new(linked.setting()?))
    }

    /// The same for lines that state what is written in Rust, such as a learner of the slides.
    ///
    /// They may use the `supplied` names, each with whether it is a vector. As in a typed bound, G
    /// may be the longest gradient.
    pub(crate) fn of_lines(
        file: &File,
        setting: Setting,
        supplied: &[(&str, bool)],
    ) -> Result<Self, Flaw> {
        let mut lowering = Lowering::supplied_with(Some(setting), supplied);
        lowering.free_word = Some("G");
        Self::read(&Linked::alone(file.clone()), lowering)
    }

    /// The same for a formula of constants and `supplied` names.
    pub(crate) fn of_formula(formula: &Node, supplied: &[(&str, bool)]) -> Result<Self, Flaw> {
        let mut lowering = Lowering::supplied_with(None, supplied);
        lowering.value(formula)?;
        Ok(lowering.resolution)
    }

    fn read(linked: &Linked, mut lowering: Lowering) -> Result<Self, Flaw> {
        lowering.only_resolves = true;
        let mut lowering = Checker::with(linked, lowering)?.lowering;
        for line in &linked.file.lines {
            let Statement::Claim(claim) = &line.statement else { continue };
            let mut names = [false; 2];
            for condition in claim.when.iter().chain([&claim.condition]) {
                lowering.value(condition)?;
                let [n, t] = lowering.names_n_and_t(condition);
                names = [names[0] || n, names[1] || t];
            }
            lowering.resolution.claims.insert(claim.condition.span.start, names);
            if let Draws::WithProbability(odds) = &claim.over {
                lowering.value(odds)?;
            }
            for (_, set) in &claim.ranges {
                lowering.range(set)?;
            }
        }
        Ok(lowering.resolution)
    }

    /// What the name at this place denotes. That of an `update` line denotes its state.
    pub(crate) fn meaning(&self, place: Place) -> Option<&Meaning> {
        self.meanings.get(&place)
    }

    /// What is defined at this place. A `for` line that only narrows a range defines nothing.
    pub(crate) fn definition(&self, place: Place) -> Option<Definition> {
        self.definitions.get(&place).copied()
    }

    /// What is given to the learner of the slides at the end of the `learner` lines, by parameter.
    pub(crate) fn arguments(&self) -> &[(String, Argument)] {
        &self.arguments
    }

    /// Whether the claim with this condition names n and t, itself or through a `let`.
    pub(crate) fn names_n_and_t(&self, condition: &Node) -> [bool; 2] {
        self.claims.get(&condition.span.start).copied().unwrap_or_default()
    }
}

impl Lowering {
    fn supplied_with(setting: Option<Setting>, supplied: &[(&str, bool)]) -> Self {
        let mut lowering = Self::new(setting);
        for (index, (name, is_vector)) in supplied.iter().enumerate() {
            let value = lowering.parameter(index, *is_vector);
            lowering.bind(name, value, Role::Fixed);
        }
        for binding in &mut lowering.scope {
            binding.is_inherited = true;
        }
        lowering
    }

    /// The place of an offset in the file that is being read.
    pub(super) fn place(&self, at: usize) -> Place {
        Place { depth: self.depth, at }
    }

    /// Records what the name at this offset denotes.
    pub(super) fn resolve(&mut self, at: usize, meaning: Meaning) {
        self.resolution.meanings.insert(self.place(at), meaning);
    }

    /// Records that the name at this offset is given a value, and returns that meaning.
    pub(super) fn defined_at(&mut self, at: usize, value: Id) -> Meaning {
        let vertex = &self.graph[value];
        let definition = Definition { is_vector: vertex.is_vector, varies: vertex.varies };
        self.resolution.definitions.insert(self.place(at), definition);
        Meaning::Defined(self.place(at))
    }
}
