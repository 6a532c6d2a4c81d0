//! The operations on whole slices: they contain the true value, are narrow, and keep exact cases.

use regretcheck::claim::Draw;
use regretcheck::num::{Field, Interval, Number, Precise, Rational, Real};

use crate::number;

fn point(value: f64) -> Interval {
    Interval::new(value, value)
}

fn exact<T: Field>(value: f64) -> T {
    T::of(&Number::from_f64(value).unwrap())
}

fn width(value: Interval) -> f64 {
    value.hi() - value.lo()
}

/// A point, a few units in the last place, or a wide interval, at about this scale.
fn interval(scale: f64, least: f64, draw: &mut Draw) -> Interval {
    let lo = scale * (least + (1.0 - least) * draw.double());
    Interval::new(lo, lo + lo.abs() * draw.pick(&[0.0, 0.0, 3e-16, 3e-16, 1e-12, 1e-7]))
}

#[test]
fn sums_and_centred_products_contain_both_extremes() {
    for index in 0..400 {
        let draw = &mut Draw::seeded(0, "sums", index);
        let scales = [1.0, 1.0, 1.0, 1e-17, 1e17, 1e-140, 1e-160, 1e-310, 1e150, 1e307];
        let (size, least) = (draw.between(1..=24), draw.pick(&[0.0, 0.0, 0.0, -0.1]));
        let (a, b) = (draw.pick(&scales), draw.pick(&scales));
        let weights: Vec<_> = (0..size).map(|_| interval(a, least, draw)).collect();
        let values: Vec<_> = (0..size).map(|_| interval(b, -1.0, draw)).collect();
        let centre = interval(b, -1.0, draw);
        let (sum, dot) =
            (Interval::sum(&values), Interval::centred_dot(&weights, &values, &centre));
        for is_high in [false, true] {
            let end = |value: &Interval, is_high| -> Rational {
                exact(if is_high { value.hi() } else { value.lo() })
            };
            let term = |(weight, value)| {
                let difference = end(value, is_high) - end(&centre, !is_high);
                end(weight, is_high == difference.is_nonnegative()) * difference
            };
            let total = Rational::total(values.iter().map(|value| end(value, is_high)));
            assert!(sum.quantity().contains(&total.into()), "{values:?}");
            let total = Rational::total(weights.iter().zip(&values).map(term));
            assert!(dot.quantity().contains(&total.into()), "{weights:?} {values:?} {centre:?}");
        }
    }
}

#[test]
fn a_sum_whose_every_step_rounds_the_same_way_is_contained() {
    for step in [0.499 * f64::EPSILON, 0.501 * f64::EPSILON] {
        let mut values = vec![point(step); 1_000];
        values[0] = Interval::new(1.0, 1.0f64.next_up());
        let rest = exact::<Rational>(step) * Rational::int(999);
        for first in [values[0].lo(), values[0].hi()] {
            let total = exact::<Rational>(first) + &rest;
            assert!(Interval::sum(&values).quantity().contains(&total.into()));
        }
    }
}

#[test]
fn relative_exponentials_contain_both_extremes() {
    for index in 0..1_500 {
        let draw = &mut Draw::seeded(0, "exponentials", index);
        let scale = draw.pick(&[1.0, 1e-3, 1e-16, 30.0, 300.0, 1e3, 1e-200]);
        let values = [interval(scale, -1.0, draw), interval(scale, -1.0, draw)];
        let rate = interval(draw.pick(&[1.0, 2.0, 0.01, 1e-200]), 0.0, draw);
        let term = Interval::relative_exps(&values, &rate)[0];
        let [own, other] = values;
        for (own, other, rate) in
            [(own.lo(), other.hi(), rate.hi()), (own.hi(), other.lo(), rate.lo())]
        {
            let lag = (exact::<Precise>(other) - exact::<Precise>(own)).positive_part();
            let truth = (-lag * exact::<Precise>(rate)).exp();
            assert_ne!(
                exact::<Precise>(term.lo()).at_most(&truth),
                Some(false),
                "{values:?} {rate}"
            );
            assert_ne!(truth.at_most(&exact(term.hi())), Some(false), "{values:?} {rate}");
        }
    }
}

