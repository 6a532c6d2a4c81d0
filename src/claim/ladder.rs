//! The ladder: cheap intervals, then exact values and intervals of doubling precision.

use super::judge::Patience;
use super::outcome::Unsettled;
use super::{Case, Verdict};
use super::{Claim, Judge, Outcome, Scope};
use crate::limits::PRECISION_BITS;
use crate::num::{Interval, Precise, Real};

/// Cases up to this size climb one more rung to learn whether a tie is an exact equality.
const SMALL_CASE: usize = 400;

/// A slack is checked at this many bits over the size of the case, and at no fewer than 256.
const SLACK_WORK: usize = 8_192;

/// The precisions above the `f64` intervals, each with the patience that suits its place.
pub(crate) fn precisions() -> impl Iterator<Item = (usize, Patience)> {
    let (first, last) = PRECISION_BITS;
    let patience = move |bits| match bits {
        _ if bits == first => Patience::Climbing,
        _ if bits < last => Patience::Refining,
        _ => Patience::LastRung,
    };
    std::iter::successors(Some(first), move |bits| (*bits < last).then(|| 2 * bits))
        .map(move |bits| (bits, patience(bits)))
}

/// The certified outcome of a claim on a case. No tolerance enters it.
///
/// ```
/// use regretcheck::claim::*;
/// use regretcheck::num::{Number, Real};
///
/// struct RootOfSquare;
/// impl Claim for RootOfSquare {
///     type Case = Number;
///     fn statement(&self) -> Statement {
///         Statement::new("root-of-square", Origin::Conjecture).claims("√2·√2 + x ≤ 2")
///     }
///     fn generate(&self, draw: &mut Draw) -> Number {
///         draw.unit()
///     }
///     fn check<T: Real>(&self, x: &Number, judge: &mut Judge<T>) -> Result<(), Stop> {
///         judge.check(at_most("√2·√2 + x ≤ 2", T::int(2).sqrt().square() + T::of(x), T::int(2)))
///     }
/// }
/// let verdict = |x: &str| decide(&RootOfSquare, &x.parse().unwrap(), &Scope::default()).verdict;
/// assert_eq!(verdict("0"), Verdict::Holds);
/// assert_eq!(verdict("1e-40"), Verdict::Violated);
/// ```
pub fn decide<C: Claim + ?Sized>(claim: &C, case: &C::Case, scope: &Scope) -> Outcome {
    climb(
        attempt::<Interval, C>(claim, case, scope, Patience::Climbing),
        case.size(),
        &|patience| attempt::<Precise, C>(claim, case, scope, patience),
    )
}

/// The largest `lhs / rhs` in plain floats. It steers a search and certifies nothing.
pub fn steer<C: Claim + ?Sized>(claim: &C, case: &C::Case) -> Option<f64> {
    let mut judge = Judge::<f64>::new(&Scope::default(), Patience::Steering);
    claim.check(case, &mut judge).ok().and(judge.ratio())
}

fn attempt<T: Real, C: Claim + ?Sized>(
    claim: &C,
    case: &C::Case,
    scope: &Scope,
    patience: Patience,
) -> Outcome {
    let mut judge = Judge::<T>::new(scope, patience);
    let end = claim.check(case, &mut judge);
    judge.finish(end)
}

fn climb(mut outcome: Outcome, size: usize, precise: &dyn Fn(Patience) -> Outcome) -> Outcome {
    let slack_bits = (SLACK_WORK / size.max(1)).clamp(2 * PRECISION_BITS.0, PRECISION_BITS.1);
    for (bits, patience) in precisions() {
        let (is_first, unsettled) = (bits == PRECISION_BITS.0, outcome.unsettled);
        let is_worth_it = match unsettled {
            Unsettled::Verdict => true,
            Unsettled::Slack => 2 * bits > slack_bits,
            Unsettled::FirstRound => is_first,
            Unsettled::Evidence => is_first && size <= SMALL_CASE,
            Unsettled::Nothing | Unsettled::Tie | Unsettled::Lead => break,
        };
        if is_worth_it {
            let higher = Precise::with_bits(bits, || precise(patience));
            // A certified verdict stands against a rung that cannot tell, but not against a violation.
            let is_certified = matches!(unsettled, Unsettled::FirstRound | Unsettled::Evidence);
            if !is_certified || [outcome.verdict, Verdict::Violated].contains(&higher.verdict) {
                outcome = higher;
            }
        }
    }
    outcome
}
