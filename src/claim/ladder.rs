//! The ladder: cheap intervals, then exact values and intervals of doubling precision.

use super::judge::Patience;
use super::outcome::Unsettled;
use super::{Case, Verdict};
use super::{Claim, Judge, Outcome, Scope};
use crate::limits::PRECISION_BITS;
use crate::num::{Interval, Precise, Real};

/// Cases up to this size climb one more rung to learn whether a tie is an exact equality.
const SMALL_CASE: usize = 400;

/// The precisions above the `f64` intervals, each with the patience that suits its place.
pub(crate) fn precisions() -> impl Iterator<Item = (usize, Patience)> {
    let (first, last) = PRECISION_BITS;
    std::iter::successors(Some(first), move |bits| (*bits < last).then(|| 2 * bits))
        .map(move |bits| (bits, if bits < last { Patience::Climbing } else { Patience::LastRung }))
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
        case.size() <= SMALL_CASE,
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

fn climb(mut outcome: Outcome, is_small: bool, precise: &dyn Fn(Patience) -> Outcome) -> Outcome {
    for (bits, patience) in precisions() {
        match outcome.unsettled {
            Unsettled::Verdict => outcome = Precise::with_bits(bits, || precise(patience)),
            Unsettled::Evidence if is_small && bits == PRECISION_BITS.0 => {
                let exact = Precise::with_bits(bits, || precise(patience));
                return if exact.verdict == Verdict::Holds { exact } else { outcome };
            }
            _ => break,
        }
    }
    outcome
}
