//! Monomials as the search holds them: each has a code, and the code of a product is the sum of codes.
//!
//! Two monomials could share a code. That would cost a proof, since the kernel checks every one.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

use dashu_ratio::RBig;

use crate::num::Number;
use crate::proof::induction::kernel::context::{Context, Sign};
use crate::proof::induction::kernel::derivation::Factor;
use crate::proof::induction::kernel::polynomial::{Atom, Kind, Monomial, Polynomial, mix};

/// The power 1. Every usual fraction is a whole multiple of its reciprocal.
pub(super) const UNIT: i64 = 3_603_600;

pub(super) type Code = u64;
/// A variable by its place, with its power in units.
pub(super) type Power = (usize, i64);
pub(super) type Map<K, V> = HashMap<K, V, BuildHasherDefault<Mixer>>;

/// Codes are random already, and a fixed hash keeps the search the same in every run.
#[derive(Default)]
pub(super) struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().copied().map(u64::from).fold(self.0, mix);
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }
}

pub(super) struct Variable {
    /// Its place among the atoms of the context, if it is there.
    place: Option<usize>,
    weight: Code,
    /// At the entry in hand, and at every entry.
    signs: [Sign; 2],
    pub(super) is_entry: bool,
    /// What it adds up, if it is a sum.
    pub(super) summand: Option<Code>,
}

#[derive(Default)]
pub(super) struct Monomials {
    pub(super) variables: Vec<Variable>,
    atoms: BTreeMap<Atom, usize>,
    /// The variable that is the sum of each monomial.
    sums: Map<Code, usize>,
    powers: Map<Code, Rc<[Power]>>,
}

impl Monomials {
    pub(super) fn new(context: &Context) -> Self {
        let mut table = Self::default();
        table.powers.insert(0, Rc::new([]));
        for (place, atom) in context.atoms().into_iter().enumerate() {
            let summand = match atom.kind() {
                Kind::Sum(summand) => table.code_of(summand),
                _ => None,
            };
            let signs = [false, true].map(|everywhere| context.sign(&atom, everywhere));
            let variable = table.add(Some(place), signs, atom.is_entry(), summand);
            table.atoms.insert(atom, variable);
        }
        table
    }

    fn add(
        &mut self,
        place: Option<usize>,
        signs: [Sign; 2],
        is_entry: bool,
        summand: Option<Code>,
    ) -> usize {
        let variable = self.variables.len();
        let weight = mix(mix(mix(1, variable as u64), 2), 3) | 1;
        self.variables.push(Variable { place, weight, signs, is_entry, summand });
        self.sums.extend(summand.map(|summand| (summand, variable)));
        variable
    }

    /// The code of these powers, which are in the order of their variables.
    pub(super) fn code(&mut self, powers: Vec<Power>) -> Code {
        let part = |(variable, power): &Power| {
            self.variables[*variable].weight.wrapping_mul(*power as u64)
        };
        let code = powers.iter().map(part).fold(0, Code::wrapping_add);
        self.powers.entry(code).or_insert_with(|| powers.into());
        code
    }

    /// There is none if a power is no multiple of the unit.
    fn code_of(&mut self, monomial: &Monomial) -> Option<Code> {
        let mut powers = Vec::new();
        for (atom, power) in monomial.factors() {
            let variable = match (self.atoms.get(atom), atom.kind()) {
                (Some(variable), _) => *variable,
                (None, Kind::Sum(summand)) => self.code_of(summand).map(|code| self.sum(code))?,
                (None, _) => return None,
            };
            let numerator = i64::from(i32::try_from(power.numerator()).ok()?);
            let denominator =
                i64::try_from(power.denominator()).ok().filter(|it| UNIT % it == 0)?;
            powers.push((variable, numerator * (UNIT / denominator)));
        }
        powers.sort_unstable();
        Some(self.code(powers))
    }

    pub(super) fn terms(&mut self, value: &Polynomial) -> Option<Vec<(Code, RBig)>> {
        value
            .terms()
            .map(|(monomial, scale)| Some((self.code_of(monomial)?, scale.clone())))
            .collect()
    }

    pub(super) fn powers(&self, code: Code) -> Rc<[Power]> {
        self.powers.get(&code).cloned().unwrap_or_default()
    }

    pub(super) fn product(&mut self, left: Code, right: Code) -> Code {
        self.combined(left, right, 1)
    }

    pub(super) fn quotient(&mut self, left: Code, right: Code) -> Code {
        self.combined(left, right, -1)
    }

    fn combined(&mut self, left: Code, right: Code, sign: i64) -> Code {
        let code = left.wrapping_add(right.wrapping_mul(sign as u64));
        if !self.powers.contains_key(&code) {
            let mut powers = self.powers(left).to_vec();
            for (variable, power) in self.powers(right).iter() {
                match powers.binary_search_by_key(variable, |(own, _)| *own) {
                    Ok(at) => powers[at].1 = powers[at].1.saturating_add(sign * power),
                    Err(at) => powers.insert(at, (*variable, sign * power)),
                }
            }
            powers.retain(|(_, power)| *power != 0);
            self.powers.insert(code, powers.into());
        }
        code
    }

    pub(super) fn entries(&mut self, code: Code) -> Code {
        let mut powers = self.powers(code).to_vec();
        powers.retain(|(variable, _)| self.variables[*variable].is_entry);
        self.code(powers)
    }

    fn sum(&mut self, summand: Code) -> usize {
        if let Some(variable) = self.sums.get(&summand) {
            return *variable;
        }
        let sign = self.sign(summand, true).unwrap_or(Sign::Unknown);
        self.add(None, [sign; 2], false, Some(summand))
    }

    /// The sum of a monomial over all entries.
    pub(super) fn summed(&mut self, code: Code) -> Code {
        let entries = self.entries(code);
        let scalars = self.quotient(code, entries);
        let sum = self.sum(entries);
        let sum = self.code(vec![(sum, UNIT)]);
        self.product(scalars, sum)
    }

    pub(super) fn is_signed(&self, variable: usize) -> bool {
        self.variables[variable].signs[0].is_strict()
    }

    /// As [`Context::sign_of`].
    pub(super) fn sign(&self, code: Code, everywhere: bool) -> Option<Sign> {
        Sign::of_product(self.powers.get(&code)?.iter().map(|(variable, power)| {
            let sign = self.variables[*variable].signs[usize::from(everywhere)];
            (sign, [power % UNIT == 0, *power < 0, power % (2 * UNIT) == 0])
        }))
    }

    /// A monomial as the kernel reads it.
    pub(super) fn factors(&self, code: Code) -> Vec<Factor> {
        let factor = |(variable, power): &Power| {
            let Variable { place, summand, .. } = self.variables[*variable];
            match place {
                Some(place) if *power == UNIT => Factor::Atom(place),
                Some(place) => Factor::Power(place, fraction(*power)),
                None => Factor::Sum(self.factors(summand.unwrap_or(0)), fraction(*power)),
            }
        };
        self.powers(code).iter().map(factor).collect()
    }
}

fn fraction(units: i64) -> Number {
    Number::from_dashu(RBig::from(units) / RBig::from(UNIT))
}

pub(super) fn power_of(powers: &[Power], variable: usize) -> i64 {
    powers.iter().find(|(own, _)| *own == variable).map_or(0, |(_, power)| *power)
}
