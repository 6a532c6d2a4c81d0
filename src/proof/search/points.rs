//! Points of a box at which the search looks before it chooses a step. They certify nothing.

use dashu_ratio::RBig;

use crate::num::{Field, Interval, Number, Real};
use crate::proof::checker::goal::{Goal, Inequality};
use crate::proof::checker::region::{End, Range, Region};
use crate::proof::checker::term::Term;

/// A value whose enclosure holds 0 and is narrower than this is taken for 0.
const NARROW: f64 = 1e-7;
/// Steps of the sequences that spread points over a box: √2, √3, √5 and √7, less their whole parts.
const STRIDES: [f64; 4] =
    [0.414_213_562_373_1, 0.732_050_807_568_9, 0.236_067_977_499_8, 0.645_751_311_064_6];

pub(super) type Point = Vec<Interval>;

/// The variables that occur in a goal.
pub(super) fn variables(goal: &Goal) -> Vec<usize> {
    let is_used = |variable: &usize| goal.alternatives.iter().any(|one| one.term.uses(*variable));
    (0..goal.region.0.len()).filter(is_used).collect()
}

pub(super) fn enclosure(constant: &Term) -> Interval {
    constant.value(&[])
}

/// The ends as doubles.
pub(super) fn ends(range: &Range) -> (f64, f64) {
    let end = |end: &Option<End>, infinite| {
        end.as_ref().map_or(infinite, |end| enclosure(&end.at).approx())
    };
    (end(&range.lo, f64::NEG_INFINITY), end(&range.hi, f64::INFINITY))
}

/// The value at this share of the way through a range. An infinite range is squeezed to fit.
fn along(range: &Range, share: f64) -> Interval {
    let far = |share: f64| (share / (1.0 + 1e-3 - share)).powi(2);
    let value = match (&range.lo, &range.hi, ends(range)) {
        (Some(end), ..) if share == 0.0 => return enclosure(&end.at),
        (_, Some(end), _) if share == 1.0 => return enclosure(&end.at),
        (Some(_), Some(_), (lo, hi)) => lo + share * (hi - lo),
        (Some(_), None, (lo, _)) => lo + lo.abs().max(1.0) * far(share),
        (None, Some(_), (_, hi)) => hi - hi.abs().max(1.0) * far(1.0 - share),
        (None, None, _) => far(share) - far(1.0 - share),
    };
    let value = if range.is_whole { value.round() } else { value };
    Interval::new(value, value)
}

/// The corners of a box in these variables, its middle, and `count` points that crowd to its faces.
pub(super) fn samples(region: &Region, variables: &[usize], count: usize) -> Vec<Point> {
    let point = |share: &dyn Fn(usize) -> f64| {
        let mut point = vec![Interval::zero(); region.0.len()];
        for (place, &variable) in variables.iter().enumerate() {
            point[variable] = along(&region.0[variable], share(place));
        }
        point
    };
    let corners =
        (0..1 << variables.len()).map(|bits: u8| point(&|place| f64::from(bits >> place & 1)));
    let crowded = |share: f64| share * share * (3.0 - 2.0 * share);
    let inner = (0..=count)
        .map(|index| point(&|place| crowded((0.5 + index as f64 * STRIDES[place]).fract())));
    corners.chain(inner).collect()
}

pub(super) fn seems_zero(value: &Interval) -> bool {
    value.lo() <= 0.0 && value.hi() >= 0.0 && value.hi() - value.lo() < NARROW
}

/// Whether the value seems to be 0, or may be undefined.
pub(super) fn is_critical(value: &Interval) -> bool {
    seems_zero(value) || value.lo().is_nan()
}

/// Whether the term is nowhere seen to be negative.
pub(super) fn seems_nonnegative(term: &Term, points: &[Point]) -> bool {
    !points.iter().any(|point| term.value(point).is_negative())
}

/// Whether every alternative certainly fails at a point. On a face they must be below 0.
pub(super) fn seems_false(goal: &Goal, point: &Point) -> bool {
    let is_inside = |variable: usize| {
        let mut open =
            [&goal.region.0[variable].lo, &goal.region.0[variable].hi].into_iter().flatten();
        !open.any(|end| {
            end.is_open
                && (enclosure(&end.at) - point[variable]).sign().is_none_or(|sign| sign.is_eq())
        })
    };
    goal.alternatives.iter().all(|Inequality { term, is_strict }| {
        let value = term.value(point);
        value.is_negative()
            || (*is_strict && value.is_zero() && term.variables().into_iter().all(is_inside))
    })
}

/// The simplest number between two doubles, either of which may be infinite.
pub(super) fn simplest_between(lo: f64, hi: f64) -> Option<Term> {
    let exact = |end: f64| RBig::try_from(end).ok();
    let simplest = if lo < 0.0 && hi > 0.0 {
        RBig::ZERO
    } else if hi <= 0.0 && lo < hi {
        return simplest_between(-hi, -lo).map(|term| -term);
    } else if lo.floor() + 1.0 < hi {
        RBig::from(exact(lo)?.floor()) + RBig::ONE
    } else if lo < hi {
        RBig::simplest_in(exact(lo.abs())?, exact(hi)?)
    } else {
        return None;
    };
    // A long fraction is no touching point that anyone meant, and a decimal may be shorter.
    let fraction = Number::from_dashu(simplest);
    let middle = lo.midpoint(hi.min(2.0 * lo.max(1.0)));
    let decimals = (0..17).take_while(|_| fraction.to_string().len() > 9);
    let mut decimals =
        decimals.filter_map(|digits| format!("{middle:.digits$e}").parse::<Number>().ok());
    let decimal = decimals.find(|decimal| lo < decimal.to_f64() && decimal.to_f64() < hi);
    Some(Term::number(
        decimal
            .filter(|decimal| decimal.to_string().len() < fraction.to_string().len())
            .unwrap_or(fraction),
    ))
}

