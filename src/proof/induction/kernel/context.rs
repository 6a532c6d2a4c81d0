//! What is known at one point of a proof.
//!
//! A fact is *global* if it holds at every entry, and *local* if it holds only at the entry in hand.
//! Until a context is [made local](Context::local), the entry in hand is arbitrary.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::polynomial::{Atom, Is, Kind, Monomial, Polynomial};

/// Where a fact comes from. Only the search asks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The rules of the game, or the definition of a function.
    Given,
    Square,
    /// A line of the proof, or another fact that proofs often need.
    Hint,
    Case,
    /// The denial of a goal.
    Denial,
    /// It has been written anew with the value that an atom has in this case.
    Replaced,
}

#[derive(Clone)]
pub(crate) struct Fact {
    pub(crate) value: Polynomial,
    pub(crate) is: Is,
    pub(crate) is_global: bool,
    pub(crate) source: Source,
    /// If it was stated as a comparison: the smaller side. The larger is this plus the value.
    pub(crate) smaller: Option<Polynomial>,
    pub(crate) fingerprint: u64,
}

/// At each entry, one of the cases holds.
pub(crate) struct Disjunction {
    /// The atom that it defines.
    pub(crate) about: Option<Atom>,
    pub(super) cases: Vec<Case>,
}

#[derive(Clone, Default)]
pub(super) struct Case {
    pub(super) facts: Vec<(Polynomial, Is)>,
    pub(super) disjunctions: Vec<Rc<Disjunction>>,
    /// The value that the disjunction's atom has in this case.
    pub(super) value: Option<Polynomial>,
}

/// What is known of the sign of something that has a value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sign {
    Unknown,
    /// It is not negative, or with the flag not positive. If it is strict, it is not 0 either.
    Known {
        is_negative: bool,
        is_strict: bool,
    },
}

impl Sign {
    pub(crate) const POSITIVE: Self = Self::Known { is_negative: false, is_strict: true };

    pub(crate) fn is_strict(self) -> bool {
        matches!(self, Self::Known { is_strict: true, .. })
    }

    /// That of a product of powers, or `None` if one of them may have no value.
    ///
    /// Each factor is a sign, whether its power is whole, whether it is negative, and whether it is even.
    pub(crate) fn of_product(factors: impl Iterator<Item = (Self, [bool; 3])>) -> Option<Self> {
        let mut is_known = true;
        let mut is_negative = false;
        let mut is_strict = true;
        for (sign, [is_whole, divides, is_even]) in factors {
            if (!is_whole && sign != Self::POSITIVE) || (divides && !sign.is_strict()) {
                return None;
            }
            is_strict &= sign.is_strict();
            match sign {
                _ if is_even => {}
                Self::Unknown => is_known = false,
                Self::Known { is_negative: own, .. } => is_negative ^= own,
            }
        }
        Some(if is_known { Self::Known { is_negative, is_strict } } else { Self::Unknown })
    }

