//! The sets of `param`, `for` and `domain` lines, whose ends are formulas.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use super::environment::{Declared, Environment, Formula};
use super::graph::{Id, Input, Op};
use super::lower::Lowering;
use super::machine::knows_its_error;
use crate::adversary::members::Members;
use crate::claim::Stop;
use crate::limits::SIZE;
use crate::num::syntax::{End, Function, Node, Relation, SetKind, SetNode};
use crate::num::{Field, Flaw, Infinity, Interval, Number, Precise, Real, Truth};
use crate::setting::{Set, Setting, Setup, Value};
use std::ops::RangeInclusive;

/// Where `1..inf` ends.
const LARGEST_WHOLE: i64 = 1_000_000_000;
/// Floats may miss a set by this share of their size through rounding alone. No verdict uses it.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug)]
struct Limit {
    id: Id,
    formula: Formula,
}

#[derive(Clone, Debug)]
enum Shape {
    Interval(Bound<Limit>, Bound<Limit>),
    Whole(Limit, Option<Limit>),
    Finite(Vec<Limit>),
    Power(Box<Shape>),
    Ball(Limit),
    Plain(Set),
    Domain,
}

/// A set as a file states it.
#[derive(Clone, Debug)]
pub(super) struct Range {
    shape: Shape,
    /// The set, if it is the same in every game.
    fixed: Option<Set>,
    ends: Vec<Limit>,
    /// Whether an end depends on what the adversary has chosen.
    pub(super) uses_choices: bool,
}

impl Lowering {
    pub(super) fn range(&mut self, set: &SetNode) -> Result<Range, Flaw> {
        let mut ends = Vec::new();
        let shape = self.shape(set, &mut ends)?;
        let vertices = Vec::from_iter(ends.iter().map(|end| end.id));
        let inputs: Vec<_> =
            self.graph.inputs(&vertices).filter(|input| *input != Input::Pi).collect();
        let uses_choices = inputs.iter().any(|input| matches!(input, Input::Choice(_)));
        let has_vectors = self.graph.below(&vertices).any(|(_, vertex)| vertex.is_vector);
        let is_fixed = inputs.is_empty() && !has_vectors && !matches!(shape, Shape::Domain);
        let mut range = Range { shape, fixed: None, ends, uses_choices };
        if is_fixed {
            range.fixed = range.resolve(&[], &Setup::new("", 1), &[]);
            if range.fixed.is_none() && !self.only_resolves {
                let cause = "this set is empty, or one of its ends has no value";
                return Err((set.span.start, cause.to_owned()));
            }
        }
        Ok(range)
    }

    fn shape(&mut self, set: &SetNode, ends: &mut Vec<Limit>) -> Result<Shape, Flaw> {
        let mut limit = |node: &Node| {
            self.scalar(node, "the end of a set")?;
            let id = self.constant(node, "a set")?;
            let limit = Limit { id, formula: Formula::new(&self.graph, id) };
            ends.push(limit.clone());
            Ok::<_, Flaw>(limit)
        };
        Ok(match &set.kind {
            SetKind::Interval(lo, hi) => {
                let mut end = |End { value, is_open }: &End| match value {
                    Some(node) => limit(node).map(if *is_open { Excluded } else { Included }),
                    None => Ok(Unbounded),
                };
                Shape::Interval(end(lo)?, end(hi)?)
            }
            SetKind::Whole(lo, hi) => Shape::Whole(limit(lo)?, hi.as_ref().map(limit).transpose()?),
            SetKind::Finite(members) => {
                Shape::Finite(members.iter().map(limit).collect::<Result<_, _>>()?)
            }
            SetKind::Ball(radius) => Shape::Ball(limit(radius)?),
            SetKind::Power(entries) => Shape::Power(Box::new(self.shape(entries, ends)?)),
            SetKind::Simplex { is_open: true } => Shape::Plain(Set::OpenSimplex),
            SetKind::Simplex { is_open: false } => Shape::Plain(Set::Simplex),
            SetKind::Free => Shape::Plain(Set::Free),
            SetKind::Domain if self.setting == Some(Setting::Convex) => Shape::Domain,
            SetKind::Domain => {
                return Err((set.span.start, "only 'setting convex' has a domain".into()));
            }
        })
    }

