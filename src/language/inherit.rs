//! The `learner` line: another learner's play, parameters and state.

use std::sync::Arc;

use super::check::{Checker, Fixed};
use super::environment::Declared;
use super::graph::{Id, Input};
use super::link::{Linked, Parent};
use super::lower::{Binding, Role};
use super::native::{Native, Passed};
use super::syntax::{Name, Param, Statement};
use crate::learner::Learner;
use crate::num::syntax::{Kind, Node};
use crate::num::{Flaw, suggestion};
use crate::setting::Setting;

/// The value of an option after `with`.
#[derive(Clone)]
enum Given {
    Formula(Id),
    /// A word for a learner of the slides, such as `tuned`.
    Word(String),
    /// A parameter of the same name that this file declares above the line.
    Own(Binding),
}

impl Checker {
    pub(super) fn inherit(
        &mut self,
        linked: &Linked,
        name: &Name,
        options: &[(Name, Option<Node>)],
    ) -> Result<(), Flaw> {
        let Some(parent) = linked.parent.as_deref() else { return Ok(()) };
        let known = parent.parameter_names();
        let own = self.lowering.scope.iter().filter(|it| known.contains(&it.name));
        let own = own.filter(|it| matches!(it.role, Role::Parameter(_) | Role::Fixed));
        let mut given: Vec<_> = own.map(|it| (it.name.clone(), Given::Own(it.clone()))).collect();
        for (option, value) in options {
            let text = &option.text;
            let Some(value) = value else {
                if self.lowering.setting != Some(Setting::Experts) {
                    return Err((
                        option.at,
                        format!("only 'setting experts' has the option {text}"),
                    ));
                }
                *(if text == "gradient" { &mut self.gradient } else { &mut self.sleeping }) = true;
                continue;
            };
            if !known.contains(text) {
                let hint = match suggestion(text, known.iter().map(String::as_str)) {
                    hint if hint.is_empty() && !known.is_empty() => {
                        format!("; it has {}", known.join(", "))
                    }
                    hint => hint,
                };
                return Err((option.at, format!("{} has no parameter '{text}'{hint}", name.text)));
            }
            let value = match (&value.kind, parent) {
                (Kind::Name(word), Parent::Native(learner))
                    if Native::has_word(learner, text, word)
                        && self.lowering.find(word).is_none() =>
                {
                    Given::Word(word.clone())
                }
                _ => Given::Formula(self.lowering.value(value)?),
            };
            if let Given::Formula(id) = value {
                self.remember(&linked.file, option, id);
            }
            given.retain(|(other, _)| other != text);
            given.push((text.clone(), value));
        }

        let (outer, names) = (std::mem::take(&mut self.lowering.scope), self.names.len());
        let (domains, losses) = (self.domains.clone(), self.losses.clone());
        let source = self.lowering.source.clone();
        let inherited = match parent {
            Parent::File(inner) => self.inherit_file(inner, &given),
            Parent::Native(learner) => self.inherit_native(learner, &given),
        };
        self.lowering.source = source;
        inherited.map_err(|(_, cause)| (name.at, format!("in {}: {cause}", name.text)))?;
        self.names[names..]
            .iter_mut()
            .for_each(|(_, text)| *text = text.replace(')', &format!(" of {})", name.text)));
        // What this file says itself prevails.
        self.lowering.scope.iter_mut().for_each(|binding| binding.is_inherited = true);
        self.lowering.scope.extend(outer);
        if !domains.is_empty() {
            self.domains = domains;
        }
        if !losses.is_empty() {
            self.losses = losses;
        }
        (self.play_at, self.lowering.has_played) = (Some(name.at), true);
        Ok(())
    }

