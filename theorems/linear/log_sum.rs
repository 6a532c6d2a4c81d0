use super::prelude::*;
use crate::learner::potential::Potential;

/// `log-sum`
pub struct LogSum;

impl Theorem for LogSum {
    fn statement(&self) -> Statement {
        Statement::new("log-sum", Origin::Corrected)
            .cites(sources::POTENTIALS)
            .source("Exponential potential")
            .given("Any R and η > 0, and u in the simplex, with entropy H(u)")
            .claims("Φ_η(R) ≥ R·u + H(u)/η")
            .note("The difference is the relative entropy of u to Winnow's weights, over η. A stored u is divided by its sum.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let mut case = cases::winnow(draw);
        // Any rounds may be the updates, so R is not only what Winnow can reach.
        case.mistakes = Some((0..case.rounds.len()).filter(|_| draw.one_in(2)).collect());
        case
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (eta, R, u) = (run.winnow_eta::<T>()?, run.sums()?, run.distribution()?);
        let bonus = T::int(judge.or_wrong(1, 2)) * entropy(&u) / &eta;
        let (Phi, lower) = (Exponential(eta.clone()), T::dot(&R, &u) + bonus);
        let comparison = at_most("R·u + H(u)/η ≤ Φ_η(R)", lower, Phi.value(&R));

        // The terms that are exact stay apart, so that 1 + e⁻⁴⁰⁰⁰⁰⁰ is certainly at least 1.
        let (exact, rest): (Vec<T>, Vec<T>) = Phi.weights(&R)?.into_iter().partition(T::is_exact);
        let (exact, rest, top) = (T::total(exact), T::total(rest), T::largest(&R));
        let divergence = u.iter().zip(&R).filter(|(u, _)| !u.is_zero()).map(|(u, sum)| {
            ((u.clone() * &exact + u.clone() * &rest).ln() + (top.clone() - sum) * &eta) * u
        });
        judge.check(comparison.with_slack(T::total(divergence) / &eta))
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        let uniform = |d: usize| {
            let setup = Setup::new(Algorithm::Winnow(Number::ratio(1, 2).into()), d);
            Sequence::new(setup, Vec::new())
                .against(Comparator::Weights(Vector::dense(vec![Number::ONE; d])))
        };
        [1, 2, 3, 7].map(uniform).to_vec()
    }
}

/// H(u) = −Σ uᵢ ln uᵢ.
pub(super) fn entropy<T: Real>(u: &[T]) -> T {
    -T::total(u.iter().filter(|weight| !weight.is_zero()).map(|weight| weight.ln() * weight))
}
