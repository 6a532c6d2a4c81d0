use super::prelude::*;

/// `winnow-mistakes-as-printed`
pub struct WinnowMistakesAsPrinted;

impl Bound for WinnowMistakesAsPrinted {
    const INEQUALITY: &'static str = "M ≤ (D + U ln d/η)/(1 − ηUX²/2)";

    fn statement(&self) -> Statement {
        Statement::new("winnow-mistakes-as-printed", Origin::Erratum)
            .cites(sources::WINNOW)
            .of_learner("winnow")
            .differs("It lacks the condition ηUX∞² < 2")
            .source("Exponential potential")
            .given("Winnow with any η > 0, and u ≥ 0 with sum U")
            .claims("M ≤ (D + U ln d/η)/(1 − ηUX∞²/2)")
            .note("With η = 4 and U = X∞ = 1 the right side is negative.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let (size, rounds) = (draw.between(2..=8), draw.between(1..=20));
        let eta = Number::from(draw.pick(&[4, 1, 3]));
        cases::sparse_target(draw, size, rounds).for_classifier(Algorithm::Winnow(eta.into()))
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        let (eta, Measures { D, U, X, d, .. }) = (run.eta()?, run);
        let room = T::one() - eta.clone() * U * X.square() / T::int(2);
        Stop::unless(room.sign().map(|sign| sign.is_ne()), "the right side divides by zero")?;
        Ok((U.clone() * d.ln() / eta + D) / room)
    }
}
