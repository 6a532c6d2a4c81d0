use crate::adversary::experts::Generator;
use crate::claim::{Claim, Draw, Judge, Statement, Stop};
use crate::learner::experts::{Forecaster, Game, Player, Step, Tuning};
use crate::num::{Interval, Precise, Real};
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
    /// Rounding keeps the cost of long games linear. A theorem can allow it if it holds for any
    /// plays, or adds [`Step::excess`] to its bound.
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
        let tuning = Tuning::new(&case.setup, case.horizon())?;
        let predicate = self.0.predicate(&tuning)?;
        // Floats round by themselves.
        let player = match case.rounds.len() > self.0.unrounded_rounds() && !judge.is_steering() {
            true => Player::rounding(tuning)?,
            false => Player::unrounded(tuning),
        };
        judge_reference(predicate, player, case, judge)
    }

    fn as_expert_theorem(&self) -> Option<&dyn AnyTheorem> {
        Some(&self.0)
    }
}

fn judge_reference<T: Real>(
    mut predicate: Predicate<'_, T>,
    mut player: Player<T>,
    case: &Sequence,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    if case.rounds.is_empty() {
        return judge_step(&mut predicate, &player.game.step(), judge);
    }
    case.rounds.iter().try_for_each(|round| {
        player.play(round)?;
        judge_step(&mut predicate, &player.game.step(), judge)
    })
}

/// Judges any forecaster as though it were the one that the case's setup names.
///
/// # Errors
/// As [`Claim::check`], which can return this result.
pub fn judge_forecaster<T: Real>(
    theorem: &impl Theorem,
    forecaster: &dyn Forecaster<T>,
    case: &Sequence,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let mut game = Game::new(Tuning::new(&case.setup, case.horizon())?);
    let mut predicate = theorem.predicate(game.tuning())?;
    if case.rounds.is_empty() {
        return judge_step(&mut predicate, &game.step(), judge);
    }
    case.rounds.iter().try_for_each(|round| {
        game.open(round)?;
        game.close(forecaster.play(game.ledger(), game.advice())?);
        judge_step(&mut predicate, &game.step(), judge)
    })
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

    fn in_intervals(&self, run: &Tuning<Interval>) -> Result<Predicate<'_, Interval>, Stop> {
        self.predicate(run)
    }

    fn precisely(&self, run: &Tuning<Precise>) -> Result<Predicate<'_, Precise>, Stop> {
        self.predicate(run)
    }
}
