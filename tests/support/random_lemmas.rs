//! Random lemmas, for the property test and the fuzz target of the prover.
//!
//! Each finding is compared with the values of the two sides at points, which `Expr` computes with
//! no code of the prover or the checker.

use std::cell::Cell;
use std::time::Duration;

use regretcheck::claim::Draw;
use regretcheck::num::{Expr, Field, Number, Precise};
use regretcheck::proof::{Certificate, Finding, Lemma};

const NAMES: [&str; 2] = ["x", "y"];
/// Calls of the search for one lemma.
const EFFORT: usize = 150;

pub enum Found {
    Proved,
    Refuted,
    Undecided,
}

/// A range whose ends are in quarters. A missing end is infinite.
struct Range {
    ends: [Option<i64>; 2],
    is_open: [bool; 2],
}

impl Range {
    fn draw(draw: &mut Draw) -> Self {
        let lo = draw.pick(&[0, 0, 1, 4, -4, -2, -8]);
        let ends = [lo, lo + draw.pick(&[4, 2, 8, 1, 40])];
        let ends = ends.map(|end| Some(end).filter(|_| !draw.one_in(6)));
        Self { ends, is_open: ends.map(|end| end.is_none() || draw.one_in(4)) }
    }

    fn text(&self) -> String {
        let end = |at: usize, far: &str| self.ends[at].map_or(far.into(), |end| format!("{end}/4"));
        let left = if self.is_open[0] { '(' } else { '[' };
        let right = if self.is_open[1] { ')' } else { ']' };
        format!("{left}{}, {}{right}", end(0, "-inf"), end(1, "inf"))
    }

    fn contains(&self, value: &Precise) -> bool {
        [(0, 1), (1, -1)].into_iter().all(|(at, sign)| {
            let Some(end) = self.ends[at] else { return true };
            let room = (value.clone() - Precise::ratio(end, 4)) * Precise::int(sign);
            if self.is_open[at] { room.is_positive() } else { !room.is_negative() }
        })
    }

    /// An end or a simple point, often a little to one side. It may lie outside.
    fn near(&self, draw: &mut Draw) -> Precise {
        let [lo, hi] = [self.ends[0].unwrap_or(-100), self.ends[1].unwrap_or(100)];
        let inner = draw.integer(lo..=hi);
        let offset = draw.pick(&[0, 0, 1, -1, 1000, -1000, 37_000, -100_000]);
        Precise::of(&Number::ratio(
            draw.pick(&[lo, hi, 0, 4, inner, inner]) * 250_000 + offset,
            1_000_000,
        ))
    }
}

fn formula(draw: &mut Draw, names: &[&str], depth: usize) -> String {
    if depth == 0 || draw.one_in(6) {
        let constant = draw.pick(&["1", "2", "(1/2)", "(-1)", "0", "e", "3"]);
        return if draw.one_in(3) { constant } else { draw.pick(names) }.to_owned();
    }
    let shape = draw.pick(&[
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "(A + B)",
        "(A * B)",
        "exp(A)",
        "exp(-A)",
        "ln(A)",
        "ln(1 + A)",
        "ln(A^2)",
        "sqrt(A)",
        "sqrt(A^2)",
        "(A^2)",
        "(A^3)",
        "(A^(-2))",
        "(A^(3/2))",
        "(A^B)",
        "abs(A)",
        "min(A, B)",
        "max(A, B)",
        "(A * ln(A))",
        "sign(A)",
        "if(A < B, A, 1)",
    ]);
    let [a, b] = [(); 2].map(|()| formula(draw, names, depth - 1));
    shape.replace('A', &a).replace('B', &b)
}

