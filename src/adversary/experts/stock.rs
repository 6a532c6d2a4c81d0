use super::LowerBound;
use crate::adversary::Draw;
use crate::learner::experts::driver_for;
use crate::learner::{Driver, Fault};
use crate::num::Number;
use crate::setting::experts::{Loss, Round, Sequence, Setup};

/// A way of choosing rounds that is hard on some forecaster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Adversary {
    /// Every piece of advice and every outcome is a fair coin.
    FairCoins,
    /// The outcome is the bit farther from the prediction. Under linear loss the leader loses.
    Opposite,
    /// Two camps lose in turn, and then the first wins the last 2√n rounds.
    AlternatingThenWinner,
    /// The first expert loses for a quarter of the game, and all the others for the rest.
    DeficitThenChange,
    /// The first expert never loses, and the others lose one at a time in turn.
    Rotation,
    /// See [`LowerBound`].
    LowerBound,
    /// All experts agree.
    Unanimous,
}

impl Adversary {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::FairCoins,
        Self::Opposite,
        Self::AlternatingThenWinner,
        Self::DeficitThenChange,
        Self::Rotation,
        Self::LowerBound,
        Self::Unanimous,
    ];

    /// A game of `length` rounds against the setup's forecaster.
    pub fn against(self, setup: Setup, length: usize, draw: &mut Draw) -> Sequence {
        let (size, loss) = (setup.size, setup.loss);
        let is_adaptive = matches!(self, Self::Opposite | Self::LowerBound);
        let mut watcher = Watcher::new(&setup, length).ok().filter(|_| is_adaptive);
        let mut lower_bound = LowerBound::new(size, length);
        let streak = 2 * length.isqrt();
        let losers =
            |loses: &dyn Fn(usize) -> bool| bits(loss, (0..size).map(loses).collect(), false);
        let rounds = (0..length).map(|t| {
            let round = match self {
                Self::FairCoins => {
                    bits(loss, (0..size).map(|_| draw.one_in(2)).collect(), draw.one_in(2))
                }
                Self::Opposite | Self::LowerBound => {
                    let advice: Vec<bool> = match self {
                        Self::Opposite => (0..size).map(|i| i == t % size).collect(),
                        _ => lower_bound.advice().iter().map(|bit| !bit.is_zero()).collect(),
                    };
                    let shown = bits(loss, advice.clone(), false);
                    let belief = watcher.as_mut().map_or(0.5, |watcher| watcher.belief(&shown));
                    let outcome = match (self, Number::from_f64(belief)) {
                        (Self::LowerBound, Some(belief)) => !lower_bound.outcome(&belief).is_zero(),
                        _ => belief < 0.5,
                    };
                    bits(loss, advice, outcome)
                }
                Self::AlternatingThenWinner if t + streak >= length => losers(&|i| i > 0),
                Self::AlternatingThenWinner => losers(&|i| (i + t) % 2 == 0),
                Self::DeficitThenChange => losers(&|i| (i == 0) == (t < length / 4)),
                Self::Rotation => losers(&|i| i == 1 + t % (size.max(2) - 1)),
                Self::Unanimous => {
                    let round = Round::advice(vec![advice(loss, draw.unit()); size], draw.unit());
                    if loss == Loss::Linear { Round::losses(round.x) } else { round }
                }
            };
            if let Some(watcher) = &mut watcher {
                watcher.observe(&round);
            }
            round
        });
        let rounds = rounds.collect();
        Sequence::new(setup, rounds)
    }
}

/// A round in which the experts advise these bits. Under linear loss a wrong bit costs 1.
fn bits(loss: Loss, advised: Vec<bool>, outcome: bool) -> Round {
    let bit = |is_one: bool| Number::from(i64::from(is_one));
    match loss {
        Loss::Linear => Round::losses(advised.into_iter().map(|f| bit(f != outcome)).collect()),
        _ => {
            Round::advice(advised.into_iter().map(|f| advice(loss, bit(f))).collect(), bit(outcome))
        }
    }
}

/// A value of [0, 1] as advice. Relative entropy is infinite at the ends, so they move inward.
pub(super) fn advice(loss: Loss, value: Number) -> Number {
    match loss {
        Loss::Entropy if value.is_zero() => Number::ratio(1, 10),
        Loss::Entropy if value == Number::ONE => Number::ratio(9, 10),
        _ => value,
    }
}

/// An adaptive adversary's view of the forecaster: its own copy, in doubles.
///
/// That copy is itself a deterministic forecaster whose predictions are exact rationals.
#[derive(Clone)]
pub(crate) struct Watcher {
    driver: Driver<f64>,
}

impl Watcher {
    pub(crate) fn new(setup: &Setup, horizon: usize) -> Result<Self, Fault> {
        driver_for(setup, horizon, false).map(|driver| Self { driver })
    }

    /// The prediction on this round's advice, or under linear loss the mean of its values.
    pub(crate) fn belief(&mut self, round: &Round) -> f64 {
        let belief = self.driver.play(round).ok().and_then(|play| {
            let values = Vec::from_iter(round.x.iter().map(Number::to_f64));
            play.scalar().copied().or_else(|| Some(play.weights()?.average(&values)))
        });
        belief.filter(|belief| belief.is_finite()).map_or(0.5, |belief| belief.clamp(0.0, 1.0))
    }

    /// A round that the forecaster cannot play leaves it as it was.
    pub(crate) fn observe(&mut self, round: &Round) {
        _ = self.driver.round(round);
    }
}
