//! Chooses the multiples of facts from which a contradiction may be added up.
//!
//! It starts from the monomials of the denied goal. For each, and each term of a fact, the fact times
//! their quotient can cancel it. That brings new monomials, which need cancelling in turn.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::monomials::{Code, Map, Monomials, power_of};
use super::products::{products, sum_above_entry};
use super::programme::Column;
use crate::num::Number;
use crate::proof::induction::kernel::context::{Context, Sign, Source};
use crate::proof::induction::kernel::derivation::{Derivation, Deriver, Multiple};
use crate::proof::induction::kernel::polynomial::Is;

/// No more candidates are gathered than this.
const CANDIDATES: usize = 30_000;
/// The row of the fact 1 > 0.
const ONE: usize = 0;

/// A fact, with what it costs to use it.
struct Row {
    terms: Rc<[(Code, RBig)]>,
    is: Is,
    is_global: bool,
    cost: f64,
    origin: Origin,
}

enum Origin {
    Derived(Derivation),
    /// The sum over all entries of a row times a monomial, or over all but the one in hand.
    Summed {
        row: usize,
        monomial: Code,
        is_negated: bool,
        is_rest: bool,
    },
}

/// A term of a row. A monomial that it cancels must have those of its variables that cannot divide.
struct Handle {
    row: usize,
    code: Code,
    is_negative: bool,
    unsigned: Vec<usize>,
}

struct Candidate {
    cost: f64,
    row: usize,
    monomial: Code,
    sign: Sign,
}

/// A monomial that a column has, and whether another must bring it with a positive coefficient.
type Need = (Code, bool);

#[derive(Default)]
pub(super) struct Columns {
    pub(super) taken: Vec<Column>,
    monomials: Monomials,
    rows: Vec<Row>,
    /// The terms of the rows by a variable of theirs.
    handles: Map<usize, Vec<Rc<Handle>>>,
    /// The same for the entries in the terms of the global rows.
    summable: Map<usize, Vec<(usize, Code)>>,
    /// The multiples of rows that have been thought of, plain and summed.
    seen: Map<(usize, Code, bool), ()>,
    known: Map<Code, ()>,
    opened_sums: Map<usize, ()>,
    /// How far each need is from the goal.
    depths: Map<Need, f64>,
    fresh: Vec<Need>,
    candidates: Vec<Candidate>,
    /// Whether the entry in hand is a particular one, so that sums over the others matter.
    wants_rests: bool,
}

impl Columns {
    /// With each fact once. At `level` 0 only the goal is followed, and from level 2 on there are products.
    pub(super) fn new(context: &Context, level: usize) -> Self {
        let wants_rests = context.is_entry_taken() && level > 0;
        let mut columns =
            Self { monomials: Monomials::new(context), wants_rests, ..Self::default() };
        let origin = Origin::Derived(Derivation::One);
        columns.rows.push(Row {
            terms: Rc::new([(0, RBig::ONE)]),
            is: Is::Positive,
            is_global: true,
            cost: 0.0,
            origin,
        });
        columns.take(ONE, 0, Sign::POSITIVE, None);
        let has_goal = context.facts().iter().any(|fact| fact.source == Source::Denial);
        let mut first = Vec::new();
        for (place, fact) in context.facts().iter().enumerate() {
            let Some(terms) = columns.monomials.terms(&fact.value) else { continue };
            let is_sign = matches!(&terms[..], [(code, _)] if columns.monomials.sign(*code, false) != Some(Sign::Unknown));
            let (cost, depth) = match fact.source {
                Source::Denial => (0.0, 0.0),
                Source::Hint | Source::Case => (0.0, 1.5),
                _ => (0.3, 3.0),
            };
            let origin = Origin::Derived(Derivation::Fact(place));
            let row = columns.rows.len();
            columns.rows.push(Row {
                terms: terms.into(),
                is: fact.is,
                is_global: fact.is_global,
                cost,
                origin,
            });
            if fact.source == Source::Replaced {
                columns.offer_for_sums(row);
                continue;
            }
            if !is_sign
                || fact.is == Is::Zero
                || matches!(fact.source, Source::Denial | Source::Case)
            {
                columns.offer(row);
            }
            first.push((row, Some(depth).filter(|depth| *depth == 0.0 || level > 0 || !has_goal)));
        }
        first.sort_by_key(|(_, depth)| *depth != Some(0.0));
        for (row, depth) in first {
            columns.take(row, 0, Sign::POSITIVE, depth);
        }
        let atoms = context.atoms();
        let deriver = Deriver::new(context);
        for derivation in atoms.iter().filter_map(|sum| sum_above_entry(context, &atoms, sum)) {
            if let Some(row) = columns.add_derived(&deriver, derivation, 0.5) {
                columns.take(row, 0, Sign::POSITIVE, None);
            }
        }
        if level >= 2 {
            for derivation in products(context, &atoms) {
                columns.add_derived(&deriver, derivation, 0.7);
            }
        }
        columns
    }

