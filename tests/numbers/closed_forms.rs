//! What `Precise` settles exactly, and that it ends quickly on what it cannot.

use std::cmp::Ordering::{Greater, Less};

use regretcheck::num::{Field, Precise, Real};

use crate::{number, value};

#[test]
fn roots_and_logarithms_clear() {
    for (formula, expected) in [
        ("ln(8) - 3*ln(2)", "0"),
        ("ln(1/2) + ln(2)", "0"),
        ("exp(ln(2) + ln(3))", "6"),
        ("exp(ln(2)/2 - 3*ln(3)/2)^2", "2/27"),
        ("exp(-2*ln(3/2))", "4/9"),
        ("(3*ln(5)) / (2*ln(5))", "3/2"),
        ("ln(sqrt(2)) / ln(2)", "1/2"),
        ("ln(3*sqrt(2)) - ln(18)/2", "0"),
        ("sqrt(2) * sqrt(8)", "4"),
        ("sqrt(18) / sqrt(2)", "3"),
        ("(sqrt(2) + sqrt(8))^2", "18"),
        ("sqrt(8) - 2*sqrt(2)", "0"),
        ("(1/sqrt(3))^2", "1/3"),
        ("sqrt(9/4) + sqrt(0) + sqrt(1)", "5/2"),
        ("4^0.5", "2"),
        ("(8/27)^(-2/3)", "9/4"),
        ("(2^(1/2) * 2^(1/3))^6", "32"),
        ("4^(1/4) - sqrt(2)", "0"),
        ("0^0 + 0^0.5 + 1^e", "2"),
        ("0 * e + ln(1)", "0"),
        ("max(1/3, 0.3, -ln(2)) + min(2, e)", "7/3"),
    ] {
        let result: Precise = value(formula);
        assert_eq!(result.to_number(), Some(number(expected)), "{formula}");
        assert_eq!(result.approx(), number(expected).to_f64(), "{formula}");
    }
}

#[test]
fn irrational_closed_forms_have_their_known_digits() {
    for (formula, digits) in [
        ("-2*sqrt(2)", "-2.8284271247461900976"),
        ("2^(1/3)", "1.2599210498948731648"),
        ("ln(1/10)/2", "-1.151292546497022842"),
        ("ln(2) + 2*ln(3)", "2.8903717578961646922"),
    ] {
        let result: Precise = value(formula);
        assert!(result.is_exact() && result.to_number().is_none(), "{formula}");
        assert_eq!(format!("{:.20}", result.quantity()), digits);
    }
    for formula in ["sqrt(2) + sqrt(3)", "ln(2) * ln(3)", "1/ln(2)", "1 + ln(2)", "2^(1/61)", "e"] {
        let result: Precise = value(formula);
        assert!(!result.is_exact(), "{formula}");
        assert!((result.approx() - value::<f64>(formula)).abs() < 1e-14, "{formula}");
    }
}

#[test]
fn precision_decides_what_is_merely_close() {
    let sign =
        |bits| Precise::with_bits(bits, || value::<Precise>("exp(1e-60) - 1 - 1e-60").sign());
    assert_eq!([sign(128), sign(512), sign(4096)], [None, Some(Greater), Some(Greater)]);
    assert_eq!(value::<Precise>("exp(1e-60) - 1").sign(), None, "the precision is restored");
    assert_eq!(value::<Precise>("ln(1 - 1e-200)").sign(), Some(Less));
}

#[test]
fn a_clone_cancels_against_itself() {
    let e = Precise::one().exp();
    assert!((e.clone() - &e).is_zero());
    assert_eq!((e.clone() / &e).to_number(), Some(number("1")));
    assert!((e.larger(&Precise::one()) * Precise::one() + Precise::zero() - &e).is_zero());
    let unknown = Precise::one().exp() - &e;
    assert_eq!(unknown.sign(), None);
    assert_eq!((unknown.clone() / &unknown).sign(), None);
    let root = unknown.magnitude().pow(&Precise::ratio(1, 3)).quantity();
    assert!(root.lo() == Some(&number("0")) && (1e-14..1e-11).contains(&root.width()));
}

