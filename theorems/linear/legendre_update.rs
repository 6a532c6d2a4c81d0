use super::rounds::*;
use crate::claim::Mutation;
use crate::learner::linear::{
    HalfSquaredNorm, Incremental, Legendre, Link, Mirrored, Positive, Scorer, SumOfExponentials,
};
use crate::learner::potential::{Exponential, Polynomial};

struct LegendreUpdate;

pub(super) fn forms() -> Vec<OnGames> {
    let form = |learner, parameter| {
        OnGames::new(Learner::new(learner), LegendreUpdate)
            .tried_with(vec![parameter], &[])
            .tried_on(Set::Whole(-1, 1).power())
    };
    vec![
        form(MistakeDriven::PNorm, Parameter::new("p", Set::Whole(2, 4)).default("3")),
        form(MistakeDriven::Winnow, Parameter::fixed("eta", "ln(2)")),
        form(MistakeDriven::Winnow, Parameter::fixed("eta", "ln(3/2)")),
    ]
}

impl Theorem for LegendreUpdate {
    fn statement(&self) -> Statement {
        Statement::new("legendre-update", Origin::Printed)
            .cites(sources::P_NORM)
            .of_learner("p-norm, winnow")
            .source("Incremental formulation")
            .given("The p-norm Perceptron, or Winnow")
            .claims("∇½‖·‖_q² inverts ∇½‖·‖ₚ², and the incremental rules give wₜ = ∇Φ(Rₜ)")
            .note("Only exact arithmetic confirms an equality, so the cases have whole instances, and a whole p or η the logarithm of a rational.")
            .step()
    }

    fn inputs(&self, _: &Setup) -> Option<Set> {
        Some(Set::Free)
    }

    /// Every round is an equality, so a longer game comes no closer.
    fn most_rounds(&self) -> usize {
        8
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        let tuning = Tuning::new(setup)?;
        let size = setup.dimension();
        match (tuning.kind, tuning.parameter::<T>()) {
            (MistakeDriven::Winnow, Some(eta)) => {
                Ok(both_forms(SumOfExponentials, eta.clone(), Positive(Exponential(eta)), size))
            }
            (MistakeDriven::PNorm, Some(p)) => {
                Stop::unless(T::int(2).at_most(&p), "p must be at least 2")?;
                Ok(both_forms(HalfSquaredNorm(p.clone()), T::one(), Mirrored(Polynomial(p)), size))
            }
            _ => Err(Stop::OtherLearner("it speaks of the p-norm Perceptron and of Winnow")),
        }
    }
}

/// Requires of both forms the same weights, in units of the largest.
fn both_forms<T: Real>(
    potential: impl Legendre<T> + Clone + Sync + 'static,
    eta: T,
    link: impl Link<T> + Clone + Sync + 'static,
    size: usize,
) -> Box<dyn Monitor<T>> {
    let mut R = vec![T::zero(); size];
    let mut incremental = Incremental::new(potential.clone(), eta.clone(), size);
    each_example::<T>(move |Example { x, y }, step, judge| {
        if step.is_mistake() {
            match judge.wrong_learner() {
                Some(Mutation::WrongSign) => incremental.update(x, -*y),
                Some(_) => {}
                None => incremental.update(x, *y),
            }
            for (i, value) in x.entries() {
                R[i] = y.times(T::of(value)) + &R[i];
            }
        }
        let scaled: Vec<T> = R.iter().map(|sum| sum.clone() * &eta).collect();
        for (back, sum) in potential.inverse(&potential.gradient(&scaled)).into_iter().zip(scaled) {
            judge.check(equal("(∇Φ)⁻¹(∇Φ(R)) = R", back, sum))?;
        }
        let w = incremental.weights();
        let top = w.iter().fold(T::zero(), |top, weight| top.larger(&weight.magnitude()));
        for (weight, share) in w.iter().zip(link.weights(&R)?) {
            judge.check(equal("wₜ = ∇Φ(Rₜ)", weight.clone(), share * &top))?;
        }
        Ok(())
    })
}
