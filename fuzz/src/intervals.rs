//! Runs one program in every certified number type. Their results must be compatible.

use regretcheck::claim::Draw;
use regretcheck::num::{Field, Interval, Number, Precise, Rational, Real};

const OPERATIONS: usize = 6;

fn operand(draw: &mut Draw) -> Number {
    match draw.below(4) {
        0 => Number::ratio(draw.integer(-9..=9), draw.integer(1..=9)),
        1 => Number::from_f64(f64::from_bits(draw.below(u64::MAX))).unwrap_or(Number::ONE),
        2 => Number::from_f64(1.0 + draw.integer(-99..=99) as f64 * f64::EPSILON).unwrap(),
        _ => format!("{}e{}", draw.below(u64::MAX) >> draw.below(64), draw.integer(-340..=320))
            .parse()
            .unwrap(),
    }
}

fn in_field<T: Field>(operation: u64, a: &T, b: &T) -> Option<T> {
    Some(match operation {
        0 => a.clone() + b,
        1 => a.clone() - b,
        2 => a.clone() * b,
        3 if !b.is_zero() => a.clone() / b,
        4 => a.larger(b),
        5 => a.smaller(b),
        6 => a.magnitude(),
        7 => a.square(),
        _ => return None,
    })
}

fn in_reals<T: Real>(operation: u64, a: &T, b: &T) -> T {
    in_field(operation, a, b).unwrap_or_else(|| match operation {
        8 => a.exp(),
        9 => a.ln(),
        10 => a.sqrt(),
        11 => a.pow(b),
        _ => a.clone() / b,
    })
}

/// Panics if an interval misses the rational result, or two enclosures of one value are apart.
pub fn compare(bytes: &[u8]) {
    let draw = &mut Draw::from_bytes(bytes);
    let lift = |x: Number| (Interval::of(&x), Precise::of(&x), Some(Rational::of(&x)));
    let mut values = vec![lift(operand(draw)), lift(operand(draw)), lift(operand(draw))];
    for _ in 0..OPERATIONS {
        let (operation, a, b) = (draw.below(12), draw.pick(&values), draw.pick(&values));
        let exact = a.2.zip(b.2).and_then(|(a, b)| in_field(operation, &a, &b));
        let (coarse, fine) = (in_reals(operation, &a.0, &b.0), in_reals(operation, &a.1, &b.1));
        let context =
            format!("operation {operation} on {:?} and {:?}: {coarse:?}, {fine:?}", a.1, b.1);

        let bounds = [coarse.quantity(), fine.quantity()];
        assert!(bounds[0].overlaps(&bounds[1]), "{context}");
        if let Some(exact) = exact.clone().map(Number::from) {
            assert!(bounds.iter().all(|bounds| bounds.contains(&exact)), "{context}");
        }
        if let (Some(coarse), Some(fine)) = (coarse.sign(), fine.sign()) {
            assert_eq!(coarse, fine, "{context}");
        }
        // Squaring would soon make a fraction too long to be quick.
        values.push((coarse, fine, exact.filter(|x| x.numer().bits() + x.denom().bits() < 5_000)));
    }
}