    /// What it says of a multiple by this number, if that is not negative.
    pub(crate) fn times(self, coefficient: &RBig) -> Option<Is> {
        match self {
            Self::Known { is_negative, is_strict }
                if is_negative == (*coefficient < RBig::ZERO) =>
            {
                Some(if is_strict { Is::Positive } else { Is::NotNegative })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Context {
    facts: Vec<Rc<Fact>>,
    disjunctions: Vec<Rc<Disjunction>>,
    /// The sign of an atom at the entry in hand, and at every entry.
    signs: [BTreeMap<Atom, Sign>; 2],
    /// The atoms of functions that have a value here, and whose definitions are among the facts.
    defined: Vec<Atom>,
    is_local: bool,
    /// Whether the entry in hand may no longer be chosen.
    pub(super) is_entry_taken: bool,
}

impl Context {
    pub(crate) fn facts(&self) -> &[Rc<Fact>] {
        &self.facts
    }

    pub(crate) fn disjunctions(&self) -> &[Rc<Disjunction>] {
        &self.disjunctions
    }

    pub(crate) fn defined(&self) -> &[Atom] {
        &self.defined
    }

    pub(crate) fn is_entry_taken(&self) -> bool {
        self.is_entry_taken
    }

    pub(super) fn is_local(&self) -> bool {
        self.is_local
    }

    /// A copy in which every new fact about an entry holds only at the entry in hand.
    pub(super) fn local(&self) -> Self {
        Self { is_local: true, ..self.clone() }
    }

    /// The atoms of the facts, with those inside their sums and logarithms, as they first occur.
    pub(crate) fn atoms(&self) -> Vec<Atom> {
        fn gather(atom: &Atom, atoms: &mut Vec<Atom>) {
            if atoms.contains(atom) {
                return;
            }
            match atom.kind() {
                Kind::Sum(summand) => summand.factors().iter().for_each(|it| gather(&it.0, atoms)),
                Kind::Ln(base) => base.atoms().for_each(|it| gather(it, atoms)),
                _ => {}
            }
            atoms.push(atom.clone());
        }
        let mut atoms = Vec::new();
        for atom in self.facts.iter().flat_map(|fact| fact.value.atoms()) {
            gather(atom, &mut atoms);
        }
        atoms
    }

    pub(super) fn has(&self, value: &Polynomial, is: Is) -> bool {
        self.facts.iter().any(|fact| fact.is == is && fact.value == *value)
    }

    pub(super) fn add(&mut self, value: Polynomial, is: Is, source: Source) {
        self.add_stated(value, is, source, None);
    }

    /// Adds that `smaller` is at most, below or equal to `larger`.
    pub(super) fn add_comparison(&mut self, smaller: &Polynomial, larger: &Polynomial, is: Is) {
        self.add_stated(larger - smaller, is, Source::Hint, Some(smaller.clone()));
    }

    fn add_stated(
        &mut self,
        value: Polynomial,
        is: Is,
        source: Source,
        smaller: Option<Polynomial>,
    ) {
        let is_global = !self.is_local || !value.has_entries();
        let fingerprint = value.fingerprint();
        let says_it = |fact: &Rc<Fact>| {
            fact.fingerprint == fingerprint
                && (fact.is, &fact.value) == (is, &value)
                && fact.is_global >= is_global
                && fact.source != Source::Replaced
        };
        let is_known = source != Source::Denial && self.facts.iter().any(says_it);
        if is_known || (value.is_zero() && is != Is::Positive) {
            return;
        }
        if let Some((monomial, coefficient)) = value.as_term().filter(|_| is != Is::Zero)
            && let Some(atom) = monomial.as_atom()
        {
            let sign = Sign::Known {
                is_negative: *coefficient < RBig::ZERO,
                is_strict: is == Is::Positive,
            };
            for signs in &mut self.signs[..=usize::from(is_global)] {
                let known = signs.entry(atom.clone()).or_insert(sign);
                if sign.is_strict() && !known.is_strict() {
                    *known = sign;
                }
            }
        }
        self.facts.push(Rc::new(Fact { value, is, is_global, source, smaller, fingerprint }));
    }

    pub(super) fn add_disjunction(&mut self, about: Option<&Atom>, cases: Vec<Case>) {
        self.disjunctions.push(Rc::new(Disjunction { about: about.cloned(), cases }));
    }

    pub(super) fn is_defined(&self, atom: &Atom) -> bool {
        self.defined.contains(atom)
    }

    /// Notes that an atom has a value, and tells whether that is news.
    pub(super) fn define(&mut self, atom: &Atom) -> bool {
        let is_new = !self.is_defined(atom);
        if is_new {
            self.defined.push(atom.clone());
        }
        is_new
    }

    /// The sign of an atom at the entry in hand, or `everywhere`.
    pub(crate) fn sign(&self, atom: &Atom, everywhere: bool) -> Sign {
        let stated =
            self.signs[usize::from(everywhere)].get(atom).copied().unwrap_or(Sign::Unknown);
        match atom.kind() {
            Kind::Exp(_) => Sign::POSITIVE,
            // A sum has at least one term, and so the sign that all its terms have.
            Kind::Sum(summand) if !stated.is_strict() => match self.sign_of(summand, true) {
                Some(sign) if sign.is_strict() || stated == Sign::Unknown => sign,
                _ => stated,
            },
            _ => stated,
        }
    }

    /// The same for a monomial, or `None` if it may have no value.
    pub(crate) fn sign_of(&self, monomial: &Monomial, everywhere: bool) -> Option<Sign> {
        Sign::of_product(monomial.factors().iter().map(|(atom, power)| {
            let is_even = power.is_int() && power.numerator().trailing_zeros() > Some(0);
            (self.sign(atom, everywhere), [power.is_int(), *power < RBig::ZERO, is_even])
        }))
    }

    pub(super) fn has_value(&self, value: &Polynomial, everywhere: bool) -> bool {
        value.terms().all(|(monomial, _)| self.sign_of(monomial, everywhere).is_some())
    }

    /// What has been learnt since this context was as `earlier` is.
    pub(super) fn news_since(&self, earlier: &Self) -> Case {
        let facts = self.facts[earlier.facts.len()..].iter();
        Case {
            facts: facts.map(|fact| (fact.value.clone(), fact.is)).collect(),
            disjunctions: self.disjunctions[earlier.disjunctions.len()..].to_vec(),
            value: None,
        }
    }

    /// One local context for each case of a disjunction, which between them cover the entry in hand.
    pub(super) fn cases(&self, disjunction: usize) -> Option<impl Iterator<Item = Self>> {
        let Disjunction { about, cases } = &**self.disjunctions.get(disjunction)?;
        Some(cases.iter().map(move |case| {
            let mut context = self.local();
            context.disjunctions.remove(disjunction);
            context.disjunctions.extend(case.disjunctions.iter().cloned());
            for (value, is) in &case.facts {
                context.add(value.clone(), *is, Source::Case);
            }
            if let (Some(atom), Some(value)) = (about, &case.value) {
                context.replace(atom, value);
            }
            context
        }))
    }

    /// Adds that an atom has this value, and puts it into each fact where that is a polynomial.
    fn replace(&mut self, atom: &Atom, value: &Polynomial) {
        for place in 0..self.facts.len() {
            let fact = self.facts[place].clone();
            if fact.source == Source::Replaced || !fact.value.atoms().any(|own| own == atom) {
                continue;
            }
            let replaced =
                fact.value.terms().try_fold(Polynomial::default(), |total, (monomial, scale)| {
                    let rest =
                        Polynomial::term(scale.clone(), monomial.with_only(|own| own != atom));
                    (&total + &(&rest * &value.power(&monomial.power_of(atom))?)).within_limits()
                });
            if let Ok(replaced) = replaced {
                self.facts[place] =
                    Rc::new(Fact { source: Source::Replaced, ..Fact::clone(&fact) });
                self.add(replaced, fact.is, fact.source);
            }
        }
        self.add(&Polynomial::atom(atom) - value, Is::Zero, Source::Case);
    }
}
