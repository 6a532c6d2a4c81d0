use super::greedy_gap::greedy_gap;
use super::prelude::*;
use crate::learner::experts::mix_loss;
use crate::learner::potential::Exponential;

struct MixableSquare;

pub(super) fn forms() -> Vec<OnGames> {
    let greedy = OnGames::new(Learner::new(GreedyForecaster), MixableSquare);
    vec![greedy.tried_with(rates_up_to(2), &[Loss::Square]).symmetric()]
}

impl Theorem for MixableSquare {
    fn statement(&self) -> Statement {
        Statement::new("mixable-square", Origin::Printed)
            .cites(sources::BOOK)
            .of_learner("greedy")
            .source("Which losses are mixable?")
            .given("The greedy forecaster with η ≤ 2, and square loss")
            .claims("Each round's loss ≤ its mix loss, so Φ(Rₙ) ≤ Φ(0) and R ≤ (ln N)/η")
            .formula("regret <= ln(N) / eta")
            .note(
                "The mix loss is G(y) = −ln(Σ wᵢ exp(−ηℓ(fᵢ,y)))/η, \
                 and greedy predicts (1 + G(0) − G(1))/2.",
            )
    }

    fn monitor<T: Real>(&self, setup: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        let (run, eta) = tuning::<T>(setup, Loss::Square)?;
        Stop::unless(eta.at_most(&T::int(2)), "square loss is mixable only for η ≤ 2")?;
        Ok(mixable(setup, run, eta, |_| None))
    }
}

/// The tuning and the fixed η of a game under this loss.
pub(super) fn tuning<T: Real>(setup: &Setup, loss: Loss) -> Result<(Tuning<T>, T), Stop> {
    if setup.expert_loss() != loss {
        return Err(Stop::OtherLearner("it speaks of another loss"));
    }
    let run = convex_game::<T>(setup)?;
    let eta =
        run.eta.clone().ok_or(Stop::NotApplicable("η must be the same in every round".into()))?;
    Ok((run, eta))
}

/// Judges the three inequalities. `known_gap` is a round's mix loss less its loss, where algebra
/// gives it in a better form than their difference.
pub(super) fn mixable<T: Real>(
    setup: &Setup,
    run: Tuning<T>,
    eta: T,
    known_gap: impl Fn(&Step<T>) -> Option<T> + Clone + Sync + 'static,
) -> Box<dyn Monitor<T>> {
    let loss = setup.expert_loss();
    let horizon = setup.rounds();
    let start = run.lambda.clone() / &eta;
    let mut past = Ledger::new(setup.size);
    let mut total_gap = Some(T::zero());
    each_round::<T>(move |step, judge| {
        let mut gap = known_gap(step);
        if judge.wants_steps() {
            require_unrounded(step)?;
            let gains: Vec<T> = step.losses.regrets().into_iter().map(|r| -r).collect();
            let direct = mix_loss(&run.weights(&past)?, &eta, &gains);
            past.record(step.losses);
            let slack = gap.get_or_insert_with(|| {
                let finer = (!direct.is_nonnegative()).then(|| greedy_gap(step, loss, &eta));
                finer.flatten().unwrap_or(direct.clone())
            });
            let own = &step.losses.own;
            let mixable = at_most("loss ≤ mix loss", own.clone(), direct + own);
            judge.check(mixable.with_slack(slack.clone()).step())?;
        }
        total_gap = total_gap.take().zip(gap).map(|(total, gap)| total + gap);
        let bound = at_most("R ≤ (ln N)/η", step.ledger.regret(), start.clone() + step.excess);
        let bound = if loss.facts().is_bounded { bound.vacuous_from(step.t()) } else { bound };
        let Some(total_gap) = &total_gap else { return judge.check(bound) };

        // The mix losses telescope, so Φ(0) − Φ(Rₙ) is the sum of the gaps.
        let above = Exponential(eta.clone()).above_largest(&step.ledger.relative_regrets());
        let potential = at_most("Φ(Rₙ) ≤ Φ(0)", step.ledger.regret() + &above, start.clone());
        // Where every round was an equality so is this, and no bound can come closer.
        let is_tight =
            step.ledger.rounds() == horizon && judge.wants_steps() && total_gap.is_zero();
        let potential = potential.with_slack(total_gap.clone());
        judge.check(if is_tight { potential } else { potential.step() })?;
        judge.check(bound.with_slack(above + total_gap + step.excess))
    })
}