    fn add_derived(
        &mut self,
        deriver: &Deriver,
        derivation: Derivation,
        cost: f64,
    ) -> Option<usize> {
        let global = deriver.derive(&derivation, true).ok();
        let is_global = global.is_some();
        let (value, is) = global.or_else(|| deriver.derive(&derivation, false).ok())?;
        let terms = self.monomials.terms(&value)?.into();
        self.rows.push(Row { terms, is, is_global, cost, origin: Origin::Derived(derivation) });
        self.offer(self.rows.len() - 1);
        Some(self.rows.len() - 1)
    }

    /// Lets the terms of a row be found by their variables.
    fn offer(&mut self, row: usize) {
        for (code, scale) in self.rows[row].terms.clone().iter() {
            let variables = Vec::from_iter(self.monomials.powers(*code).iter().map(|(it, _)| *it));
            let unsigned = Vec::from_iter(
                variables.iter().copied().filter(|it| !self.monomials.is_signed(*it)),
            );
            let keys = match (&self.rows[row].terms[..], unsigned.last()) {
                // The number in a bound such as N >= 2 cancels a power of what it bounds.
                ([(0, _), (other, _)] | [(other, _), (0, _)], _) if *code == 0 => {
                    let powers = self.monomials.powers(*other);
                    powers
                        .iter()
                        .map(|(it, _)| *it)
                        .filter(|it| self.monomials.is_signed(*it))
                        .collect()
                }
                (_, Some(last)) => vec![*last],
                (_, None) => variables,
            };
            let handle =
                Rc::new(Handle { row, code: *code, is_negative: *scale < RBig::ZERO, unsigned });
            for variable in keys {
                self.handles.entry(variable).or_default().push(handle.clone());
            }
        }
        self.offer_for_sums(row);
    }

    fn offer_for_sums(&mut self, row: usize) {
        for (code, _) in self.rows[row].terms.clone().iter().filter(|_| self.rows[row].is_global) {
            let entries = self.monomials.entries(*code);
            for (variable, _) in self.monomials.powers(entries).iter() {
                self.summable.entry(*variable).or_default().push((row, entries));
            }
        }
    }

    /// Makes a column of a row times a monomial of this sign. With a depth, its monomials become needs.
    fn take(&mut self, row: usize, monomial: Code, sign: Sign, depth: Option<f64>) {
        self.seen.insert((row, monomial, false), ());
        let terms = self.rows[row].terms.clone();
        let (is_negated, is) = multiplied(self.rows[row].is, sign);
        for (code, scale) in terms.iter() {
            let code = self.monomials.product(*code, monomial);
            if self.known.insert(code, ()).is_none()
                && let Some(sign @ Sign::Known { .. }) = self.monomials.sign(code, false)
            {
                let (is_negated, is) = multiplied(Is::Positive, sign);
                self.taken.push(Column {
                    row: ONE,
                    terms: self.rows[ONE].terms.clone(),
                    monomial: code,
                    is_negated,
                    is,
                });
            }
            let Some(depth) = depth else { continue };
            let is_negative = (*scale < RBig::ZERO) != is_negated;
            for need in [(code, is_negative), (code, !is_negative)]
                .into_iter()
                .take(1 + usize::from(is == Is::Zero))
            {
                self.depths.entry(need).or_insert_with(|| {
                    self.fresh.push(need);
                    depth
                });
            }
        }
        self.taken.push(Column { row, terms, monomial, is_negated, is });
    }

    /// Adds the sums of those multiples of global rows that have this summand.
    fn open_sum(&mut self, summand: Code) {
        let wanted = self.monomials.powers(summand);
        for (variable, _) in wanted.iter() {
            for (row, entries) in self.summable.get(variable).cloned().unwrap_or_default() {
                let monomial = self.monomials.quotient(summand, entries);
                if self.seen.insert((row, monomial, true), ()).is_some() {
                    continue;
                }
                let own = self.rows[row].is;
                let Some(sign) = self.monomials.sign(monomial, true).filter(|it| suits(own, *it))
                else {
                    continue;
                };
                let (is_negated, is) = multiplied(own, sign);
                let powers = self.monomials.powers(monomial);
                let growth =
                    powers.iter().filter(|(it, power)| power.abs() > power_of(&wanted, *it).abs());
                let cost = self.rows[row].cost + 0.7 * growth.count() as f64;
                let has_rest = self.wants_rests && own != Is::Zero;
                for is_rest in [false, true].into_iter().take(1 + usize::from(has_rest)) {
                    let terms = self.summed(row, monomial, is_negated, is_rest);
                    let origin = Origin::Summed { row, monomial, is_negated, is_rest };
                    self.rows.push(if is_rest {
                        Row {
                            terms,
                            is: Is::NotNegative,
                            is_global: false,
                            cost: cost + 0.5,
                            origin,
                        }
                    } else {
                        Row { terms, is, is_global: true, cost, origin }
                    });
                    self.offer(self.rows.len() - 1);
                }
            }
        }
    }

