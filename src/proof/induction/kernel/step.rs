//! The rules that lead from a goal to others. A guide chooses them, and is not trusted.

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::Halt;
use super::context::{Context, Source};
use super::derivation::{Derivation, Deriver, Multiple};
use super::polynomial::{Is, Kind, Polynomial};
use crate::limits::proof::PROOF_DEPTH;

/// The first five are for a comparison, and the others for a contradiction.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Step {
    /// Assume that it fails at the entry in hand, and find a contradiction.
    Deny,
    /// Compare the exponentials of the sides, as exp is strictly increasing.
    Exp,
    /// Compare their logarithms, once both are positive.
    Ln,
    /// Compare their squares. If the larger side is not negative and the goal fails, neither is negative.
    Square,
    /// First take exp or ln of both sides of some facts.
    Both(Vec<(Monotone, Derivation)>),
    /// These add up to 0 > 0.
    Absurd(Vec<Multiple>),
    /// Find one in each case of this disjunction.
    Cases(usize),
    /// Let the entry in hand be one at which this [defined](Context::defined) maximum is attained.
    Pick(usize),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Monotone {
    Exp,
    Ln,
}

/// How much a question is worth.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// A proof can go on without the answer, which is often no.
    Glance,
    /// A line needs it.
    Full,
    /// It is what is left of the question before.
    Same,
}

pub(crate) struct Question<'a> {
    pub(crate) context: &'a Context,
    /// The smaller and the larger side. Without them a contradiction is sought.
    pub(crate) sides: Option<[&'a Polynomial; 2]>,
    pub(crate) effort: Effort,
}

/// Takes a step, and tells whether it has settled its question.
pub(crate) type Take<'a> = &'a mut dyn FnMut(&mut dyn Guide, &Step) -> bool;

/// The search, or the steps of a certificate.
pub(crate) trait Guide {
    /// Offers steps until one is taken, or it has no more.
    fn answer(&mut self, question: &Question, take: Take);
}

/// A context that can be asked, and that can learn the values of functions.
pub(super) struct Prover<'a> {
    pub(super) context: Context,
    pub(super) guide: &'a mut dyn Guide,
    pub(super) depth: usize,
}

/// The strictness that the denial of an inequality has.
pub(super) fn opposite(is: Is) -> Is {
    if is == Is::Positive { Is::NotNegative } else { Is::Positive }
}

