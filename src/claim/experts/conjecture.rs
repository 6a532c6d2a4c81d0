use super::{Predicate, Theorem};
use crate::adversary::experts::Generator;
use crate::claim::{Origin, Statement, Stop, at_most};
use crate::learner::experts::Tuning;
use crate::num::{Expr, Real};
use crate::setting::experts::{Algorithm, Ledger};

/// A user's bound on the regret, as a formula of `n`, `N`, `t`, `Lstar`, and `eta` or `p`.
///
/// A forecaster that does not see n makes every prefix a game of its own, with n = t. One that does
/// is judged in its last round, or in every round if the bound speaks of t.
pub(crate) struct RegretBound(pub(crate) Expr);

impl RegretBound {
    pub(crate) const ID: &str = "conjecture";
    /// The longest game in which the polynomial forecaster's plays are not rounded.
    pub(crate) const UNROUNDED_ROUNDS: usize = 400;

    /// The variables that a bound on this forecaster may use.
    pub(crate) fn variables(forecaster: &Algorithm) -> [&'static str; 5] {
        ["n", "N", "t", "Lstar", if forecaster.rate().is_some() { "eta" } else { "p" }]
    }
}

impl Theorem for RegretBound {
    fn statement(&self) -> Statement {
        Statement::new(Self::ID, Origin::Conjecture)
    }

    fn generator(&self) -> Generator {
        Generator::new(Generator::hedge).up_to(1)
    }

    fn unrounded_rounds(&self) -> usize {
        Self::UNROUNDED_ROUNDS
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        let (Self(bound), run) = (self, run.clone());
        let sees_n = run.setup.algorithm.sees_horizon();
        let waits_for_end = sees_n && !bound.uses("t");
        let mut eta = bound.uses("eta").then(|| run.rate(&Ledger::new(1)));
        Ok(Predicate::<T>::new(move |step, judge| {
            let t = step.ledger.rounds();
            let rate = eta
                .as_mut()
                .map(|eta| std::mem::replace(eta, run.rate(step.ledger)))
                .transpose()?;
            if t == 0 || (waits_for_end && t < run.horizon) {
                return Ok(());
            }
            let value = bound.finite_value(&|name| match name {
                "n" if sees_n => Some(T::count(run.horizon)),
                "n" | "t" => Some(step.t()),
                "N" => Some(T::count(run.setup.size)),
                "Lstar" => Some(step.ledger.best_loss().positive_part()),
                "eta" => rate.clone(),
                "p" => run.p.clone(),
                _ => None,
            });
            // Where the formula has no finite value, it claims nothing.
            match value.map_err(|cause| Stop::NotApplicable(cause.to_string()))? {
                Some(value) => {
                    judge.check(at_most("R ≤ the conjectured bound", step.ledger.regret(), value))
                }
                None => {
                    judge.skip_undefined();
                    Ok(())
                }
            }
        }))
    }
}
