use super::prelude::*;

/// `polynomial-regret`
pub struct PolynomialRegret;

impl Theorem for PolynomialRegret {
    fn statement(&self) -> Statement {
        Statement::new("polynomial-regret", Origin::Printed)
            .cites(sources::POTENTIALS)
            .of_learner("polynomial")
            .source("Polynomial potential")
            .given("The polynomial forecaster with a real p ≥ 2, and a convex loss in [0,1]")
            .claims("R ≤ √(n(p−1)N^(2/p))")
            .note("Checked at every prefix.")
    }

    fn generator(&self) -> Generator {
        Generator::new(Generator::polynomial)
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        let p = run.polynomial_p()?;
        run.require_bounded_convex_loss()?;
        let per_round = (p.clone() - T::one()) * T::count(run.setup.size).pow(&(T::int(2) / p));
        Ok(Predicate::<T>::new(move |step, judge| {
            let bound = (step.t() * &per_round + step.excess).sqrt();
            judge.check(step.regret_at_most("R ≤ √(n(p−1)N^(2/p))", bound))
        }))
    }

    fn unrounded_rounds(&self) -> usize {
        UNROUNDED_ROUNDS
    }
}
