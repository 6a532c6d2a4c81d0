//! Judges a claim of a file, round by round.

use std::sync::Arc;

use super::condition::{Computed, Condition};
use super::environment::Environment;
use super::graph::Input;
use super::hypotheses::{FedLosses, require};
use super::machine::Machine;
use super::native::Native;
use super::rounds::{self, put};
use super::syntax;
use super::theorem::{Compiled, Variant};
use crate::claim::game::{Draws, Monitor};
use crate::claim::{Comparison, Judge, Stop, at_most};
use crate::learner::experts::Tuning;
use crate::learner::{Definition, Step};
use crate::num::{Real, Truth, unknown};
use crate::setting::{Set, Setting, Setup, Values};

#[derive(Clone)]
pub(super) struct Watcher<T> {
    claim: Arc<Compiled>,
    variant: Arc<Variant>,
    machine: Machine<T>,
    given: Arc<Environment<T>>,
    /// The horizon, if the play depends on it. Otherwise n = t.
    horizon: Option<usize>,
    /// The schedule of a learner of the slides, and the η of the next round.
    schedule: Option<Box<(Tuning<T>, Option<T>)>>,
    fed: Option<FedLosses<T>>,
    /// Whether a total is at most t whatever the learner does.
    has_trivial_bound: bool,
    has_begun: bool,
}

impl<T: Real> Watcher<T> {
    pub(super) fn new(
        claim: Arc<Compiled>,
        setup: &Setup,
        chosen: &Values,
        inputs: &Option<Set>,
    ) -> Result<Self, Stop> {
        let (mut given, mut schedule) = (claim.environment::<T>(setup, chosen)?, None);
        let reads_rate = [Some(&claim.right), claim.wrong.as_ref()]
            .into_iter()
            .flatten()
            .any(|it| it.program.reads(Input::Rate));
        if let Some((_, own)) = reads_rate.then(|| claim.rule.native_setup(setup)).flatten() {
            let tuning = Native::tuning::<T>(&own)?;
            given.rate = Some(tuning.rate(&crate::setting::experts::Ledger::new(1))?);
            schedule = tuning.eta.is_none().then(|| Box::new((tuning, given.rate.clone())));
        }
        let setting = claim.rule.declaration.setting;
        let has_unit_losses = inputs.as_ref().is_none_or(|set| *set == setting.usual_inputs())
            && !setup.gradient
            && setup.expert_loss().facts().is_bounded;
        Ok(Self {
            machine: Machine::start(&claim.right.program, &given).map_err(Stop::NotApplicable)?,
            variant: claim.right.clone(),
            given: Arc::new(given),
            horizon: claim.rule.sees_horizon(setup).then(|| setup.rounds()),
            schedule,
            fed: claim.fed_losses(setup, inputs.as_ref()),
            has_trivial_bound: setting == Setting::Classifier
                || (setting != Setting::Convex && has_unit_losses),
            has_begun: false,
            claim,
        })
    }

    fn compute(&mut self, step: &Step<'_, T>) {
        let (program, loss) = (&self.variant.program, self.given.loss);
        let rate = self.schedule.as_ref().map_or(&self.given.rate, |schedule| &schedule.1);
        let load = |input, out: &mut [T]| match (input, step) {
            (Input::Horizon, _) => put(T::count(self.horizon.unwrap_or(step.round())), out),
            (Input::Rate, _) => rate.clone().is_some_and(|rate| put(rate, out)),
            (_, Step::Experts(step)) => rounds::of_experts(step, loss, input, out),
            (_, Step::Convex(step)) => rounds::of_convex(step, input, out),
            (_, Step::Classifier(step)) => rounds::of_classifier(step, input, out),
            (_, Step::Bandit(step)) => rounds::of_bandit(step, input, out),
        };
        if self.horizon.is_none() || self.schedule.is_some() {
            self.machine.run(&program.again, &load, program);
        }
        self.machine.run(&program.closing, &load, program);
        if let (Some(schedule), Step::Experts(step)) = (&mut self.schedule, step) {
            schedule.1 = schedule.0.rate(step.fed.ledger).ok();
        }
    }

    fn require_hypotheses(&self, step: &Step<'_, T>) -> Result<(), Stop> {
        match (&self.fed, step) {
            (Some(fed), Step::Experts(step)) => fed.require(&step.fed.losses.experts)?,
            (Some(fed), Step::Bandit(step)) => fed.require(&step.losses.experts)?,
            _ => {}
        }
        let computed = Computed(&self.machine, &self.variant.program);
        self.claim.assumptions.iter().try_for_each(|assumption| {
            let entries = (0..computed.entries(assumption))
                .map(|entry| computed.rough_truth(assumption, entry));
            require(entries.fold(Truth::True, |all, truth| all.join(truth, Truth::False)), || {
                match step.round() {
                    0 => format!("it assumes {}", assumption.text),
                    round => format!("round {round} misses the hypothesis {}", assumption.text),
                }
            })
        })
    }

