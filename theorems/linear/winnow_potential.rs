use super::prelude::*;
use crate::learner::potential::Potential;

/// `winnow-potential`
pub struct WinnowPotential;

impl Theorem for WinnowPotential {
    fn statement(&self) -> Statement {
        Statement::new("winnow-potential", Origin::Corrected)
            .cites(sources::WINNOW)
            .of_learner("winnow")
            .source("Exponential potential")
            .given("Winnow with any η > 0, and u in the simplex")
            .claims("M − D ≤ Φ_η(Rₙ) ≤ ln d/η + ηX∞²M/2")
            .note("The second is an equality until the first mistake. A stored u is divided by its sum.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let mut case = cases::winnow(draw);
        if draw.one_in(3) {
            case.setup.algorithm = Algorithm::Winnow(Number::from(draw.integer(1..=1000)).into());
        }
        case
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (eta, R, X) = (run.winnow_eta::<T>()?, run.sums::<T>()?, run.largest_coordinate::<T>());
        let (M, d, Phi) =
            (T::count(run.mistakes.len()), T::count(R.len()), Exponential(eta.clone()));
        let (gain, top) = (M.clone() - simplex_hinge_loss::<T>(run)?, T::largest(&R));
        let slack = top.clone() - &gain + Phi.above_largest(&R);
        judge.check(at_most("M − D ≤ Φ_η(Rₙ)", gain, Phi.value(&R)).with_slack(slack))?;

        let growth = eta.clone() * X.square() * M / T::int(2);
        let slack = growth.clone() - top - (T::total(Phi.weights(&R)?) / &d).ln() / &eta;
        let upper = at_most("Φ_η(Rₙ) ≤ ln d/η + ηX∞²M/2", Phi.value(&R), d.ln() / eta + growth);
        judge.check(upper.with_slack(slack))
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        vec![super::winnow_mistakes::near_tight()]
    }
}

/// D for the comparator divided by its sum.
pub(super) fn simplex_hinge_loss<T: Real>(run: &Transcript) -> Result<T, Stop> {
    let u = run.distribution::<T>()?;
    let score = |x: &Vector| T::total(x.entries().map(|(i, value)| T::of(value) * &u[i]));
    Ok(run.hinge_loss(&run.instances.iter().map(|e| e.y.times(score(&e.x))).collect::<Vec<_>>()))
}
