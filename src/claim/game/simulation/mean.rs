//! Confidence limits on the mean of one comparison.
//!
//! No sample shows how much a rare draw adds to a mean. So the limits rest on a range of
//! `lhs − rhs` that is certified over all draws, and without one the mean is undecided.

use crate::claim::confidence::{Moments, sampled};
use crate::claim::game::path::why_open;
use crate::claim::{Comparison, Stop, intern};
use crate::num::{Number, Real};

/// A side counts as the same on all paths if it varies by less than this share of `lhs − rhs`.
/// That only decides how a comparison is shown.
const STEADY: f64 = 1e-6;

/// What is known of one mean.
pub(super) enum Finding<T> {
    /// The range over all draws settles it.
    Certain(Comparison<T>),
    /// Its sides are confidence limits.
    Limits(Comparison<T>),
    /// Most runs cannot be ruled on in this arithmetic, for this reason.
    Blurred(String),
    /// No simulation can settle it, for this reason.
    Hopeless(String),
}

impl<T: Real> Finding<T> {
    pub(super) fn is_true(&self) -> Option<bool> {
        match self {
            Self::Certain(comparison) | Self::Limits(comparison) => comparison.ruling().is_true,
            Self::Blurred(_) | Self::Hopeless(_) => None,
        }
    }
}

/// The rulings that more runs may bring.
pub(super) struct Prospect {
    pub(super) may_hold: bool,
    pub(super) may_fail: bool,
}

/// One comparison of one round, over the runs so far.
pub(super) struct Mean<T> {
    pub(super) round: usize,
    /// As the first run made it.
    first: Comparison<T>,
    /// The same with sides that enclose those of every path.
    enclosure: Option<Comparison<T>>,
    /// The least `lhs − rhs` on any path, and how far the greatest lies above it.
    range: Option<(T, T)>,
    /// Of the lower and the upper ends of `lhs − rhs`, each as a share of the range.
    shares: [Moments; 2],
    /// Of `lhs` and `rhs`, in doubles.
    sides: [Moments; 2],
    /// The runs on which the comparison has a ruling, less those on which it has none.
    clarity: i64,
    /// Why it has none, on the first such run.
    doubt: Option<String>,
    /// Why a side has no value, on the first such run. The mean then has none either.
    missing: Option<String>,
    pub(super) is_left_out: bool,
}

impl<T: Real> Mean<T> {
    pub(super) fn new(
        round: usize,
        first: Comparison<T>,
        enclosure: Option<Comparison<T>>,
    ) -> Self {
        let range = enclosure.as_ref().and_then(|enclosure| {
            let excess = excess(enclosure).quantity();
            let least = T::of(excess.lo()?);
            let spread = T::of((T::of(excess.hi()?) - &least).quantity().hi()?);
            spread.is_positive().then_some((least, spread))
        });
        Self {
            round,
            first,
            enclosure,
            range,
            shares: Default::default(),
            sides: Default::default(),
            clarity: 0,
            doubt: None,
            missing: None,
            is_left_out: false,
        }
    }

    /// What so many runs are likely to show. It only decides whether they are played.
    pub(super) fn prospect(&self, runs: usize, chances: usize) -> Prospect {
        let zero = |(least, spread): &(T, T)| (-least.clone() / spread).approx();
        let zero = self.range.as_ref().map_or(f64::NAN, zero);
        let [lower, upper] = &self.shares;
        let may_be_below = upper.mean() - upper.error() + upper.radius(1.0, chances, runs) < zero;
        let may_be_above = lower.mean() + lower.error() - lower.radius(1.0, chances, runs) > zero;
        let is_equation = self.first.is_equation();
        Prospect {
            may_hold: may_be_below && !is_equation,
            may_fail: may_be_above || (may_be_below && is_equation),
        }
    }

