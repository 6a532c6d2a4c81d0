//! Reading a `Number` and writing a `Quantity`.

use regretcheck::num::{Field, Interval, Number, NumberError, Precise, Quantity};

use crate::{number, value};

#[test]
fn every_spelling_is_exact() {
    for (texts, numerator, denominator) in [
        ("0.1|.1|+0.10|1e-1|1E-01|1/10| 2 / 20 |0.5/5|-1/-10|1.000000000000000000e-01", 1, 10),
        ("-1500|−1500|-1500.|-1.5e3|-1.5e+3|-15000000000000000000000000e-22", -1500, 1),
        ("0|-0|0.000|0e1000|0/7", 0, 1),
        ("9223372036854775807", i64::MAX, 1),
        ("-9223372036854775808", i64::MIN, 1),
    ] {
        for text in texts.split('|') {
            assert_eq!(number(text), Number::ratio(numerator, denominator), "{text}");
        }
    }
    assert!(number("0.1000000000000000000000000000000000000000001") > number("0.1"));
    assert!(number("1e-1000") > Number::ZERO && number("1e1000") > number("9e999"));
    assert_eq!((-&Number::from(i64::MIN)).to_string(), "9223372036854775808");
    assert_eq!(Number::from(usize::MAX).to_string(), usize::MAX.to_string());
    assert_eq!(["-3.0", "1/2", "1e19"].map(|t| number(t).to_integer()), [Some(-3), None, None]);
    assert_eq!(Number::from_f64(f64::INFINITY), None);
}

#[test]
fn each_refusal_names_its_cause() {
    let long = "1".repeat(2501);
    for (texts, cause) in [
        ("| ", NumberError::Empty),
        ("NaN|-inf|N/A|#N/A|null|Infinity", NumberError::NotFinite),
        (".|-|e5|1e|1e+|1.2.3|1,5|--1|1/|/2|1/2/3|0x10|1 2|1e1.5|５", NumberError::Malformed),
        ("1/0|0/0.0", NumberError::ZeroDenominator),
        ("1e1001|1e-1001|1e999999999999", NumberError::ExponentTooLarge),
        (&long, NumberError::TooLong),
    ] {
        for text in texts.split('|') {
            assert_eq!(text.parse::<Number>(), Err(cause), "{text}");
        }
    }
    assert!(long[1..].parse::<Number>().is_ok());
}

#[test]
fn numbers_print_exactly() {
    for text in ["0", "-12", "0.001", "1e-8", "-1.5e-8", "1200.5", "1e21", "2.5e30", "-1/3"] {
        assert_eq!(number(text).to_string(), text);
    }
    assert_eq!(number("1.2e5").to_string(), "120000");
    assert_eq!(Number::from_f64(-0.0).unwrap().to_string(), "0");
    assert_eq!(Number::from_f64(0.1).unwrap().to_string(), "3602879701896397/36028797018963968");
}

#[test]
fn json_takes_strings_and_bare_numbers() {
    let read = serde_json::from_str::<Vec<Number>>;
    let numbers = read(r#"["1/3", 2, -2, 0.1]"#).unwrap();
    assert_eq!(serde_json::to_string(&numbers).unwrap(), r#"["1/3","2","-2","0.1"]"#);
    assert!(read("[true]").unwrap_err().to_string().contains("a number in a string"));
    let message = read(r#"["\u001b[2J"]"#).unwrap_err().to_string();
    assert!(message.starts_with(r#""\u{1b}[2J" is not a number"#), "{message}");
}

#[test]
fn a_quantity_is_stored_rounded_outward() {
    let stored = |formula| value::<Precise>(formula).quantity().to_strings();
    for (formula, lo, hi) in [
        ("e", "2.71828182845904523", "2.71828182845904524"),
        ("-e * 1e-30", "-2.71828182845904524e-30", "-2.71828182845904523e-30"),
        ("1 - exp(-60)", "0.999999999999999999", "1"),
        ("1/3", "1/3", "1/3"),
        ("1/8", "0.125", "0.125"),
        ("1/0", "-inf", "inf"),
    ] {
        assert_eq!(stored(formula), (lo.to_owned(), hi.to_owned()));
    }
}

#[test]
fn a_quantity_shows_only_the_digits_that_it_supports() {
    let shown = |lo, hi| Interval::new(lo, hi).quantity().to_string();
    assert_eq!(value::<Interval>("e").quantity().to_string(), "2.71828182846");
    assert_eq!(format!("{:.3}", value::<Precise>("e").quantity()), "2.72");
    assert_eq!(value::<Precise>("2/7").quantity().to_string(), "2/7");
    assert_eq!(value::<Precise>("(2/3)^20").quantity().to_string(), "0.000300728659822");
    assert_eq!(shown(1.234_561, 1.234_569), "1.2346");
    assert_eq!(shown(1.231_11, 1.299_91), "[1.231, 1.3]");
    assert_eq!(shown(1.0, f64::INFINITY), "[1, inf]");
}

#[test]
fn a_quantity_knows_its_bounds() {
    let between = |lo, hi| Interval::new(lo, hi).quantity();
    let quantity = between(1.0, 4.0);
    assert_eq!((quantity.approx(), quantity.width(), quantity.exact()), (2.5, 3.0, None));
    let inside = ["0.9", "1", "4", "4.1"].map(|text| quantity.contains(&number(text)));
    assert_eq!(inside, [false, true, true, false]);
    let others = [(0.0, 0.5), (0.0, 1.0), (4.0, f64::INFINITY), (5.0, 6.0)];
    assert_eq!(others.map(|(a, b)| quantity.overlaps(&between(a, b))), [false, true, true, false]);
    assert_eq!(between(0.0, f64::INFINITY).width(), f64::INFINITY);
}

#[test]
fn every_stored_quantity_opens_again() {
    for formula in ["3^6000", "-(2/3)^3000", "exp(5000)", "-exp(-5000)", "ln(2)", "1/0", "0"] {
        let quantity = Precise::with_bits(4096, || value::<Precise>(formula).quantity());
        let json = serde_json::to_string(&quantity).unwrap();
        let opened: Quantity = serde_json::from_str(&json).unwrap();
        assert_eq!(opened.to_strings(), quantity.to_strings(), "{formula}");
    }
    for (lo, hi) in [("1/0", "1"), ("x", "1"), ("inf", "1"), ("inf", "-inf"), ("2", "1")] {
        let json = format!(r#"{{"lo": "{lo}", "hi": "{hi}"}}"#);
        assert!(serde_json::from_str::<Quantity>(&json).is_err(), "{json}");
    }
}

#[test]
fn nineteen_digits_keep_their_value_and_sign() {
    use regretcheck::num::{Field, Interval, Rational};

    assert_eq!(number("1.000000000000000000e+00"), Number::ONE);
    let long = number("9.876543210987654321e-01");
    let exact: Rational = "9876543210987654321/10000000000000000000".parse().unwrap();
    assert_eq!((long.to_rational(), (-&long).to_rational()), (exact.clone(), -exact));
    assert!(Interval::of(&-&long).quantity().contains(&-&long));
}