    /// The condition that a value is within the ends of a set. [`Range::resolve`] leaves that open
    /// where they depend on other choices.
    pub(super) fn within(&mut self, value: Id, range: &Range) -> Id {
        let graph = &mut self.graph;
        let shape = if let Shape::Power(entries) = &range.shape { entries } else { &range.shape };
        let relation = |end: &Bound<Limit>, closed, open| match end {
            Included(end) => Some((closed, end.id)),
            Excluded(end) => Some((open, end.id)),
            Unbounded => None,
        };
        let (value, join, parts): (_, _, Vec<_>) = match shape {
            Shape::Interval(lo, hi) => {
                let lo = relation(lo, Relation::AtLeast, Relation::Above);
                (
                    value,
                    Op::And,
                    lo.into_iter().chain(relation(hi, Relation::AtMost, Relation::Below)).collect(),
                )
            }
            Shape::Whole(lo, hi) => {
                let hi = hi.iter().map(|hi| (Relation::AtMost, hi.id));
                (value, Op::And, hi.chain([(Relation::AtLeast, lo.id)]).collect())
            }
            Shape::Finite(members) => {
                (value, Op::Or, members.iter().map(|it| (Relation::Equal, it.id)).collect())
            }
            Shape::Ball(radius) => {
                let square = graph.dot(value, value);
                (graph.map(Function::Sqrt, square), Op::And, vec![(Relation::AtMost, radius.id)])
            }
            _ => (value, Op::And, vec![(Relation::Equal, value)]),
        };
        let parts = parts
            .into_iter()
            .map(|(relation, end)| graph.entrywise(Op::Compare(relation), &[value, end]));
        let parts: Vec<_> = parts.collect();
        graph.entrywise(join, &parts)
    }
}

impl From<Set> for Range {
    fn from(set: Set) -> Self {
        Self {
            shape: Shape::Plain(set.clone()),
            fixed: Some(set),
            ends: Vec::new(),
            uses_choices: false,
        }
    }
}

impl Range {
    pub(super) fn has_vectors(&self) -> bool {
        match &self.shape {
            Shape::Plain(set) => set.has_vectors(),
            other => !matches!(other, Shape::Interval(..) | Shape::Whole(..) | Shape::Finite(_)),
        }
    }

    pub(super) fn fixed(&self) -> Option<&Set> {
        self.fixed.as_ref()
    }

    /// The vertices of its ends.
    pub(super) fn ends(&self) -> impl Iterator<Item = Id> {
        self.ends.iter().map(|end| end.id)
    }

    /// Refuses a set that has an end with no value, which is not the same as an empty one.
    pub(super) fn require_ends<T: Real>(&self, given: &Environment<T>) -> Result<(), Stop> {
        match self.ends.iter().find_map(|end| end.formula.missing(given)) {
            Some(cause) => Err(Stop::Illegal(format!("a set has no end, because {cause}"))),
            None => Ok(()),
        }
    }

