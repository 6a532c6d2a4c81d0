//! Algebraic laws, and that every interval result contains the rational one.

use std::cmp::Ordering;

use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};
use regretcheck::num::{Field, Interval, Number, Precise, Rational, Real};

use crate::{number, value};

/// A number in any of its spellings, from subnormal to past overflow.
#[derive(Clone, Debug)]
struct Any(Number);

impl Arbitrary for Any {
    fn arbitrary(source: &mut Gen) -> Self {
        let (word, small) = (i64::arbitrary(source), i64::from(i8::arbitrary(source)));
        Self(match u8::arbitrary(source) % 7 {
            0 => Number::from(small % 3),
            1 => Number::ratio(small, 1 + word.rem_euclid(12)),
            2 => number(&format!("{}e-{}", word % 100_000, small.rem_euclid(6))),
            3 => number(&format!("{word}e{}", small % 50)),
            4 => number(&format!("{}e{}", word % 1000, 3 * small)),
            5 => Number::from_f64(f64::from_bits(word as u64)).unwrap_or(Number::ONE),
            _ => Number::from_f64(f64::arbitrary(source)).unwrap_or(Number::ZERO),
        })
    }
}

fn check(tests: u64, property: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(8, 1)).tests(tests).quickcheck(property);
}

/// Both sides of each law.
fn laws<T: Field>(a: &Number, b: &Number, c: &Number) -> Vec<[T; 2]> {
    let (a, b, c) = (|| T::of(a), || T::of(b), || T::of(c));
    let mut laws = vec![
        [a() + b(), b() + a()],
        [a() * b(), b() * a()],
        [(a() + b()) + c(), a() + (b() + c())],
        [(a() * b()) * c(), a() * (b() * c())],
        [a() * (b() - c()), a() * b() - a() * c()],
        [a() + T::zero(), a() * T::one()],
        [a() + -a(), T::zero()],
        [a().larger(&b()) + a().smaller(&b()), a() + b()],
        [a().magnitude(), a().positive_part() + (-a()).positive_part()],
        [(a() - b()).square(), (b() - a()) * (b() - a())],
        [a().power(5), a() * a() * a() * a() * a()],
        [T::dot(&[a(), b()], &[c(), c()]), T::total([a(), b()]) * c()],
        [T::largest(&[a(), b(), c()]), -T::smallest(&[-c(), -a(), -b()])],
    ];
    if b().sign().is_some_and(Ordering::is_ne) {
        laws.push([(a() - c()) / b() * b(), a() - c()]);
    }
    laws
}

fn encloses<T: Field>(result: &T, exact: &Rational) -> bool {
    result.quantity().contains(&exact.clone().into())
        && result.sign().is_none_or(|sign| Some(sign) == exact.sign())
        && (!result.is_nonnegative() || exact.is_nonnegative())
}

#[test]
fn rationals_obey_the_laws_and_both_interval_types_enclose_each_side() {
    fn property(Any(a): Any, Any(b): Any, Any(c): Any) -> bool {
        fn all_enclose<T: Field>(results: &[[T; 2]], exact: &[[Rational; 2]]) -> bool {
            let pairs = results.as_flattened().iter().zip(exact.as_flattened());
            pairs.into_iter().all(|(result, exact)| encloses(result, exact))
        }
        let exact = laws::<Rational>(&a, &b, &c);
        exact.iter().all(|[left, right]| left == right)
            && all_enclose(&laws::<Interval>(&a, &b, &c), &exact)
            // So few bits leave no room for exact fractions.
            && Precise::with_bits(4, || all_enclose(&laws::<Precise>(&a, &b, &c), &exact))
            && all_enclose(&laws::<Precise>(&a, &b, &c), &exact)
    }
    check(500, property as fn(_, _, _) -> _);
}

#[test]
fn wide_intervals_enclose_the_results_at_their_ends() {
    fn property(ends: (Any, Any, Any, Any)) -> bool {
        let [a, b, c, d] = [ends.0, ends.1, ends.2, ends.3].map(|end| end.0);
        let hull = |a: &Number, b: &Number| {
            Interval::new(Interval::of(a.min(b)).lo(), Interval::of(a.max(b)).hi())
        };
        let (x, y) = (hull(&a, &b), hull(&c, &d));
        [(&a, &c), (&a, &d), (&b, &c), (&b, &d)].iter().all(|(p, q)| {
            let (p, q) = (p.to_rational(), q.to_rational());
            encloses(&(x + y), &(&p + &q))
                && encloses(&(x - y), &(&p - &q))
                && encloses(&(x * y), &(&p * &q))
                && encloses(&x.larger(&y), &p.larger(&q))
                && encloses(&x.square(), &p.square())
                && (q.is_zero() || encloses(&(x / y), &(&p / &q)))
        })
    }
    check(1000, property as fn(_) -> _);
}

#[test]
fn functions_undo_each_other() {
    fn round_trips<T: Real>(a: &Number) -> bool {
        // A third that is only enclosed, so that the closed forms do not settle it.
        let third = T::ratio(1, 3).exp().ln();
        let x = (T::of(a) * &third * T::int(3)).magnitude();
        let results = [x.sqrt().square(), x.ln().exp(), x.exp().ln(), x.pow(&third).power(3)];
        results.iter().all(|result| encloses(result, &a.to_rational().magnitude()))
    }
    fn property(Any(a): Any) -> bool {
        round_trips::<Interval>(&a)
            && [8, 200].iter().all(|&bits| Precise::with_bits(bits, || round_trips::<Precise>(&a)))
    }
    check(300, property as fn(_) -> _);
}

