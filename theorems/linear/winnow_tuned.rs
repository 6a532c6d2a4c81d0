use super::prelude::*;

/// `winnow-tuned`
pub struct WinnowTuned;

impl Bound for WinnowTuned {
    const INEQUALITY: &'static str = "M ≤ D + A + √(A² + 2AD̄)";

    fn statement(&self) -> Statement {
        Statement::new("winnow-tuned", Origin::Explicit)
            .cites(sources::WINNOW)
            .of_learner("winnow")
            .source("Beyond the simplex")
            .given("u ≥ 0 with sum U, A = U²X∞² ln d > 0, any D̄ ≥ D, and Winnow with η = 2/(UX∞²(1 + √(1 + 2D̄/A)))")
            .claims("M − D ≤ A + √(A² + 2AD̄)")
            .note("This η makes winnow-mistakes smallest at D = D̄.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::tuned_winnow(draw)
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        let D_bar = run.hinge_bound()?;
        let A = (run.U.clone() * &run.X).square() * run.d.ln();
        Ok((A.square() + T::int(2) * &A * D_bar).sqrt() + A + &run.D)
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        // With U = X∞ = 1 and d = 2, this D̄ tunes η to within 0.1% of the rate of the run.
        let algorithm = Algorithm::Winnow(Eta::Tuned(Some(Number::from(10_066))));
        let rate = Algorithm::Winnow(Number::ratio(11_666_737, 1_000_000_000).into());
        vec![cases::along_the_boundary(&rate, 10_000, 350).for_classifier(algorithm)]
    }
}