impl Prover<'_> {
    /// Asks the guide. Only a step that `rule` accepts gives a yes, whatever the guide does.
    fn ask(
        &mut self,
        sides: Option<[&Polynomial; 2]>,
        effort: Effort,
        rule: impl Fn(Prover, &Step) -> Result<bool, Halt>,
    ) -> bool {
        let context = &self.context;
        let depth = self.depth + 1;
        let mut is_settled = false;
        self.guide.answer(&Question { context, sides, effort }, &mut |guide, step| {
            let prover = Prover { context: context.clone(), guide, depth };
            is_settled = depth <= PROOF_DEPTH && rule(prover, step).unwrap_or(false);
            is_settled
        });
        is_settled
    }

    /// Whether `larger − smaller` is as `is` says, at the entry in hand.
    pub(super) fn proves(
        &mut self,
        smaller: &Polynomial,
        larger: &Polynomial,
        is: Is,
        effort: Effort,
    ) -> bool {
        let gap = larger - smaller;
        if is == Is::Zero {
            return self.proves(smaller, larger, Is::NotNegative, effort)
                && self.proves(larger, smaller, Is::NotNegative, effort);
        }
        let mut signs =
            gap.terms().map(|(term, scale)| self.context.sign_of(term, false)?.times(scale));
        if signs.try_fold(Is::NotNegative, |all, sign| Some(all.max(sign?))) >= Some(is) {
            return true;
        }
        // No glance is spent on a false comparison of numbers. Only a contradiction could give it.
        if effort == Effort::Glance && gap.as_number().is_some() {
            return false;
        }
        self.ask(Some([smaller, larger]), effort, |prover, step| {
            prover.compare([smaller, larger], is, step)
        })
    }

    /// Whether a glance shows that a value is as `is` says.
    pub(super) fn sees(&mut self, value: &Polynomial, is: Is) -> bool {
        self.proves(&Polynomial::default(), value, is, Effort::Glance)
    }

    fn compare(
        mut self,
        [smaller, larger]: [&Polynomial; 2],
        is: Is,
        step: &Step,
    ) -> Result<bool, Halt> {
        let gap = larger - smaller;
        let sides = match step {
            Step::Deny => {
                // The entry in hand is now one at which the goal fails.
                let is_entry_taken = self.context.is_local() || gap.has_entries();
                self.context = self.context.local();
                self.context.is_entry_taken |= is_entry_taken;
                self.context.add(-&gap, opposite(is), Source::Denial);
                return Ok(self.refutes(Effort::Same));
            }
            Step::Exp => [self.exp(smaller)?, self.exp(larger)?],
            Step::Ln if self.sees(smaller, Is::Positive) && self.sees(larger, Is::Positive) => {
                [self.plain_ln(smaller)?, self.plain_ln(larger)?]
            }
            Step::Square if self.sees(larger, Is::NotNegative) => {
                if gap.has_entries() {
                    self.context = self.context.local();
                }
                self.context.add(smaller.clone(), opposite(is), Source::Case);
                [smaller.times(smaller)?, larger.times(larger)?]
            }
            Step::Both(facts) => {
                for (function, derivation) in facts {
                    self.apply(*function, derivation)?;
                }
                [smaller.clone(), larger.clone()]
            }
            _ => return Ok(false),
        };
        let [smaller, larger] = sides.map(Polynomial::within_limits);
        Ok(self.proves(&smaller?, &larger?, is, Effort::Same))
    }

    /// Adds a fact with an increasing function taken of both its sides.
    fn apply(&mut self, function: Monotone, derivation: &Derivation) -> Result<(), Halt> {
        let (gap, is) = Deriver::new(&self.context).derive(derivation, !self.context.is_local())?;
        let stated = match derivation {
            Derivation::Fact(place) => self.context.facts()[*place].smaller.clone(),
            _ => None,
        };
        let smaller = stated.unwrap_or_else(|| -&gap.part(|_, scale| *scale < RBig::ZERO));
        let larger = &gap + &smaller;
        let value = match function {
            Monotone::Exp => &self.exp(&larger)? - &self.exp(&smaller)?,
            Monotone::Ln if self.sees(&smaller, Is::Positive) => {
                if larger.as_term().is_some() {
                    self.context.add(larger.clone(), Is::Positive, Source::Given);
                }
                &self.plain_ln(&larger)? - &self.plain_ln(&smaller)?
            }
            Monotone::Ln => return Ok(()),
        };
        self.context.add(value, is, Source::Hint);
        Ok(())
    }

    /// Whether the facts contradict each other.
    pub(super) fn refutes(&mut self, effort: Effort) -> bool {
        self.ask(None, effort, |prover, step| prover.contradict(step))
    }

    fn contradict(mut self, step: &Step) -> Result<bool, Halt> {
        match step {
            Step::Absurd(multiples) => Deriver::new(&self.context).is_absurd(multiples),
            Step::Cases(disjunction) => {
                let Self { context, guide, depth } = self;
                let mut cases =
                    context.cases(*disjunction).ok_or("there is no such disjunction")?;
                Ok(cases.all(|context| Prover { context, guide, depth }.refutes(Effort::Same)))
            }
            // Nothing is known yet of the entry in hand that is not known of all.
            Step::Pick(place) => {
                let context = &self.context;
                let is_free =
                    !context.is_entry_taken && context.facts().iter().all(|it| it.is_global);
                let atom = context
                    .defined()
                    .get(*place)
                    .filter(|_| is_free)
                    .ok_or("the entry is taken")?;
                let Kind::Largest(entry) = atom.kind() else { return Ok(false) };
                let gap = entry - &Polynomial::atom(atom);
                self.context = context.local();
                self.context.is_entry_taken = true;
                self.context.add(gap, Is::Zero, Source::Case);
                Ok(self.refutes(Effort::Same))
            }
            _ => Ok(false),
        }
    }
}
