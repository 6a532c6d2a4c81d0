//! The steps that are worth trying for a goal, in order.

use std::collections::BTreeSet;

use super::products::{neighbourhood, sum_above_entry};
use crate::proof::induction::kernel::context::{Context, Fact, Sign, Source};
use crate::proof::induction::kernel::derivation::Derivation;
use crate::proof::induction::kernel::polynomial::{Atom, Kind, Monomial, Polynomial};
use crate::proof::induction::kernel::step::{Monotone, Step};

/// How far a contradiction is sought.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Reach {
    /// From 0 for a glance to 3. It says how many columns are tried.
    pub(super) level: usize,
    /// How many disjunctions may be split.
    pub(super) splits: usize,
}

/// The levels and splits that a line gets, in turn.
const LADDER: [(usize, usize); 6] = [(1, 0), (2, 0), (1, 2), (2, 3), (3, 0), (2, 6)];

fn is_exp(atom: &Atom) -> bool {
    matches!(atom.kind(), Kind::Exp(_))
}

fn is_ln(atom: &Atom) -> bool {
    matches!(atom.kind(), Kind::Ln(_))
}

fn has_ln(monomial: &Monomial) -> bool {
    monomial.factors().iter().any(|(atom, _)| is_ln(atom))
}

/// For a comparison that a line needs.
pub(super) fn for_goal(
    context: &Context,
    [smaller, larger]: [&Polynomial; 2],
) -> Vec<(Step, Reach)> {
    let atoms = || smaller.atoms().chain(larger.atoms());
    let gap = larger - smaller;
    let both = monotone_images(context, &gap, [atoms().any(is_exp), atoms().any(is_ln)]);
    let is_root = |side: &Polynomial| {
        side.as_term().is_some() && side.atoms().any(|it| matches!(it.kind(), Kind::Sqrt(_)))
    };
    let has_root = is_root(larger) || (is_root(smaller) && larger.as_term().is_some());
    let is_product =
        atoms().any(is_exp) && smaller.as_term().is_some() && larger.as_term().is_some();
    let logarithms = || gap.terms().filter(|(monomial, _)| has_ln(monomial));
    let is_logarithmic = atoms().any(is_ln) && logarithms().all(|(it, _)| it.factors().len() == 1);
    let mut steps = vec![(Step::Deny, Reach::default())];
    for (level, splits) in LADDER {
        if splits > 0 && context.disjunctions().is_empty() {
            continue;
        }
        let tried = [
            Some(Step::Deny),
            (!both.is_empty()).then(|| Step::Both(both.clone())),
            has_root.then_some(Step::Square),
            (is_product && splits == 0).then_some(Step::Ln),
            (is_logarithmic && splits == 0).then_some(Step::Exp),
        ];
        steps.extend(tried.into_iter().flatten().map(|step| (step, Reach { level, splits })));
    }
    steps
}

/// The stated facts of which exp or ln may bring them to the goal's form.
fn monotone_images(
    context: &Context,
    goal: &Polynomial,
    [wants_exp, wants_ln]: [bool; 2],
) -> Vec<(Monotone, Derivation)> {
    let all = || context.facts().iter().flat_map(|fact| fact.value.atoms()).chain(goal.atoms());
    let mut images = Vec::new();
    if !all().any(|atom| is_exp(atom) || is_ln(atom)) {
        return images;
    }
    for (place, fact) in context.facts().iter().enumerate() {
        let Fact { value, smaller: Some(smaller), source: Source::Hint, .. } = &**fact else {
            continue;
        };
        let logarithms = Vec::from_iter(value.terms().filter(|(monomial, _)| has_ln(monomial)));
        let is_short = value.terms().len() <= 3 && !value.atoms().any(is_exp);
        let are_plain =
            logarithms.iter().all(|(it, scale)| it.factors().len() == 1 && scale.is_int());
        if wants_exp && (is_short || !logarithms.is_empty()) && are_plain && logarithms.len() < 4 {
            images.push((Monotone::Exp, Derivation::Fact(place)));
        }
        let has_growth =
            value.atoms().any(|atom| matches!(atom.kind(), Kind::Exp(_) | Kind::Sum(_)));
        let has_sides = !smaller.is_zero() && !(value + smaller).is_zero();
        let is_simple = value.terms().len() == 2
            || (wants_ln && logarithms.is_empty() && smaller.as_term().is_some());
        if (wants_ln || has_growth) && has_sides && is_simple {
            images.push((Monotone::Ln, Derivation::Fact(place)));
        }
    }
    let hinted = context.facts().iter().filter(|fact| fact.source == Source::Hint);
    let under_ln =
        all().filter_map(|atom| if let Kind::Ln(base) = atom.kind() { Some(base) } else { None });
    let sums =
        BTreeSet::from_iter(hinted.map(|it| &it.value).chain(under_ln).flat_map(Polynomial::atoms));
    let atoms = context.atoms();
    for sum in sums {
        if matches!(sum.kind(), Kind::Sum(summand) if context.sign_of(summand, true) == Some(Sign::POSITIVE))
        {
            images.extend(sum_above_entry(context, &atoms, sum).map(|it| (Monotone::Ln, it)));
        }
    }
    images
}

/// For a contradiction that no linear programme has given.
pub(super) fn for_contradiction(context: &Context, reach: Reach) -> Vec<(Step, Reach)> {
    let [of_goal, near] = neighbourhood(context);
    let mut steps = Vec::new();
    if !context.is_entry_taken() && context.facts().iter().all(|fact| fact.is_global) {
        let mut maxima = Vec::from_iter(context.defined().iter().enumerate());
        maxima.retain(|(_, atom)| matches!(atom.kind(), Kind::Largest(_)));
        maxima.sort_by_key(|(_, atom)| !of_goal.contains(atom));
        steps.extend(maxima.into_iter().map(|(place, _)| (Step::Pick(place), reach)));
    }
    if reach.splits > 0 {
        let mut disjunctions = Vec::from_iter(context.disjunctions().iter().enumerate().rev());
        disjunctions.sort_by_key(|(_, disjunction)| match &disjunction.about {
            Some(atom) => (
                !of_goal.contains(atom),
                !matches!(atom.kind(), Kind::Branches(_)),
                !near.contains(atom),
            ),
            // A line of the file has stated it.
            None => (false, true, false),
        });
        let tried = disjunctions.into_iter().take(if reach.splits <= 2 { 2 } else { 1 });
        steps.extend(
            tried.map(|(place, _)| {
                (Step::Cases(place), Reach { splits: reach.splits - 1, ..reach })
            }),
        );
    }
    steps
}
