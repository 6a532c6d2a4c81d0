//! Which rules are worth trying on a goal.

use super::points::{self, Point, enclosure, is_critical, seems_nonnegative, seems_zero};
use crate::num::{Field, Interval, Number};
use crate::proof::checker::enclosure::Encloser;
use crate::proof::checker::goal::{Goal, Inequality};
use crate::proof::checker::rule::{Rule, Side};
use crate::proof::checker::term::{Kind, Term};

/// A rule that leaves no premise.
pub(super) fn closing(goal: &Goal) -> Option<Rule> {
    let mut encloser = Encloser::<Interval>::new(&goal.region);
    let alternatives = || goal.alternatives.iter().enumerate().rev();
    let plain =
        alternatives().find(|(_, one)| encloser.enclose(&one.term).is_above_zero(one.is_strict));
    plain.map(|(alternative, _)| Rule::Interval { alternative }).or_else(|| {
        alternatives().find_map(|(alternative, one)| {
            if one.term.is_constant() {
                one.holds_at(&[])?.then_some(Rule::Exact { alternative })
            } else {
                encloser
                    .taylor_bound(&one.term)?
                    .is_positive()
                    .then_some(Rule::Taylor { alternative })
            }
        })
    })
}

/// Whether bisection alone may never end: the box is unbounded, or the goal is tight at a sample.
pub(super) fn is_hard(goal: &Goal, samples: &[Point]) -> bool {
    let is_unbounded = |variable: usize| {
        let range = &goal.region.0[variable];
        range.lo.is_none() || range.hi.is_none()
    };
    let is_tight = |point: &Point| {
        let values: Vec<_> = goal.alternatives.iter().map(|one| one.term.value(point)).collect();
        values.iter().any(is_critical) && !values.iter().any(Field::is_positive)
    };
    points::variables(goal).into_iter().any(is_unbounded) || samples.iter().any(is_tight)
}

/// A cut at a point where an alternative seems to be 0.
pub(super) fn cut_at_touch(goal: &Goal) -> Option<Rule> {
    let is_plain = matches!(&goal.alternatives[..], [one] if !one.is_strict);
    points::variables(goal).into_iter().find_map(|variable| {
        let at = points::touching(goal, variable)?;
        Some(if is_plain { Rule::Split { variable, at } } else { Rule::Separate { variable, at } })
    })
}

/// Halves the box in the variable that seems to widen the bounds most. `cuts` counts earlier ones.
pub(super) fn bisection(goal: &Goal, cuts: &[usize]) -> Option<Rule> {
    /// No variable is cut this many times more often than another.
    const LEAD: usize = 10;
    let middle = |variable: usize| Some((variable, points::middle(&goal.region.0[variable])?));
    let mut candidates: Vec<_> = points::variables(goal).into_iter().filter_map(middle).collect();
    let fewest = candidates.iter().map(|(variable, _)| cuts[*variable]).min()?;
    candidates.retain(|(variable, _)| cuts[*variable] < fewest + LEAD);
    let mut encloser = Encloser::<Interval>::new(&goal.region);
    let is_alone = candidates.len() == 1;
    let mut effect = |variable: usize| {
        let (lo, hi) = points::ends(&goal.region.0[variable]);
        let terms = goal.alternatives.iter().filter(|one| !is_alone && one.term.uses(variable));
        let spreads = terms.map(|one| {
            let slope = encloser.enclose(&one.term.derivative(variable));
            let Some((lo, hi)) = slope.lo.zip(slope.hi) else { return f64::INFINITY };
            let lo = lo.value.lo();
            let hi = hi.value.hi();
            if goal.alternatives.len() == 1 { hi - lo + 0.1 * hi.max(-lo) } else { hi.max(-lo) }
        });
        // `min` turns the NaN of 0 × ∞ into the largest effect.
        ((hi - lo) * spreads.sum::<f64>()).min(f64::MAX)
    };
    let scored = candidates.into_iter().map(|(variable, at)| (effect(variable), variable, at));
    let (_, variable, at) =
        scored.max_by(|a, b| a.0.total_cmp(&b.0).then(cuts[b.1].cmp(&cuts[a.1])))?;
    Some(Rule::Split { variable, at })
}

/// A step to a face of the box, where interval arithmetic alone shows the sign of a derivative.
pub(super) fn plain_descent(goal: &Goal) -> Option<Rule> {
    let [Inequality { term, .. }] = &goal.alternatives[..] else { return None };
    let mut encloser = Encloser::<Interval>::new(&goal.region);
    let descent = term.variables().into_iter().find_map(|variable| {
        let slope = encloser.enclose(&term.derivative(variable));
        let from = [(slope.negated(), Side::Hi), (slope, Side::Lo)]
            .into_iter()
            .find(|(slope, _)| slope.is_above_zero(false))?
            .1;
        Some(Rule::Monotone { variable, from, strictly: false })
    });
    descent.filter(|_| encloser.is_smooth(term))
}

