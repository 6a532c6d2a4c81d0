//! The ladder on claims whose truth is known from algebra.

use regretcheck::claim::*;
use regretcheck::num::{Number, Real};

#[derive(Clone, Copy)]
enum Known {
    /// e + x ≤ e, with e computed in two ways.
    Exponential,
    /// ln 6 + x ≤ ln 2 + ln 3
    Logarithm,
    /// ln 6 + x < ln 2 + ln 3
    Strict,
    /// 1 + x ≤ 1, with a slack that is a lie.
    FalseSlack,
    /// x ≤ 5, where 1 would be trivial.
    Vacuous,
    /// No comparison at all.
    Silent,
}

impl Claim for Known {
    type Case = Number;

    fn statement(&self) -> Statement {
        Statement::new("known", Origin::Conjecture)
    }

    fn generate(&self, draw: &mut Draw) -> Number {
        draw.unit()
    }

    fn check<T: Real>(&self, x: &Number, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (x, ln) = (T::of(x), |n| T::int(n).ln());
        judge.check(match self {
            Self::Exponential => at_most("", T::one().exp() + x, T::ratio(1, 2).exp().square()),
            Self::Logarithm => at_most("", ln(6) + x, ln(2) + ln(3)),
            Self::Strict => below("", ln(6) + x, ln(2) + ln(3)),
            Self::FalseSlack => at_most("", T::one() + x, T::one()).with_slack(T::one()),
            Self::Vacuous => at_most("", x, T::int(5)).vacuous_from(T::one()),
            Self::Silent => return Ok(()),
        })
    }
}

fn outcome(claim: Known, x: &str) -> Outcome {
    decide(&claim, &x.parse().unwrap(), &Scope::default())
}

#[test]
fn a_claim_that_is_false_by_a_hair_is_violated() {
    for claim in [Known::Exponential, Known::Logarithm, Known::FalseSlack] {
        for hair in ["1e-40", "1e-900"] {
            let outcome = outcome(claim, hair);
            assert_eq!(outcome.verdict, Verdict::Violated);
            let sides = outcome.sides.unwrap();
            assert!(sides.lhs.lo() > sides.rhs.hi());
            assert_ne!(sides.lhs.to_string(), sides.rhs.to_string());
        }
        assert_eq!(outcome(claim, "-1e-40").verdict, Verdict::Holds);
    }
}

#[test]
fn only_exact_arithmetic_confirms_an_equality() {
    let equality = outcome(Known::Logarithm, "0");
    assert_eq!((equality.verdict, equality.evidence), (Verdict::Holds, Evidence::Exact));
    assert!(equality.is_tight);
    assert_eq!(outcome(Known::Strict, "0").verdict, Verdict::Violated);
    assert_eq!(outcome(Known::Exponential, "0").verdict, Verdict::Undecided);
}

#[test]
fn a_trivial_bound_is_vacuous_and_silence_is_no_pass() {
    assert!(outcome(Known::Vacuous, "0").vacuous);
    assert!(!outcome(Known::Logarithm, "-1").vacuous);
    assert_eq!(outcome(Known::Silent, "0").verdict, Verdict::NotApplicable);
}
