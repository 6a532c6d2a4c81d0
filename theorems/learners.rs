//! The registry of learners. Commands, flags and documents all come from it.

use std::sync::LazyLock;

use super::{UnknownId, all};
use crate::claim::Verdict;
use crate::claim::game::{OnGames, Registered};
use crate::learner::experts::{GreedyForecaster, Hedge, PolynomialForecaster};
use crate::learner::games::Exp3Form;
use crate::learner::linear::MistakeDriven;
use crate::learner::{Definition, Learner};

static LEARNERS: LazyLock<Vec<Registered>> = LazyLock::new(|| {
    vec![
        forecaster(Hedge),
        forecaster(PolynomialForecaster),
        forecaster(GreedyForecaster),
        plain(MistakeDriven::Perceptron),
        plain(MistakeDriven::PNorm),
        plain(MistakeDriven::Winnow),
        plain(MistakeDriven::Kernel),
        plain(Exp3Form::Losses),
        plain(Exp3Form::Gains),
        plain(Exp3Form::Optimistic),
    ]
});

/// A learner whose theorems speak of whole runs, or of all its draws, and not of each round.
fn plain(definition: impl Definition) -> Registered {
    Registered::new(Learner::new(definition))
}

/// A forecaster with every regret bound of the catalogue. Each bound checks whether it applies.
fn forecaster(definition: impl Definition) -> Registered {
    let mut registered = plain(definition);
    let true_claims = all().filter(|entry| entry.about().expected() == Verdict::Holds);
    let theorems = true_claims.filter_map(|entry| entry.expert_theorem());
    let bounds = theorems.filter(|theorem| !theorem.is_only_a_step());
    registered.claims =
        bounds.map(|bound| OnGames::of_forecaster(registered.learner.clone(), bound)).collect();
    registered
}

/// Every built-in learner, with the claims that a run of it is judged by.
pub fn learners() -> impl Iterator<Item = &'static Registered> {
    LEARNERS.iter()
}

/// The learner with this name, in any letter case.
///
/// # Errors
/// If there is none. The message suggests the nearest name.
pub fn learner(name: &str) -> Result<&'static Registered, UnknownId> {
    let wanted: String = name.trim().to_lowercase().chars().take(80).collect();
    learners().find(|known| known.learner.name() == wanted).ok_or_else(|| {
        let likeness = |name: &&str| strsim::jaro_winkler(name, &wanted);
        let names = learners().map(|known| known.learner.name());
        let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
        UnknownId(format!("no learner is called {wanted:?}; did you mean {nearest}?"))
    })
}