/// The rules that the samples do not speak against, the most promising first.
pub(super) fn candidates(goal: &Goal, samples: &[Point], is_factored: bool) -> Vec<Rule> {
    let mut rules = Vec::new();
    let factor = Some(Rule::Factor).filter(|_| !is_factored);
    match &goal.alternatives[..] {
        [] => {}
        [one] => {
            rules.extend(by_factors(&one.term, samples));
            rules.extend(factor);
            rules.extend(by_slope(goal, one, samples));
            rules.extend(by_curvature(goal, &one.term, samples));
            rules.extend(by_sides(&one.term, samples));
        }
        _ => {
            rules.extend(by_hypotheses(goal, samples));
            rules.extend((!is_factored).then_some(Rule::Expand));
        }
    }
    rules.extend(closed_end(goal, samples));
    rules.extend(
        points::variables(goal)
            .into_iter()
            .map(|variable| Rule::Invert { variable })
            .filter(|_| !is_factored),
    );
    rules
}

fn by_factors(term: &Term, samples: &[Point]) -> Option<Rule> {
    let Kind::Product(a, b) = term.kind() else { return None };
    let has_sign = |negative: &bool| {
        [a, b].into_iter().all(|factor| {
            seems_nonnegative(&if *negative { -factor.clone() } else { factor.clone() }, samples)
        })
    };
    let is_plain = a.as_number().is_some() && !matches!(b.kind(), Kind::Product(..));
    [false, true]
        .into_iter()
        .find(has_sign)
        .filter(|_| !is_plain)
        .map(|negative| Rule::Product { negative })
}

/// Undoes an exponential or a root that makes up one side.
fn by_sides(term: &Term, samples: &[Point]) -> Option<Rule> {
    fn undoing(side: &Term) -> Option<Rule> {
        match side.kind() {
            _ if side.is_constant() => None,
            Kind::Exp(inner)
                if inner.variables().iter().any(|v| !inner.derivative(*v).is_constant()) =>
            {
                Some(Rule::Logarithm)
            }
            Kind::Power(_, exponent) if exponent.to_f64().abs().fract() == 0.5 => {
                Some(Rule::Square)
            }
            Kind::Product(a, b) => undoing(a).or_else(|| undoing(b)),
            _ => None,
        }
    }
    let (p, q) = term.as_difference();
    let are_positive =
        [&p, &q].into_iter().all(|side| !side.is(0) && seems_nonnegative(side, samples));
    undoing(&p).or_else(|| undoing(&q)).filter(|_| are_positive)
}

fn by_slope(goal: &Goal, one: &Inequality, samples: &[Point]) -> Vec<Rule> {
    let mut rules = Vec::new();
    for variable in one.term.variables() {
        let slope = one.term.derivative(variable);
        let range = &goal.region.0[variable];
        for (from, end, slope) in
            [(Side::Lo, &range.lo, slope.clone()), (Side::Hi, &range.hi, -slope)]
        {
            let Some(end) = end.as_ref().filter(|_| seems_nonnegative(&slope, samples)) else {
                continue;
            };
            let face = one.term.with(variable, &end.at);
            let zeros = samples.iter().filter(|point| is_critical(&face.value(point))).count();
            let strictly = one.is_strict && end.is_open && zeros > 0;
            rules.push((samples.len() - zeros, Rule::Monotone { variable, from, strictly }));
        }
    }
    // A face on which the term is 0 throughout needs the least further work.
    rules.sort_by_key(|(others, _)| *others);
    rules.into_iter().map(|(_, rule)| rule).collect()
}

