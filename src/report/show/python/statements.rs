//! The statements of a theorem file as lines of Python: those before the first round, and a round's.

use std::collections::BTreeSet;

use super::formula::Names;
use super::rounds;
use super::stated::{Player, Stated, greedy_prediction, native_rule};
use crate::language::link::{Linked, Parent};
use crate::language::syntax::{Claim, Draws, File, Line, Name, Statement};
use crate::learner::Learner;
use crate::num::syntax::{Function, Kind, Node, SetKind, SetNode};
use crate::setting::{Setting, Setup};

/// The names whose values are known before the first round, beside those that a file defines.
const CONSTANTS: [&str; 9] = ["N", "n", "e", "pi", "inf", "zeros", "ones", "index", "diameter"];
/// The names that have no value before the play.
const REVEALED: [&str; 10] = ["y", "l", "g", "h", "r", "w", "s", "a", "mistake", "prediction"];

struct Translation<'a> {
    stated: &'a Stated,
    names: Names,
    start: Vec<String>,
    round: Vec<String>,
    /// The Python names that have a value before the first round, and keep it unless n = t.
    constants: BTreeSet<String>,
    /// The Python names of the values that depend on n, and of those that depend on t.
    timed: [BTreeSet<String>; 2],
    /// The hypotheses that stand above the play and speak of what it reveals.
    waiting: Option<Vec<String>>,
}

/// The lines before the first round, and those of each round.
pub(super) fn translated(stated: &Stated) -> Result<(Vec<String>, Vec<String>), String> {
    let (setup, size) = (&stated.game.setup, stated.game.setup.dimension());
    let mut own = Translation {
        stated,
        names: Names::default(),
        start: vec![
            format!("N, n = num({size}), num({})", stated.game.horizon()),
            "e, pi, inf = num(mp.e), num(mp.pi), num(mp.inf)".to_owned(),
            format!("index = num(*range(1, {size} + 1))\nzeros, ones = 0 * index, 0 * index + 1"),
        ],
        round: vec![if stated.sees_horizon { "t = num(t)" } else { "n = t = num(t)" }.to_owned()],
        constants: CONSTANTS.map(str::to_owned).into(),
        timed: ["n", "t"].map(|name| [name.to_owned()].into()),
        waiting: Some(Vec::new()),
    };
    if let Some(setting) = stated.setting {
        own.start.extend(rounds::start(setting, setup)?);
        own.round.extend(rounds::open(setting, setup));
    }
    match &stated.player {
        Player::File(file) => own.file(file.linked(), &[])?,
        Player::Native => own.native(setup, &[])?,
        Player::Recorded => own.recorded()?,
    }
    if let Some(claim) = &stated.claim {
        claim.lines.iter().try_for_each(|line| own.line(line, &[]))?;
    }
    own.claim()?;
    match stated.setting {
        Some(_) => Ok((own.start, own.round)),
        None => {
            Ok(([own.start, vec!["t = 0".to_owned()], own.round.split_off(1)].concat(), vec![]))
        }
    }
}

