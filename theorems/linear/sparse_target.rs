use super::prelude::*;

/// `sparse-target`
pub struct SparseTarget;

impl Theorem for SparseTarget {
    fn statement(&self) -> Statement {
        Statement::new("sparse-target", Origin::Corrected)
            .cites(sources::SLIDES)
            .of_learner("perceptron, winnow")
            .source("Comparison for spherical potential")
            .given("x in {−1,1}^d and y = x₁. The Perceptron, or Winnow on doubled instances with |η − 1| ≤ 1/√2")
            .claims("The Perceptron has M ≤ d, and Winnow has M ≤ 4 ln(2d)")
            .note("The first is an equality on the rows of a Hadamard matrix. The second fails for a small η.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let size = draw.length(1..=64);
        let rounds = draw.length(0..=60);
        let data = if draw.one_in(3) {
            cases::hadamard(draw, size.ilog2())
        } else {
            cases::sparse_target(draw, size, rounds)
        };
        let winnow = Algorithm::Winnow(Number::ratio(draw.integer(3..=17), 10).into());
        let mut case = data.for_classifier(draw.pick(&[Algorithm::Perceptron, winnow]));
        case.setup.signed = case.setup.algorithm != Algorithm::Perceptron;
        case.setup.tie = draw.pick(&Tie::ALL);
        case.setup.passes = draw.pick(&[2, 1, 20]);
        case
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let Sequence { setup, rounds, .. } = run.case;
        let is_corner = |x: &Vector| {
            x.values().len() == setup.size
                && x.values().iter().all(|value| Label::try_from(value.clone()).is_ok())
        };
        let fits =
            !setup.intercept && rounds.iter().all(|e| is_corner(&e.x) && e.x.get(0) == e.y.into());
        Stop::unless(fits, "x must lie in {−1,1}^d, with y = x₁ and no intercept")?;
        let M = T::count(run.mistakes.len());
        let d = T::count(setup.size);
        let comparison = if setup.algorithm == Algorithm::Perceptron {
            at_most("M ≤ d", M, d)
        } else {
            let distance = (run.winnow_eta::<T>()? - T::one()).square();
            Stop::unless(setup.signed, "the instances must be doubled")?;
            Stop::unless(distance.at_most(&T::ratio(1, 2)), "η must be within 1/√2 of 1")?;
            at_most("M ≤ 4 ln(2d)", M, T::int(4) * (T::int(2) * d).ln())
        };
        judge.check(comparison.vacuous_from(T::count(run.case.horizon())))
    }
}
