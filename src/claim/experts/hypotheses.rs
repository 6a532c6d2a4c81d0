//! Hypotheses that many theorems share.

use crate::claim::{Comparison, Stop, at_most};
use crate::learner::experts::{Step, Tuning};
use crate::num::Real;
use crate::setting::experts::{Algorithm, Loss, Rate};

impl<T: Real> Tuning<T> {
    /// The η of Hedge with a fixed rate.
    ///
    /// # Errors
    /// For any other forecaster.
    pub fn hedge_eta(&self) -> Result<T, Stop> {
        let eta = self.eta.clone().filter(|_| matches!(self.setup.algorithm, Algorithm::Hedge(_)));
        eta.ok_or(Stop::OtherLearner("it speaks of Hedge with a fixed η"))
    }

    /// The η of the greedy forecaster under this loss.
    pub(crate) fn greedy_eta(&self, loss: Loss) -> Result<T, Stop> {
        if !matches!(self.setup.algorithm, Algorithm::Greedy(_)) || self.setup.loss != loss {
            return Err(Stop::OtherLearner("it speaks of the greedy forecaster under its loss"));
        }
        self.require_convex_loss()?;
        self.eta.clone().ok_or(Stop::NotApplicable("η must be the same in every round".to_owned()))
    }

    /// Requires Hedge with any rate, or the polynomial forecaster.
    pub(crate) fn require_weighted_average(&self) -> Result<(), Stop> {
        let is_met = matches!(self.setup.algorithm, Algorithm::Hedge(_) | Algorithm::Polynomial(_));
        is_met.then_some(()).ok_or(Stop::OtherLearner("it speaks of a weighted average"))
    }

    /// Requires Hedge with this rate, which `reason` names.
    ///
    /// # Errors
    /// For any other forecaster.
    pub fn require_hedge(&self, rate: Rate, reason: &'static str) -> Result<(), Stop> {
        let is_met = self.setup.algorithm == Algorithm::Hedge(rate);
        is_met.then_some(()).ok_or(Stop::OtherLearner(reason))
    }

    /// The p of the polynomial forecaster.
    ///
    /// # Errors
    /// For any other forecaster, or if p is below 2.
    pub fn polynomial_p(&self) -> Result<T, Stop> {
        let p =
            self.p.clone().ok_or(Stop::OtherLearner("it speaks of the polynomial forecaster"))?;
        Stop::unless(T::int(2).at_most(&p), "p must be at least 2").map(|()| p)
    }

    /// Requires the polynomial forecaster with p equal to this formula.
    pub(crate) fn require_p(&self, formula: &str, reason: &'static str) -> Result<(), Stop> {
        match &self.setup.algorithm {
            Algorithm::Polynomial(p) if self.is_exactly(p, formula) => Ok(()),
            _ => Err(Stop::OtherLearner(reason)),
        }
    }

    /// Requires a loss that is convex in the prediction, and at least two experts.
    ///
    /// # Errors
    /// Otherwise.
    pub fn require_convex_loss(&self) -> Result<(), Stop> {
        Stop::unless(self.setup.size >= 2, "it needs at least two experts")?;
        Stop::unless(self.setup.loss.facts().is_convex, "the loss must be convex")
    }

    /// Requires the same, with losses in [0, 1].
    ///
    /// # Errors
    /// Otherwise.
    pub fn require_bounded_convex_loss(&self) -> Result<(), Stop> {
        self.require_convex_loss()?;
        Stop::unless(self.setup.loss.facts().is_bounded, "relative entropy is not bounded by 1")
    }
}

impl<T: Real> Step<'_, T> {
    /// R ≤ `bound`, which is vacuous unless it is below the number of rounds.
    pub fn regret_at_most(&self, label: &'static str, bound: T) -> Comparison<T> {
        at_most(label, self.ledger.regret(), bound).vacuous_from(self.t())
    }

    /// Requires a play that was not rounded, as the steps of the proofs do.
    ///
    /// # Errors
    /// Otherwise.
    pub fn require_unrounded(&self) -> Result<(), Stop> {
        Stop::unless(!self.play.is_rounded, "the plays were rounded, and the step needs exact ones")
    }
}
