use super::Tuning;
use crate::learner::Fault;
use crate::num::{Number, Real};
use crate::setting::experts::{Ledger, Loss, Losses, Play, Range, Round};

/// One finished round, as a theorem sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a, T> {
    /// The advice on the [0, 1] scale, or under linear loss the actions' losses.
    pub x: &'a [T],
    /// The outcome on that scale; zero under linear loss.
    pub y: &'a T,
    /// The forecaster's play.
    pub play: &'a Play<T>,
    /// This round's losses.
    pub losses: &'a Losses<T>,
    /// The totals, this round included.
    pub ledger: &'a Ledger<T>,
    /// What rounded plays have added so far to the inequality that the proof sums over rounds.
    pub excess: &'a T,
    /// Whether all advice and outcomes so far lie in [0, 1], and are bits under zero-one loss.
    pub is_in_range: bool,
}

impl<T: Real> Step<'_, T> {
    /// The number of rounds so far, t.
    pub fn t(&self) -> T {
        T::count(self.ledger.rounds())
    }
}

/// The referee: it maps each round onto [0, 1], prices the play and keeps the totals.
#[derive(Clone, Debug)]
pub struct Game<T> {
    tuning: Tuning<T>,
    scale: Option<(T, T)>,
    x: Vec<T>,
    y: T,
    play: Play<T>,
    losses: Losses<T>,
    ledger: Ledger<T>,
    excess: T,
    is_in_range: bool,
}

impl<T: Real> Game<T> {
    /// Before the first round.
    pub fn new(tuning: Tuning<T>) -> Self {
        let play = Play::predicting(T::zero());
        Self {
            scale: tuning.setup.range.as_ref().map(Range::offset_and_width),
            x: Vec::new(),
            y: T::zero(),
            losses: Losses::new(&play, &[], T::clone),
            play,
            ledger: Ledger::new(tuning.setup.size),
            excess: T::zero(),
            is_in_range: true,
            tuning,
        }
    }

    /// A game that goes on from these totals.
    pub(super) fn resumed(tuning: Tuning<T>, ledger: Ledger<T>) -> Self {
        Self { ledger, ..Self::new(tuning) }
    }

    /// The parameters.
    pub fn tuning(&self) -> &Tuning<T> {
        &self.tuning
    }

    /// The totals.
    pub fn ledger(&self) -> &Ledger<T> {
        &self.ledger
    }

    /// Opens a round.
    ///
    /// # Errors
    /// If the round does not fit the setup, or relative entropy is not defined on it.
    pub fn open(&mut self, round: &Round) -> Result<(), Fault> {
        let setup = &self.tuning.setup;
        if round.x.len() != setup.size {
            return Err(Fault::Invalid(format!("a round needs {} values", setup.size)));
        }
        let mut x = std::mem::take(&mut self.x);
        x.clear();
        match self.scale {
            Some(_) => x.extend(round.x.iter().map(|value| self.onto_unit(value))),
            None => x.extend(round.x.iter().map(T::of)),
        }
        self.x = x;
        self.y = round.y.as_ref().map_or(T::zero(), |value| self.onto_unit(value));

        let (least, most) = (T::smallest(&self.x), T::largest(&self.x));
        let is_clearly_inside = least.is_positive()
            && (T::one() - &most).is_positive()
            && self.y.is_nonnegative()
            && self.y.at_most(&T::one()) == Some(true);
        let is_clearly_in_range = least.smaller(&self.y).is_nonnegative()
            && most.larger(&self.y).at_most(&T::one()) == Some(true);
        let range = setup.range.as_ref().unwrap_or(&Range::UNIT);
        let (lo, hi) = range.ends();
        let is_within = |value: &Number| lo <= value && value <= hi;
        self.is_in_range &= match setup.loss {
            Loss::ZeroOne => round.values().chain(&round.prediction).all(|v| v == lo || v == hi),
            _ => {
                (is_clearly_in_range || round.values().all(is_within))
                    && round.prediction.iter().all(is_within)
            }
        };
        let is_inside = |value: &Number| lo < value && value < hi;
        if setup.loss == Loss::Entropy
            && !(self.is_in_range
                && (is_clearly_inside || round.x.iter().all(is_inside))
                && round.prediction.iter().all(is_inside))
        {
            return Err(Fault::Invalid(format!(
                "relative entropy needs advice strictly between {lo} and {hi}, \
                 and outcomes from {lo} to {hi}"
            )));
        }
        Ok(())
    }

    /// The advice of the open round. There is none under linear loss.
    pub fn advice(&self) -> Option<&[T]> {
        (self.tuning.setup.loss != Loss::Linear).then_some(&self.x)
    }

    /// What a play would cost in the open round.
    pub fn price(&self, play: &Play<T>) -> Losses<T> {
        Losses::under(self.tuning.setup.loss, play, &self.x, &self.y)
    }

    /// Closes the open round with this play.
    pub fn close(&mut self, play: Play<T>) {
        let losses = self.price(&play);
        self.close_priced(play, losses, None);
    }

    /// The same for a play that is priced already, and whose rounding adds `excess` to the bounds.
    pub(crate) fn close_priced(&mut self, play: Play<T>, losses: Losses<T>, excess: Option<T>) {
        self.ledger.record(&losses);
        (self.play, self.losses) = (play, losses);
        if let Some(excess) = excess {
            self.excess = excess + &self.excess;
        }
    }

    /// The round that was closed last.
    pub fn step(&self) -> Step<'_, T> {
        let Self { x, y, play, losses, ledger, excess, is_in_range, .. } = self;
        Step { x, y, play, losses, ledger, excess, is_in_range: *is_in_range }
    }

    /// A value in the data's own unit, on the [0, 1] scale.
    #[inline]
    pub(crate) fn onto_unit(&self, value: &Number) -> T {
        match &self.scale {
            Some((offset, width)) => (T::of(value) - offset) / width,
            None => T::of(value),
        }
    }

    /// A value on the [0, 1] scale, in the data's own unit.
    pub(crate) fn in_own_unit(&self, value: &T) -> T {
        self.scale.iter().fold(value.clone(), |value, (offset, width)| value * width + offset)
    }
}
