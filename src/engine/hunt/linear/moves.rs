//! Random parts of a strategy, and small changes to them.

use std::collections::BTreeMap;

use crate::adversary::linear::{Phase, Rule, Shape, Strategy, Target};
use crate::adversary::members::Members;
use crate::adversary::{Draw, rounded};
use crate::num::Expr;
use crate::setting::Set;
use crate::setting::linear::{Algorithm, Eta, KernelKind};

/// The values that a block or a comparator spells out, at most.
const SPELLED: usize = 8;

fn any_row(width: usize, draw: &mut Draw) -> Vec<f64> {
    let steps = draw.pick(&[1, 1, 2, 10]);
    (0..width.min(SPELLED)).map(|_| draw.integer(-steps..=steps) as f64 / steps as f64).collect()
}

fn vary_row(row: &mut [f64], draw: &mut Draw) {
    let value = &mut row[draw.between(0..=row.len() - 1)];
    let magnitude = draw.nudged_unit(&rounded(value.abs(), 9)).to_f64();
    *value = magnitude.copysign(if draw.one_in(5) { -*value } else { *value });
}

/// `value` times a factor, in three digits and within a range.
pub(super) fn times(value: f64, factor: f64, least: f64, most: f64) -> f64 {
    rounded((value * factor).clamp(least, most), 3).to_f64()
}

pub(super) fn any_phase(size: usize, length: usize, draw: &mut Draw) -> Phase {
    let widths = [size, size, size.min(2), draw.length(1..=size)];
    let width = draw.pick(&widths);
    let rule = match draw.below(12) {
        0..=4 => Rule::Boundary { pushes: draw.below(3) > 0 },
        5 => Rule::Units,
        6 => Rule::Hadamard,
        7 if draw.one_in(3) => Rule::Line,
        7 => Rule::Corners(draw.below(1 << 32)),
        _ => {
            Rule::Block((0..draw.length(1..=length.min(8))).map(|_| any_row(width, draw)).collect())
        }
    };
    Phase::new(rule, length, width)
}

pub(super) fn vary_phase(phase: &mut Phase, size: usize, draw: &mut Draw) {
    match (draw.below(12), &mut phase.rule) {
        (0..=2, _) => phase.length = draw.nudged_count(phase.length),
        (3, _) => phase.width = draw.nudged_count(phase.width.min(size)),
        (4, _) if draw.one_in(2) => phase.is_normalised ^= true,
        (4, _) => phase.gain = times(phase.gain, draw.factor(), 1e-3, 1.0),
        (5, Rule::Block(rows)) if rows.len() < 64 => {
            let from = draw.between(0..=rows.len() - 1);
            let to = draw.between(0..=rows.len());
            rows.insert(to, rows[from].clone());
            phase.length += 1;
        }
        (6, Rule::Block(rows)) if rows.len() > 1 => {
            drop(rows.remove(draw.between(0..=rows.len() - 1)))
        }
        (_, Rule::Block(rows)) => {
            let at = draw.between(0..=rows.len() - 1);
            vary_row(&mut rows[at], draw);
        }
        (5, Rule::Boundary { pushes }) => *pushes ^= true,
        (5, Rule::Corners(seed)) => *seed += 1,
        _ => phase.length = draw.nudged_count(phase.length),
    }
}

pub(super) fn any_shape(size: usize, draw: &mut Draw) -> Shape {
    match draw.below(8) {
        0 | 1 => Shape::First(1),
        2 => Shape::First(draw.length(1..=size)),
        3 => Shape::Signs(draw.length(1..=size + 1)),
        4 => Shape::Given(any_row(size + 1, draw)),
        _ => Shape::Dual,
    }
}

pub(super) fn vary_target(target: &mut Target, size: usize, draw: &mut Draw) {
    match (draw.below(10), &mut target.shape) {
        (0, _) => target.shape = any_shape(size, draw),
        (1, _) => {
            target.margin = 1.0;
            target.by_smallest = draw.one_in(2);
        }
        (2, Shape::First(count) | Shape::Signs(count)) => *count = draw.nudged_count(*count),
        (2..=5, Shape::Given(weights)) => vary_row(weights, draw),
        // Below this floor, M − D drowns in the rounding of D.
        _ => target.margin = times(target.margin, draw.factor(), 1e-3, 1e4),
    }
}

/// Multiplies η, p or a Gaussian's G. The tuned η stays.
pub(super) fn scale_parameter(plan: &mut Strategy, factor: f64) {
    let value = plan.first_tuning().and_then(|tuning| tuning.parameter::<f64>());
    let scaled = |value: f64, least, most| rounded(times(value, factor, least, most), 3);
    match (&mut plan.setup.algorithm, value) {
        (Algorithm::Winnow(Eta::Formula(eta)), Some(value)) => {
            *eta = scaled(value, 1e-6, 1e3).into()
        }
        (Algorithm::PNorm(p), Some(value)) => *p = scaled(value, 2.0, 50.0).into(),
        (Algorithm::Kernel(KernelKind::Gaussian(g)), _) => *g = scaled(g.to_f64(), 1e-3, 1e3),
        _ => {}
    }
}

/// Moves η or p into the set that the user has given for it.
pub(super) fn confine_parameter(plan: &mut Strategy, sets: &BTreeMap<String, Set>) {
    let near = |name: &str, plan: &Strategy| {
        let set = sets.get(name)?;
        let value = plan.first_tuning().and_then(|tuning| tuning.parameter()).unwrap_or(1.0);
        Members::of(set).near(&[value], 6).pop().map(Expr::from)
    };
    match (near("eta", plan), near("p", plan), &mut plan.setup.algorithm) {
        (Some(eta), _, Algorithm::Winnow(old)) => *old = Eta::Formula(eta),
        (_, Some(p), Algorithm::PNorm(old)) => *old = p,
        _ => {}
    }
}

pub(super) fn scale_instances(plan: &mut Strategy, factor: f64) {
    plan.scale = times(plan.scale, factor, 1e-5, 1e5);
}

/// The same shape at another length. The short phases and Winnow's steps follow its square root.
pub(super) fn stretch(plan: &mut Strategy, factor: f64) {
    let longest = plan.phases.iter().map(|phase| phase.length).max();
    for phase in &mut plan.phases {
        let factor = if Some(phase.length) == longest { factor } else { factor.sqrt() };
        phase.length = ((phase.length as f64 * factor).round() as usize).max(1);
    }
    if matches!(&plan.setup.algorithm, Algorithm::Winnow(Eta::Formula(eta)) if !eta.uses("n")) {
        scale_instances(plan, 1.0 / factor.sqrt());
    }
}

/// The same shape in another dimension. A phase that goes once through the coordinates still does.
pub(super) fn resize(plan: &mut Strategy, size: usize) {
    let old = std::mem::replace(&mut plan.setup.size, size);
    for phase in plan.phases.iter_mut().filter(|phase| phase.width >= old) {
        phase.width = size;
        if matches!(phase.rule, Rule::Units | Rule::Hadamard) {
            phase.length = (phase.length * size / old).max(1);
        }
    }
}