    pub(super) fn add(&mut self, comparison: &Comparison<T>) {
        self.is_left_out |= comparison.is_left_out();
        self.sides[0].add(comparison.lhs.approx());
        self.sides[1].add(comparison.rhs.approx());
        if comparison.ruling().is_true.is_some() {
            self.clarity += 1;
        } else if comparison.missing_term().is_some() {
            self.missing.get_or_insert_with(|| why_open(comparison, self.round));
        } else {
            self.clarity -= 1;
            self.doubt.get_or_insert_with(|| why_open(comparison, self.round));
        }
        if let Some((least, spread)) = &self.range {
            // As shares, the samples of a tiny or a huge range neither underflow nor overflow.
            let share = ((excess(comparison) - least) / spread).quantity();
            self.shares[0].add(share.lo().map_or(0.0, Number::to_f64).clamp(0.0, 1.0));
            self.shares[1].add(share.hi().map_or(1.0, Number::to_f64).clamp(0.0, 1.0));
        }
    }

    /// The comparison between the plain averages, if they are finite.
    pub(super) fn estimate(&self) -> Option<Comparison<T>> {
        let (lhs, rhs) = self.averages().ok()?;
        Some(with_sides(&self.first, lhs, rhs))
    }

    fn averages(&self) -> Result<(T, T), Stop> {
        Ok((sampled(self.sides[0].mean())?, sampled(self.sides[1].mean())?))
    }

    /// `chances` is the number of means and looks that share the chance of a wrong limit.
    pub(super) fn finding(&self, chances: usize) -> Result<Finding<T>, Stop> {
        let certain = self.enclosure.as_ref().filter(|all| all.ruling().is_true.is_some());
        if let Some(enclosure) = certain {
            let enclosure = enclosure.clone();
            return Ok(Finding::Certain(match self.averages() {
                Ok((lhs, rhs)) => enclosure.ratio_of(&lhs, &rhs),
                Err(_) => enclosure,
            }));
        }
        if let Some(why) = &self.missing {
            return Ok(Finding::Hopeless(why.clone()));
        }
        let limits = self.limits(chances)?;
        let is_settled = limits.as_ref().is_some_and(|limits| limits.ruling().is_true.is_some());
        Ok(match (limits, &self.doubt) {
            (Some(_), Some(why)) if !is_settled && self.clarity < 0 => {
                Finding::Blurred(why.clone())
            }
            (Some(limits), _) => Finding::Limits(limits),
            (None, Some(why)) if self.clarity < 0 => Finding::Blurred(why.clone()),
            (None, _) => Finding::Hopeless(format!(
                "no range of {} over all draws could be certified in round {}, and without one a \
                 simulation says nothing of a mean",
                self.first.label, self.round
            )),
        })
    }

    /// The comparison with confidence limits as the side that depends on the draws. If both do, it
    /// is that of their difference with 0.
    fn limits(&self, chances: usize) -> Result<Option<Comparison<T>>, Stop> {
        let (Some(enclosure), Some((least, spread))) = (&self.enclosure, &self.range) else {
            return Ok(None);
        };
        let lower: T = sampled(self.shares[0].limits(1.0, chances).0.max(0.0))?;
        let upper: T = sampled(self.shares[1].limits(1.0, chances).1.min(1.0))?;
        let excess = lower.hull(&upper) * spread + least;
        let is_steady = |side: &T| side.quantity().width() < STEADY * spread.approx();
        let lhs = enclosure.lhs.clone();
        let rhs = enclosure.rhs.clone();
        let limits = if is_steady(&rhs) {
            with_sides(enclosure, excess + &rhs, rhs)
        } else if is_steady(&lhs) {
            with_sides(enclosure, lhs.clone(), lhs - excess)
        } else {
            let mut limits = with_sides(enclosure, excess, T::zero());
            limits.label = intern(&format!("{}, less its right side", enclosure.label));
            limits
        };
        let limits = limits.vacuous_if(enclosure.is_vacuous());
        Ok(Some(match self.averages() {
            Ok((lhs, rhs)) => limits.ratio_of(&lhs, &rhs),
            Err(_) => limits,
        }))
    }
}

fn excess<T: Real>(comparison: &Comparison<T>) -> T {
    comparison.lhs.clone() - &comparison.rhs
}

/// The same relation between two other finite sides.
fn with_sides<T: Real>(comparison: &Comparison<T>, lhs: T, rhs: T) -> Comparison<T> {
    let mut other = comparison.clone().weighted(&T::one());
    other.lhs = lhs;
    other.rhs = rhs;
    other
}
