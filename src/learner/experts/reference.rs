//! The forecaster that a setup names, and how its plays are rounded in long runs.
//!
//! The polynomial forecaster feeds its own loss back into its weights. Exact digits multiply in
//! every round and intervals widen as fast, so a long run plays exactly while that is cheap, and
//! then rounds each play to a double. The bounds carry what that rounding costs.

use super::{Forecaster, Game, Greedy, Tuning};
use crate::learner::Fault;
use crate::learner::potential::Polynomial;
use crate::num::{Field, Number, Precise, Real};
use crate::setting::experts::{Algorithm, Ledger, Loss, Losses, Play, Round};

/// Polynomial runs up to this length are played without rounding.
pub(crate) const UNROUNDED_ROUNDS: usize = 32;
/// The precision whose bit budget decides how long the plays of a longer run stay exact.
const EXACT_STAGE_BITS: usize = 64;

/// The textbook forecaster that a setup names, with no rounding of its own.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a, T>(pub &'a Tuning<T>);

impl<T: Real> Forecaster<T> for Reference<'_, T> {
    fn play(&self, past: &Ledger<T>, advice: Option<&[T]>) -> Result<Play<T>, Fault> {
        let Self(tuning) = self;
        let loss = tuning.setup.loss;
        let play = match &tuning.setup.algorithm {
            Algorithm::Greedy(_) => Greedy::new(tuning.rate(past)?, loss).play(past, advice)?,
            _ => Play::average(tuning.weights(past)?, advice),
        };
        match play.prediction.as_ref().filter(|_| loss == Loss::ZeroOne) {
            // A binary forecaster follows the weighted majority, and says 1 on a tie.
            Some(share) => match T::ratio(1, 2).at_most(share) {
                Some(is_one) => Ok(Play::predicting(T::int(is_one.into()))),
                None => Err(Fault::Undecided("cannot tell which bit has the majority".to_owned())),
            },
            None => Ok(play),
        }
    }
}

/// Plays a setup's forecaster through a game, round by round.
#[derive(Clone)]
pub(crate) struct Player<T> {
    pub(crate) game: Game<T>,
    stage: Stage,
    /// The first round whose play was rounded.
    pub(crate) rounded_from: Option<usize>,
}

/// Where the plays come from. The two shadow games do not depend on `T`, so every rung of the
/// ladder judges the same plays.
#[derive(Clone)]
enum Stage {
    Unrounded,
    Exact(Box<Game<Precise>>),
    Rounded(Box<Game<f64>>),
}

impl<T: Real> Player<T> {
    /// For a game of this many rounds.
    pub(crate) fn new(tuning: Tuning<T>, rounds: usize) -> Result<Self, Fault> {
        if rounds > UNROUNDED_ROUNDS { Self::rounding(tuning) } else { Ok(Self::unrounded(tuning)) }
    }

    /// One that rounds the polynomial forecaster's plays once exact ones get costly.
    pub(crate) fn rounding(tuning: Tuning<T>) -> Result<Self, Fault> {
        let stage = match tuning.p.is_some() {
            true => Stage::Exact(Box::new(Game::new(Tuning::new(&tuning.setup, tuning.horizon)?))),
            false => Stage::Unrounded,
        };
        Ok(Self { game: Game::new(tuning), stage, rounded_from: None })
    }

    /// One that never rounds, however many digits that takes.
    pub(crate) fn unrounded(tuning: Tuning<T>) -> Self {
        Self { game: Game::new(tuning), stage: Stage::Unrounded, rounded_from: None }
    }

    pub(crate) fn play(&mut self, round: &Round) -> Result<(), Fault> {
        self.game.open(round)?;
        let game = &self.game;
        let play = match (&round.prediction, &game.tuning().setup.algorithm) {
            (Some(recorded), Algorithm::Recorded) => Play::predicting(game.onto_unit(recorded)),
            _ => match self.stage.play(round)? {
                Some(play) => play.lift(),
                None => Reference(game.tuning()).play(game.ledger(), game.advice())?,
            },
        };
        let losses = game.price(&play);
        let p = game.tuning().p.as_ref().filter(|_| play.is_rounded);
        let excess = p.map(|p| polynomial_excess(p, game.ledger(), &losses));
        if play.is_rounded {
            self.rounded_from.get_or_insert(game.ledger().rounds() + 1);
        }
        self.game.close_priced(play, losses, excess);
        Ok(())
    }
}

/// A play of a shadow game, whose values are all rational.
enum ShadowPlay {
    Exact(Play<Precise>),
    Rounded(Play<f64>),
}

impl ShadowPlay {
    fn lift<T: Field>(&self) -> Play<T> {
        let lift = |number: Option<Number>| T::of(&number.unwrap_or(Number::ZERO));
        match self {
            Self::Exact(play) => play.map(|value| lift(value.to_number())),
            Self::Rounded(play) => {
                let play = play.map(|value| lift(Number::from_f64(*value)));
                Play { is_rounded: true, is_average: play.prediction.is_none(), ..play }
            }
        }
    }
}

fn values<T: Field>(play: &Play<T>) -> impl Iterator<Item = &T> {
    play.prediction.iter().chain(play.weights.iter().flat_map(|weights| weights.relative()))
}

/// Plays one round of a shadow game, if `accept` takes the play.
fn shadow<T: Real>(
    game: &mut Game<T>,
    round: &Round,
    accept: impl Fn(&T) -> bool,
) -> Result<Option<Play<T>>, Fault> {
    game.open(round)?;
    let play = Reference(game.tuning()).play(game.ledger(), game.advice()).ok();
    let play = play.filter(|play| values(play).all(&accept));
    if let Some(play) = &play {
        game.close(play.clone());
    }
    Ok(play)
}

impl Stage {
    fn play(&mut self, round: &Round) -> Result<Option<ShadowPlay>, Fault> {
        match self {
            Self::Unrounded => Ok(None),
            Self::Exact(game) => {
                let is_rational = |value: &Precise| value.to_number().is_some();
                let play =
                    Precise::with_bits(EXACT_STAGE_BITS, || shadow(game, round, is_rational));
                if let Some(play) = play? {
                    return Ok(Some(ShadowPlay::Exact(play)));
                }
                let tuning = Tuning::new(&game.tuning().setup, game.tuning().horizon)?;
                let ledger = game.ledger().map(Precise::approx);
                *self = Self::Rounded(Box::new(Game::resumed(tuning, ledger)));
                self.play(round)
            }
            Self::Rounded(game) => match shadow(game, round, |value| value.is_finite())? {
                Some(play) => Ok(Some(ShadowPlay::Rounded(play))),
                None => {
                    Err(Fault::Invalid("the losses are beyond the range of doubles".to_owned()))
                }
            },
        }
    }
}

/// At least b = max(0, ∇Φ(R)·r), which a play that misses the Blackwell condition adds to Φ.
pub(crate) fn polynomial_excess<T: Real>(p: &T, past: &Ledger<T>, losses: &Losses<T>) -> T {
    let (potential, regrets) = (Polynomial(p.clone()), past.regrets());
    let step = losses.regrets();
    match potential.gradient(&regrets) {
        Some(gradient) => T::dot(&gradient, &step).positive_part(),
        // R₊ is within rounding of zero, and Hölder's inequality gives b ≤ 2‖R₊‖ₚ‖r‖ₚ.
        None => T::int(2) * (potential.value(&regrets) * potential.squared_norm(&step)).sqrt(),
    }
}
