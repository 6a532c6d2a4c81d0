//! Containment and width against MPFR. Width matters because (−∞, ∞) is sound and useless.

use num_bigint::BigInt;
use regretcheck::num::{Field, Interval, Number, Precise, Quantity, Rational, Real};

use crate::number;

struct Vector {
    line: &'static str,
    operation: &'static str,
    arguments: Vec<Number>,
    /// The true result is `lo`, if the two are equal, and else lies strictly between them.
    lo: Number,
    hi: Number,
}

fn dyadic(text: &str, offset: i32) -> Number {
    let Some((mantissa, exponent)) = text.split_once('p') else { return number(text) };
    let mantissa = BigInt::parse_bytes(mantissa.as_bytes(), 16).unwrap() + offset;
    Number::from(Rational::int(2).pow(exponent.parse().unwrap()) * mantissa)
}

fn vectors() -> Vec<Vector> {
    let mut lines = include_str!("../fixtures/format-1/interval-vectors.txt").lines();
    assert_eq!(lines.next(), Some("format 1"));
    let read = |line: &'static str| {
        let words: Vec<_> = line.split(' ').collect();
        let [operation, arguments @ .., relation, result] = &words[..] else { panic!("{line}") };
        let arguments = arguments.iter().map(|text| dyadic(text, 0)).collect();
        let (lo, hi) = (dyadic(result, 0), dyadic(result, i32::from(*relation == ">")));
        Vector { line, operation, arguments, lo, hi }
    };
    let vectors: Vec<_> = lines.filter(|line| !line.starts_with('#')).map(read).collect();
    assert!(vectors.len() > 300);
    vectors
}

impl Vector {
    fn compute<T: Real>(&self) -> T {
        let argument = |index: usize| T::of(&self.arguments[index]);
        match self.operation {
            "of" => argument(0),
            "add" => argument(0) + argument(1),
            "mul" => argument(0) * argument(1),
            "div" => argument(0) / argument(1),
            "exp" => argument(0).exp(),
            "ln" => argument(0).ln(),
            "sqrt" => argument(0).sqrt(),
            "pow" => argument(0).pow(&argument(1)),
            other => panic!("unknown operation {other}"),
        }
    }

    /// Ends of fewer bits than the reference cannot fall strictly between its two values.
    fn is_enclosed_by(&self, result: &Quantity) -> bool {
        result.contains(&self.lo) && result.contains(&self.hi)
    }

    /// Units in the last place that a result may be wide. A power inherits the error of `y ln x`.
    fn allowance(&self) -> f64 {
        let argument = |index: usize| self.arguments[index].to_f64().abs();
        match self.operation {
            "pow" if argument(0) > 0.0 => 8.0 + 8.0 * argument(1) * (1.0 + argument(0).ln().abs()),
            "of" | "pow" => 12.0,
            _ => 2.0,
        }
    }
}

#[test]
fn intervals_contain_the_reference_and_are_a_few_doubles_wide() {
    let rank = |x: f64| i128::from(x.abs().to_bits()) * if x < 0.0 { -1 } else { 1 };
    for vector in vectors() {
        let result: Interval = vector.compute();
        assert!(vector.is_enclosed_by(&result.quantity()), "{}: {result:?}", vector.line);
        let steps = (rank(result.hi()) - rank(result.lo())) as f64;
        assert!(result.lo() <= result.hi(), "{}: {result:?}", vector.line);
        assert!(steps <= vector.allowance(), "{}: {result:?}", vector.line);
    }
}

#[test]
fn precise_values_contain_the_reference_and_use_their_precision() {
    for bits in [64, 128, 256] {
        for vector in vectors() {
            let result = Precise::with_bits(bits, || vector.compute::<Precise>().quantity());
            let context = format!("{} at {bits} bits: {result:?}", vector.line);
            if let Some(exact) = result.exact() {
                let is_inside = vector.lo < *exact && *exact < vector.hi;
                assert!(is_inside || (vector.lo == *exact && *exact == vector.hi), "{context}");
                continue;
            }
            assert!(vector.is_enclosed_by(&result), "{context}");
            // A logarithm near 1 is accurate in absolute terms only.
            let floor = Rational::int(i64::from(vector.operation == "ln"));
            let size = vector.lo.to_rational().magnitude().larger(&floor);
            let ulp = size * Rational::int(2).pow(1 - bits as i32);
            let width = result.hi().unwrap().to_rational() - result.lo().unwrap().to_rational();
            assert!((width / ulp).approx() <= 4.0 * vector.allowance(), "{context}");
        }
    }
}

#[test]
fn a_number_becomes_the_nearest_double() {
    for vector in vectors().iter().filter(|vector| vector.operation == "of") {
        let text = vector.line.split(' ').nth(1).unwrap();
        let expected = text.parse().unwrap_or_else(|_| vector.arguments[0].to_rational().approx());
        assert_eq!(vector.compute::<f64>(), expected, "{text}");
    }
}

#[test]
fn plain_doubles_stay_within_the_intervals() {
    for vector in vectors() {
        let (plain, bounds) = (vector.compute::<f64>(), vector.compute::<Interval>());
        assert!(bounds.lo() <= plain && plain <= bounds.hi(), "{}: {plain}", vector.line);
    }
}