    /// The set under a setup, or `None` if it is empty or an end has no value.
    ///
    /// An irrational end is rounded inwards. If an end depends on other choices, which lie in
    /// `choices`, the result holds the set of every one of them.
    pub(super) fn resolve(
        &self,
        parameters: &[Declared],
        setup: &Setup,
        choices: &[Option<Set>],
    ) -> Option<Set> {
        if self.fixed.is_some() {
            return self.fixed.clone();
        }
        let mut given = Environment::<Interval>::new(parameters, setup);
        let entries = |set: &Set| vec![extent(set); if set.has_vectors() { given.size } else { 1 }];
        given.choices = choices.iter().map(|set| set.as_ref().map(entries)).collect();
        let number = |limit: &Limit, is_upper: bool| {
            let value = *limit.formula.evaluate(&given).ok()?.first()?;
            let exactly = || {
                let value = limit.formula.evaluate(&Environment::<Precise>::new(parameters, setup));
                value.ok()?.first()?.to_number()
            };
            let rounded = || {
                Number::from_f64(if is_upper == self.uses_choices {
                    value.hi()
                } else {
                    value.lo()
                })
            };
            if value.is_exact() && value.lo().fract() == 0.0 && value.lo().abs() < 1e15 {
                Some(Number::from(value.lo() as i64))
            } else {
                exactly().or_else(rounded)
            }
        };
        let is_unbounded = |limit: &Limit, is_upper: bool| {
            let end = if is_upper { Infinity::Plus } else { Infinity::Minus };
            self.uses_choices || limit.formula.infinity(&given) == Some(end)
        };
        self.shape.resolve(&number, &is_unbounded, self.uses_choices, setup)
    }
}

impl Shape {
    fn resolve(
        &self,
        number: &dyn Fn(&Limit, bool) -> Option<Number>,
        is_unbounded: &dyn Fn(&Limit, bool) -> bool,
        is_outer: bool,
        setup: &Setup,
    ) -> Option<Set> {
        Some(match self {
            Self::Interval(lo, hi) => {
                let end = |end: &Bound<Limit>, is_upper| {
                    let (Included(limit) | Excluded(limit)) = end else { return Some(Unbounded) };
                    let own = number(limit, is_upper).map(|number| end.as_ref().map(|_| number));
                    own.or_else(|| is_unbounded(limit, is_upper).then_some(Unbounded))
                };
                let lo = end(lo, false)?;
                let hi = end(hi, true)?;
                match (&lo, &hi) {
                    (Included(a), Included(b)) if a == b => Set::Interval(lo, hi),
                    (Included(a) | Excluded(a), Included(b) | Excluded(b)) if a >= b => {
                        return None;
                    }
                    _ => Set::Interval(lo, hi),
                }
            }
            Self::Whole(lo, hi) => {
                let below =
                    |number: Number| Number::from(number.to_rational().floor()).to_integer();
                let least = number(lo, false).and_then(|lo| below(-&lo)).and_then(i64::checked_neg);
                let lo = least.or_else(|| is_unbounded(lo, false).then_some(-LARGEST_WHOLE))?;
                let hi = hi.as_ref().map_or(Some(LARGEST_WHOLE), |hi| {
                    let most = number(hi, true).and_then(below);
                    most.or_else(|| is_unbounded(hi, true).then_some(LARGEST_WHOLE))
                })?;
                (lo <= hi).then_some(Set::Whole(lo, hi))?
            }
            Self::Finite(_) if is_outer => Set::Interval(Unbounded, Unbounded),
            Self::Finite(members) => {
                // No exact number stands for an irrational member.
                let exact = |member| {
                    number(member, false).filter(|it| number(member, true).as_ref() == Some(it))
                };
                Set::Finite(members.iter().map(exact).collect::<Option<_>>()?)
            }
            Self::Power(entries) => entries.resolve(number, is_unbounded, is_outer, setup)?.power(),
            Self::Ball(radius) => match number(radius, true) {
                Some(radius) if radius > Number::ZERO => Set::Ball(radius),
                _ if is_unbounded(radius, true) => Set::Free,
                Some(radius) if radius.is_zero() => Set::closed(0, 0).power(),
                _ => return None,
            },
            Self::Plain(set) => set.clone(),
            Self::Domain => setup.domain.clone().unwrap_or(Set::Free),
        })
    }
}

/// The sizes in a set of whole numbers, as far as a game may have them.
pub(super) fn sizes(set: &Set) -> Option<RangeInclusive<usize>> {
    let (least, most) = match set {
        Set::Whole(least, most) => (*least, *most),
        Set::Finite(members) if members.len() == 1 => {
            (members[0].to_integer()?, members[0].to_integer()?)
        }
        _ => return None,
    };
    let least = usize::try_from(least).ok()?;
    let most = usize::try_from(most).ok()?;
    (1..=SIZE).contains(&least).then(|| least..=most.min(SIZE))
}