impl Translation<'_> {
    /// `given` are the parameters that the file above has set.
    fn file(&mut self, linked: &Linked, given: &[String]) -> Result<(), String> {
        for line in &linked.file.lines {
            match (&line.statement, linked.parent.as_deref()) {
                (Statement::Learner(_, options), Some(parent)) => {
                    self.inherit(parent, options, &linked.file, given)?;
                }
                _ => self.line(line, given)?,
            }
        }
        Ok(())
    }

    fn inherit(
        &mut self,
        parent: &Parent,
        options: &[(Name, Option<Node>)],
        file: &File,
        given: &[String],
    ) -> Result<(), String> {
        let (outer, mut given) = (self.names.clone(), given.to_vec());
        given.extend(file.lines.iter().filter_map(|line| match &line.statement {
            Statement::Param(param) => Some(param.name.text.clone()),
            _ => None,
        }));
        let mut setup = self.stated.game.setup.clone();
        for (name, value) in options {
            match (value, parent) {
                // A learner of the slides reads words such as `tuned`, and formulas of its own.
                (Some(value), Parent::Native(_)) if !self.names.occur_in(value) => {
                    setup = setup.with(&name.text, file.quote(&value.span).as_str());
                }
                (Some(value), _) => {
                    self.define(&name.text, value);
                    given.push(name.text.clone());
                }
                (None, _) => {}
            }
        }
        match parent {
            Parent::File(parent) => self.file(parent, &given)?,
            Parent::Native(learner) => self.native(&own_setup(learner, setup), &given)?,
        }
        self.names.restore(outer);
        Ok(())
    }

    fn native(&mut self, setup: &Setup, given: &[String]) -> Result<(), String> {
        let rule = native_rule(setup, &|name| given.iter().any(|own| own == name))?;
        rule.lines.iter().try_for_each(|line| match &line.statement {
            Statement::Play(play) if setup.algorithm == "greedy" => {
                let prediction = greedy_prediction(setup.expert_loss(), &self.names.of("eta"));
                self.play(&self.names.formula(play), Some(&prediction));
                Ok(())
            }
            _ => self.line(line, &[]),
        })
    }

    fn recorded(&mut self) -> Result<(), String> {
        let setup = &self.stated.game.setup;
        for (name, value) in &setup.parameters {
            let value = self.names.value(value)?;
            self.constant(name, &value);
        }
        let play = "PLAYS[int(t.entries[0]) - 1]";
        match setup.expert_loss().has_advice() {
            true => self.play("ones", Some(play)),
            false => self.play(play, None),
        }
        Ok(())
    }

    fn line(&mut self, line: &Line, given: &[String]) -> Result<(), String> {
        let game = &self.stated.game;
        match &line.statement {
            Statement::Param(param) if given.contains(&param.name.text) => {
                let own = self.names.of(&param.name.text);
                if self.constants.contains(&own) && has_vectors(&param.set) {
                    self.constant(&param.name.text, &format!("zeros + {own}"));
                }
            }
            Statement::Param(param) => {
                let (name, stretch) = (&param.name.text, stretch(&param.set));
                match game.setup.parameters.get(name) {
                    Some(value) => {
                        self.constant(name, &format!("{stretch}{}", self.names.value(value)?))
                    }
                    None => {
                        self.names.unset.insert(name.clone());
                        self.constant(name, "num(mp.nan)");
                    }
                }
            }
            Statement::For(name, set) => match game.chosen.get(&name.text) {
                Some(value) => {
                    self.constant(
                        &name.text,
                        &format!("{}{}", stretch(set), self.names.value(value)?),
                    );
                }
                // Another claim of the file may use it, and so may a state that this one does not.
                None if !["N", "l", "g", "x"].contains(&name.text.as_str())
                    && !game.setup.parameters.contains_key(&name.text) =>
                {
                    self.constant(&name.text, &format!("{}num(0)", stretch(set)));
                }
                None => {}
            },
            Statement::State(name, value) => {
                let value = self.value(value);
                self.start.push(format!("{} = {value}", self.names.define(&name.text)));
            }
            Statement::Let(name, value) => self.define(&name.text, value),
            Statement::Update(name, value) => {
                self.round.push(format!("{} = {}", self.names.of(&name.text), self.value(value)));
            }
            Statement::Play(play) => self.play(&self.names.formula(play), None),
            Statement::Assume(condition) if self.stated.setting.is_some() => {
                let line =
                    format!("if set({}) != {{1}}:\n    break", self.names.formula(condition));
                let is_early = REVEALED.iter().any(|name| condition.uses(name));
                self.waiting.as_mut().filter(|_| is_early).unwrap_or(&mut self.round).push(line);
            }
            _ => {}
        }
        Ok(())
    }

    /// A formula as a value of the runtime, even if it is a whole number.
    fn value(&self, node: &Node) -> String {
        let formula = self.names.formula(node);
        if formula.parse::<i64>().is_ok() { format!("num({formula})") } else { formula }
    }

    fn constant(&mut self, name: &str, value: &str) {
        let own = self.names.define(name);
        self.start.push(format!("{own} = {value}"));
        self.constants.insert(own);
    }

    /// A `let`. One of constants is computed before the first round too, since a state may start from it.
    fn define(&mut self, name: &str, node: &Node) {
        let (value, uses) = (self.value(node), self.names.used_in(node));
        let own = self.names.define(name);
        let line = format!("{own} = {value}");
        for timed in self.timed.iter_mut().filter(|timed| !timed.is_disjoint(&uses)) {
            timed.insert(own.clone());
        }
        let is_constant = uses.is_subset(&self.constants) && !reads_the_round(node);
        if !is_constant || (self.timed[0].contains(&own) && !self.stated.sees_horizon) {
            self.round.push(line.clone());
        }
        if is_constant {
            self.start.push(line);
            self.constants.insert(own);
        }
    }

    fn play(&mut self, play: &str, prediction: Option<&str>) {
        let setting = self.stated.setting.unwrap_or(Setting::Experts);
        self.round.extend(rounds::play(setting, &self.stated.game.setup, play, prediction));
        self.round.extend(self.waiting.take().into_iter().flatten());
    }

    fn claim(&mut self) -> Result<(), String> {
        let Stated { id, claim: own, .. } = self.stated;
        let file = own.as_ref().or(self.stated.linked().map(|linked| &linked.file));
        let is_it = |line: &Line, claim: &Claim| match (&claim.id, file) {
            _ if own.is_some() => true,
            (Some(name), _) => name.text == *id,
            (None, file) => file
                .is_some_and(|it| id.ends_with(&format!(":{}", it.source.line(line.span.start)))),
        };
        let claim =
            file.iter().flat_map(|file| &file.lines).find_map(|line| match &line.statement {
                Statement::Claim(claim) if is_it(line, claim) => Some(claim),
                _ => None,
            });
        let claim = claim.filter(|claim| matches!(claim.over, Draws::EveryPath));
        let claim =
            claim.ok_or("its claim is no bound on one run, so no script is written for it")?;

        let nodes = claim.when.iter().chain([&claim.condition]);
        let uses: BTreeSet<_> = nodes.flat_map(|node| self.names.used_in(node)).collect();
        let [names_n, names_t] = self.timed.each_ref().map(|timed| !timed.is_disjoint(&uses));
        let is_typed = own.is_some() && *id == crate::claim::game::CONJECTURE;
        let mut guards = Vec::from_iter(claim.when.as_ref().map(|when| self.names.formula(when)));
        if (names_n || is_typed)
            && !names_t
            && self.stated.sees_horizon
            && self.stated.setting.is_some()
        {
            guards.push("equal(t, n)".to_owned());
        }
        let guard = if guards.is_empty() {
            String::new()
        } else {
            format!(", both({})", guards.join(", "))
        };
        let mut parts = vec![&claim.condition];
        while let Some(part) = parts.pop() {
            let (relation, lhs, rhs) = match &part.kind {
                Kind::And(all) => {
                    parts.extend(all.iter().rev());
                    continue;
                }
                Kind::Compare(relation, sides) => self.names.comparison(*relation, sides),
                _ => ("at_most", "1".to_owned(), self.names.formula(part)),
            };
            self.round.push(format!("judge.check(t, {relation}, {lhs}, {rhs}{guard})"));
        }
        if self.round.iter().any(|line| line.contains("shifting(")) {
            self.start.push("shifting = Shifting()".to_owned());
            let totals = self.round.iter().position(|line| line.contains("L + l"));
            self.round
                .insert(totals.map_or(0, |at| at + 1), "shifting.losses.append(l)".to_owned());
        }
        Ok(())
    }
}

/// The part of a file's setup that its learner of the slides reads.
fn own_setup(learner: &Learner, mut setup: Setup) -> Setup {
    setup.algorithm = learner.name().to_owned();
    setup.parameters.retain(|name, _| learner.declaration().find(name).is_some());
    learner.with_defaults(&setup)
}

fn reads_the_round(node: &Node) -> bool {
    matches!(node.kind, Kind::Call(Function::Shifting | Function::Loss, _))
        || node.children().into_iter().any(reads_the_round)
}

fn has_vectors(set: &SetNode) -> bool {
    !matches!(set.kind, SetKind::Interval(..) | SetKind::Whole(..) | SetKind::Finite(_))
}

/// What makes a vector of one number, where the set holds vectors.
fn stretch(set: &SetNode) -> &'static str {
    if has_vectors(set) { "zeros + " } else { "" }
}
