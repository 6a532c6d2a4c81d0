//! From a word on the command line to a learner and its claims.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, PossibleValue, TypedValueParser};

use super::{Context, Failure};
use crate::claim::game::{OnGames, Registered};
use crate::engine::hunt::Hunt;
use crate::language::TheoremFile;
use crate::learner::Learner;
use crate::num::Expr;
use crate::setting::Setting;
use crate::theorems::Catalogue;

/// Whether a word names a theorem file, and not a learner or a claim.
pub(super) fn is_theorem_file(word: &str) -> bool {
    let extension = Path::new(word).extension();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case("regret"))
        || word.contains(std::path::is_separator)
}

impl Context<'_> {
    /// The learner that a word names: one that the job was given, a theorem file, or a built-in one.
    pub(super) fn learner(&self, word: &str) -> Result<Registered, Failure> {
        if let Some(own) = self.job.learners.iter().find(|own| own.learner.name() == word) {
            return Ok(own.clone());
        }
        if is_theorem_file(word) {
            return Ok(self.files().theorem_file(word, self.catalogue)?.registered().clone());
        }
        Ok(self.catalogue.learner(word)?.clone())
    }

    /// The same, with the invariants of a theorem file after its claims.
    pub(super) fn tested(&self, word: &str) -> Result<Registered, Failure> {
        let mut known = self.learner(word)?;
        if is_theorem_file(word)
            && let Some(file) = self.file(word)?
        {
            known.claims = file.tested_claims().map_err(Failure::usage)?;
        }
        Ok(known)
    }

    /// The same, for a command that deals with another program's plays.
    pub(super) fn player(&self, word: &str) -> Result<Registered, Failure> {
        let known = self.runner(word)?;
        if known.learner.declaration().has_own_feedback {
            let name = known.learner.name();
            return Err(Failure::usage(format!(
                "{name} has no wire protocol, so it cannot be tested"
            )));
        }
        Ok(known)
    }

    /// The same, for a command that needs its own plays.
    pub(super) fn runner(&self, word: &str) -> Result<Registered, Failure> {
        let known = self.learner(word)?;
        if known.claims.iter().any(|claim| claim.most_rounds() == 0) {
            Err(Failure::usage(format!(
                "{word:.80} is a lemma, which has no learner; use prove, hunt or verify"
            )))
        } else {
            Ok(known)
        }
    }

    /// The theorem file that a word names: by its path, its learner or one of its claims.
    pub(super) fn file(&self, word: &str) -> Result<Option<TheoremFile>, Failure> {
        match word {
            _ if self.job.learners.iter().any(|own| own.learner.name() == word) => Ok(None),
            _ if is_theorem_file(word) => self.files().theorem_file(word, self.catalogue).map(Some),
            _ => Ok(self.catalogue.file(word).cloned()),
        }
    }
}

/// Reads `--setting`, which says what the program that is called `any` plays.
pub(super) fn setting_of_any(word: &str) -> Result<Setting, &'static str> {
    let settings = [Setting::Experts, Setting::Convex, Setting::Classifier];
    let setting = settings.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(word));
    setting.ok_or("give experts, convex or classifier; one run of a bandit refutes no bound")
}

impl Context<'_> {
    /// Another program as a learner with these parameters, and with `bound` as its one claim.
    ///
    /// Without a `setting`, it has that of the flags which were given.
    pub(super) fn any<'a>(
        &self,
        setting: Option<Setting>,
        parameters: impl Iterator<Item = &'a String>,
        bound: Option<&Expr>,
    ) -> Result<Registered, Failure> {
        let bound = bound.ok_or(Failure::usage("any has no bound of its own: give --bound"))?;
        let implied = self.given().find_map(|flag| match flag {
            "domain" => Some(Setting::Convex),
            "tie" | "intercept" | "signed" | "positive" | "comparator" => Some(Setting::Classifier),
            _ => None,
        });
        let setting = setting.or(implied).unwrap_or(Setting::Experts);
        let names = parameters.filter(|name| *name != "u" && !Hunt::is_of_game(name));
        let mut target = Registered::new(Learner::any_with(setting, names));
        target.claims.push(OnGames::conjecture(target.learner.clone(), bound)?);
        Ok(target)
    }
}

/// The same as [`LearnerOrPath`], for a word that must be text.
pub(super) fn learner_word() -> impl TypedValueParser<Value = String> {
    LearnerOrPath.map(|word| word.to_string_lossy().into_owned())
}

/// Takes any word, and lets a shell complete the names of the built-in learners.
#[derive(Clone)]
pub(super) struct LearnerOrPath;

impl TypedValueParser for LearnerOrPath {
    type Value = PathBuf;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<PathBuf, clap::Error> {
        PathBufValueParser::new().parse_ref(command, argument, word)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            Catalogue::built_in().learners().map(|known| PossibleValue::new(known.learner.name())),
        ))
    }
}
