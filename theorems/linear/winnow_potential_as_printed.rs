use super::prelude::*;
use super::winnow_potential::simplex_hinge_loss;

/// `winnow-potential-as-printed`
pub struct WinnowPotentialAsPrinted;

impl Theorem for WinnowPotentialAsPrinted {
    fn statement(&self) -> Statement {
        Statement::new("winnow-potential-as-printed", Origin::Erratum)
            .cites(sources::WINNOW)
            .of_learner("winnow")
            .differs("It has ln Φ_η in place of Φ_η, which is a logarithm already")
            .source("Exponential potential")
            .given("Winnow with any η > 0, and u in the simplex")
            .claims("M − D ≤ ln Φ_η(Rₙ)")
            .note("With d = 2, η = 1 and no rounds it reads 0 ≤ ln ln 2.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let (size, rounds) = (draw.between(3..=8), draw.between(0..=8));
        cases::sparse_target(draw, size, rounds)
            .for_classifier(Algorithm::Winnow(Number::ONE.into()))
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let Phi = Exponential(run.winnow_eta::<T>()?).value(&run.sums()?);
        Stop::unless(Phi.at_most(&T::zero()).map(|fails| !fails), "Φ_η(Rₙ) has no logarithm")?;
        let gain = T::count(run.mistakes.len()) - simplex_hinge_loss::<T>(run)?;
        judge.check(at_most("M − D ≤ ln Φ_η(Rₙ)", gain, Phi.ln()))
    }
}