/// Two sides. Most are those of a tight law, true or just false, with formulas for its variables.
fn sides(draw: &mut Draw, names: &[&str]) -> [String; 2] {
    let law = draw.pick(&[
        ["A", "B"],
        ["0", "A"],
        ["A", "A"],
        ["1 + A", "exp(A)"],
        ["ln(1 + A)", "A"],
        ["A - A^2", "ln(1 + A)"],
        ["exp(-A)", "1 - A + A^2 / 2"],
        ["2 * A * B", "A^2 + B^2"],
        ["sqrt(A * B)", "(A + B) / 2"],
        ["sqrt(A * B)", "sqrt(A) * sqrt(B)"],
        ["ln(A * B)", "ln(A) + ln(B)"],
        ["sqrt(A^2)", "A"],
        ["A - 1", "A * ln(A)"],
    ]);
    let [a, b] = [(); 2].map(|()| {
        let depth = draw.between(0..=2);
        formula(draw, names, depth)
    });
    let [lhs, rhs] = law.map(|side| side.replace('A', &a).replace('B', &b));
    let change = draw.pick(&["", "", "", " + 1", " - 1/10^9", " + x^2/1000", " - x^3/1000"]);
    [lhs, rhs + change]
}

fn value(formula: &str, point: &[Precise]) -> Precise {
    let variable = |name: &str| point.get(NAMES.iter().position(|own| *own == name)?).cloned();
    formula.parse::<Expr>().unwrap().evaluate(&variable).unwrap()
}

/// Tries to prove a random lemma, and panics if a point speaks against the finding.
pub fn check(draw: &mut Draw) -> Found {
    let names = &NAMES[..1 + usize::from(draw.one_in(3))];
    let ranges: Vec<_> = names.iter().map(|_| Range::draw(draw)).collect();
    let ([lhs, rhs], is_strict) = (sides(draw, names), draw.one_in(5));
    let given = draw.one_in(5).then(|| formula(draw, names, 1));

    let claim = format!("{lhs} {} {rhs}", if is_strict { "<" } else { "<=" });
    let sets = names.iter().zip(&ranges).map(|(name, range)| format!("{name} in {}", range.text()));
    let hypotheses = Vec::from_iter(given.iter().map(|given| format!("{given} >= 1/2")));
    let lemma = Lemma::typed(&claim, &sets.collect::<Vec<_>>(), &hypotheses).unwrap();
    let calls = Cell::new(0);
    let attempt =
        lemma.prove(Duration::from_secs(3600), &|_| calls.replace(calls.get() + 1) < EFFORT);

    let is_inside =
        |point: &[Precise]| ranges.iter().zip(point).all(|(range, at)| range.contains(at));
    let is_given = |point: &[Precise]| {
        given
            .as_ref()
            .map_or(Some(true), |given| Precise::ratio(1, 2).at_most(&value(given, point)))
    };
    let holds = |point: &[Precise]| {
        let (lhs, rhs) = (value(&lhs, point), value(&rhs, point));
        if is_strict { rhs.at_most(&lhs).map(|fails| !fails) } else { lhs.at_most(&rhs) }
    };
    match &attempt.findings[0] {
        Finding::Proved(_) => {
            let stored = Certificate::read(&attempt.certificate.unwrap().to_string()).unwrap();
            assert!(stored.check().unwrap()[0].is_ok(), "{}", lemma.text());
            for index in 0..30 {
                let draw = &mut Draw::seeded(0, "point", index);
                let point: Vec<_> = ranges.iter().map(|range| range.near(draw)).collect();
                let applies = is_inside(&point) && is_given(&point) == Some(true);
                assert!(!applies || holds(&point) != Some(false), "{point:?}\n{}", lemma.text());
            }
            Found::Proved
        }
        Finding::Refuted(found) => {
            let point: Vec<_> = found.point.iter().map(|(_, at)| value(at, &[])).collect();
            let may_fail = is_given(&point) != Some(false) && holds(&point) != Some(true);
            assert!(is_inside(&point) && may_fail, "{point:?}\n{}", lemma.text());
            Found::Refuted
        }
        _ => Found::Undecided,
    }
}