/// The simplest fraction inside a range, away from its ends.
pub(super) fn simplest_inside(range: &Range) -> Option<Term> {
    let end = |end: &Option<End>| end.as_ref().map(|end| enclosure(&end.at));
    let lo = end(&range.lo).map_or(f64::NEG_INFINITY, |lo| lo.hi());
    simplest_between(lo, end(&range.hi).map_or(f64::INFINITY, |hi| hi.lo()))
}

/// The simplest number of a range, which may be a closed end.
pub(super) fn simplest(range: &Range) -> Term {
    let closed = [&range.lo, &range.hi].into_iter().flatten().filter(|end| !end.is_open);
    let candidates =
        closed.map(|end| end.at.clone()).chain(simplest_inside(range).filter(|_| !range.is_whole));
    let height = |term: &Term| {
        term.as_number().map_or(20.0, |number| {
            number.to_dashu().denominator().to_f64().value() * (1.0 + number.to_f64().abs())
        })
    };
    candidates.min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or_else(|| Term::number(0))
}

/// A simple number near the middle of a range, or far along one that spans many magnitudes.
pub(super) fn middle(range: &Range) -> Option<Term> {
    fn of_positive(lo: f64, hi: f64) -> (f64, f64) {
        let near = |value: f64| (0.75 * value, 1.25 * value);
        match (lo, hi) {
            (..1.0, 16.0..) => near(2.0),
            (_, f64::INFINITY) => near(lo * lo.max(4.0)),
            (0.0, ..0.01) => near(hi * hi),
            _ if lo > 0.0 && hi > 16.0 * lo => near(lo.sqrt() * hi.sqrt()),
            _ => (lo + 0.45 * (hi - lo), lo + 0.55 * (hi - lo)),
        }
    }
    let (lo, hi) = ends(range);
    let (from, to) = if lo >= 0.0 {
        of_positive(lo, hi)
    } else if hi <= 0.0 {
        Some(of_positive(-hi, -lo)).map(|(from, to)| (-to, -from))?
    } else {
        return Some(Term::number(0));
    };
    let is_resolved = to - from > 1e-14 * to.abs() && (1e-100..1e100).contains(&to.abs());
    if range.is_whole {
        Number::from_f64(from.floor().max(lo)).filter(|_| hi > lo && to < 1e15).map(Term::number)
    } else {
        simplest_between(from, to).filter(|_| is_resolved)
    }
}

/// A point inside a variable's range at which an alternative seems to be 0 or has no value.
///
/// It is the simplest fraction there, a constant of the goal such as e or 1/e, or the root,
/// logarithm or exponential of a simple fraction.
pub(super) fn touching(goal: &Goal, variable: usize) -> Option<Term> {
    let range = &goal.region.0[variable];
    let (lo, hi) = ends(range);
    let terms = || goal.alternatives.iter().map(|one| &one.term).filter(|term| term.uses(variable));
    let base: Point = goal.region.0.iter().map(|range| enclosure(&simplest(range))).collect();
    let is_critical_at = |term: &Term, value: Interval| {
        let mut point = base.clone();
        point[variable] = value;
        is_critical(&term.value(&point))
    };
    let varying: Vec<_> =
        terms().filter(|term| !is_critical_at(term, along(range, STRIDES[0]))).collect();
    let constants = varying.iter().flat_map(|term| term.parts()).filter(|part| part.is_constant());
    let constants = constants
        .flat_map(|part| [part.clone(), part.power(-1)])
        .flat_map(|part| [-part.clone(), part]);
    let preimage = |forward: fn(&f64) -> f64| {
        simplest_between(forward(&lo), forward(&hi)).filter(|simple| simple.to_string().len() < 6)
    };
    let images = [
        preimage(|end| end * end.abs()).map(|square| {
            if enclosure(&square).is_negative() {
                -(-square).power(Number::ratio(1, 2))
            } else {
                square.power(Number::ratio(1, 2))
            }
        }),
        preimage(Real::exp).map(|power| power.ln()),
        preimage(Real::ln).map(|logarithm| logarithm.exp()),
    ];
    simplest_inside(range)
        .into_iter()
        .chain(constants)
        .chain(images.into_iter().flatten())
        .filter(|_| !range.is_whole)
        .find(|at| {
            let value = enclosure(at);
            let margin = 1e-13 * value.magnitude().hi();
            lo + margin < value.lo()
                && value.hi() < hi - margin
                && varying.iter().any(|term| is_critical_at(term, value))
        })
}

/// The simplest point of a box within this distance of a sample, relative to its size.
pub(super) fn simplest_near(region: &Region, sample: &Point, distance: f64) -> Vec<Term> {
    let coordinate = |(range, value): (&Range, &Interval)| {
        let reach = distance * value.magnitude().hi().max(distance.min(1.0));
        let window =
            (*value - Interval::new(reach, reach)).hull(&(*value + Interval::new(reach, reach)));
        let (lo, hi) = ends(range);
        let cut = |end: f64| Number::from_f64(if range.is_whole { end.round() } else { end });
        let end = |own: &Option<End>, is_beyond: bool, at: f64| match cut(at).filter(|_| is_beyond)
        {
            Some(at) => End::new(&Term::number(at), !range.is_whole),
            None => own.clone(),
        };
        let is_inside = |at: f64| lo < at && at < hi;
        let lo = end(&range.lo, is_inside(window.lo()), window.lo());
        simplest(&Range {
            lo,
            hi: end(&range.hi, is_inside(window.hi()), window.hi()),
            ..range.clone()
        })
    };
    region.0.iter().zip(sample).map(coordinate).collect()
}