    fn summed(
        &mut self,
        row: usize,
        monomial: Code,
        is_negated: bool,
        is_rest: bool,
    ) -> Rc<[(Code, RBig)]> {
        let mut terms: BTreeMap<Code, RBig> = BTreeMap::new();
        for (code, scale) in self.rows[row].terms.clone().iter() {
            let scale = if is_negated { -scale } else { scale.clone() };
            let entry = self.monomials.product(*code, monomial);
            if is_rest {
                *terms.entry(entry).or_default() -= &scale;
            }
            *terms.entry(self.monomials.summed(entry)).or_default() += scale;
        }
        terms.into_iter().filter(|(_, scale)| !scale.is_zero()).collect()
    }

    /// Gathers the multiples of rows that can meet a need.
    fn expand(&mut self, (code, wants_positive): Need) {
        let depth = self.depths[&(code, wants_positive)];
        let powers = self.monomials.powers(code);
        for (variable, power) in powers.iter() {
            if let Some(summand) = self.monomials.variables[*variable].summand
                && *power > 0
                && self.opened_sums.insert(*variable, ()).is_none()
            {
                self.open_sum(summand);
            }
        }
        for (variable, _) in powers.iter() {
            for handle in self.handles.get(variable).into_iter().flatten() {
                let key = (handle.row, code.wrapping_sub(handle.code), false);
                if handle.unsigned.iter().any(|it| power_of(&powers, *it) == 0)
                    || self.seen.contains_key(&key)
                {
                    continue;
                }
                let Row { is, cost, .. } = self.rows[handle.row];
                let monomial = self.monomials.quotient(code, handle.code);
                let Some(sign) = self.monomials.sign(monomial, false).filter(|it| suits(is, *it))
                else {
                    self.seen.insert(key, ());
                    continue;
                };
                if is != Is::Zero
                    && (handle.is_negative == multiplied(is, sign).0) != wants_positive
                {
                    continue;
                }
                self.seen.insert(key, ());
                let factors = self.monomials.powers(monomial);
                let strange = factors.iter().filter(|(variable, power)| {
                    let own = power_of(&powers, *variable);
                    power.abs() > own.abs() || power.signum() * own.signum() < 0
                });
                let cost = depth + cost + strange.count() as f64;
                self.candidates.push(Candidate { cost, row: handle.row, monomial, sign });
            }
        }
    }

    /// Takes about so many more columns, those first that bring the fewest new monomials. It returns
    /// `false` if there are none.
    pub(super) fn widen(&mut self, width: usize) -> bool {
        let mut needs = std::mem::take(&mut self.fresh);
        needs.sort_by(|a, b| self.depths[a].total_cmp(&self.depths[b]));
        self.fresh = needs.split_off(needs.len().min(4 * width));
        for need in needs {
            if self.candidates.len() < CANDIDATES {
                self.expand(need);
            }
        }
        let mut ranked = Vec::from_iter(self.candidates.drain(..).map(|candidate| {
            let terms = &self.rows[candidate.row].terms;
            let is_new = |(code, _): &&(Code, _)| {
                !self.known.contains_key(&code.wrapping_add(candidate.monomial))
            };
            let new = terms.iter().filter(is_new).count();
            (0.6 * candidate.cost + new as f64 - 0.15 * (terms.len() - new) as f64, new, candidate)
        }));
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let has_more = !ranked.is_empty();
        for (rank, (_, new, candidate)) in ranked.into_iter().enumerate() {
            if rank < width || new == 0 {
                self.take(
                    candidate.row,
                    candidate.monomial,
                    candidate.sign,
                    Some(candidate.cost + 1.0),
                );
            } else if rank < 12 * width {
                self.candidates.push(candidate);
            }
        }
        has_more
    }

    /// A column times a number, as the kernel reads it.
    pub(super) fn multiple(&self, column: &Column, scale: RBig) -> Multiple {
        let scale = Number::from_dashu(if column.is_negated { -scale } else { scale });
        Multiple(scale, self.monomials.factors(column.monomial), self.derivation(column.row))
    }

    fn derivation(&self, row: usize) -> Derivation {
        match &self.rows[row].origin {
            Origin::Derived(derivation) => derivation.clone(),
            Origin::Summed { row, monomial, is_negated, is_rest } => {
                let sign = Number::from(if *is_negated { -1 } else { 1 });
                let multiple = Box::new(Multiple(
                    sign,
                    self.monomials.factors(*monomial),
                    self.derivation(*row),
                ));
                if *is_rest { Derivation::Rest(multiple) } else { Derivation::Sum(multiple) }
            }
        }
    }
}

/// Whether a fact may be multiplied by a monomial of this sign.
fn suits(fact: Is, monomial: Sign) -> bool {
    fact == Is::Zero || monomial != Sign::Unknown
}

/// Whether the product must be negated, and what it then is.
fn multiplied(fact: Is, monomial: Sign) -> (bool, Is) {
    match monomial {
        Sign::Known { is_negative, is_strict: true } => (is_negative, fact),
        Sign::Known { is_negative, is_strict: false } => (is_negative, fact.min(Is::NotNegative)),
        Sign::Unknown => (false, fact),
    }
}
