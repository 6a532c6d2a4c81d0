use super::prelude::*;

/// `winnow-mistakes`
pub struct WinnowMistakes;

impl Bound for WinnowMistakes {
    const INEQUALITY: &'static str = "M ≤ (D + U ln d/η)/(1 − ηUX²/2)";

    fn statement(&self) -> Statement {
        Statement::new("winnow-mistakes", Origin::Corrected)
            .cites(sources::WINNOW)
            .of_learner("winnow")
            .source("Beyond the simplex")
            .given("Winnow, and u ≥ 0 with sum U such that ηUX∞² < 2")
            .claims("M ≤ (D + U ln d/η)/(1 − ηUX∞²/2)")
            .note("For a signed u, double each instance to (x, −x), and d to 2d.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::winnow(draw)
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        let eta = run.eta()?;
        let Measures { D, U, X, d, .. } = run;
        let room = T::one() - eta.clone() * U * X.square() / T::int(2);
        Stop::unless(room.at_most(&T::zero()).map(|fails| !fails), "ηUX∞² must be below 2")?;
        Ok((U.clone() * d.ln() / eta + D) / room)
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        vec![near_tight()]
    }
}

/// A long run along the decision boundary, at about the best η for its length.
pub(super) fn near_tight() -> Sequence {
    let algorithm = Algorithm::Winnow(Number::ratio(7, 600).into());
    cases::along_the_boundary(&algorithm, 10_000, 350).for_classifier(algorithm)
}