    fn inherit_file(&mut self, inner: &Linked, given: &[(String, Given)]) -> Result<(), Flaw> {
        self.lowering.source = Some(Arc::new(inner.file.source.clone()));
        // What is given may be a parameter of a learner that this one names in turn.
        for (name, value) in given {
            let (value, role) = match value {
                Given::Formula(id) => (*id, Role::Fixed),
                Given::Own(binding) => (binding.value, binding.role),
                Given::Word(_) => continue,
            };
            self.lowering.scope.push(Binding {
                name: name.clone(),
                value,
                role,
                is_inherited: true,
            });
        }
        let parameters = inner.parameter_names();
        for line in &inner.file.lines {
            match &line.statement {
                Statement::Param(param)
                    if given.iter().any(|(name, _)| *name == param.name.text) =>
                {
                    self.fix(param)?
                }
                Statement::For(name, _)
                    if name.text == "N"
                        || parameters.contains(&name.text)
                        || self.is_chosen_each_round(name) => {}
                // Its states may use the value, which exists only if this file chooses it too.
                Statement::For(name, set) => {
                    let is_vector = self.lowering.range(set)?.has_vectors();
                    let index = self.choice(name, is_vector);
                    self.lowering.bind(&name.text, self.choices[index].value, Role::Choice(index));
                }
                _ => self.rule(inner, line)?,
            }
        }
        Ok(())
    }

    /// A parameter that has been given a value in place of its `param` line.
    fn fix(&mut self, Param { name, set, .. }: &Param) -> Result<(), Flaw> {
        let range = self.lowering.range(set)?;
        let Some(Binding { value, role, .. }) = self.lowering.find(&name.text).cloned() else {
            return Ok(());
        };
        if self.lowering.graph[value].is_vector && !range.has_vectors() {
            return Err((
                name.at,
                format!("expected a scalar for '{}', but it is given a vector", name.text),
            ));
        }
        let stretched =
            if range.has_vectors() { self.lowering.graph.stretched(value) } else { value };
        self.lowering.bind(&name.text, stretched, role);
        if role == Role::Fixed {
            self.fixed.push(Fixed { name: name.text.clone(), value: stretched, range });
        }
        Ok(())
    }

    fn inherit_native(&mut self, learner: &Learner, given: &[(String, Given)]) -> Result<(), Flaw> {
        let mut native = Native { learner: learner.clone(), passed: Vec::new() };
        for parameter in &learner.declaration().parameters {
            let name = &parameter.name;
            let (passed, value) = match given
                .iter()
                .find(|(given, _)| given == name)
                .map(|(_, value)| value)
            {
                Some(
                    Given::Formula(id) | Given::Own(Binding { value: id, role: Role::Fixed, .. }),
                ) => (Passed::Formula(*id), Some((*id, Role::Fixed))),
                Some(Given::Own(own)) => (Passed::Formula(own.value), Some((own.value, own.role))),
                Some(Given::Word(word)) => (Passed::Word(word.clone()), None),
                // Those without a default stand in for one another, as eta, beta and schedule do.
                None if parameter.default.is_none() && !given.is_empty() => continue,
                None => {
                    let index = self.parameters.len();
                    self.parameters.push(Declared {
                        parameter: parameter.clone(),
                        range: None,
                        default: None,
                    });
                    let value = self.lowering.parameter(index, parameter.range.has_vectors());
                    (Passed::AsItIs, Some((value, Role::Parameter(index))))
                }
            };
            value.into_iter().for_each(|(value, role)| self.lowering.bind(name, value, role));
            native.passed.push((name.clone(), passed));
        }
        let is_formula = |(name, passed): &(String, Passed)| {
            name == "eta" && matches!(passed, Passed::Formula(_))
        };
        if native.has_rate() && !native.passed.iter().any(is_formula) {
            let rate = self.lowering.graph.scalar(Input::Rate);
            self.lowering.bind("eta", rate, Role::Fixed);
        }
        if self.losses.is_empty() {
            self.losses.clone_from(&learner.declaration().losses);
        }
        self.native = Some(native);
        Ok(())
    }
}
