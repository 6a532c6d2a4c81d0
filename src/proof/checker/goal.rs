//! What a step of a proof has to show.

use std::cmp::Ordering;

use super::algebra::Algebra;
use super::enclosure::Encloser;
use super::region::{Range, Region};
use super::term::Term;
use crate::limits::PRECISION_BITS;
use crate::num::{Number, Precise};

/// `term ≥ 0`, or `term > 0` if it is strict.
#[derive(Clone, PartialEq)]
pub(crate) struct Inequality {
    pub(crate) term: Term,
    pub(crate) is_strict: bool,
}

/// At each point of the box, one of the alternatives holds or has no value.
///
/// That every formula of a lemma has a value is shown by goals of its own, from the inside out.
#[derive(Clone, PartialEq)]
pub(crate) struct Goal {
    pub(crate) region: Region,
    pub(crate) alternatives: Vec<Inequality>,
}

/// The sign of a constant, provided that it has a value, or `None` if no precision shows it.
pub(crate) fn sign(constant: &Term) -> Option<Ordering> {
    if let Some(number) = constant.as_number() {
        return Some(number.cmp(&Number::ZERO));
    }
    let enclosed = |term: &Term, bits| {
        let values =
            Precise::with_bits(bits, || Encloser::<Precise>::new(&Region::default()).enclose(term));
        let negated = Precise::with_bits(bits, || values.negated());
        match [&values, &negated].map(|side| (side.is_above_zero(true), side.is_above_zero(false)))
        {
            [(true, _), _] => Some(Ordering::Greater),
            [_, (true, _)] => Some(Ordering::Less),
            [(_, true), (_, true)] => Some(Ordering::Equal),
            _ => None,
        }
    };
    let (first, last) = PRECISION_BITS;
    enclosed(constant, first).or_else(|| {
        let simpler =
            Algebra::new(Vec::new()).factored(constant).unwrap_or_else(|| constant.clone());
        [first, 4 * first, last].into_iter().find_map(|bits| enclosed(&simpler, bits))
    })
}

impl Range {
    /// What it takes for a value to lie between the ends.
    pub(crate) fn conditions(&self, value: &Term) -> Vec<Inequality> {
        let lo =
            self.lo.iter().map(|lo| Inequality::new(value.clone() - lo.at.clone(), lo.is_open));
        let hi =
            self.hi.iter().map(|hi| Inequality::new(hi.at.clone() - value.clone(), hi.is_open));
        lo.chain(hi).collect()
    }

    /// Whether a constant lies in the range, if that can be told.
    pub(crate) fn contains(&self, value: &Term) -> Option<bool> {
        let mut is_inside = !self.is_whole || value.as_number()?.to_dashu().is_int();
        for condition in self.conditions(value) {
            is_inside &= condition.holds_at(&[])?;
        }
        Some(is_inside)
    }

    pub(crate) fn is_positive(&self) -> bool {
        self.lo.as_ref().is_some_and(|lo| {
            Inequality::new(lo.at.clone(), !lo.is_open).holds_at(&[]) == Some(true)
        })
    }
}

impl Region {
    pub(crate) fn with(&self, variable: usize, range: Range) -> Self {
        let mut region = self.clone();
        region.0[variable] = range;
        region
    }

    pub(crate) fn algebra(&self) -> Algebra {
        Algebra::new((0..self.0.len()).filter(|&index| self.0[index].is_positive()).collect())
    }
}

impl Inequality {
    pub(crate) fn new(term: Term, is_strict: bool) -> Self {
        Self { term, is_strict }
    }

    pub(crate) fn negated(&self) -> Self {
        Self::new(-self.term.clone(), !self.is_strict)
    }

    /// Whether it holds at a point, provided that it has a value there.
    pub(crate) fn holds_at(&self, point: &[Term]) -> Option<bool> {
        let sign = sign(&at(&self.term, point))?;
        Some(if self.is_strict { sign.is_gt() } else { sign.is_ge() })
    }
}

/// The term with a constant in place of each variable.
pub(crate) fn at(term: &Term, point: &[Term]) -> Term {
    point
        .iter()
        .enumerate()
        .fold(term.clone(), |term, (variable, value)| term.with(variable, value))
}

impl Goal {
    pub(crate) fn single(region: &Region, term: Term, is_strict: bool) -> Self {
        Self { region: region.clone(), alternatives: vec![Inequality::new(term, is_strict)] }
    }

    /// The same goal on another range of one variable. A point takes the variable's place.
    pub(crate) fn on(&self, variable: usize, range: Range) -> Self {
        let alternatives = match range.as_point() {
            Some(at) => self.with(variable, at),
            None => self.alternatives.clone(),
        };
        Self { region: self.region.with(variable, range), alternatives }
    }

    /// The alternatives with a term in place of a variable.
    pub(crate) fn with(&self, variable: usize, value: &Term) -> Vec<Inequality> {
        let replace =
            |old: &Inequality| Inequality::new(old.term.with(variable, value), old.is_strict);
        self.alternatives.iter().map(replace).collect()
    }

    /// Whether a point lies in the box and meets no alternative, if that can be told.
    pub(crate) fn fails_at(&self, point: &[Term]) -> Option<bool> {
        let inside = self.region.0.iter().zip(point).map(|(range, value)| range.contains(value));
        let missed = self.alternatives.iter().map(|one| one.holds_at(point).map(|holds| !holds));
        let mut is_known = point.len() >= self.region.0.len();
        for answer in inside.chain(missed) {
            if answer == Some(false) {
                return answer;
            }
            is_known &= answer.is_some();
        }
        is_known.then_some(true)
    }
}
