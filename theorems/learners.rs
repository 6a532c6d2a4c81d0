//! The registry of learners. Commands, flags and documents all come from it.

use std::sync::LazyLock;

use super::{UnknownId, files, slides};
use crate::claim::Verdict;
use crate::claim::game::{OnGames, Registered};
use crate::learner::Learner;
use crate::learner::experts::{GreedyForecaster, Hedge, PolynomialForecaster};
use crate::learner::linear::MistakeDriven;
use crate::learner::matrix::Exp3Form;
use crate::setting::Setting;

/// The learners that are written in Rust. No file can state a greedy prediction or a kernel.
pub(super) static NATIVES: LazyLock<Vec<Learner>> = LazyLock::new(|| {
    vec![
        Learner::new(Hedge).with_twin(include_str!("twins/hedge.regret")),
        Learner::new(PolynomialForecaster).with_twin(include_str!("twins/polynomial.regret")),
        Learner::new(GreedyForecaster),
        Learner::new(MistakeDriven::Perceptron).with_twin(include_str!("twins/perceptron.regret")),
        Learner::new(MistakeDriven::PNorm).with_twin(include_str!("twins/p-norm.regret")),
        Learner::new(MistakeDriven::Winnow).with_twin(include_str!("twins/winnow.regret")),
        Learner::new(MistakeDriven::Kernel),
        Learner::new(Exp3Form::Losses).with_twin(include_str!("twins/exp3.regret")),
        Learner::new(Exp3Form::Gains).with_twin(include_str!("twins/exp3-auer.regret")),
        Learner::new(Exp3Form::Optimistic).with_twin(include_str!("twins/exp3p.regret")),
    ]
});

/// The learner with the true bounds of the slides that speak of it. Each checks its own tuning.
fn with_claims(learner: &Learner) -> Registered {
    let mut registered = Registered::new(learner.clone());
    let part = match learner.setting() {
        Setting::Classifier => &slides::LINEAR,
        Setting::Bandit => &slides::GAMES,
        _ => &slides::EXPERTS,
    };
    let is_own_bound = |claim: &&OnGames| {
        let statement = claim.words();
        claim.learner().name() == learner.name()
            && statement.expected() == Verdict::Holds
            && !statement.is_step
    };
    let forms = part.iter().flat_map(|slide| slide.entry.variants());
    registered.claims.extend(forms.filter(is_own_bound).cloned());
    registered
}

/// Every built-in learner, with the claims that a run of it is judged by.
pub fn learners() -> impl Iterator<Item = &'static Registered> {
    static IN_RUST: LazyLock<Vec<Registered>> =
        LazyLock::new(|| NATIVES.iter().map(with_claims).collect());
    static IN_FILES: LazyLock<Vec<Registered>> = LazyLock::new(|| files::registered().collect());
    // The files are read only once a search has passed the others.
    IN_RUST.iter().chain(std::iter::once_with(|| IN_FILES.iter()).flatten())
}

/// A learner that `run` takes, and the claims of the catalogue about it.
#[cfg(feature = "cli")]
pub(crate) struct Declared {
    pub(crate) declaration: &'static crate::learner::Declaration,
    pub(crate) claims: Vec<&'static dyn crate::claim::Entry>,
}

/// The [`learners`], and then those whose feedback no `Driver` gives, which play only contests.
#[cfg(feature = "cli")]
pub(crate) fn declared() -> impl Iterator<Item = Declared> {
    let driven = learners().map(|known| Declared {
        declaration: known.learner.declaration(),
        claims: super::about(known).collect(),
    });
    let others = super::games::contestants().filter(|known| learner(known.name()).is_err());
    driven.chain(others.map(|known| Declared {
        declaration: &known.declaration,
        claims: super::all().filter(|claim| claim.about().learner == known.name()).collect(),
    }))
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