#[test]
fn fractions_past_the_budget_become_intervals() {
    let power = |bits| Precise::with_bits(bits, || value::<Precise>("(2/3)^1000"));
    assert!(!power(128).is_exact() && power(1024).is_exact());
    assert!(power(128).quantity().contains(&power(1024).to_number().unwrap()));
}

#[test]
fn extreme_magnitudes_keep_their_sign_or_become_undefined() {
    for (formula, sign) in [
        ("exp(-400000)", Some(Greater)),
        ("exp(exp(-400000)) - 0.5", Some(Greater)),
        ("1 - ln(1 + exp(-1e12)) - exp(-1e-1000) / 2", Some(Greater)),
        ("exp(1e12) - 1", Some(Greater)),
        ("1 - exp(-1e12)", Some(Greater)),
        ("1 - exp(-1e300)", Some(Greater)),
        ("exp(-1e300)", None),
        ("exp(1e300)", None),
        ("exp(exp(-1e12)) - 0.5", Some(Greater)),
        ("exp(-exp(-1e12)) - 0.5", Some(Greater)),
        ("ln(exp(1e12)) - 1.000001e12", Some(Less)),
        ("ln(exp(-1e12)) + 1.000001e12", Some(Greater)),
        ("sqrt(exp(-1e12)) - sqrt(exp(1e12))", Some(Less)),
        ("max(exp(1e12), exp(-1e12)) / 3", Some(Greater)),
        ("2^1e9 - 3^1e9", Some(Less)),
        ("(2^1e9)^1e9", None),
        ("1.5^(1e18 + 0.5)", None),
        ("exp(1e18 * ln(2))", None),
        ("9^9^9^9", None),
    ] {
        for bits in [128, 1024] {
            let result: Precise = Precise::with_bits(bits, || value(formula));
            assert_eq!(result.sign(), sign, "{formula}");
            let (lo, hi) = result.quantity().to_strings();
            assert!(lo.len() + hi.len() < 60 && lo != hi, "{formula}");
            assert!(sign.is_none() || result.approx().sign().is_some(), "{formula}");
        }
    }
}

#[test]
fn the_smaller_of_two_values_that_cannot_be_told_apart_is_near_both() {
    let blurred = || Precise::ratio(1, 3).exp().ln();
    assert!(blurred().smaller(&blurred()).quantity().contains(&crate::number("1/3")));
}

/// The logarithm is refined by exponentials, so the series of atanh in fractions checks both.
#[test]
fn a_logarithm_of_many_bits_contains_the_series_and_is_as_narrow() {
    use regretcheck::num::Rational;
    let bits = 600;
    for (numerator, denominator) in [(3, 2), (2, 3), (1_000_001, 1_000_000), (5, 4)] {
        let x = Rational::ratio(numerator, denominator);
        let z = (&x - Rational::int(1)) / (&x + Rational::int(1));
        // With |z| ≤ 1/5, the terms that are left out add up to less than 2⁻⁶⁹⁰.
        let count = if denominator > 1000 { 20 } else { 150 };
        let terms = (0..count).map(|k| z.pow(2 * k + 1) * Rational::ratio(2, i64::from(2 * k + 1)));
        let series: Rational = terms.sum();
        let found =
            Precise::with_bits(bits, || Precise::ratio(numerator, denominator).ln().quantity());
        let lo = found.lo().unwrap().to_rational();
        let hi = found.hi().unwrap().to_rational();
        let rest = Rational::int(2).pow(-690);
        assert!((&series + &rest - &lo).is_positive(), "{x}");
        assert!((&hi + &rest - &series).is_positive(), "{x}");
        assert!((Rational::int(2).pow(4 - bits as i32) - (hi - lo)).is_positive(), "{x}");
    }
}
