//! A claim about the runs of Hedge, the polynomial or the greedy forecaster, as games to search.
//!
//! Such a claim declares no parameters. Its generator shows which setups meet its hypotheses.

use super::games::Games;
use super::search::search;
use super::{Found, Hunt};
use crate::adversary::game::Terms;
use crate::adversary::members::Members;
use crate::claim::game::OnGames;
use crate::claim::{Draw, Entry};
use crate::engine::Progress;
use crate::learner::experts::{Tuning, typed};
use crate::learner::{Fault, Learner};
use crate::limits::SIZE;
use crate::num::Number;
use crate::setting::experts::Sequence;
use crate::setting::{Set, Setup, Value, Values};
use crate::theorems;

/// The generated cases whose setups a search starts from.
const SETUPS: u64 = 64;

struct Forecasters(Vec<Learner>);

impl Forecasters {
    fn new() -> Self {
        Self(theorems::learners().map(|known| known.learner.clone()).collect())
    }

    fn takes(&self, setup: &Setup, parameter: &str) -> bool {
        self.learner(setup).declaration().find(parameter).is_some()
    }
}

impl Terms for Forecasters {
    fn learner(&self, setup: &Setup) -> &Learner {
        self.0.iter().find(|it| it.name() == setup.algorithm).unwrap_or(&self.0[0])
    }
}

pub(super) fn hunt(
    claim: &dyn Entry,
    limits: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    let terms = Forecasters::new();
    let mut setups = setups(claim, &terms, limits)?;
    // Under a wrapper the claim speaks of the game that the forecaster is fed.
    let wrapped =
        (limits.setup.gradient || limits.setup.sleeping).then(|| wrapped(claim, &setups[0]));
    let wrapped = wrapped.transpose()?;
    if let Some(wrapped) = wrapped {
        setups.retain(|setup| setup.algorithm == wrapped.learner().name());
    }
    let mut strategies = limits.strategies(&terms, setups[0].clone(), [2, SIZE], usize::MAX);
    strategies.varied = ["eta", "beta", "p"].map(str::to_owned).into();
    strategies.varied.retain(|name| !limits.setup.parameters.contains_key(name));
    (strategies.setups, strategies.adds_parameters) = (setups, false);
    // Beyond these, doubles overflow long before a bound is approached.
    let usual =
        [("eta", Set::closed(Number::ratio(1, 1_000_000), 1000)), ("p", Set::closed(2, 50))];
    for (name, set) in
        usual.into_iter().filter(|(name, _)| strategies.varied.iter().any(|it| it == name))
    {
        strategies.sets.entry(name.to_owned()).or_insert(set);
    }
    let claim = wrapped.map_or(claim, |wrapped| wrapped as &dyn Entry);
    search(&[Games { claim, strategies, cost: 1 }], limits, progress)
}

/// Those of the names that are no parameter of a forecaster that the claim speaks of.
#[cfg(feature = "cli")]
pub(crate) fn unused_parameters<'a>(
    claim: &dyn Entry,
    names: impl Iterator<Item = &'a String>,
) -> Vec<String> {
    let (terms, limits) = (Forecasters::new(), Hunt::new(0));
    let setups = setups(claim, &terms, &limits).unwrap_or_default();
    names.filter(|name| !setups.iter().any(|setup| terms.takes(setup, name))).cloned().collect()
}

/// The generator's setups, with what is pinned.
fn setups(claim: &dyn Entry, terms: &Forecasters, limits: &Hunt) -> Result<Vec<Setup>, Fault> {
    let pins = &limits.setup;
    let generated = |index| {
        let trial = claim.generated(&mut Draw::seeded(limits.seed, "setups", index));
        let mut setup = Setup::from(trial.case::<Sequence>()?.setup.clone());
        setup.parameters.values_mut().for_each(|value| *value = value.to_string().as_str().into());
        if !pins.algorithm.is_empty() {
            (setup.algorithm, setup.parameters) = (pins.algorithm.clone(), Values::new());
        }
        let (loss, gradient, sleeping) = (pins.loss.or(setup.loss), pins.gradient, pins.sleeping);
        Some(Setup { horizon: None, loss, gradient, sleeping, ..setup })
    };
    let mut setups: Vec<Setup> = (0..SETUPS).filter_map(generated).collect();

    let members = limits.sets.iter().filter(|(name, _)| !Hunt::is_of_game(name));
    let mut values: Values =
        members.map(|(name, set)| (name.clone(), Members::of(set).value_near(&[1.0], 1))).collect();
    values.extend(pins.parameters.clone());
    let own = |setup: &Setup| -> Values {
        let own = values.iter().filter(|(name, _)| terms.takes(setup, name));
        own.map(|(name, value): (&String, &Value)| (name.clone(), value.clone())).collect()
    };
    if setups.iter().any(|setup| !own(setup).is_empty()) {
        setups.iter_mut().for_each(|setup| setup.parameters = own(setup));
        setups.retain(|setup| !setup.parameters.is_empty());
        Tuning::<f64>::new(&typed(&setups[0])?, limits.rounds)?;
    }
    match setups.is_empty() {
        true => Err(Fault::Invalid("the claim's generator made no game".to_owned())),
        false => Ok(setups),
    }
}

fn wrapped(claim: &dyn Entry, setup: &Setup) -> Result<&'static OnGames, Fault> {
    let id = claim.about().id;
    let mut claims =
        crate::theorems::learner(&setup.algorithm).into_iter().flat_map(|it| &it.claims);
    claims
        .find(|claim| claim.words().id == id)
        .ok_or_else(|| Fault::Invalid(format!("{id} speaks of a forecaster without a wrapper")))
}
