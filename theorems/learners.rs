//! The registry of learners. Commands, flags and documents all come from it.

use super::{Catalogue, UnknownId};
use crate::claim::Verdict;
use crate::claim::game::{OnGames, Registered};
use crate::learner::Learner;
use crate::learner::experts::{GreedyForecaster, Hedge, PolynomialForecaster};
use crate::learner::linear::MistakeDriven;
use crate::learner::matrix::Exp3Form;

/// The learners that are written in Rust. No file can state a greedy prediction or a kernel.
pub(super) fn natives() -> Vec<Learner> {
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
}

/// A learner that `run` takes, and the claims of the catalogue about it.
#[cfg(feature = "cli")]
pub(crate) struct Declared {
    pub(crate) declaration: &'static crate::learner::Declaration,
    pub(crate) claims: Vec<&'static dyn crate::claim::Entry>,
}

impl Catalogue {
    /// The learner with the true bounds of the slides that speak of it. Each checks its own tuning.
    fn with_claims(&'static self, learner: &Learner) -> Registered {
        let mut registered = Registered::new(learner.clone());
        let parts = self.parts.iter().filter(|part| part.group.setting == Some(learner.setting()));
        let is_own_bound = |claim: &&OnGames| {
            let statement = claim.words();
            claim.learner().name() == learner.name()
                && statement.expected() == Verdict::Holds
                && !statement.is_step
        };
        let forms =
            parts.flat_map(|part| self.slides_in(part)).flat_map(|slide| slide.entry.variants());
        registered.claims.extend(forms.filter(is_own_bound).cloned());
        registered
    }

    /// Every built-in learner, with the claims that a run of it is judged by.
    pub(crate) fn learners(&'static self) -> impl Iterator<Item = &'static Registered> {
        let in_rust = || self.natives.iter().map(|learner| self.with_claims(learner)).collect();
        let in_files =
            || self.read.learners_in_files.get_or_init(|| self.learners_of_files().collect());
        // The files are read only once a search has passed the others.
        self.read
            .learners_in_rust
            .get_or_init(in_rust)
            .iter()
            .chain(std::iter::once_with(in_files).flatten())
    }

    /// The learners, and then those whose feedback no `Driver` gives, which play only contests.
    #[cfg(feature = "cli")]
    pub(crate) fn declared(&'static self) -> impl Iterator<Item = Declared> {
        let driven = self.learners().map(|known| Declared {
            declaration: known.learner.declaration(),
            claims: self.about(known).collect(),
        });
        let others =
            super::games::contestants().filter(|known| self.learner(known.name()).is_err());
        driven.chain(others.map(|known| Declared {
            declaration: &known.declaration,
            claims: self.all().filter(|claim| claim.about().learner == known.name()).collect(),
        }))
    }

    /// The learner with this name, in any letter case.
    pub(crate) fn learner(&'static self, name: &str) -> Result<&'static Registered, UnknownId> {
        let wanted: String = name.trim().to_lowercase().chars().take(80).collect();
        self.learners().find(|known| known.learner.name() == wanted).ok_or_else(|| {
            UnknownId::among("learner", &wanted, self.learners().map(|known| known.learner.name()))
        })
    }
}