fn by_curvature(goal: &Goal, term: &Term, samples: &[Point]) -> Vec<Rule> {
    let variables = term.variables();
    let mut rules = Vec::new();
    for &variable in &variables {
        let second = term.derivative(variable).derivative(variable);
        let range = &goal.region.0[variable];
        if range.lo.is_some() && range.hi.is_some() && seems_nonnegative(&-second.clone(), samples)
        {
            rules.push(Rule::Concave { variable });
        }
        if variables.len() == 1 || !seems_nonnegative(&second, samples) {
            continue;
        }
        let others = variables
            .iter()
            .filter(|other| **other != variable)
            .map(|other| Term::variable(*other));
        let curves = others.flat_map(|y| {
            [y.clone(), -y.clone(), y.power(-1), y.power(2), y.exp(), y.ln(), Term::number(1) - y]
        });
        let simplest = points::simplest(range);
        let is_flat_on = |at: &Term| {
            let slope = term.derivative(variable).with(variable, at);
            let values: Vec<_> = samples.iter().map(|point| slope.value(point)).collect();
            values.iter().any(seems_zero)
                && values.iter().all(|value| value.sign().is_none_or(|sign| sign.is_eq()))
        };
        if let Some(at) = curves.chain([simplest.clone()]).find(is_flat_on) {
            rules.push(Rule::Convex { variable, at, curvature: Term::number(0), curved: false });
            let wider = Rule::Widen { variable, positive: range.is_positive() };
            let is_widest =
                range.hi.is_none() && range.lo.as_ref().is_none_or(|lo| lo.at.is(0) && lo.is_open);
            rules.extend((!is_widest).then_some(wider));
            continue;
        }
        let exact = goal.region.algebra().expanded(&second).filter(|second| !second.uses(variable));
        let least =
            samples.iter().map(|point| second.value(point).lo()).fold(f64::INFINITY, f64::min);
        let curvature = exact.or_else(|| points::simplest_between(0.9 * least, 0.97 * least));
        rules.extend(curvature.filter(|m| !m.is(0)).map(|curvature| {
            let curved =
                Encloser::<Interval>::new(&goal.region).enclose(&curvature).is_above_zero(true);
            Rule::Convex { variable, at: simplest, curvature, curved }
        }));
    }
    rules
}

/// Sets a closed end apart, if an alternative is tight there or has no derivative.
fn closed_end(goal: &Goal, samples: &[Point]) -> Option<Rule> {
    let variables = points::variables(goal);
    let is_plain = matches!(&goal.alternatives[..], [one] if !one.is_strict);
    variables.iter().find_map(|&variable| {
        let range = &goal.region.0[variable];
        let is_awkward = |at: &Term, one: &Inequality| {
            let term = &one.term;
            let mut point = samples.last().cloned().unwrap_or_default();
            point[variable] = enclosure(at);
            let is_rough = term.derivative(variable).value(&point).lo().is_nan();
            term.uses(variable) && (is_rough || (!is_plain && is_critical(&term.value(&point))))
        };
        let mut ends = [&range.lo, &range.hi]
            .into_iter()
            .flatten()
            .filter(|end| !end.is_open && !range.is_whole);
        let end = ends.find(|end| goal.alternatives.iter().any(|one| is_awkward(&end.at, one)))?;
        Some(Rule::Separate { variable, at: end.at.clone() })
    })
}

/// Rules for a goal with several alternatives, of which all but the last are hypotheses negated.
fn by_hypotheses(goal: &Goal, samples: &[Point]) -> Vec<Rule> {
    let Some((last, hypotheses)) = goal.alternatives.split_last() else { return Vec::new() };
    let is_enough = |(_, one): &(usize, &Inequality)| seems_nonnegative(&one.term, samples);
    let choices = goal.alternatives.iter().enumerate().rev().filter(is_enough);
    let mut rules: Vec<_> = choices.map(|(alternative, _)| Rule::Choose { alternative }).collect();
    let mut shifts = Vec::new();
    for (alternative, Inequality { term, .. }) in hypotheses.iter().enumerate().rev() {
        let mut factors = Vec::new();
        for variable in
            term.variables().into_iter().rev().filter(|variable| last.term.uses(*variable))
        {
            // Where both are tight, the factor that makes their slopes cancel.
            let slope = term.derivative(variable);
            let is_tight = |point: &&Point| {
                seems_zero(&term.value(point)) && seems_zero(&last.term.value(point))
            };
            let point = samples.iter().rev().find(is_tight).or(samples.last());
            let ratio = point.map_or(0.0, |point| {
                -(last.term.derivative(variable).value(point) / slope.value(point)).approx()
            });
            let factor = points::simplest_between(ratio * (1.0 - 1e-9), ratio * (1.0 + 1e-9));
            factors.extend(
                factor
                    .as_ref()
                    .and_then(Term::as_number)
                    .filter(|factor| **factor > Number::ZERO)
                    .cloned(),
            );
            if slope.as_number().is_some() && term.variables().len() > 1 && shifts.is_empty() {
                let by = -term.with(variable, &Term::number(0)) * slope.power(-1);
                shifts.push(Rule::Shift { variable, by });
            }
        }
        factors.dedup();
        rules.extend(factors.into_iter().map(|factor| Rule::Combine { alternative, factor }));
    }
    rules.extend(shifts);
    rules
}
