//! What a search is told: how long it may take, what is pinned, and which sets it chooses from.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::adversary::members::Members;
use crate::learner::Learner;
use crate::limits::SIZE;
use crate::setting::experts::Loss;
use crate::setting::{Set, Setup, Value, Values};

/// The names of each round's losses, gradient and instance.
const INPUTS: [&str; 3] = ["l", "g", "x"];

/// How long to search, and among which inputs.
#[derive(Clone, Debug)]
pub struct Hunt {
    pub(crate) seed: u64,
    pub(super) time: Option<Duration>,
    pub(crate) cases: Option<u64>,
    pub(super) size: Option<usize>,
    pub(super) rounds: usize,
    pub(crate) seeks_worst: bool,
    /// What is pinned.
    pub(super) setup: Setup,
    /// The pinned values of what a claim chooses once.
    pub(super) chosen: Values,
    /// The sets that take the place of the declared ones.
    pub(super) sets: BTreeMap<String, Set>,
    /// Whether a parameter with no set here keeps its default.
    pub(super) keeps_defaults: bool,
    /// The learner of a conjecture.
    pub(super) learner: Option<Learner>,
}

impl Hunt {
    /// The time that a search takes if it has no other limit.
    const USUAL_TIME: Duration = Duration::from_secs(10);

    /// Ten seconds among inputs of any size and up to 10⁴ rounds.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            time: None,
            cases: None,
            size: None,
            rounds: 10_000,
            seeks_worst: false,
            setup: Setup::default(),
            chosen: Values::new(),
            sets: BTreeMap::new(),
            keeps_defaults: false,
            learner: None,
        }
    }

    /// Ends after this time.
    #[must_use]
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Ends after about so many cases. Without a time limit the result then repeats exactly.
    #[must_use]
    pub fn cases(self, cases: impl Into<Option<u64>>) -> Self {
        Self { cases: cases.into(), ..self }
    }

    /// Only with so many experts or features.
    #[must_use]
    pub fn size(self, size: impl Into<Option<usize>>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// With at most so many rounds.
    #[must_use]
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds: rounds.max(1), ..self }
    }

    /// Goes on after the first counterexample, for the largest certified ratio.
    #[must_use]
    pub fn worst(self, seeks_worst: bool) -> Self {
        Self { seeks_worst, ..self }
    }

    /// Only with this value of a parameter.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.setup = self.setup.with(name, value);
        self
    }

    /// Takes a value from this set: a parameter, a value that the claim chooses once, the size `N`,
    /// or each round's `l`, `g` or `x`.
    #[must_use]
    pub fn within(mut self, name: &str, set: Set) -> Self {
        self.sets.insert(name.to_owned(), set);
        self
    }

    /// Holds a [`conjecture`](super::conjecture) against this learner.
    #[must_use]
    pub fn learner(self, learner: Learner) -> Self {
        Self { learner: Some(learner), ..self }
    }

    /// Only under this loss.
    #[must_use]
    pub fn loss(mut self, loss: impl Into<Option<Loss>>) -> Self {
        self.setup.loss = loss.into();
        self
    }

    /// Only with the parameters and options of this setup, and with these chosen values.
    #[cfg(feature = "cli")]
    pub(crate) fn pinning(self, setup: Setup, chosen: Values) -> Self {
        Self { setup: Setup { algorithm: String::new(), ..setup }, chosen, ..self }
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.time.or(self.cases.is_none().then_some(Self::USUAL_TIME))
    }

    /// Whether a name stands for the size or for each round's input, and so for no parameter.
    pub(crate) fn is_of_game(name: &str) -> bool {
        name == "N" || INPUTS.contains(&name)
    }

    /// The least and the greatest size, if they are not left to the claim.
    pub(super) fn sizes(&self) -> Option<[usize; 2]> {
        let ends = |set| Members::of(set).limits().map(|end| end.clamp(1.0, SIZE as f64));
        let of_set = self.sets.get("N").map(ends);
        let of_set = of_set
            .map(|[least, most]| [least.ceil(), most.max(least.ceil())].map(|end| end as usize));
        self.size.map(|size| [size; 2]).or(of_set)
    }

    /// The set of each round's input, if it is not left to the claim.
    pub(crate) fn inputs(&self) -> Option<&Set> {
        INPUTS.iter().find_map(|name| self.sets.get(*name))
    }
}