/// The member of a set that is nearest to 1.
pub(super) fn member(set: &Set) -> Value {
    Members::of(set).value_near(&[1.0], 1).numbers()[0].clone().into()
}

/// An interval that holds every entry of every member.
fn extent(set: &Set) -> Interval {
    let end = |end: &Bound<Number>, none: f64| match end {
        Included(end) | Excluded(end) => Interval::of(end),
        Unbounded => Interval::new(none.min(f64::MAX), none.max(f64::MIN)),
    };
    match set {
        Set::Interval(lo, hi) => {
            Interval::new(end(lo, f64::NEG_INFINITY).lo(), end(hi, f64::INFINITY).hi())
        }
        Set::Whole(lo, hi) => Interval::int(*lo).hull(&Interval::int(*hi)),
        Set::Finite(members) => {
            members.iter().map(Interval::of).reduce(|a, b| a.hull(&b)).unwrap_or(Interval::zero())
        }
        Set::Power(entries) => extent(entries),
        Set::Ball(radius) => Interval::of(radius).hull(&-Interval::of(radius)),
        Set::Simplex | Set::OpenSimplex => Interval::new(0.0, 1.0),
        _ => Interval::new(f64::NEG_INFINITY, f64::INFINITY),
    }
}

/// Whether `small` and `large` stand in this relation. Floats are given the benefit of the doubt.
pub(super) fn roughly<T: Real>(small: &T, relation: Relation, large: &T) -> Truth {
    let truth = relation.between(small, large);
    let is_strict = matches!(relation, Relation::Below | Relation::Above);
    if truth != Truth::False || is_strict || knows_its_error::<T>() {
        return truth;
    }
    let small = small.approx();
    let large = large.approx();
    if (small - large).abs() <= ROUNDING * small.abs().max(large.abs()).max(1.0) {
        Truth::True
    } else {
        truth
    }
}

/// Whether the set holds this vector or, for a set of numbers, each of these numbers.
pub(super) fn holds<T: Real>(set: &Set, values: &[T]) -> Truth {
    let all = |test: &dyn Fn(&T) -> Truth| {
        values.iter().fold(Truth::True, |all, value| all.join(test(value), Truth::False))
    };
    let within = |end: &Bound<Number>, value: T, closed, open| match end {
        Included(end) => roughly(&value, closed, &T::of(end)),
        Excluded(end) => roughly(&value, open, &T::of(end)),
        Unbounded => Truth::True,
    };
    let sum_is_one = || roughly(&T::sum(values), Relation::Equal, &T::one());
    let parts = match set {
        Set::Interval(lo, hi) => [
            within(lo, T::smallest(values), Relation::AtLeast, Relation::Above),
            within(hi, T::largest(values), Relation::AtMost, Relation::Below),
        ],
        Set::Whole(lo, hi) => [
            holds(&Set::closed(*lo, *hi), values),
            all(&|value| roughly(value, Relation::Equal, &T::int(value.approx().round() as i64))),
        ],
        Set::Finite(members) => {
            let is_member = |value: &T| {
                let equal =
                    members.iter().map(|member| roughly(value, Relation::Equal, &T::of(member)));
                equal.fold(Truth::False, |any, equal| any.join(equal, Truth::True))
            };
            return all(&is_member);
        }
        Set::Power(entries) => return holds(entries, values),
        Set::Ball(radius) => {
            return roughly(
                &T::total(values.iter().map(T::square)),
                Relation::AtMost,
                &T::of(radius).square(),
            );
        }
        Set::Simplex => {
            [roughly(&T::smallest(values), Relation::AtLeast, &T::zero()), sum_is_one()]
        }
        Set::OpenSimplex => {
            [roughly(&T::smallest(values), Relation::Above, &T::zero()), sum_is_one()]
        }
        _ => return Truth::True,
    };
    parts[0].join(parts[1], Truth::False)
}
