//! A user's own bound, given as a formula.

use super::{Found, Hunt, hunt};
use crate::claim::game::OnGames;
use crate::claim::linear::{MistakeBound, OnMistakes};
#[cfg(feature = "cli")]
use crate::claim::{Entry, Scope, game::CONJECTURE, game::OnRecorded};
use crate::engine::{Check, Progress};
use crate::learner::experts::with_rate_named;
use crate::learner::{Fault, Learner};
use crate::num::Expr;
use crate::setting::{Setting, Setup, Value, linear};
use crate::theorems::Catalogue;

/// Hunts for a counterexample to a bound on the regret of the plan's learner, or on the mistakes of
/// its classifier. Each parameter keeps its default, unless the plan sets or varies it.
///
/// # Errors
/// If the plan names no learner, or the formula has a variable that the learner lacks.
pub fn conjecture(bound: &Expr, plan: &Hunt, progress: &dyn Progress) -> Result<Found, Fault> {
    let found = match (&plan.learner, &plan.classifier) {
        (Some(learner), None) => on_games(bound, learner, plan, progress)?,
        (None, Some(setup)) => on_mistakes(bound, &setup.algorithm, plan, progress)?,
        _ => return Err(Fault::Invalid("name one learner".to_owned())),
    };
    Ok(found.of_bound(bound, plan))
}

impl Found {
    /// Writes into the witness what is claimed, so that it replays alone.
    pub(super) fn of_bound(mut self, bound: &Expr, plan: &Hunt) -> Self {
        let inputs = plan.inputs().filter(|_| plan.classifier.is_none());
        if let Some(set) = inputs {
            self.witness.prepend("inputs", set.to_string().into());
        }
        self.witness.prepend("bound", bound.to_string().into());
        self
    }
}

fn on_games(
    bound: &Expr,
    learner: &Learner,
    plan: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    if learner.setting() == Setting::Bandit {
        return Err(
            format!("one run of {} is random, so it refutes no bound", learner.name()).into()
        );
    }
    let claim = OnGames::conjecture_on(learner.clone(), bound, plan.inputs().cloned())?;
    let mut plan = Hunt { keeps_defaults: true, ..plan.clone() };
    if learner.file().is_none() && plan.sets.keys().all(|name| Hunt::is_of_game(name)) {
        let loss = plan.setup.loss.or(learner.setup(2).loss);
        let setup = Setup { algorithm: learner.name().to_owned(), loss, ..plan.setup.clone() };
        plan.setup.parameters = with_rate_named(setup).parameters;
    }
    let mut found = hunt(&claim, &plan, progress)?;

    let setup = learner.with_defaults(&plan.setup);
    for (name, value) in setup.parameters.iter().filter(|(name, _)| !plan.sets.contains_key(*name))
    {
        if matches!(value, Value::Text(text) if text.parse().is_ok_and(|it: Expr| it.uses("Lstar")))
        {
            found.notes.push(format!(
                "{name} = {value} used the running L*, the best expert's loss before each round. A \
                 theorem that tunes with the final L* speaks of another algorithm"
            ));
        }
        let range = learner.range(&setup, name).filter(|_| name != "schedule");
        if let Some(range) = range.filter(|_| !found.is_refuted()) {
            found.notes.push(format!(
                "{name} was fixed at {value}; to vary it, give --for '{name} in {range}'"
            ));
        }
    }
    if let Some(domain) = learner.setup(2).domain.filter(|_| setup.domain.is_none()) {
        found.notes.push(format!("the domain was {domain}; --domain names another"));
    }
    found.notes.extend(hinge_note(bound).filter(|_| learner.setting() == Setting::Classifier));
    Ok(found)
}

fn on_mistakes(
    bound: &Expr,
    classifier: &linear::Algorithm,
    plan: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    bound.allow_only(&MistakeBound::variables(classifier)).map_err(|cause| cause.to_string())?;
    let mut found = hunt(&OnMistakes(MistakeBound(bound.clone())), plan, progress)?;
    spell_out(&mut found.check, bound);
    found.notes.extend(hinge_note(bound));
    let fixed = match classifier {
        linear::Algorithm::PNorm(_) => Some(("p", "[2,50]")),
        linear::Algorithm::Winnow(_) => Some(("eta", "(0,10]")),
        _ => None,
    };
    if let Some((name, range)) =
        fixed.filter(|(name, _)| !plan.sets.contains_key(*name) && !found.is_refuted())
    {
        found.notes.push(format!("{name} was fixed; to vary it, give --for '{name} in {range}'"));
    }
    Ok(found)
}

fn hinge_note(bound: &Expr) -> Option<String> {
    let note = if bound.uses("D") {
        "the ratio is (M − D)/(bound − D), as a large D alone would bring it near 1"
    } else {
        "the bound has no D, yet it is held against comparators of any hinge loss"
    };
    Some(note.to_owned())
}

/// Puts the user's own formula into the inequality that is shown.
fn spell_out(check: &mut Check, bound: &Expr) {
    if let Some(sides) = &mut check.sides {
        sides.inequality = sides.inequality.replace("the conjectured bound", &bound.to_string());
    }
}

/// Judges the witness of a conjecture again.
#[cfg(feature = "cli")]
pub(crate) fn replay_conjecture(
    json: &str,
    scope: &Scope,
    catalogue: &'static Catalogue,
) -> Result<Check, String> {
    use serde::Deserialize;

    #[derive(Deserialize)]
    struct Head {
        bound: Expr,
        file: Option<serde::de::IgnoredAny>,
        setup: Named,
    }
    #[derive(Deserialize)]
    struct Named {
        algorithm: String,
    }
    let Head { bound, file, setup } =
        serde_json::from_str(json).map_err(|cause| cause.to_string())?;
    let outcome = if file.is_none() && linear::Algorithm::NAMES.contains(&setup.algorithm.as_str())
    {
        OnMistakes(MistakeBound(bound.clone())).read(json)?.decide(scope)
    } else {
        let claim = super::stored_claim(json, catalogue)?.ok_or("its \"setup\" is malformed")?;
        let recorded = OnRecorded(claim.clone());
        let claim: &dyn Entry = if claim.learner().is_any() { &recorded } else { &claim };
        claim.read(json)?.decide(scope)
    };
    let mut check = Check::new(CONJECTURE, outcome);
    spell_out(&mut check, &bound);
    Ok(check)
}
