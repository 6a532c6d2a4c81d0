use super::prelude::*;
use crate::learner::Parameter;

struct Blackwell;

pub(super) fn forms() -> Vec<OnGames> {
    let form = |learner, parameters| {
        OnGames::new(learner, Blackwell).tried_with(parameters, &Loss::CONVEX)
    };
    let schedule = |name| vec![Parameter::fixed("schedule", name)];
    vec![
        form(Learner::new(Hedge), rates_up_to(50)),
        form(Learner::new(Hedge), schedule("anytime")),
        form(Learner::new(Hedge), schedule("small-loss")),
        form(Learner::new(PolynomialForecaster), exponents()),
    ]
}

impl Theorem for Blackwell {
    fn statement(&self) -> Statement {
        Statement::new("blackwell", Origin::Printed)
            .cites(sources::POTENTIALS)
            .of_learner("hedge, polynomial")
            .source("Blackwell condition")
            .given("A weighted average forecaster, and a loss that is convex in the prediction")
            .claims("∇Φ(Rₜ₋₁)·rₜ ≤ 0")
            .note(
                "An equality under linear loss, and under absolute loss on bits. The gradient is \
                 scaled to add up to 1, and the ratio is the loss over the experts' mean loss.",
            )
            .step()
    }

    /// Longer games of the polynomial forecaster take too many digits.
    fn most_rounds(&self) -> usize {
        16
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        let run = convex_game::<T>(setup)?;
        let loss = setup.expert_loss();
        let mut past = Ledger::new(setup.size);
        Ok(each_round::<T>(move |step, judge| {
            require_unrounded(step)?;
            let gradient = gradient(&run, &past)?;
            past.record(step.losses);
            let condition =
                at_most("∇Φ(R)·r ≤ 0", T::dot(&gradient, &step.losses.regrets()), T::zero())
                    .ratio_of(&step.losses.own, &T::dot(&gradient, &step.losses.experts));
            judge.check(match step.play.averaged_weights() {
                Some(weights) => condition.with_slack(jensen_gap(loss, weights, step)),
                None => condition,
            })
        }))
    }
}

/// ∇Φ(R), scaled to add up to 1, and uniform where it is 0.
///
/// It is computed here from the potential's formula, and shares no code with the forecasters.
fn gradient<T: Real>(run: &Tuning<T>, past: &Ledger<T>) -> Result<Vec<T>, Stop> {
    let terms: Vec<T> = match &run.p {
        Some(p) => {
            let power = |r: &T| r.positive_part().pow(&(p.clone() - T::one()));
            past.regrets().iter().map(power).collect()
        }
        // Adding one number to every Rᵢ scales the whole gradient, so L* − Lᵢ serves for Rᵢ.
        None => {
            let eta = run.rate(past)?;
            let best = past.best_loss();
            past.expert_losses().iter().map(|loss| ((best.clone() - loss) * &eta).exp()).collect()
        }
    };
    let total = T::total(terms.iter().cloned());
    let uniform = T::one() / T::count(terms.len());
    let share = |term: T| if total.is_zero() { uniform.clone() } else { term / &total };
    Ok(terms.into_iter().map(share).collect())
}

/// Σ wᵢℓ(fᵢ, y) − ℓ(Σ wᵢfᵢ, y), as a sum of terms that are not negative.
fn jensen_gap<T: Real>(loss: Loss, w: &Weights<T>, step: &Step<T>) -> T {
    let f = step.x;
    let y = step.y;
    let Some(p) = &step.play.prediction else { return T::zero() };
    match loss {
        Loss::Square => w.average_of(|i| (f[i].clone() - p).square()),
        Loss::Entropy => {
            // The terms u − 1 have mean zero, and u − 1 ≥ ln u.
            let gap = |u: T| (u.clone() - T::one() - u.ln()).positive_part();
            let against = |value: &T| T::one() - value;
            w.average_of(|i| {
                gap(f[i].clone() / p) * y + gap(against(&f[i]) / against(p)) * against(y)
            })
        }
        _ => {
            let above = w.average_of(|i| (f[i].clone() - y).positive_part());
            let below = w.average_of(|i| (y.clone() - &f[i]).positive_part());
            T::int(2) * above.smaller(&below)
        }
    }
}
