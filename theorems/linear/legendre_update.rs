use super::prelude::*;
use crate::claim::Mutation;
use crate::learner::linear::*;
use crate::learner::potential::Polynomial;

/// `legendre-update`
pub struct LegendreUpdate;

impl Theorem for LegendreUpdate {
    fn statement(&self) -> Statement {
        Statement::new("legendre-update", Origin::Printed)
            .cites(sources::P_NORM)
            .of_learner("p-norm, winnow")
            .source("Incremental formulation")
            .given("The p-norm Perceptron, or Winnow")
            .claims("∇½‖·‖_q² inverts ∇½‖·‖ₚ², and the incremental rules give wₜ = ∇Φ(Rₜ)")
            .note("Only exact arithmetic confirms an equality, so the cases have a whole p, or whole instances and η the logarithm of a rational.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let (size, rounds) = (draw.between(1..=4), draw.between(0..=8));
        let mut data = cases::separable(draw, (size, size), rounds, 1, true);
        data.examples.iter_mut().filter(|_| draw.one_in(3)).for_each(|e| e.y = -e.y);
        let algorithm = match draw.pick(&["ln(2)", "ln(3/2)"]).parse() {
            Ok(eta) if draw.one_in(3) => Algorithm::Winnow(eta),
            _ => Algorithm::PNorm(Number::from(draw.pick(&[3, 2, 4])).into()),
        };
        data.for_classifier(algorithm)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        if let Ok(eta) = run.winnow_eta::<T>() {
            return compare(run, judge, SumOfExponentials, eta.clone(), Positive(Exponential(eta)));
        }
        let p = Measures::<T>::of(run)?.p()?;
        let (R, Phi) = (run.sums()?, HalfSquaredNorm(p.clone()));
        for (back, sum) in Phi.dual().gradient(&Phi.gradient(&R)).into_iter().zip(R) {
            judge.check(equal("∇½‖·‖_q²(∇½‖R‖ₚ²) = R", back, sum))?;
        }
        compare(run, judge, Phi, T::one(), Mirrored(Polynomial(p)))
    }
}

/// After each mistake, both forms have the same weights in units of the largest.
fn compare<T: Real>(
    run: &Transcript,
    judge: &mut Judge<T>,
    potential: impl Legendre<T>,
    eta: T,
    link: impl Link<T>,
) -> Result<(), Stop> {
    let mut R: Vec<T> = run.dense(&Vector::default())?;
    let mut incremental = Incremental::new(potential, eta, R.len());
    let start = incremental.weights().iter().zip(link.weights(&R)?);
    start
        .into_iter()
        .try_for_each(|(w, gradient)| judge.check(equal("w₀ = ∇Φ(0)", w.clone(), gradient)))?;
    for (round, Example { x, y }) in run.updates() {
        match judge.wrong_learner() {
            Some(Mutation::WrongSign) => incremental.update(x, -*y),
            Some(_) => {}
            None => incremental.update(x, *y),
        }
        x.entries().for_each(|(i, value)| R[i] = y.times(T::of(value)) + &R[i]);
        let w = incremental.weights();
        let top = w.iter().fold(T::zero(), |top, weight| top.larger(&weight.magnitude()));
        judge.at_round(round + 1);
        for (weight, share) in w.iter().zip(link.weights(&R)?) {
            judge.check(equal("wₜ = ∇Φ(Rₜ)", weight.clone(), share * &top))?;
        }
    }
    Ok(())
}
