//! The rules that make a fact from others. Each says beside it why it is sound.

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::Halt;
use super::context::Context;
use super::polynomial::{Atom, Is, Monomial, Polynomial};
use crate::num::Number;

/// A polynomial p, and the reason why p = 0, p ≥ 0 or p > 0.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Derivation {
    /// 1 > 0
    One,
    /// The square of a sum of terms, each with a value, is not negative.
    Square(Vec<(Number, Vec<Factor>)>),
    /// Of two facts by their places. It is 0 if either is, and positive if both are.
    Product(usize, usize),
    /// From p at every entry follows the same of Σp, since there is at least one entry.
    Sum(Box<Multiple>),
    /// From p ≥ 0 at every entry follows Σp − p ≥ 0. It is a sum over the other entries, of which
    /// there may be none.
    Rest(Box<Multiple>),
    /// A fact by its place in the context.
    #[serde(untagged)]
    Fact(usize),
}

/// A number times a monomial times a fact. An equation takes any multiplier that has a value, and
/// an inequality one that is not negative.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Multiple(pub(crate) Number, pub(crate) Vec<Factor>, pub(crate) Derivation);

/// A power of an atom. Atoms are counted as in [`Context::atoms`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Factor {
    Atom(usize),
    Power(usize, Number),
    /// A power of the sum of a monomial over all entries.
    Sum(Vec<Factor>, Number),
}

pub(crate) struct Deriver<'a> {
    context: &'a Context,
    atoms: Vec<Atom>,
}

impl<'a> Deriver<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        Self { context, atoms: context.atoms() }
    }

    /// Whether the multiples add up to 0 > 0 at the entry in hand.
    pub(super) fn is_absurd(&self, multiples: &[Multiple]) -> Result<bool, Halt> {
        let mut total = Polynomial::default();
        let mut is_strict = false;
        for multiple in multiples {
            let (value, is) = self.multiple(multiple, false)?;
            total = &total + &value;
            is_strict |= is == Is::Positive;
        }
        Ok(is_strict && total.is_zero())
    }

    /// The fact at the entry in hand or, if `everywhere` is set, at every entry.
    pub(crate) fn derive(
        &self,
        derivation: &Derivation,
        everywhere: bool,
    ) -> Result<(Polynomial, Is), Halt> {
        let fact = |place: &usize| {
            let fact =
                self.context.facts().get(*place).filter(|fact| fact.is_global || !everywhere);
            fact.ok_or("there is no such fact, or it does not hold at every entry")
        };
        let (value, is) = match derivation {
            Derivation::One => (Polynomial::number(1), Is::Positive),
            Derivation::Fact(place) => fact(place).map(|fact| (fact.value.clone(), fact.is))?,
            Derivation::Square(terms) => {
                let mut base = Polynomial::default();
                for (coefficient, factors) in terms {
                    let term = Polynomial::term(coefficient.to_dashu(), self.monomial(factors)?);
                    base = (&base + &term).within_limits()?;
                }
                if !self.context.has_value(&base, everywhere) {
                    return Err("a square may have no value".into());
                }
                (base.times(&base)?, Is::NotNegative)
            }
            Derivation::Product(left, right) => {
                let left = fact(left)?;
                let right = fact(right)?;
                (left.value.times(&right.value)?, left.is.min(right.is))
            }
            Derivation::Sum(multiple) => {
                self.multiple(multiple, true).map(|(value, is)| (value.sum(), is))?
            }
            Derivation::Rest(multiple) => {
                let (value, is) = self.multiple(multiple, true)?;
                (&value.sum() - &value, is.min(Is::NotNegative))
            }
        };
        Ok((value.within_limits()?, is))
    }

    fn multiple(&self, multiple: &Multiple, everywhere: bool) -> Result<(Polynomial, Is), Halt> {
        let Multiple(coefficient, factors, derivation) = multiple;
        let coefficient = coefficient.to_dashu();
        let monomial = self.monomial(factors)?;
        let (value, is) = self.derive(derivation, everywhere)?;
        let sign = self.context.sign_of(&monomial, everywhere).filter(|_| !coefficient.is_zero());
        let sign = sign.ok_or("a multiplier is 0, or may have no value")?;
        let is = match sign.times(&coefficient) {
            _ if is == Is::Zero => is,
            Some(multiplier) => is.min(multiplier),
            None => return Err("a multiplier may be negative".into()),
        };
        Ok((&Polynomial::term(coefficient, monomial).within_limits()? * &value, is))
    }

    /// In its normal form, whatever order and repeats the certificate has.
    fn monomial(&self, factors: &[Factor]) -> Result<Monomial, Halt> {
        let atom = |place: &usize| self.atoms.get(*place).cloned().ok_or("there is no such atom");
        let mut powers = Vec::new();
        for factor in factors {
            powers.push(match factor {
                Factor::Atom(place) => (atom(place)?, RBig::ONE),
                Factor::Power(place, power) => (atom(place)?, power.to_dashu()),
                Factor::Sum(summand, power) => {
                    let summand = Polynomial::term(RBig::ONE, self.monomial(summand)?);
                    let sum = summand.sum();
                    let sum = sum.as_term().and_then(|(monomial, _)| monomial.as_atom());
                    let sum = sum.filter(|_| self.context.has_value(&summand, true));
                    (
                        sum.ok_or("a summand has a scalar, or may have no value")?.clone(),
                        power.to_dashu(),
                    )
                }
            });
        }
        Ok(Monomial::new(powers))
    }
}
