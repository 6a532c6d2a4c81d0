use super::prelude::*;
use crate::learner::experts::mix_loss;
use crate::learner::potential::{Exponential, Polynomial};

struct TaylorPotential;

pub(super) fn forms() -> Vec<OnGames> {
    let form = |learner| OnGames::new(learner, TaylorPotential);
    vec![
        form(Learner::new(Hedge)).tried_with(rates_up_to(50), &Loss::CONVEX),
        form(Learner::new(PolynomialForecaster)).tried_with(exponents(), &Loss::CONVEX),
        // Greedy is no weighted average, so its bₜ is not zero.
        form(Learner::new(GreedyForecaster)).tried_with(rates_up_to(50), &[]),
    ]
}

impl Theorem for TaylorPotential {
    fn statement(&self) -> Statement {
        Statement::new("taylor-potential", Origin::Corrected)
            .cites(sources::POTENTIALS)
            .source("Proof of the potential bound")
            .given(
                "Any forecaster. Φ = ‖R₊‖ₚ² with C(r) = 2(p−1)‖r‖ₚ² and p ≥ 2, \
                 or Φ = ln(Σ exp(ηRᵢ))/η with C(r) = η max rᵢ²",
            )
            .claims("Φ(R+r) ≤ Φ(R) + ∇Φ(R)·r + C(r)/2, so Φ(Rₙ) ≤ Φ(0) + Σbₜ + ΣC(rₜ)/2")
            .note("bₜ = max(0, ∇Φ(Rₜ₋₁)·rₜ), which is 0 under blackwell.")
            .step()
    }

    fn most_rounds(&self) -> usize {
        32
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        let run = convex_game::<T>(setup)?;
        if let Some(eta) = run.eta.clone() {
            let start = run.lambda.clone() / &eta;
            return Ok(summed(setup.size, start, move |past, r| {
                let weights = run.weights(past)?;
                let gains: Vec<T> = r.iter().map(|r| -r.clone()).collect();
                let growth = -mix_loss(&weights, &eta, &gains);
                let before = Exponential(eta.clone()).value(&past.regrets());
                let largest = T::largest(&r.iter().map(T::square).collect::<Vec<_>>());
                let slope = weights.average(r);
                let half_c = largest * &eta / T::int(2);
                let slack = slope.clone() + &half_c - &growth;
                Ok(Expansion { after: growth + &before, before, slope, half_c, slack })
            }));
        }
        let p = run.p.ok_or(Stop::OtherLearner("it speaks of a fixed η"))?;
        Stop::unless(T::int(2).at_most(&p), "p must be at least 2")?;
        Ok(summed(setup.size, T::zero(), move |past, r| {
            let expansion = Expansion::polynomial(&p, past, r)?;
            if !(p.clone() - T::int(2)).is_zero() {
                return Ok(expansion);
            }
            // With a = R₊ + r and b = R + r, a coordinate's slack is a² − b₊², and a − b = (−R)₊.
            let slack = T::total(past.regrets().into_iter().zip(r).map(|(regret, r)| {
                let a = regret.positive_part() + r;
                let b = regret.clone() + r;
                let lead = (-regret).positive_part().smaller(&a.positive_part());
                (-a.clone()).positive_part().square()
                    + lead * (a.positive_part() + b.positive_part())
            }));
            Ok(Expansion { slack, ..expansion })
        }))
    }
}

/// The terms of one round's inequality.
struct Expansion<T> {
    /// Φ(R)
    before: T,
    /// Φ(R+r)
    after: T,
    /// ∇Φ(R)·r
    slope: T,
    /// C(r)/2
    half_c: T,
    /// The right side less the left.
    slack: T,
}

impl<T: Real> Expansion<T> {
    /// For Φ = ‖R₊‖ₚ², with C(r)/2 = (p − 1)‖r‖ₚ².
    fn polynomial(p: &T, past: &Ledger<T>, r: &[T]) -> Result<Self, Stop> {
        let potential = Polynomial(p.clone());
        let regrets = past.regrets();
        let unknown = || Stop::Undecided("cannot tell whether any regret is positive".to_owned());
        let slope = T::dot(&potential.gradient(&regrets).ok_or_else(unknown)?, r);
        let moved: Vec<T> = regrets.iter().zip(r).map(|(regret, r)| regret.clone() + r).collect();
        let before = potential.value(&regrets);
        let after = potential.value(&moved);
        let half_c = (p.clone() - T::one()) * potential.squared_norm(r);
        let slack = if r.iter().all(T::is_zero) {
            T::zero()
        } else {
            before.clone() + &slope + &half_c - &after
        };
        Ok(Self { before, after, slope, half_c, slack })
    }
}

/// Judges each round's expansion and their sum, from Φ(0) = `start`.
fn summed<T: Real>(
    size: usize,
    start: T,
    expand: impl Fn(&Ledger<T>, &[T]) -> Result<Expansion<T>, Stop> + Clone + Sync + 'static,
) -> Box<dyn Monitor<T>> {
    let mut past = Ledger::new(size);
    let mut bound = start;
    let mut total_slack = T::zero();
    each_round::<T>(move |step, judge| {
        let r = step.losses.regrets();
        let Expansion { before, after, slope, half_c, slack } = expand(&past, &r)?;
        let half_c = half_c / T::int(judge.or_wrong(1, 2));
        past.record(step.losses);
        bound = slope.positive_part() + &half_c + &bound;
        total_slack = (-slope.clone()).positive_part() + &slack + &total_slack;

        let label = "Φ(R+r) ≤ Φ(R) + ∇Φ(R)·r + C(r)/2";
        judge.check(
            at_most(label, after.clone(), before + slope + half_c).with_slack(slack).step(),
        )?;
        let label = "Φ(Rₙ) ≤ Φ(0) + Σbₜ + ΣC(rₜ)/2";
        judge.check(at_most(label, after, bound.clone()).with_slack(total_slack.clone()))
    })
}
