//! A contest's quantities in one number type.

use crate::claim::Stop;
use crate::claim::tail::confidence;
use crate::learner::Learner;
use crate::learner::matrix::{Exp3, Exp3Form};
use crate::num::{Expr, Real};
use crate::setting::Value;
use crate::setting::matrix::{Contest, GameError};

impl From<GameError> for Stop {
    fn from(cause: GameError) -> Self {
        Self::NotApplicable(cause.to_string())
    }
}

/// A contest's quantities, under the names that the theorems give them.
pub(crate) struct Symbols<'a, T> {
    pub(crate) contest: &'a Contest,
    pub(crate) n: T,
    /// `N`
    pub(crate) size: T,
    /// `ln N`
    pub(crate) lambda: T,
}

impl<'a, T: Real> Symbols<'a, T> {
    pub(crate) fn new(contest: &'a Contest) -> Self {
        let size = T::count(contest.actions());
        Self { contest, n: T::count(contest.horizon), lambda: size.ln(), size }
    }

    /// The same, for a contest that meets the hypotheses that all the bounds share.
    pub(crate) fn of(contest: &'a Contest) -> Result<Self, Stop> {
        Stop::unless(contest.actions() >= 2, "it needs two actions or more")?;
        Stop::unless(contest.losses.is_in_unit_range(), "the losses lie outside [0,1]")?;
        Ok(Self::new(contest))
    }

    pub(crate) fn delta(&self) -> Result<T, Stop> {
        confidence(self.contest.parameters.delta.as_ref()).map(T::of)
    }

    /// `η`, if it was given.
    pub(crate) fn eta(&self) -> Result<Option<T>, Stop> {
        self.positive(self.contest.parameters.eta.as_ref(), "η must be positive")
    }

    /// `γ`, if it was given.
    pub(crate) fn gamma(&self) -> Result<Option<T>, Stop> {
        let range = "γ must lie in (0,1]";
        let gamma = self.positive(self.contest.parameters.gamma.as_ref(), range)?;
        Stop::unless(gamma.as_ref().map_or(Some(true), |gamma| gamma.at_most(&T::one())), range)?;
        Ok(gamma)
    }

    /// The registered learner of this form, with the parameters that were given, or else its own.
    pub(crate) fn exp3(&self, form: Exp3Form) -> Result<Exp3<T>, Stop> {
        self.eta()?;
        self.gamma()?;
        let learner = Learner::new(form);
        let given = &self.contest.parameters;
        let mut setup = learner.setup(self.contest.actions());
        let formula =
            |formula: &Option<Expr>| formula.as_ref().map(|it| Value::Text(it.to_string()));
        let delta = given.delta.clone().map(Value::Number);
        let beta = given.beta.clone().map(Value::Number);
        for (name, value) in [
            ("eta", formula(&given.eta)),
            ("gamma", formula(&given.gamma)),
            ("beta", beta),
            ("delta", delta),
        ] {
            setup.parameters.extend(value.map(|value| (name.to_owned(), value)));
        }
        setup.horizon = Some(self.contest.horizon);
        Ok(form.player(&learner.with_defaults(&setup))?)
    }

    pub(crate) fn require_tuning(&self) -> Result<(), Stop> {
        let given = &self.contest.parameters;
        Stop::unless(given.eta.is_none() && given.gamma.is_none(), "it needs its own η and γ")?;
        Stop::unless(given.beta.is_none(), "it needs its own β")
    }

    /// The one budget `m`.
    pub(crate) fn budget(&self) -> Result<usize, Stop> {
        match self.contest.parameters.budgets[..] {
            [budget] if (1..=self.contest.horizon).contains(&budget) => Ok(budget),
            _ => {
                Err(Stop::NotApplicable("the budget must be from 1 to the number of rounds".into()))
            }
        }
    }

    fn positive(&self, formula: Option<&Expr>, range: &str) -> Result<Option<T>, Stop> {
        let Some(formula) = formula else { return Ok(None) };
        let lookup = |name: &str| match name {
            "n" => Some(self.n.clone()),
            "N" => Some(self.size.clone()),
            _ => None,
        };
        let value =
            formula.evaluate(&lookup).map_err(|why| Stop::NotApplicable(why.to_string()))?;
        Stop::unless(value.approx().is_finite(), range)?;
        Stop::unless(value.sign().map(std::cmp::Ordering::is_gt), range)?;
        Ok(Some(value))
    }
}
