//! The rules of proof. Each turns a goal into premises that imply it, and says beside it why.

use serde::{Deserialize, Serialize};

use super::enclosure::{Encloser, Need};
use super::goal::{Goal, Inequality, sign};
use super::region::{End, Range, Region};
use super::term::{Kind, Term};
use crate::num::{Number, Real};

/// A step from a goal to its premises. Variables and alternatives are counted from 0.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case")]
pub(crate) enum Rule {
    /// Interval arithmetic shows that this alternative holds throughout.
    Interval { alternative: usize },
    /// Taylor's theorem shows that it does.
    Taylor { alternative: usize },
    /// The alternative is a constant, and exact algebra or a higher precision gives its sign.
    Exact { alternative: usize },
    /// Two boxes, which share the cut.
    Split { variable: usize, at: Term },
    /// The boxes below, on and above a cut. A cut at an end of the range leaves two.
    Separate { variable: usize, at: Term },
    /// The whole line, or its positive half, in place of a range that lies in it.
    Widen { variable: usize, positive: bool },
    /// 1/x in place of x, whose range has one sign and runs to infinity.
    Invert { variable: usize },
    /// x + `by` in place of x. The ends of the old range become hypotheses.
    Shift { variable: usize, by: Term },
    /// This alternative alone.
    Choose { alternative: usize },
    /// The last alternative plus a positive multiple of this one, in place of both.
    Combine { alternative: usize, factor: Number },
    /// Every alternative multiplied out.
    Expand,
    /// Every alternative over a common denominator, with its common factor taken out.
    Factor,
    /// Both factors of a product have this sign.
    Product { negative: bool },
    /// For a difference p − q of positive parts, ln p − ln q.
    Logarithm,
    /// For a difference p − q with p ≥ 0, p² − q².
    Square,
    /// The term grows away from one end of a range, and starts at 0 or above.
    Monotone { variable: usize, from: Side, strictly: bool },
    /// The term is concave in a variable, and so least at an end.
    Concave { variable: usize },
    /// The term lies above the parabola of this curvature that touches it at `at`. If it is
    /// `curved`, the curvature is never 0.
    Convex { variable: usize, at: Term, curvature: Term, curved: bool },
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Side {
    Lo,
    Hi,
}

impl Rule {
    /// The goals that are left, or `None` if the rule does not apply.
    pub(crate) fn premises<T: Real>(&self, goal: &Goal) -> Option<Vec<Goal>> {
        let Goal { region, alternatives } = goal;
        let closed = |is_shown: bool| is_shown.then(Vec::new);
        let instead = |alternatives| Some(vec![Goal { region: region.clone(), alternatives }]);
        let premises = match self {
            Self::Interval { alternative } => {
                let Inequality { term, is_strict } = alternatives.get(*alternative)?;
                closed(Encloser::<T>::new(region).enclose(term).is_above_zero(*is_strict))
            }
            Self::Taylor { alternative } => {
                let term = &alternatives.get(*alternative)?.term;
                closed(Encloser::<T>::new(region).taylor_bound(term)?.is_positive())
            }
            Self::Exact { alternative } => {
                let constant =
                    alternatives.get(*alternative).filter(|one| one.term.is_constant())?;
                closed(constant.holds_at(&[])?)
            }
            Self::Split { variable, at } => cut::<T>(goal, *variable, at, false),
            Self::Separate { variable, at } => cut::<T>(goal, *variable, at, true),
            Self::Widen { variable, positive } => {
                let is_inside = region.0.get(*variable)?.is_positive() || !positive;
                let lo = End::new(&Term::number(0), true).filter(|_| *positive);
                is_inside.then(|| vec![goal.on(*variable, Range { lo, ..Range::default() })])
            }
            Self::Invert { variable } => invert(goal, *variable),
            Self::Shift { variable, by } => shift::<T>(goal, *variable, by),
            Self::Choose { alternative } => instead(vec![alternatives.get(*alternative)?.clone()]),
            Self::Combine { alternative, factor } => {
                instead(combine(alternatives, *alternative, factor)?)
            }
            Self::Expand | Self::Factor => {
                let mut algebra = region.algebra();
                let rewritten = alternatives.iter().map(|Inequality { term, is_strict }| {
                    let new = if let Self::Expand = self {
                        algebra.expanded(term)
                    } else {
                        algebra.factored(term)
                    };
                    Some(Inequality::new(new?, *is_strict))
                });
                instead(rewritten.collect::<Option<_>>()?)
            }
            Self::Product { negative } => {
                let Inequality { term, is_strict } = only(goal)?;
                let Kind::Product(a, b) = term.kind() else { return None };
                let signed =
                    |factor: &Term| if *negative { -factor.clone() } else { factor.clone() };
                Some([a, b].map(|factor| Goal::single(region, signed(factor), *is_strict)).into())
            }
            Self::Logarithm | Self::Square => {
                let Inequality { term, is_strict } = only(goal)?;
                let (p, q) = term.as_difference();
                let premises = match self {
                    Self::Square => vec![(p.clone(), false), (p.power(2) - q.power(2), *is_strict)],
                    _ => vec![(p.clone(), true), (q.clone(), true), (p.ln() - q.ln(), *is_strict)],
                };
                Some(
                    premises
                        .into_iter()
                        .map(|(term, is_strict)| Goal::single(region, term, is_strict))
                        .collect(),
                )
            }
            Self::Monotone { variable, from, strictly } => {
                monotone(goal, *variable, *from, *strictly)
            }
            Self::Concave { variable } => concave(goal, *variable),
            Self::Convex { variable, at, curvature, curved } => {
                convex::<T>(goal, *variable, at, curvature, *curved)
            }
        }?;
        let terms = premises.iter().flat_map(|premise| &premise.alternatives);
        terms.map(|one| &one.term).all(Term::is_within_limits).then_some(premises)
    }
}

fn only(goal: &Goal) -> Option<&Inequality> {
    if let [one] = &goal.alternatives[..] { Some(one) } else { None }
}

/// Checks that a term from a certificate has a value on all of the box and lacks this variable.
fn admit<T: Real>(term: &Term, region: &Region, variable: usize) -> Option<()> {
    let is_known = |other: &usize| *other < region.0.len() && *other != variable;
    let is_proper = variable < region.0.len() && term.variables().iter().all(is_known);
    (is_proper && term.is_within_limits() && Encloser::<T>::new(region).is_smooth(term))
        .then_some(())
}

/// The parts cover the range wherever the cut lies, since one of them is then larger than need be.
fn cut<T: Real>(goal: &Goal, variable: usize, at: &Term, is_apart: bool) -> Option<Vec<Goal>> {
    admit::<T>(at, &goal.region, variable).filter(|()| at.is_constant())?;
    let range = &goal.region.0[variable];
    let is_between_wholes =
        range.is_whole && at.as_number().is_some_and(|at| at.to_dashu().is_int());
    let next =
        if is_between_wholes && !is_apart { at.clone() + Term::number(1) } else { at.clone() };
    let below = Range { hi: End::new(at, is_apart), ..range.clone() };
    let above = Range { lo: End::new(&next, is_apart), ..range.clone() };
    let is_end = |end: &Option<End>| is_apart && end.as_ref().is_some_and(|end| end.at == *at);
    let parts =
        [(below, !is_end(&range.lo)), (Range::point(at), is_apart), (above, !is_end(&range.hi))];
    Some(
        parts
            .into_iter()
            .filter(|(_, is_needed)| *is_needed)
            .map(|(part, _)| goal.on(variable, part))
            .collect(),
    )
}

fn invert(goal: &Goal, variable: usize) -> Option<Vec<Goal>> {
    let zero = End::new(&Term::number(0), true);
    let inverse = |end: &End| End::new(&end.at.power(-1), end.is_open);
    let (lo, hi) = match goal.region.0.get(variable)? {
        Range { lo: Some(lo), hi: None, .. } if sign(&lo.at)?.is_gt() => (zero, inverse(lo)),
        Range { lo: None, hi: Some(hi), .. } if sign(&hi.at)?.is_lt() => (inverse(hi), zero),
        _ => return None,
    };
    let region = goal.region.with(variable, Range { lo, hi, is_whole: false });
    Some(vec![Goal {
        region,
        alternatives: goal.with(variable, &Term::variable(variable).power(-1)),
    }])
}

fn shift<T: Real>(goal: &Goal, variable: usize, by: &Term) -> Option<Vec<Goal>> {
    admit::<T>(by, &goal.region, variable)?;
    let old = Term::variable(variable) + by.clone();
    let outside = goal.region.0[variable].conditions(&old);
    let alternatives =
        outside.iter().map(Inequality::negated).chain(goal.with(variable, &old)).collect();
    Some(vec![Goal { region: goal.region.with(variable, Range::default()), alternatives }])
}

/// Where both alternatives fail, the sum is below 0, or at most 0 if both are strict.
fn combine(alternatives: &[Inequality], index: usize, factor: &Number) -> Option<Vec<Inequality>> {
    let (last, others) = alternatives.split_last()?;
    let added = others.get(index).filter(|_| *factor > Number::ZERO)?;
    let sum = last.term.clone() + Term::number(factor.clone()) * added.term.clone();
    let rest = [&others[..index], &others[index + 1..]].concat();
    Some([rest, vec![Inequality::new(sum, last.is_strict && added.is_strict)]].concat())
}

/// Goals which show that the term is smooth in a variable on the range `inside`, and continuous
/// on `reach`, which has the same ends.
///
/// They run from the inside out, so each may count on the values of those before it. A part without
/// the variable needs none: where it has no value, the term has none along the whole range.
fn regularity(
    term: &Term,
    region: &Region,
    variable: usize,
    inside: &Range,
    reach: &Range,
) -> Vec<Goal> {
    let parts = term.parts().into_iter().filter(|part| part.uses(variable));
    let goal = |(inner, need): (&Term, Need)| {
        let range = if need == Need::Root { inside } else { reach };
        let mut goal = Goal::single(&region.with(variable, range.clone()), inner.clone(), true);
        if need == Need::NotZero {
            goal.alternatives.insert(0, Inequality::new(-inner.clone(), true));
        }
        goal
    };
    parts.filter_map(Need::of).map(goal).collect()
}

/// Goals which show that the term is smooth inside a range, that it has a limit at each of these
/// ends, and that those limits are at least 0, or above 0 if `is_strict` is set.
fn limits(goal: &Goal, variable: usize, sides: &[Side], is_strict: bool) -> Option<Vec<Goal>> {
    let term = &only(goal)?.term;
    let region = &goal.region;
    let range = region.0.get(variable)?;
    let inside = range.with_ends([true; 2]);
    let mut premises = Vec::new();
    for side in sides {
        let at = &if *side == Side::Lo { &range.lo } else { &range.hi }.as_ref()?.at;
        let tame = without_vanishing_logarithms(term, variable, at);
        if tame != *term {
            premises.extend(regularity(term, region, variable, &inside, &inside));
        }
        let reach = range.with_ends([*side != Side::Lo, *side != Side::Hi]);
        premises.extend(regularity(&tame, region, variable, &inside, &reach));
        premises.push(Goal::single(region, tame, is_strict).on(variable, Range::point(at)));
    }
    Some(premises)
}

/// A term whose limit at a point, if it is continuous there, is this term's limit too.
///
/// As b falls to 0, so does bᵖ(ln b)ᵏ for p > 0, so the logarithm may be left out of that product.
fn without_vanishing_logarithms(term: &Term, variable: usize, at: &Term) -> Term {
    fn factors(term: &Term) -> Vec<&Term> {
        if let Kind::Product(a, b) = term.kind() {
            [factors(a), factors(b)].concat()
        } else {
            vec![term]
        }
    }
    fn base(term: &Term) -> &Term {
        match term.kind() {
            Kind::Power(base, exponent) if *exponent > Number::ZERO => base,
            _ => term,
        }
    }
    let tame = |part: &Term| without_vanishing_logarithms(part, variable, at);
    match term.kind() {
        Kind::Sum(a, b) => tame(a) + tame(b),
        Kind::Product(..) => {
            let all = factors(term);
            let vanishes =
                |b: &Term| all.iter().any(|other| base(other) == b) && b.with(variable, at).is(0);
            let is_kept =
                |factor: &&Term| !matches!(base(factor).kind(), Kind::Ln(b) if vanishes(b));
            let kept: Vec<_> = all.iter().copied().filter(is_kept).map(tame).collect();
            let is_same = kept.iter().eq(all.iter().copied());
            if is_same {
                term.clone()
            } else {
                kept.into_iter().fold(Term::number(1), |product, next| product * next)
            }
        }
        _ => term.clone(),
    }
}

/// By the mean value theorem. If the slope is never 0, the term is above its limit at an open end.
fn monotone(goal: &Goal, variable: usize, from: Side, strictly: bool) -> Option<Vec<Goal>> {
    let Inequality { term, is_strict } = only(goal)?;
    let range = goal.region.0.get(variable)?;
    let (start, slope) = match from {
        Side::Lo => (&range.lo, term.derivative(variable)),
        Side::Hi => (&range.hi, -term.derivative(variable)),
    };
    (start.as_ref()?.is_open || !strictly).then_some(())?;
    let mut premises = limits(goal, variable, &[from], *is_strict && !strictly)?;
    let inside = goal.region.with(variable, range.with_ends([true; 2]));
    premises.push(Goal::single(&inside, slope, strictly));
    Some(premises)
}

fn concave(goal: &Goal, variable: usize) -> Option<Vec<Goal>> {
    let Inequality { term, is_strict } = only(goal)?;
    let mut premises = limits(goal, variable, &[Side::Lo, Side::Hi], *is_strict)?;
    let inside = goal.region.with(variable, goal.region.0[variable].with_ends([true; 2]));
    premises.push(Goal::single(&inside, -term.derivative(variable).derivative(variable), false));
    Some(premises)
}

/// If f″ ≥ m on a range that holds t, then f(t + d) ≥ f(t) + f′(t)d + md²/2. That parabola is never
/// negative if 2m·f(t) ≥ f′(t)², and either m > 0, or m ≥ 0 and f(t) ≥ 0. It is positive if also
/// f(t) > 0 and the first inequality is strict or m is 0 throughout.
fn convex<T: Real>(
    goal: &Goal,
    variable: usize,
    at: &Term,
    curvature: &Term,
    is_curved: bool,
) -> Option<Vec<Goal>> {
    let Inequality { term, is_strict } = only(goal)?;
    let m = curvature.clone();
    admit::<T>(at, &goal.region, variable)?;
    admit::<T>(curvature, &goal.region, variable)?;
    let range = Range { is_whole: false, ..goal.region.0[variable].clone() };
    let region = &goal.region.with(variable, range.clone());
    let slope = term.derivative(variable);
    let height = term.with(variable, at);
    let discriminant =
        Term::number(2) * m.clone() * height.clone() - slope.with(variable, at).power(2);
    let inequalities = range.conditions(at).into_iter().chain([
        Inequality::new(m.clone(), is_curved),
        // With m > 0 the next inequality implies this one.
        Inequality::new(if is_curved { Term::number(1) } else { height }, *is_strict),
        Inequality::new(discriminant, *is_strict && !m.is(0)),
        Inequality::new(slope.derivative(variable) - m, false),
    ]);
    let goals = inequalities.map(|one| Goal::single(region, one.term, one.is_strict));
    Some(regularity(term, region, variable, &range, &range).into_iter().chain(goals).collect())
}