#[test]
fn they_are_narrow() {
    let values: Vec<_> = (1..=100).map(|k| Interval::ratio(k, 101)).collect();
    assert!(width(Interval::sum(&values)) < 50.0 * 3e-14);
    assert!(width(Interval::centred_dot(&values, &values, &values[49])) < 50.0 * 1e-14);
    let terms = Interval::relative_exps(&values, &Interval::ratio(1, 3));
    assert!(terms.into_iter().all(|term| width(term) < 2e-15));
}

#[test]
fn exact_cases_stay_exact_and_signs_are_kept() {
    let (halves, thirds) = ([point(0.5); 20], [Interval::ratio(1, 3); 20]);
    assert!((Interval::sum(&halves) - point(10.0)).is_zero());
    assert!((Interval::centred_dot(&halves, &halves, &point(0.25)) - point(2.5)).is_zero());
    assert!(Interval::centred_dot(&thirds, &halves, &point(0.5)).is_zero());
    assert!(Interval::centred_dot(&thirds, &halves, &point(0.5f64.next_down())).is_positive());
    let terms = Interval::relative_exps(&[point(3.0), point(-1e9)], &thirds[0]);
    assert!((terms[0] - point(1.0)).is_zero() && terms[1].is_nonnegative());
}

#[test]
fn an_undefined_value_stays_undefined_and_an_overflow_unbounded() {
    let (thirds, undefined) = ([Interval::ratio(1, 3); 9], point(1.0) / point(0.0));
    for at in [0, 4, 8] {
        let mut values = thirds;
        values[at] = undefined;
        let results = [
            Interval::sum(&values),
            Interval::largest(&values),
            Interval::smallest(&values),
            Interval::centred_dot(&values, &thirds, &point(0.0)),
            Interval::centred_dot(&thirds, &values, &point(0.0)),
            Interval::centred_dot(&thirds, &thirds, &undefined),
            Interval::relative_exps(&values, &thirds[0])[1],
            Interval::relative_exps(&thirds, &undefined)[1],
        ];
        assert!(results.iter().all(|result| result.lo().is_nan()), "{results:?}");
        values[at] = Interval::new(0.0, f64::INFINITY);
        assert_eq!(Interval::sum(&values).hi(), f64::INFINITY);
        assert_eq!(Interval::centred_dot(&values, &thirds, &point(1.0)).lo(), f64::NEG_INFINITY);
        assert_eq!(Interval::centred_dot(&thirds, &values, &point(1.0)).hi(), f64::INFINITY);
    }
}

#[test]
fn long_decimals_are_read_exactly_and_rounded_as_the_standard_library_does() {
    let draw = &mut Draw::seeded(0, "decimals", 0);
    for _ in 0..5_000 {
        let (length, exponent) = (draw.between(1..=24), draw.integer(-12..=3));
        let digits: String = (0..length).map(|_| draw.pick(b"00123456789") as char).collect();
        let (whole, decimals) = digits.split_at(draw.between(0..=length.min(3)));
        let exponent = draw.one_in(2).then_some(exponent);
        let suffix = exponent.map(|power| format!("e{power:+03}")).unwrap_or_default();
        let text = format!("-{whole}.{decimals}{suffix}");
        let power = exponent.unwrap_or(0) - decimals.len() as i64;
        let value = -digits.parse::<Rational>().unwrap() * Rational::int(10).pow(power as i32);
        assert_eq!(number(&text).to_rational(), value, "{text}");
        assert_eq!(number(&text).to_f64(), text.parse::<f64>().unwrap(), "{text}");
    }
    // Halfway between two doubles, and the bytes on either side of the digits.
    assert_eq!(number("9007199254740993").to_f64(), 9007199254740992.0);
    assert_eq!(number("9007199254740993.01").to_f64(), 9007199254740994.0);
    for text in ["0.1234567:9", "0.123*56789", "0.12345678e", "0.1234é789"] {
        assert!(text.parse::<Number>().is_err(), "{text}");
    }
}