#[test]
fn numbers_compare_print_and_round_as_their_rationals_do() {
    fn property(Any(a): Any, Any(b): Any) -> bool {
        let (p, q) = (a.to_rational(), b.to_rational());
        let quotient = if q.is_zero() { p.clone() } else { &p / &q };
        Some(a.cmp(&b)) == (&p - &q).sign()
            && number(&a.to_string()).to_rational() == p
            && (-&a).to_rational() == -p.clone()
            && a.is_zero() == p.is_zero()
            && a.to_f64() == p.approx()
            && Number::from(quotient.clone()).to_f64() == quotient.approx()
            && encloses(&Interval::of(&quotient.clone().into()), &quotient)
    }
    check(3000, property as fn(_, _) -> _);
}

#[test]
fn stored_bounds_are_rounded_outward() {
    fn property(Any(a): Any, Any(b): Any) -> bool {
        let bounds = (Interval::of(&a) * Interval::of(&b)).quantity();
        let json = serde_json::to_string(&bounds).unwrap();
        let stored: regretcheck::num::Quantity = serde_json::from_str(&json).unwrap();
        [bounds.lo(), bounds.hi()].into_iter().flatten().all(|end| stored.contains(end))
            && serde_json::to_string(&stored).unwrap() == json
    }
    check(1000, property as fn(_, _) -> _);
}

#[test]
fn an_undefined_value_stays_undefined() {
    fn has_no_sign<T: Real>(formula: &str) -> bool {
        let result: T = value(formula);
        result.sign().is_none() && !result.is_nonnegative() && result.quantity().hi().is_none()
    }
    let sources = ["0/0", "1/0+ln(0)", "ln(-1)", "sqrt(-1)", "(-8)^(1/3)"];
    let uses =
        "x|-x|0*x|x*0|x+0|x-x|x/x|0/x|x^0|x^2|1^x|0^x|exp(x)|sqrt(x)|max(x,1)|max(1,x)|min(x,1)";
    for source in sources {
        for usage in uses.replace("exp", "EXP").replace("max", "MAX").split('|') {
            let formula = usage.replace('x', &format!("({source})")).to_lowercase();
            assert!(has_no_sign::<Interval>(&formula), "{formula}");
            assert!(has_no_sign::<Precise>(&formula), "{formula}");
        }
        assert_eq!(value::<Interval>(source).power(0).sign(), None);
        assert_eq!(value::<Precise>(source).power(0).sign(), None);
    }
    // An infinity has rules of its own inside a formula, and is no number outside one.
    for infinity in ["-1/0", "ln(0)", "0^-1", "0^-0.5"] {
        assert!(has_no_sign::<Interval>(infinity) && has_no_sign::<Precise>(infinity));
        assert_eq!((value::<Interval>(infinity) * Interval::zero()).sign(), None);
        assert_eq!((value::<Precise>(infinity) * Precise::zero()).sign(), None);
        assert!(value::<Precise>(&format!("0 * ({infinity})")).is_zero(), "{infinity}");
    }
    for (lo, hi) in [(2.0, 1.0), (f64::NAN, 1.0), (f64::INFINITY, f64::INFINITY)] {
        assert!(Interval::new(lo, hi).lo().is_nan());
    }
}

#[test]
fn exact_results_stay_points() {
    for (formula, expected) in [
        ("0.5 + 0.25", 0.75),
        ("3 * 0.125 - 1", -0.625),
        ("6 / -4", -1.5),
        ("sqrt(2.25) + sqrt(0)", 1.5),
        ("exp(0) + ln(1)", 1.0),
        ("0 * 0.1 + 0 / 0.1 + 0^0.1", 0.0),
        ("2^-3", 0.125),
    ] {
        let result: Interval = value(formula);
        assert!(result.is_exact() && result.approx() == expected, "{formula}: {result:?}");
    }
    assert!(!value::<Interval>("0.1").is_exact() && !1.0.is_exact());
}

#[test]
fn comparisons_answer_only_what_is_known() {
    let (unit, two) = (Interval::new(0.0, 1.0), Interval::int(2));
    assert_eq!((unit.sign(), unit.is_nonnegative()), (None, true));
    assert_eq!(unit.at_most(&Interval::one()), Some(true));
    assert_eq!(two.at_most(&unit), Some(false));
    assert_eq!(Interval::one().at_most(&unit), None);
    assert_eq!(format!("{:?}", unit.pow(&Interval::ratio(1, 2))), "[0.0, 1.0]");
    assert!(Interval::int((1 << 53) + 1).quantity().contains(&Number::from((1i64 << 53) + 1)));
}

#[test]
fn a_hull_spans_both_values() {
    fn spans<T: Real>() {
        let hull = T::int(3).hull(&T::int(-1)).quantity();
        assert_eq!((hull.lo(), hull.hi()), (Some(&number("-1")), Some(&number("3"))));
        assert!(T::one().hull(&T::one()).is_exact());
        assert_eq!(T::one().hull(&value("1/0")).quantity().lo(), None);
    }
    spans::<Interval>();
    spans::<Precise>();
    assert_eq!(3.0.hull(&-1.0), 1.0);
}

#[test]
fn squares_survive_overflow_and_underflow() {
    for scale in [5e-324, 1e-170, 1e-160, 1.0, 1e154, 1e200] {
        let square = Interval::new(-3.0 * scale, -scale).square();
        for end in [scale, 3.0 * scale] {
            assert!(encloses(&square, &Number::from_f64(end).unwrap().to_rational().square()));
        }
        assert!(square.is_nonnegative(), "{square:?}");
    }
    assert!(Interval::new(0.5, 0.5).square().is_exact());
    assert!((Interval::one() / Interval::new(-1.0, 1.0)).square().lo().is_nan());
}