    /// What one entry of a part claims, and whether that is true.
    #[inline]
    fn entry(
        &self,
        (part, bounds_a_total): &(Condition, bool),
        entry: usize,
        round: usize,
    ) -> Entry<T> {
        let computed = Computed(&self.machine, &self.variant.program);
        let selected =
            self.variant.when.as_ref().map_or(Truth::True, |when| computed.truth(when, entry));
        let truth = computed.truth(part, entry);
        match (selected, computed.comparison(part, entry)) {
            (Truth::False, _) => Entry::Skipped,
            (Truth::Undefined, _) | (Truth::True, None) => Entry::Undefined,
            (Truth::True, Some(comparison)) if *bounds_a_total && self.has_trivial_bound => {
                Entry::Claimed(comparison.vacuous_from(T::count(round)), truth)
            }
            (Truth::True, Some(comparison)) => Entry::Claimed(comparison, truth),
            // It is not known whether the entry is selected, which matters only if it may fail.
            (_, None) => Entry::Skipped,
            _ if truth == Truth::True && self.claim.draws != syntax::Draws::InTheMean => {
                Entry::Skipped
            }
            _ => Entry::Claimed(at_most(part.text, unknown(), unknown()), Truth::Unknown),
        }
    }

    fn each_entry(
        &self,
        round: usize,
        mut visit: impl FnMut(&Condition, Entry<T>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let computed = Computed(&self.machine, &self.variant.program);
        let selectors = self.variant.when.as_ref().map_or(1, |when| computed.entries(when));
        self.variant.parts.iter().try_for_each(|part| {
            (0..computed.entries(&part.0).max(selectors))
                .try_for_each(|entry| visit(&part.0, self.entry(part, entry, round)))
        })
    }

    /// Hands over the worst entry, and every other one that is not certainly true.
    fn judge_worst(&self, round: usize, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (mut worst, mut doubtful) = (None, 0);
        self.each_entry(round, |_, entry| {
            match entry {
                Entry::Skipped => {}
                Entry::Undefined => judge.skip_undefined(),
                Entry::Claimed(comparison, truth) => {
                    doubtful += usize::from(truth != Truth::True);
                    let rank =
                        (truth == Truth::False, truth == Truth::True, comparison.closeness());
                    if worst.as_ref().is_none_or(|(highest, _)| rank > *highest) {
                        worst = Some((rank, comparison));
                    }
                }
            }
            Ok(())
        })?;
        let Some(((is_false, is_true, _), worst)) = worst else { return Ok(()) };
        if is_false || is_true {
            judge.check(worst)?;
        }
        match doubtful > usize::from(is_false) {
            true => self.each_entry(round, |_, entry| match entry {
                Entry::Claimed(comparison, truth) if truth != Truth::True => {
                    judge.check(comparison)
                }
                _ => Ok(()),
            }),
            false => Ok(()),
        }
    }

    /// Hands over every entry, in the same order whatever was drawn, so that means can be taken.
    fn judge_all(&self, round: usize, judge: &mut Judge<T>) -> Result<(), Stop> {
        self.each_entry(round, |part, entry| match entry {
            Entry::Skipped => judge.check(at_most(part.text, T::zero(), T::zero())),
            Entry::Undefined => {
                judge.skip_undefined();
                Ok(())
            }
            Entry::Claimed(comparison, _) => judge.check(comparison),
        })
    }
}

enum Entry<T> {
    Skipped,
    Undefined,
    Claimed(Comparison<T>, Truth),
}

impl<T: Real> Monitor<T> for Watcher<T> {
    fn observe(&mut self, step: &Step<'_, T>, judge: &mut Judge<T>) -> Result<(), Stop> {
        if !std::mem::replace(&mut self.has_begun, true)
            && let Some(wrong) = judge.or_wrong(None, self.claim.wrong.clone())
        {
            self.machine =
                Machine::start(&wrong.program, &self.given).map_err(Stop::NotApplicable)?;
            self.variant = wrong;
        }
        self.compute(step);
        self.require_hypotheses(step)?;
        let round = step.round();
        let end = match self.claim.draws {
            _ if self.variant.is_about_the_end && self.horizon.is_some_and(|last| round < last) => {
                Ok(())
            }
            syntax::Draws::InTheMean => self.judge_all(round, judge),
            _ => self.judge_worst(round, judge),
        };
        self.machine.advance(&self.variant.program);
        end
    }

    fn draws(&self) -> Draws<T> {
        match self.claim.draws {
            syntax::Draws::EveryPath => Draws::EveryPath,
            syntax::Draws::InTheMean => Draws::InTheMean,
            syntax::Draws::WithProbability(odds) => {
                let odds = self.machine.entry(self.variant.program.slot(odds), 0);
                Draws::WithProbability(odds.cloned().unwrap_or_else(unknown))
            }
        }
    }
}
