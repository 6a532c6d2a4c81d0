use crate::adversary::experts::Generator;
use crate::claim::game::{Margin, confirming_leads, mutated, require_following};
use crate::claim::{Claim, Draw, Judge, Statement, Stop};
use crate::learner::experts::{Step, Tuning, driver_of, forecaster};
use crate::learner::{self, Driver};
use crate::num::{Interval, Precise, Real, Sampled};
use crate::setting::experts::Sequence;

/// Judges each round of a run as it ends. A game of no rounds gets one call, with no play.
pub struct Predicate<'a, T>(Box<dyn Fold<'a, T> + 'a>);

impl<'a, T> Predicate<'a, T> {
    /// From a closure. It can be cloned with its state, so that games can share a prefix.
    pub fn new(
        fold: impl FnMut(&Step<T>, &mut Judge<T>) -> Result<(), Stop> + Clone + Sync + 'a,
    ) -> Self {
        Self(Box::new(fold))
    }
}

impl<T> Clone for Predicate<'_, T> {
    fn clone(&self) -> Self {
        self.0.duplicate()
    }
}

trait Fold<'a, T>: FnMut(&Step<T>, &mut Judge<T>) -> Result<(), Stop> + Sync {
    fn duplicate(&self) -> Predicate<'a, T>;
}

impl<'a, T, F: FnMut(&Step<T>, &mut Judge<T>) -> Result<(), Stop> + Clone + Sync + 'a> Fold<'a, T>
    for F
{
    fn duplicate(&self) -> Predicate<'a, T> {
        Predicate::new(self.clone())
    }
}

/// A statement about every game that meets its hypotheses. [`OnRuns`] makes it a [`Claim`].
///
/// Data outside [0, 1] meets no theorem's hypotheses; the callers see to that.
pub trait Theorem: Sync {
    /// The claim in words.
    fn statement(&self) -> Statement;

    /// The games that it speaks of.
    fn generator(&self) -> Generator;

    /// Checks the hypotheses on the setup, and returns the judge of the rounds.
    ///
    /// # Errors
    /// If a hypothesis is missed.
    fn predicate<T: Real>(&self, run: &Tuning<T>) -> Result<Predicate<'_, T>, Stop>;

    /// Whether it is only a step of a proof, which `run` leaves to `verify`.
    fn is_step(&self) -> bool {
        false
    }

    /// The longest game in which the polynomial forecaster's plays must not be rounded.
    ///
    /// Rounding keeps the cost of long games linear. The bound gets no allowance for it, and a
    /// violation on rounded plays is judged again without rounding.
    fn unrounded_rounds(&self) -> usize {
        usize::MAX
    }

    /// Cases of its own, beside the generator's landmarks.
    fn hard_cases(&self) -> Vec<Sequence> {
        Vec::new()
    }
}

/// A [`Theorem`] as a [`Claim`] about the runs of the reference forecasters.
#[derive(Clone, Copy, Debug)]
pub struct OnRuns<H>(pub H);

impl<H: Theorem> Claim for OnRuns<H> {
    type Case = Sequence;

    fn statement(&self) -> Statement {
        self.0.statement()
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        self.0.generator().generate(draw)
    }

    fn landmarks(&self) -> Vec<Sequence> {
        [self.0.hard_cases(), self.0.generator().landmarks()].concat()
    }

    fn check<T: Real>(&self, case: &Sequence, judge: &mut Judge<T>) -> Result<(), Stop> {
        let predicate = self.0.predicate(&Tuning::new(&case.setup, case.horizon())?)?;
        let is_long = case.rounds.len() > self.0.unrounded_rounds();
        judge_sequence(&self.0, &predicate, is_long, case, judge)
    }

    fn as_expert_theorem(&self) -> Option<&dyn AnyTheorem> {
        Some(&self.0)
    }
}

fn judge_sequence<T: Real>(
    theorem: &dyn AnyTheorem,
    predicate: &Predicate<'_, T>,
    is_long: bool,
    case: &Sequence,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let learner = forecaster(&case.setup).map(|right| mutated(right, judge.wrong_learner()));
    confirming_leads(is_long, judge, &mut |may_round, judge| {
        let mut predicate = predicate.clone();
        let mut driver = driver_of(learner.as_ref(), &case.setup, case.horizon(), may_round)?;
        if case.rounds.is_empty() {
            return judge_round(&mut predicate, &driver, judge);
        }
        let mut margin =
            Margin::new(&driver, || theorem.in_samples(&Tuning::new(&case.setup, case.horizon())?));
        case.rounds.iter().try_for_each(|round| {
            driver.round(round)?;
            judge_round(&mut predicate, &driver, judge)?;
            margin.require(&driver, judge, judge_any_step)
        })
    })
}

/// Judges the round that the driver has just finished.
pub(crate) fn judge_round<T: Real>(
    predicate: &mut Predicate<'_, T>,
    driver: &Driver<T>,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    require_following(driver, judge)?;
    judge_any_step(predicate, &driver.step(), judge)
}

fn judge_any_step<T: Real>(
    predicate: &mut Predicate<'_, T>,
    step: &learner::Step<T>,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    match step {
        learner::Step::Experts(step) => judge_step(predicate, step, judge),
        _ => Err(Stop::OtherLearner("it speaks of a game with experts")),
    }
}

pub(crate) fn judge_step<T: Real>(
    predicate: &mut Predicate<'_, T>,
    step: &Step<T>,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    Stop::unless(step.is_in_range, "the data lies outside [0,1]")?;
    judge.in_time()?;
    judge.at_round(step.ledger.rounds());
    (predicate.0)(step, judge)
}

/// A [`Theorem`] in the two certified number types, without its own type.
pub trait AnyTheorem: Sync {
    /// The claim in words.
    fn about(&self) -> Statement;
    /// Whether it is only a step of a proof.
    fn is_only_a_step(&self) -> bool;
    /// The predicate in plain floats.
    fn in_floats(&self, _run: &Tuning<f64>) -> Result<Predicate<'_, f64>, Stop> {
        Err(Stop::Undecided("it has no form in floats".to_owned()))
    }
    /// The predicate under a model of the rounding errors.
    #[doc(hidden)]
    fn in_samples(&self, _run: &Tuning<Sampled>) -> Result<Predicate<'_, Sampled>, Stop> {
        Err(Stop::Undecided("it has no form for rounded plays".to_owned()))
    }
    /// The predicate in `f64` intervals.
    fn in_intervals(&self, run: &Tuning<Interval>) -> Result<Predicate<'_, Interval>, Stop>;
    /// The predicate in exact values and precise intervals.
    fn precisely(&self, run: &Tuning<Precise>) -> Result<Predicate<'_, Precise>, Stop>;
}

impl<H: Theorem> AnyTheorem for H {
    fn about(&self) -> Statement {
        self.statement()
    }

    fn is_only_a_step(&self) -> bool {
        self.is_step()
    }

    fn in_floats(&self, run: &Tuning<f64>) -> Result<Predicate<'_, f64>, Stop> {
        self.predicate(run)
    }

    fn in_samples(&self, run: &Tuning<Sampled>) -> Result<Predicate<'_, Sampled>, Stop> {
        self.predicate(run)
    }

    fn in_intervals(&self, run: &Tuning<Interval>) -> Result<Predicate<'_, Interval>, Stop> {
        self.predicate(run)
    }

    fn precisely(&self, run: &Tuning<Precise>) -> Result<Predicate<'_, Precise>, Stop> {
        self.predicate(run)
    }
}
