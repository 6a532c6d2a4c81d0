//! The ladder on claims whose truth is known from algebra.

use regretcheck::claim::*;
use regretcheck::engine::Status;
use regretcheck::engine::verify::{Plan, verify};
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
    /// 1 + x ≤ 1, with the slack 0.
    ZeroSlack,
    /// 1 + x ≤ 1, with the slack (√2² − 2)₊.
    TouchingSlack,
    /// e + x ≤ e, with the slack 0.
    ExponentialSlack,
    /// ln 3 + x = ln 3, with the slack 0.
    EqualitySlack,
    /// e ≤ e + x, with a slack just below 0.
    NegativeSlack,
    /// ln(−1) ≤ 0, with the slack 1.
    NoValue,
    /// e ≤ e in round 1, and x ≤ 1 in round 2, as one inequality.
    TieThen,
    /// The same as two inequalities.
    TieBeside,
    /// e < e
    StrictTie,
    /// A value between 0 and 2 is at most 1, in round 1, and x ≤ 1 in round 2.
    WideThen,
    /// No value in rounds 1 and 2, and x ≤ 1 in round 3.
    UndefinedThen,
    /// x ≤ 1, on rounded plays.
    Rounded,
    /// 2 ≤ 1 on rounded plays, and then x ≤ 1 without rounding.
    Restarted,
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
        let (e, also_e) = (T::one().exp(), T::ratio(1, 2).exp().square());
        judge.at_round(1);
        let comparison = match self {
            Self::ZeroSlack => at_most("", T::one() + x, T::one()).with_slack(T::zero()),
            Self::TouchingSlack => {
                let slack = (T::int(2).sqrt().square() - T::int(2)).positive_part();
                at_most("", T::one() + x, T::one()).with_slack(slack)
            }
            Self::ExponentialSlack => at_most("", e + x, also_e).with_slack(T::zero()),
            Self::EqualitySlack => equal("", ln(3) + x, ln(3)).with_slack(T::zero()),
            Self::NegativeSlack => at_most("", e, also_e + &x).with_slack(-x),
            Self::NoValue => at_most("", ln(-1), T::zero()).with_slack(T::one()),
            Self::TieThen | Self::TieBeside | Self::WideThen => {
                judge.check(match self {
                    Self::TieThen => at_most("", e, also_e),
                    Self::TieBeside => at_most("another", e, also_e),
                    _ => at_most("", T::zero().hull(&T::int(2)), T::one()),
                })?;
                judge.at_round(2);
                at_most("", x, T::one())
            }
            Self::StrictTie => below("", e, also_e),
            Self::UndefinedThen => {
                for round in [1, 1, 2] {
                    judge.at_round(round);
                    judge.check(Comparison::without_value("", "0/0".into()))?;
                }
                judge.at_round(3);
                at_most("", x, T::one())
            }
            Self::Rounded => {
                judge.rounded_from(1);
                at_most("", x, T::one())
            }
            Self::Restarted => {
                judge.rounded_from(1);
                assert!(
                    judge.check(at_most("", T::int(2), T::one())).is_err() && judge.is_refuted()
                );
                judge.restart();
                at_most("", x, T::one())
            }
            Self::Exponential => at_most("", T::one().exp() + x, T::ratio(1, 2).exp().square()),
            Self::Logarithm => at_most("", ln(6) + x, ln(2) + ln(3)),
            Self::Strict => below("", ln(6) + x, ln(2) + ln(3)),
            Self::FalseSlack => at_most("", T::one() + x, T::one()).with_slack(T::one()),
            Self::Vacuous => at_most("", x, T::int(5)).vacuous_from(T::one()),
            Self::Silent => return Ok(()),
        };
        judge.check(comparison)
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

#[test]
fn a_slack_is_checked_against_the_two_sides() {
    use Known::{EqualitySlack, ExponentialSlack, TouchingSlack, ZeroSlack};
    for hair in ["1e-40", "1e-400", "1e-900"] {
        for claim in [ZeroSlack, TouchingSlack, ExponentialSlack, EqualitySlack] {
            assert_eq!(outcome(claim, hair).verdict, Verdict::Violated);
        }
        assert_eq!(outcome(Known::NegativeSlack, hair).verdict, Verdict::Holds);
    }
    let identity = outcome(ExponentialSlack, "0");
    assert_eq!((identity.verdict, identity.is_tight), (Verdict::Holds, true));
}

#[test]
fn a_slack_rescues_no_side_without_a_value() {
    let outcome = outcome(Known::NoValue, "0");
    assert_eq!((outcome.verdict, outcome.is_tie()), (Verdict::Undecided, false));
}

#[test]
fn a_tie_is_counted_apart_and_verifies_nothing() {
    let beside_a_pass = outcome(Known::TieThen, "1/2");
    assert_eq!((beside_a_pass.is_tie(), beside_a_pass.ties), (true, 1));
    assert_eq!(beside_a_pass.sides.unwrap().round, Some(1));
    assert!(outcome(Known::Exponential, "0").is_tie() && outcome(Known::TieBeside, "0").is_tie());
    for claim in [Known::StrictTie, Known::WideThen] {
        let outcome = outcome(claim, "0");
        assert_eq!((outcome.verdict, outcome.ties), (Verdict::Undecided, 0));
    }
    let only_ties = verify(&Known::TieBeside, &Plan::new(0).cases(3), &());
    assert_eq!((only_ties.tied_cases, only_ties.undecided), (3, 0));
    assert_eq!(only_ties.status(), Status::Inconclusive);
}

#[test]
fn an_open_comparison_hides_no_later_violation() {
    for claim in [Known::TieThen, Known::TieBeside, Known::WideThen] {
        for x in ["2", "1.00000000000000000000000000000000000000000000000000000000000001"] {
            let outcome = outcome(claim, x);
            assert_eq!(
                (outcome.verdict, outcome.sides.unwrap().round),
                (Verdict::Violated, Some(2))
            );
        }
    }
}

#[test]
fn rounds_without_a_value_are_counted() {
    let outcome = outcome(Known::UndefinedThen, "0");
    assert_eq!((outcome.verdict, outcome.undefined_rounds), (Verdict::Undecided, 2));
}

#[test]
fn a_violation_on_rounded_plays_counts_only_once_it_is_confirmed() {
    assert_eq!(outcome(Known::Rounded, "0").rounded_from, Some(1));
    let lead = outcome(Known::Rounded, "2");
    assert_eq!((lead.verdict, lead.is_lead()), (Verdict::Undecided, true));
    assert_eq!(outcome(Known::Restarted, "2").verdict, Verdict::Violated);
    let cleared = outcome(Known::Restarted, "0");
    assert_eq!((cleared.verdict, cleared.rounded_from), (Verdict::Holds, None));
}

#[test]
fn evidence_and_tightness_are_those_of_the_comparison_that_is_shown() {
    // The steps of this claim are exact equalities, and its bound 2 ln 2 ≤ 8(ln 2)/3 is not.
    let setup = serde_json::json!({"algorithm": "winnow", "size": 1, "eta": "1/2", "signed": true});
    let case =
        serde_json::json!({"setup": setup, "rounds": [{"x": [1], "y": 1}], "comparator": [1]});
    let outcome = crate::trial("dense-target", &case).unwrap().decide(&Scope::default());
    assert_eq!((outcome.verdict, outcome.evidence), (Verdict::Holds, Evidence::Interval));
    assert!(!outcome.is_tight && (outcome.ratio.unwrap() - 0.75).abs() < 1e-12);
}
