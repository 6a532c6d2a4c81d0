//! Long runs of a learner that feeds its own plays back.
//!
//! Its exact digits multiply in every round, and its intervals widen as fast. So its plays come
//! from three sources in turn:
//!
//! 1. an exact copy of the game, while its plays are short fractions, which settles early ties;
//! 2. the learner in the driver's own number type, while its plays are narrow;
//! 3. a copy of the game in doubles, whose plays are taken as exact numbers.
//!
//! The later sources follow the plays of the earlier ones. The first two give the learner's true
//! plays, so a run counts as rounded only from the third on. No bound gets an allowance for it.

use super::{Driver, Play};
use crate::learner::{Fault, Learner};
use crate::num::{Field, Number, Precise, Real};
use crate::setting::{Round, Setup};

/// The precision whose budget of bits decides how long fractions count as short.
const EXACT_BITS: usize = 64;
/// Rounds times size, after which even short fractions cost too much.
const EXACT_VALUES: usize = 20_000;
/// A play is narrow if its width is below this share of its size. It decides no verdict.
const NARROW: f64 = 1e-12;

/// The two copies of the game.
#[derive(Clone)]
pub(super) struct Shadows {
    exact: Option<Driver<Precise>>,
    doubles: Driver<f64>,
}

impl Shadows {
    pub(super) fn new(learner: &Learner, setup: &Setup) -> Result<Self, Fault> {
        let exact = Precise::with_bits(EXACT_BITS, || Driver::new(learner, setup, 0)).ok();
        Ok(Self { exact, doubles: Driver::new(learner, setup, 0)? })
    }

    fn exact_play(&mut self, round: &Round) -> Option<&Play<Precise>> {
        let is_affordable = |exact: &mut Driver<Precise>| {
            let is_rational = |play: &Play<Precise>| play.values().all(|v| v.to_number().is_some());
            exact.step().round() * exact.setup.size <= EXACT_VALUES
                && Precise::with_bits(EXACT_BITS, || exact.play(round).is_ok_and(is_rational))
        };
        self.exact.take_if(|exact| !is_affordable(exact));
        self.exact.as_ref()?.proposed.as_ref()
    }

    fn follow(&mut self, round: &Round, made: Play<f64>) -> Result<(), Fault> {
        let update = |exact: &mut Driver<Precise>| exact.update(round, None);
        self.exact.take_if(|exact| Precise::with_bits(EXACT_BITS, || update(exact)).is_err());
        self.doubles.update(round, Some(made))
    }
}

impl<T: Real> Driver<T> {
    pub(super) fn ask_with_shadows(&mut self, round: &Round) -> Result<Play<T>, Fault> {
        let own = self.state.is_some().then(|| self.ask(round));
        if let Some(exact) = self.shadows.as_mut().and_then(|shadows| shadows.exact_play(round)) {
            return Ok(exact.map(|value| T::of(&value.to_number().unwrap_or(Number::ZERO))));
        }
        match own {
            Some(Ok(play)) if is_narrow(&play) => Ok(play),
            Some(Err(fault @ (Fault::Invalid(_) | Fault::Illegal(_)))) => Err(fault),
            _ => self.rounded_play(round),
        }
    }

    fn rounded_play(&mut self, round: &Round) -> Result<Play<T>, Fault> {
        let t = self.step().round() + 1;
        self.state = None;
        self.rounded_from.get_or_insert(t);
        let shadows = self.shadows.as_mut().ok_or("this game is never rounded".to_owned())?;
        shadows.exact = None;
        let play = shadows.doubles.play(round)?;
        if !play.values().all(|value| value.is_finite()) {
            return Err(Fault::Invalid(format!(
                "the play of round {t} is beyond the range of doubles"
            )));
        }
        let mut play = play.map(|value| T::of(&Number::from_f64(*value).unwrap_or(Number::ZERO)));
        if let Play::Experts(play) = &mut play {
            (play.is_rounded, play.is_greedy) = (true, false);
            play.is_average &= play.prediction.is_none();
        }
        Ok(play)
    }

    pub(super) fn close_with_shadows(&mut self, round: &Round, play: Play<T>) -> Result<(), Fault> {
        let mut made = play.map(T::approx);
        match self.record(round, play) {
            // The round turns on a sign that only an exact play can tell.
            Err(Fault::Undecided(_)) if self.rounded_from.is_none() => {
                let play = self.rounded_play(round)?;
                made = play.map(T::approx);
                self.record(round, play)?;
            }
            other => other?,
        }
        match self.teach() {
            Err(Fault::Undecided(_)) => self.state = None,
            other => other?,
        }
        self.shadows.as_mut().map_or(Ok(()), |shadows| shadows.follow(round, made))
    }
}

/// Whether the enclosures of a play are still worth more than its value in doubles.
fn is_narrow<T: Field>(play: &Play<T>) -> bool {
    let is_narrow = |value: T, size: f64| {
        let (centre, reach) = (value.approx(), NARROW * size);
        let number = |double: f64| Number::from_f64(double).map(|number| T::of(&number));
        let (Some(centre), Some(reach)) = (number(centre), number(reach)) else { return false };
        (value - centre).magnitude().at_most(&reach) == Some(true)
    };
    // A sum is as wide as all its terms together.
    match play.weights() {
        Some(weights) => is_narrow(weights.total().clone(), weights.total().approx()),
        None => {
            let size = play.values().map(|value| value.approx().abs()).sum::<f64>();
            is_narrow(T::total(play.values().cloned()), size.max(1.0))
        }
    }
}
