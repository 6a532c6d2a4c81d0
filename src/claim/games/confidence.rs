//! Confidence limits from independent runs. Each is wrong with probability at most 10⁻⁶.

use crate::claim::{Judge, Stop, at_most};
use crate::num::{Field, Interval, Number, Real};

/// One over the level of every limit.
const ODDS: i64 = 1_000_000;

/// Runs in which a failure probability far below `delta` is confirmed whatever the seed.
pub(crate) fn runs_for_tail(delta: &Number) -> usize {
    (30.0 / delta.to_f64()).ceil() as usize
}

/// Runs in which the limits on a mean of this `spread` lie within about a quarter of `bound`.
#[cfg(feature = "cli")]
pub(crate) fn runs_for_mean(spread: f64, bound: f64) -> usize {
    (250.0 * spread / bound).ceil().max(400.0) as usize
}

/// The largest `c` with `P(Bin(runs, p) ≤ c) ≤ 10⁻⁶`, if there is one. Rounding can only lower it.
fn rare_count(runs: usize, p: Interval) -> Option<usize> {
    let (q, level) = (Interval::one() - p, Interval::ratio(1, ODDS));
    // The first terms of a long binomial underflow, so each is carried as its logarithm.
    let (mut log_term, mut tail) = (Interval::count(runs) * q.ln(), Interval::zero());
    let is_rare = |&count: &usize| {
        tail = tail + log_term.exp();
        log_term =
            log_term + (Interval::count(runs - count) / Interval::count(count + 1) * p / q).ln();
        tail.at_most(&level) == Some(true)
    };
    (0..runs).take_while(is_rare).last()
}

/// Confidence limits on the value that a run exceeds with probability `δ`.
///
/// They are order statistics. The upper one is within a bound exactly when the binomial
/// (Clopper–Pearson) upper limit on the probability of exceeding that bound is within `δ`, and
/// likewise the lower one. Unlike a count of failures they also show how close the bound is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quantile {
    lower: f64,
    upper: f64,
}

impl Quantile {
    pub(crate) fn new(mut samples: Vec<f64>, delta: &Number) -> Result<Self, Stop> {
        let (runs, delta) = (samples.len(), Interval::of(delta));
        let too_few = || Stop::Undecided(format!("{runs} runs are too few for this δ"));
        let failures = rare_count(runs, delta).ok_or_else(too_few)?;
        samples.iter().try_for_each(|&sample| sampled::<f64>(sample).map(drop))?;
        samples.sort_by(f64::total_cmp);
        let successes = rare_count(runs, Interval::one() - delta);
        let lower = successes.map_or(f64::MIN, |successes| samples[successes]);
        Ok(Self { lower, upper: samples[runs - 1 - failures] })
    }

    pub(crate) fn judge<T: Field>(
        self,
        label: &'static str,
        bound: T,
        is_vacuous: bool,
        judge: &mut Judge<T>,
    ) -> Result<(), Stop> {
        let comparison = at_most(label, sampled(self.upper)?, bound).vacuous_if(is_vacuous);
        judge.check_statistically(sampled(self.lower)?, comparison)
    }
}

/// The mean, variance and range of samples that arrive one by one (Welford's method).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    count: f64,
    mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
    extremes: Option<(f64, f64)>,
}

impl Moments {
    pub(crate) fn add(&mut self, sample: f64) {
        let distance = sample - self.mean;
        self.count += 1.0;
        self.mean += distance / self.count;
        self.squares += distance * (sample - self.mean);
        let (least, most) = self.extremes.unwrap_or((sample, sample));
        self.extremes = Some((least.min(sample), most.max(sample)));
    }

    pub(crate) fn mean(&self) -> f64 {
        self.mean
    }

    /// The largest sample less the least.
    pub(crate) fn range(&self) -> f64 {
        self.extremes.map_or(0.0, |(least, most)| most - least)
    }

    /// Limits on the mean of samples from an interval of length `spread`, for one of `means` means.
    ///
    /// This is the empirical Bernstein bound of Maurer and Pontil.
    pub(crate) fn limits(&self, spread: f64, means: usize) -> (f64, f64) {
        let (runs, variance) = (self.count, self.squares / (self.count - 1.0));
        let log = Real::ln(&(2.0 * means as f64 * ODDS as f64));
        let radius =
            (2.0 * variance * log / runs).sqrt() + 7.0 * spread * log / (3.0 * (runs - 1.0));
        (self.mean - radius, self.mean + radius)
    }
}

pub(crate) fn sampled<T: Field>(value: f64) -> Result<T, Stop> {
    let number = Number::from_f64(value).map(|number| T::of(&number));
    number.ok_or_else(|| Stop::Undecided("the simulation overflowed".into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::Rational;

    #[test]
    fn rare_counts_match_the_binomial_in_rationals() {
        for (runs, odds) in [(19, 2), (20, 2), (60, 2), (269, 20), (270, 20), (300, 4)] {
            let p = Rational::ratio(1, odds);
            let q = Rational::one() - &p;
            let (mut term, mut tail, mut rare) = (q.power(runs as u64), Rational::zero(), None);
            for count in 0..runs {
                tail += &term;
                if tail > Rational::ratio(1, ODDS) {
                    break;
                }
                rare = Some(count);
                term = term * Rational::count(runs - count) / Rational::count(count + 1) * &p / &q;
            }
            assert_eq!(rare_count(runs, Interval::ratio(1, odds)), rare, "{runs} runs");
        }
    }

    #[test]
    fn twenty_runs_are_the_fewest_that_bound_a_median() {
        let limits = |runs| Quantile::new((0..runs).map(f64::from).collect(), &Number::ratio(1, 2));
        assert_eq!(limits(20), Ok(Quantile { lower: 0.0, upper: 19.0 }));
        assert!(matches!(limits(19), Err(Stop::Undecided(_))));
    }

    #[test]
    fn limits_on_a_mean_allow_for_a_value_that_was_never_seen() {
        // A coin of this bias shows no head in 1,000 tosses with probability 10⁻⁶.
        let mut tosses = Moments::default();
        (0..1000).for_each(|_| tosses.add(0.0));
        let (lower, upper) = tosses.limits(1.0, 1);
        assert!(lower <= 0.0 && (0.01373..0.04).contains(&upper));
    }
}
