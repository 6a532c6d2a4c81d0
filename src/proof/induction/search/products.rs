//! Facts that the search adds to those of a context: sums of signed entries, products and squares.

use std::collections::BTreeSet;

use crate::num::Number;
use crate::proof::induction::kernel::context::{Context, Fact, Sign, Source};
use crate::proof::induction::kernel::derivation::{Derivation, Factor, Multiple};
use crate::proof::induction::kernel::polynomial::{Atom, Is, Kind};

/// So many short facts are multiplied with each other.
const FACTORS: usize = 24;
/// The most terms in such a fact, in a denied goal, and in a product of two.
const FACT_TERMS: usize = 8;
const GOAL_TERMS: usize = 12;
const PRODUCT_TERMS: usize = 40;

/// That this sum is at least its entry, if no entry is negative.
pub(super) fn sum_above_entry(context: &Context, atoms: &[Atom], sum: &Atom) -> Option<Derivation> {
    let Kind::Sum(summand) = sum.kind() else { return None };
    let is_signed =
        matches!(context.sign_of(summand, true)?, Sign::Known { is_negative: false, .. });
    let factors = summand.factors().iter().map(|(atom, power)| {
        Some(Factor::Power(
            atoms.iter().position(|own| own == atom)?,
            Number::from_dashu(power.clone()),
        ))
    });
    let multiple = Multiple(Number::ONE, factors.collect::<Option<_>>()?, Derivation::One);
    (is_signed && !summand.factors().is_empty()).then(|| Derivation::Rest(Box::new(multiple)))
}

/// The atoms of the denied goals, and those of every fact that shares one with them.
pub(super) fn neighbourhood(context: &Context) -> [BTreeSet<&Atom>; 2] {
    let live = || context.facts().iter().filter(|fact| fact.source != Source::Replaced);
    let mut of_goal = BTreeSet::new();
    for atom in live().filter(|fact| fact.source == Source::Denial).flat_map(|it| it.value.atoms())
    {
        of_goal.insert(atom);
        if let Kind::Sum(summand) = atom.kind() {
            of_goal.extend(summand.factors().iter().map(|(atom, _)| atom));
        }
    }
    let touching = live().filter(|fact| fact.value.atoms().any(|atom| of_goal.contains(atom)));
    let near =
        touching.flat_map(|fact| fact.value.atoms()).chain(of_goal.iter().copied()).collect();
    [of_goal, near]
}

/// Products of two short inequalities near the goal, and squares of sums of two of its factors.
pub(super) fn products(context: &Context, atoms: &[Atom]) -> Vec<Derivation> {
    let [of_goal, near] = neighbourhood(context);
    let is_short = |fact: &Fact| match fact.value.as_term() {
        Some((monomial, _)) => context.sign_of(monomial, false) == Some(Sign::Unknown),
        None if fact.source == Source::Denial => fact.value.terms().len() <= GOAL_TERMS,
        None => fact.value.terms().len() <= FACT_TERMS,
    };
    let mut factors = Vec::from_iter(context.facts().iter().enumerate().filter(|(_, fact)| {
        fact.is != Is::Zero
            && !matches!(fact.source, Source::Replaced | Source::Square)
            && is_short(fact)
            && fact.value.atoms().all(|atom| near.contains(atom))
    }));
    factors.sort_by_key(|(_, fact)| {
        let own = BTreeSet::from_iter(fact.value.atoms());
        let far = 1000 * own.difference(&of_goal).count() / own.len().max(1);
        (fact.source != Source::Denial, far)
    });
    factors.truncate(FACTORS);
    let mut derivations = Vec::new();
    for (at, (left, first)) in factors.iter().enumerate() {
        for (right, second) in &factors[at..] {
            if first.value.terms().len() * second.value.terms().len() <= PRODUCT_TERMS {
                derivations.push(Derivation::Product(*left, *right));
            }
        }
    }
    let mut pairs = BTreeSet::new();
    for goal in context.facts().iter().filter(|fact| fact.source == Source::Denial) {
        for (monomial, _) in goal.value.terms() {
            let plain = monomial.factors().iter().filter(|(_, power)| power.is_one());
            let places = Vec::from_iter(
                plain.filter_map(|(atom, _)| atoms.iter().position(|it| it == atom)),
            );
            for (at, left) in places.iter().enumerate() {
                pairs.extend(places[at + 1..].iter().map(|right| (*left, *right)));
            }
        }
    }
    for (left, right) in pairs {
        derivations.extend([1, -1].map(|sign| {
            let term = |sign: i32, place| (Number::from(sign), vec![Factor::Atom(place)]);
            Derivation::Square(vec![term(1, left), term(sign, right)])
        }));
    }
    derivations
}
