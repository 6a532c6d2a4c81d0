use super::mixable_square::{mixable, tuning};
use super::prelude::*;
use crate::learner::Parameter;

struct MixableEntropy;

pub(super) fn forms() -> Vec<OnGames> {
    let form =
        |learner, rates| OnGames::new(learner, MixableEntropy).tried_with(rates, &[Loss::Entropy]);
    vec![
        form(Learner::new(GreedyForecaster), rates_up_to(1)).symmetric(),
        form(Learner::new(Hedge), vec![Parameter::fixed("eta", "1")]),
    ]
}

impl Theorem for MixableEntropy {
    fn statement(&self) -> Statement {
        Statement::new("mixable-entropy", Origin::Printed)
            .cites(sources::BOOK)
            .of_learner("greedy")
            .source("Which losses are mixable?")
            .given("The greedy forecaster with η ≤ 1, and relative entropy with advice in (0,1)")
            .claims("Each round's loss ≤ its mix loss, so Φ(Rₙ) ≤ Φ(0) and R ≤ (ln N)/η")
            .formula("regret <= ln(N) / eta")
            .note("At η = 1 greedy is Hedge, and on bits each round is an equality of rationals.")
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        let eta = Tuning::<T>::new(setup)?.eta;
        let is_one = eta.is_some_and(|eta| (eta - T::one()).is_zero());
        if setup.algorithm == "hedge" && !is_one {
            return Err(Stop::OtherLearner("Hedge is the greedy forecaster only at η = 1"));
        }
        let (run, eta) = tuning::<T>(setup, Loss::Entropy)?;
        Stop::unless(eta.at_most(&T::one()), "relative entropy is mixable only for η ≤ 1")?;
        Ok(mixable(setup, run, eta, move |step| gap_of_average(step).filter(|_| is_one)))
    }
}

/// The mix loss at η = 1 less the loss of the weighted average p.
///
/// With a = f/p and b = (1−f)/(1−p), which both have mean 1, it is −ln(1 − δ) for the mean δ of
/// ya + (1−y)b − aʸb¹⁻ʸ. That is an arithmetic less a geometric mean, and zero on bits.
fn gap_of_average<T: Real>(step: &Step<T>) -> Option<T> {
    let w = step.play.averaged_weights()?;
    let p = step.play.prediction.as_ref()?;
    let against = |value: &T| T::one() - value;
    let y = step.y;
    let not_y = against(step.y);
    if y.is_zero() || not_y.is_zero() {
        return Some(T::zero());
    }
    let delta = w.average_of(|i| {
        let a = step.x[i].clone() / p;
        let b = against(&step.x[i]) / against(p);
        (a.clone() * y + b.clone() * &not_y - a.pow(y) * b.pow(&not_y)).positive_part()
    });
    Some(-against(&delta).ln())
}
