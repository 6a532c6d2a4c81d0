//! The stored form of a proof, and its check.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::goal::Goal;
use super::lemma::{Claim, Lemma, is_number};
use super::rule::Rule;
use super::term::Term;
use crate::limits::proof::{LEMMA_VARIABLES, PROOF_STEPS};
use crate::num::Precise;

/// The format number of a proof by boxes.
const FORMAT: u64 = 1;
/// What a certificate has under `claim`, where a witness has the id of its claim.
pub(crate) const CERTIFICATE: &str = "proof";
/// The precision of the check. It is above that of the search, so no sound step is too tight for it.
const BITS: usize = 96;

/// A lemma's text and a proof of each of its claims. `Display` gives the text of its file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Certificate {
    format: u64,
    claim: String,
    name: String,
    lemma: String,
    proofs: Vec<Proof>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Proof {
    /// A point that meets the hypotheses, so that the claim says something.
    pub(crate) example: Vec<Term>,
    pub(crate) goals: Vec<Derivation>,
}

/// The steps for one obligation. Each is followed by those of its premises, in order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Derivation {
    pub(crate) shows: String,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    #[serde(rename = "box")]
    region: String,
    #[serde(flatten)]
    rule: Rule,
}

impl Step {
    pub(crate) fn new(goal: &Goal, rule: Rule) -> Self {
        Self { region: goal.region.to_string(), rule }
    }
}

/// That the checker accepted a proof of so many steps. Nothing outside this file can make one.
#[derive(Clone, Copy, Debug)]
pub struct Checked(usize);

impl Checked {
    /// The number of steps.
    pub fn steps(self) -> usize {
        self.0
    }
}

impl Proof {
    pub(crate) fn steps(&self) -> usize {
        self.goals.iter().map(|goal| goal.steps.len()).sum()
    }

    /// Takes every step again. `goes_on` is asked before each, and ends the check if it says no.
    pub(crate) fn check(
        &self,
        claim: &Claim,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Checked, String> {
        let example = &self.example;
        let is_point = example.len() <= LEMMA_VARIABLES && example.iter().all(is_number);
        if !(is_point && claim.inapplicable.iter().any(|goal| goal.fails_at(example) == Some(true)))
        {
            return Err("its example does not meet the hypotheses".to_owned());
        }
        if self.steps() > PROOF_STEPS {
            return Err(format!("it has more than the limit of {PROOF_STEPS} steps"));
        }
        let mut derivations = self.goals.iter();
        for obligation in &claim.obligations {
            let shows = obligation.shows();
            let Some(derivation) = derivations.next().filter(|next| next.shows == shows) else {
                return Err(format!("it has no proof that {shows}"));
            };
            Precise::with_bits(BITS, || derivation.check(&obligation.goal, goes_on))
                .map_err(|fault| format!("in the proof that {shows}, {fault}"))?;
        }
        match derivations.next() {
            Some(spare) => {
                Err(format!("the lemma does not call for its proof that {}", spare.shows))
            }
            None => Ok(Checked(self.steps())),
        }
    }
}

impl Derivation {
    fn check(&self, goal: &Goal, goes_on: &dyn Fn() -> bool) -> Result<(), String> {
        let mut open = vec![goal.clone()];
        for (Step { region, rule }, number) in self.steps.iter().zip(1..) {
            let goal = open.pop().ok_or_else(|| format!("step {number} has no goal left"))?;
            if !goes_on() {
                return Err(format!("the check was stopped at step {number}"));
            }
            if goal.region.to_string() != *region {
                return Err(format!(
                    "step {number} is for {region}, but the next box is {}",
                    goal.region
                ));
            }
            let premises = rule.premises::<Precise>(&goal);
            open.extend(
                premises
                    .ok_or_else(|| format!("step {number} fails on {region}"))?
                    .into_iter()
                    .rev(),
            );
        }
        open.pop().map_or(Ok(()), |goal| Err(format!("no step covers {}", goal.region)))
    }
}

impl Certificate {
    pub(crate) fn new(lemma: &Lemma, proofs: Vec<Proof>) -> Self {
        let name = format!("{}.regret", lemma.name());
        Self {
            format: FORMAT,
            claim: CERTIFICATE.to_owned(),
            name,
            lemma: lemma.text().to_owned(),
            proofs,
        }
    }

    /// Whether a JSON text is meant as a certificate, and not as a witness.
    pub(crate) fn is_in(json: &str) -> bool {
        #[derive(Deserialize)]
        struct Head {
            claim: String,
            #[expect(dead_code, reason = "no witness has this key")]
            proofs: serde::de::IgnoredAny,
        }
        serde_json::from_str::<Head>(json).is_ok_and(|head| head.claim == CERTIFICATE)
    }

    /// The name and the text of its lemma's file.
    pub(crate) fn file(&self) -> (&str, &str) {
        (&self.name, &self.lemma)
    }

    /// Reads the text of a certificate, and checks nothing yet.
    ///
    /// # Errors
    /// If it is malformed, or of a later format.
    pub fn read(json: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }
        let malformed = |cause| format!("not a certificate: {cause}");
        match serde_json::from_str::<Head>(json).map_err(malformed)?.format {
            FORMAT => serde_json::from_str(json).map_err(malformed),
            other => Err(format!("a proof by boxes has the format {FORMAT}, not {other}")),
        }
    }

    /// The lemma that it is about.
    ///
    /// # Errors
    /// If its text is no lemma.
    pub(crate) fn lemma(&self) -> Result<Lemma, String> {
        Lemma::parse(&self.name, &self.lemma).map_err(|cause| cause.to_string())
    }

    /// Checks the proof of each claim of the lemma, and gives the outcomes in the lemma's order.
    ///
    /// # Errors
    /// If its text is no lemma.
    pub fn check(&self) -> Result<Vec<Result<Checked, String>>, String> {
        let check = |(index, claim)| match self.proofs.get::<usize>(index) {
            Some(proof) => proof.check(claim, &|| true),
            None => Err("it has no proof of this claim".to_owned()),
        };
        Ok(self.lemma()?.claims.iter().enumerate().map(check).collect())
    }
}

impl fmt::Display for Certificate {
    /// One step to a line. No string can hold the bare quotes at which the lines are broken.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = serde_json::to_string(self).map_err(|_| fmt::Error)?;
        let breaks = [
            ("\"lemma\":", " "),
            ("\"proofs\":", " "),
            ("{\"shows\":", "  "),
            ("{\"box\":", "   "),
        ];
        let broken = |text: String, (key, indent): (&str, &str)| {
            text.replace(key, &format!("\n{indent}{key}"))
        };
        out.write_str(&breaks.into_iter().fold(text, broken))
    }
}
