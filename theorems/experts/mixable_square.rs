use super::prelude::*;
use crate::learner::experts::mix_loss;
use crate::learner::potential::Exponential;

/// `mixable-square`
pub struct MixableSquare;

impl Theorem for MixableSquare {
    fn statement(&self) -> Statement {
        Statement::new("mixable-square", Origin::Printed)
            .cites(sources::BOOK)
            .of_learner("greedy")
            .source("Which losses are mixable?")
            .given("The greedy forecaster with η ≤ 2, and square loss")
            .claims("Each round's loss ≤ its mix loss, so Φ(Rₙ) ≤ Φ(0) and R ≤ (ln N)/η")
            .note(
                "The mix loss is G(y) = −ln(Σ wᵢ exp(−ηℓ(fᵢ,y)))/η, \
                 and greedy predicts (1 + G(0) − G(1))/2.",
            )
    }

    fn generator(&self) -> Generator {
        let greedy = |draw: &mut Draw| Algorithm::Greedy(Generator::rate_up_to(2, draw));
        Generator::new(greedy).under(&[Loss::Square]).up_to(150)
    }

    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop> {
        let eta = run.greedy_eta(Loss::Square)?;
        Stop::unless(eta.at_most(&T::int(2)), "square loss is mixable only for η ≤ 2")?;
        Ok(mixable(run, eta, |_| None))
    }
}

/// Judges the three inequalities. `known_gap` is a round's mix loss less its loss, where algebra
/// gives it in a better form than their difference.
pub(super) fn mixable<'a, T: Real>(
    run: &Tuning<T>,
    eta: T,
    known_gap: impl Fn(&Step<T>) -> Option<T> + Clone + Sync + 'a,
) -> Predicate<'a, T> {
    let (run, start) = (run.clone(), run.lambda.clone() / &eta);
    let (mut past, mut total_gap) = (Ledger::new(run.setup.size), Some(T::zero()));
    Predicate::<T>::new(move |step, judge| {
        let mut gap = known_gap(step);
        if judge.wants_steps() && step.ledger.rounds() > 0 {
            step.require_unrounded()?;
            let gains: Vec<T> = step.losses.regrets().into_iter().map(|r| -r).collect();
            let direct = mix_loss(&run.weights(&past)?, &eta, &gains);
            past.record(step.losses);
            let slack = gap.get_or_insert_with(|| match direct.is_nonnegative() {
                true => direct.clone(),
                false => step.greedy_gap(run.setup.loss, &eta).unwrap_or(direct.clone()),
            });
            let (own, slack) = (&step.losses.own, slack.clone());
            let mixable = at_most("loss ≤ mix loss", own.clone(), direct + own);
            judge.check(mixable.with_slack(slack).step())?;
        }
        if step.ledger.rounds() > 0 {
            total_gap = total_gap.take().zip(gap).map(|(total, gap)| total + gap);
        }
        let bound = at_most("R ≤ (ln N)/η", step.ledger.regret(), start.clone() + step.excess);
        let is_bounded = run.setup.loss != Loss::Entropy;
        let bound = if is_bounded { bound.vacuous_from(step.t()) } else { bound };
        let Some(total_gap) = &total_gap else { return judge.check(bound) };

        // The mix losses telescope, so Φ(0) − Φ(Rₙ) is the sum of the gaps.
        let above = Exponential(eta.clone()).above_largest(&step.ledger.relative_regrets());
        let potential = at_most("Φ(Rₙ) ≤ Φ(0)", step.ledger.regret() + &above, start.clone());
        // Where every round was an equality so is this, and no bound can come closer.
        let is_last = run.horizon > 0 && step.ledger.rounds() == run.horizon;
        let is_tight = is_last && judge.wants_steps() && total_gap.is_zero();
        let potential = potential.with_slack(total_gap.clone());
        judge.check(if is_tight { potential } else { potential.step() })?;
        judge.check(bound.with_slack(above + total_gap + step.excess))
    })
}
