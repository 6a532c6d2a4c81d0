//! The `for` lines and clauses: what the adversary chooses, and to what a claim is limited.

use super::check::{Checker, Choice, Ranges};
use super::graph::{Input, Op};
use super::lower::Role;
use super::parameters::Declared;
use super::range::Range;
use super::syntax::{File, Name};
use crate::num::syntax::SetNode;
use crate::num::{Flaw, suggestion};
use crate::setting::Set;

impl Checker {
    /// A `for` line that does not name a parameter.
    pub(super) fn choose(&mut self, file: &File, name: &Name, set: &SetNode) -> Result<(), Flaw> {
        let is_lemma_of_numbers = self.lowering.is_lemma_of_numbers();
        let is_size = name.text == "N" && !is_lemma_of_numbers;
        if is_size || self.is_chosen_each_round(name) {
            if (is_size && self.ranges.sizes.is_some())
                || (!is_size && self.ranges.inputs.is_some())
            {
                return Err((name.at, format!("'{}' has a 'for' line already", name.text)));
            }
            let mut ranges = std::mem::take(&mut self.ranges);
            self.restrict(&mut ranges, name, set)?;
            self.ranges = ranges;
            let dependent =
                self.ranges.inputs.clone().filter(|range| !is_size && range.uses_choices);
            if let (Some(range), Some(provided)) = (dependent, self.lowering.provides(&name.text)) {
                let value = self.lowering.graph.add(Op::Input(provided.input), &[], true);
                self.assumptions.push(self.lowering.membership(file, (name, set), value, &range));
            }
            return Ok(());
        }
        let range = self.lowering.range(set)?;
        let is_scalar_free = is_lemma_of_numbers && range.fixed() == Some(&Set::Free);
        let range = if is_scalar_free { Range::from(Set::NUMBERS) } else { range };
        let index = self.choice(name, range.has_vectors());
        let value = self.choices[index].value;
        if range.uses_choices {
            self.assumptions.push(self.lowering.membership(file, (name, set), value, &range));
        }
        self.choices[index].range = Some(range);
        self.lowering.define(name, value, Role::Choice(index))
    }

    /// The choice of this name and shape. A file shares it with those that its `learner` line names.
    pub(super) fn choice(&mut self, name: &Name, is_vector: bool) -> usize {
        let graph = &mut self.lowering.graph;
        let is_it = |choice: &Choice| {
            choice.name == name.text && graph[choice.value].is_vector == is_vector
        };
        self.choices.iter().position(is_it).unwrap_or_else(|| {
            let value = graph.add(Op::Input(Input::Choice(self.choices.len())), &[], is_vector);
            self.choices.push(Choice {
                name: name.text.clone(),
                value,
                range: None,
                is_used: true,
            });
            self.choices.len() - 1
        })
    }

    pub(super) fn is_chosen_each_round(&self, name: &Name) -> bool {
        self.lowering.setting.map(super::provided::chosen_each_round) == Some(&name.text)
    }

    /// Limits the claims to some sizes, inputs or values of a parameter.
    pub(super) fn restrict(
        &mut self,
        ranges: &mut Ranges,
        name: &Name,
        set: &SetNode,
    ) -> Result<(), Flaw> {
        let text = name.text.as_str();
        let at = set.span.start;
        let wrong_shape = |is_vector: bool| {
            let (kind, example) =
                if is_vector { ("vectors", "[0, 1]^N or ball(1)") } else { ("numbers", "[0, 1]") };
            Err((at, format!("expected a set of {kind} for '{text}', such as {example}")))
        };
        if self.lowering.is_lemma_of_numbers() {
            return Err((
                name.at,
                "a lemma narrows a claim with 'when', and not with 'for'".into(),
            ));
        } else if text == "N" {
            ranges.sizes_at = at;
            let sizes = self.lowering.range(set)?.fixed().and_then(super::sets::sizes);
            ranges.sizes = Some(sizes.ok_or((
                at,
                format!("expected sizes such as 2..10, from 1 to {}", crate::limits::SIZE),
            ))?);
        } else if self.is_chosen_each_round(name) {
            let range = self.lowering.range(set)?;
            if !range.has_vectors() {
                return wrong_shape(true);
            }
            ranges.inputs = Some(range);
        } else if let Some(index) =
            self.parameters.iter().position(|declared| declared.name() == text)
        {
            let range = self.own_range(set)?;
            let is_vector = self.parameters[index].is_vector();
            if range.has_vectors() != is_vector {
                return wrong_shape(is_vector);
            }
            ranges.parameters.retain(|(other, _)| *other != index);
            ranges.parameters.push((index, range));
        } else {
            let hint = suggestion(text, self.parameters.iter().map(Declared::name));
            return Err((
                name.at,
                format!("expected N, a parameter, or what is chosen in each round{hint}"),
            ));
        }
        Ok(())
    }
}
