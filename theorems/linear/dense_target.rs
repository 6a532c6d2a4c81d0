use super::prelude::*;
use super::{PerceptronMistakes, WinnowMistakes};

/// `dense-target`
pub struct DenseTarget;

impl Theorem for DenseTarget {
    fn statement(&self) -> Statement {
        Statement::new("dense-target", Origin::Explicit)
            .cites(sources::SLIDES)
            .source("Comparison for spherical potential")
            .given("xₜ = eₜ and yₜ = uₜ, for u in {−1,1}^d. Winnow on doubled instances, with ηd < 2")
            .claims("The Perceptron's bound is d, and Winnow's is at least 2d² ln(2d)")
            .note("This reverses the bounds of sparse-target and not the mistakes, which are equal. Winnow's best η is 1/d.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let size = draw.length(1..=40);
        let eta = Number::ratio(draw.pick(&[10, 1, 5, 11, 19]), 10 * size as i64);
        let mut case =
            cases::dense_target(draw, size).for_classifier(Algorithm::Winnow(eta.into()));
        case.setup.signed = true;
        case.setup.tie = draw.pick(&Tie::ALL);
        case
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let Sequence { setup, rounds, comparator, .. } = run.case;
        let target = Comparator::Weights(Vector::dense(rounds.iter().map(|e| e.y.into())));
        let is_unit = |(t, e): (usize, &Example)| e.x.entries().eq([(t, &Number::ONE)]);
        let fits = setup.signed
            && setup.weights() == rounds.len()
            && !setup.intercept
            && rounds.iter().enumerate().all(is_unit)
            && *comparator == Some(target);
        Stop::unless(fits, "it needs each unit vector once, doubled, and the labels as u")?;

        let mut plain = run.case.clone();
        plain.setup.algorithm = Algorithm::Perceptron;
        plain.setup.signed = false;
        plain.mistakes = None;
        let perceptron = Measures::<T>::of(&Transcript::of(&plain)?)?;
        let winnow = Measures::of(run)?;
        let d = T::count(setup.size);
        let best = T::int(judge.or_wrong(2, 3)) * d.square() * (T::int(2) * &d).ln();
        judge.check(at_most(
            "2d² ln(2d) ≤ Winnow's bound",
            best,
            WinnowMistakes.bound(&winnow)?,
        ))?;
        judge.check(
            equal("the Perceptron's bound = d", PerceptronMistakes.bound(&perceptron)?, d).step(),
        )?;
        judge.check(equal("the mistakes are equal", perceptron.M, winnow.M).step())
    }
}
