use super::mixable_square::mixable;
use super::prelude::*;

/// `mixable-entropy`
pub struct MixableEntropy;

impl Theorem for MixableEntropy {
    fn statement(&self) -> Statement {
        Statement::new("mixable-entropy", Origin::Printed)
            .cites(sources::BOOK)
            .of_learner("greedy")
            .source("Which losses are mixable?")
            .given("The greedy forecaster with η ≤ 1, and relative entropy with advice in (0,1)")
            .claims("Each round's loss ≤ its mix loss, so Φ(Rₙ) ≤ Φ(0) and R ≤ (ln N)/η")
            .note("At η = 1 greedy is Hedge, and on bits each round is an equality of rationals.")
    }

    fn generator(&self) -> Generator {
        let greedy = |draw: &mut Draw| Algorithm::Greedy(Generator::rate_up_to(1, draw));
        Generator::new(greedy).under(&[Loss::Entropy]).up_to(60)
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        let is_one = run.eta.as_ref().is_some_and(|eta| (eta.clone() - T::one()).is_zero());
        let eta = match run.hedge_eta() {
            Ok(eta) if is_one && run.setup.loss == Loss::Entropy => eta,
            _ => run.greedy_eta(Loss::Entropy)?,
        };
        run.require_convex_loss()?;
        Stop::unless(eta.at_most(&T::one()), "relative entropy is mixable only for η ≤ 1")?;
        Ok(mixable(run, eta, move |step| gap_of_average(step).filter(|_| is_one)))
    }
}

/// The mix loss at η = 1 less the loss of the weighted average p.
///
/// With a = f/p and b = (1−f)/(1−p), which both have mean 1, it is −ln(1 − δ) for the mean δ of
/// ya + (1−y)b − aʸb¹⁻ʸ. That is an arithmetic less a geometric mean, and zero on bits.
fn gap_of_average<T: Real>(step: &Step<T>) -> Option<T> {
    let (w, p) = (step.play.averaged_weights()?, step.play.prediction.as_ref()?);
    let against = |value: &T| T::one() - value;
    let (y, not_y) = (step.y, against(step.y));
    if y.is_zero() || not_y.is_zero() {
        return Some(T::zero());
    }
    let delta = w.average_of(|i| {
        let (a, b) = (step.x[i].clone() / p, against(&step.x[i]) / against(p));
        (a.clone() * y + b.clone() * &not_y - a.pow(y) * b.pow(&not_y)).positive_part()
    });
    Some(-against(&delta).ln())
}
