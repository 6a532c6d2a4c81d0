use super::rounds::{Number, Real, Setup, sources};
use crate::claim::{Claim, Draw, Judge, Origin, Statement, Stop, at_most, equal};
use crate::learner::linear::{Classifier, Measures, MistakeDriven, Norms, Tuning};
use crate::setting::linear::{Example, Label, Tie, Vector};
use crate::setting::{Game, Round, Value};

/// `dense-target`
pub(super) struct DenseTarget;

impl Claim for DenseTarget {
    /// Winnow's game.
    type Case = Game;

    fn statement(&self) -> Statement {
        Statement::new("dense-target", Origin::Explicit)
            .cites(sources::SLIDES)
            .source("Comparison for spherical potential")
            .given("xₜ = eₜ and yₜ = uₜ, for u in {−1,1}^d. Winnow on doubled instances, with ηd < 2")
            .claims("The Perceptron's bound is d, and Winnow's is at least 2d² ln(2d)")
            .note("This reverses the bounds of sparse-target and not the mistakes, which are equal. Winnow's best η is 1/d.")
    }

    fn generate(&self, draw: &mut Draw) -> Game {
        let size = draw.length(1..=40);
        let eta = Number::ratio(draw.pick(&[10, 1, 5, 11, 19]), 10 * size as i64);
        let mut setup = Setup::new("winnow", size).with("eta", eta);
        setup.signed = true;
        setup.tie = Some(draw.pick(&Tie::ALL));
        let round = |t| {
            let y = draw.pick(&[Label::Plus, Label::Minus]);
            Round::advice(Vector::rising([(t, Number::ONE)]).to_dense(size), y.into())
        };
        Game::new(setup, (0..size).map(round).collect())
    }

    fn check<T: Real>(&self, game: &Game, judge: &mut Judge<T>) -> Result<(), Stop> {
        let winnow = Setup { horizon: Some(game.horizon()), ..game.setup.clone() };
        let examples = Vec::from_iter(game.rounds.iter().filter_map(Round::example));
        let is_unit = |(t, e): (usize, &Example)| e.x.entries().eq([(t, &Number::ONE)]);
        let u = Vector::dense(examples.iter().map(|example| example.y.into()));
        let doubled = winnow.doubled(&u, true);
        let is_target = |given: &Value| given.vector(winnow.dimension()).as_ref() == Some(&doubled);
        let fits = winnow.signed
            && game.rounds.iter().all(|round| round.prediction.is_none())
            && game.chosen.get("u").is_none_or(is_target)
            && !winnow.intercept
            && winnow.size == examples.len()
            && examples.iter().enumerate().all(is_unit);
        Stop::unless(fits, "it needs each unit vector once, doubled, and the labels as u")?;
        let tuning = Tuning::new(&winnow)?;
        let eta = tuning.parameter::<T>().filter(|_| tuning.kind == MistakeDriven::Winnow);
        let eta = eta.ok_or(Stop::OtherLearner("it speaks of Winnow"))?;
        let perceptron = Setup { tie: winnow.tie, ..Setup::new("perceptron", winnow.size) };
        let d = T::count(winnow.size);

        let doubled = Value::Sparse(doubled);
        let of_winnow = Measures::<T>::of(Norms::Maximum, &winnow, &doubled, &examples)?;
        let U = &of_winnow.length;
        let room = T::one() - eta.clone() * U * of_winnow.radius().square() / T::int(2);
        Stop::unless(room.at_most(&T::zero()).map(|fails| !fails), "ηd must be below 2")?;
        let entropy = (T::int(2) * &d).ln();
        let bound = (U.clone() * &entropy / eta + &of_winnow.hinge) / room;
        let best = T::int(judge.or_wrong(2, 3)) * d.square() * entropy;
        judge.check(at_most("2d² ln(2d) ≤ Winnow's bound", best, bound))?;

        let plain = Measures::<T>::of(Norms::Euclidean, &perceptron, &Value::Sparse(u), &examples)?;
        let a = plain.radius() * &plain.length;
        let bound = a.square() + a * plain.hinge.sqrt() + &plain.hinge;
        judge.check(equal("the Perceptron's bound = d", bound, d).step())?;
        let [first, second] = [&perceptron, &winnow].map(|setup| mistakes(setup, &examples));
        judge.check(equal("the mistakes are equal", T::count(first?), T::count(second?)).step())
    }
}

fn mistakes(setup: &Setup, examples: &[Example]) -> Result<usize, Stop> {
    let mut classifier = Classifier::new(Tuning::new(setup)?);
    let mut mistakes = 0;
    for example in examples {
        mistakes += usize::from(classifier.play(&setup.example(example))? != Some(example.y));
    }
    Ok(mistakes)
}
