//! [`Claim`] is what an author implements; [`Entry`] and [`Trial`] are the same without its types.

use std::any::Any;

use serde_json::Value;

use super::case::shrink;
use super::experts::AnyTheorem;
use super::{Case, Draw, Judge, Outcome, Scope, Statement, Stop, Verdict, decide, steer};
use crate::num::Real;

/// The total size of the candidates that shrinking one counterexample may judge.
const SHRINK_BUDGET: usize = 1_500_000;

/// A statement together with its predicate and a generator of cases.
pub trait Claim: Sync {
    /// The inputs that it speaks of.
    type Case: Case;

    /// The claim in words.
    fn statement(&self) -> Statement;

    /// A case that meets the hypotheses by construction, whatever is drawn.
    fn generate(&self, draw: &mut Draw) -> Self::Case;

    /// Hands each comparison of the claim on this case to the judge.
    ///
    /// # Errors
    /// A missed hypothesis, a sign that `T` cannot decide, or the judge's own request to stop.
    fn check<T: Real>(&self, case: &Self::Case, judge: &mut Judge<T>) -> Result<(), Stop>;

    /// Boundary and adversarial cases that every verification includes.
    fn landmarks(&self) -> Vec<Self::Case> {
        Vec::new()
    }

    /// How many cases to generate unless the user says.
    fn usual_cases(&self) -> usize {
        200
    }

    /// The claim as a monitor of any run with expert advice, if it is one.
    #[doc(hidden)]
    fn as_expert_theorem(&self) -> Option<&dyn AnyTheorem> {
        None
    }
}

/// Any [`Claim`], as the catalogue holds it.
pub trait Entry: Sync + sealed::Sealed {
    /// The claim in words.
    fn about(&self) -> Statement;

    /// A generated case.
    fn generated(&self, draw: &mut Draw) -> Trial<'_>;

    /// The claim's boundary and adversarial cases.
    fn landmark_trials(&self) -> Vec<Trial<'_>>;

    /// How many cases to generate unless the user says.
    fn usual_trials(&self) -> usize;

    /// The case in the JSON text of a witness.
    ///
    /// # Errors
    /// What is malformed or past a limit.
    fn read(&self, json: &str) -> Result<Trial<'_>, String>;

    /// A trial of this case, if it has the claim's type of case.
    #[doc(hidden)]
    fn trial_of(&self, case: Box<dyn Any>) -> Option<Trial<'_>>;

    #[doc(hidden)]
    fn expert_theorem(&self) -> Option<&dyn AnyTheorem>;
}

mod sealed {
    pub trait Sealed {}
    impl<C: super::Claim> Sealed for C {}
}

impl<C: Claim> Entry for C {
    fn about(&self) -> Statement {
        self.statement()
    }

    fn generated(&self, draw: &mut Draw) -> Trial<'_> {
        Trial::new(self, self.generate(draw))
    }

    fn landmark_trials(&self) -> Vec<Trial<'_>> {
        self.landmarks().into_iter().map(|case| Trial::new(self, case)).collect()
    }

    fn usual_trials(&self) -> usize {
        self.usual_cases()
    }

    fn read(&self, json: &str) -> Result<Trial<'_>, String> {
        let json = super::Witness::spelled_out(json)?;
        let case: C::Case = serde_json::from_str(&json).map_err(|cause| cause.to_string())?;
        case.validate()?;
        Ok(Trial::new(self, case))
    }

    fn trial_of(&self, case: Box<dyn Any>) -> Option<Trial<'_>> {
        case.downcast().ok().map(|case| Trial::new(self, *case))
    }

    fn expert_theorem(&self) -> Option<&dyn AnyTheorem> {
        self.as_expert_theorem()
    }
}

/// A claim and one of its cases.
pub struct Trial<'a>(Box<dyn AnyTrial<'a> + 'a>);

impl<'a> Trial<'a> {
    /// Pairs a claim with a case.
    pub fn new<C: Claim>(claim: &'a C, case: C::Case) -> Self {
        Self(Box::new((claim, case)))
    }

    /// The claim in words.
    pub fn statement(&self) -> Statement {
        self.0.statement()
    }

    /// The certified outcome.
    pub fn decide(&self, scope: &Scope) -> Outcome {
        self.0.decide(scope)
    }

    /// The largest `lhs / rhs` in plain floats, which certifies nothing.
    pub fn steer(&self) -> Option<f64> {
        self.0.steer()
    }

    /// A simpler case that still violates the claim, or the same case.
    pub fn shrunk(&self, scope: &Scope) -> Self {
        self.0.shrunk(scope)
    }

    /// The case up to this round, if that is shorter and the later ones have no say in it.
    pub(crate) fn up_to(&self, round: usize) -> Option<Self> {
        self.0.up_to(round)
    }

    /// The case, if it has this type.
    pub fn case<C: Case>(&self) -> Option<&C> {
        self.0.case().downcast_ref()
    }

    /// How many numbers the case holds.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The case as a witness that `replay` accepts.
    pub fn witness(&self) -> super::Witness {
        super::Witness::new(self.statement().id, self.0.to_json())
    }
}

impl Clone for Trial<'_> {
    fn clone(&self) -> Self {
        self.0.duplicate()
    }
}

impl std::fmt::Debug for Trial<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.witness())
    }
}

trait AnyTrial<'a>: Send + Sync {
    fn statement(&self) -> Statement;
    fn decide(&self, scope: &Scope) -> Outcome;
    fn steer(&self) -> Option<f64>;
    fn shrunk(&self, scope: &Scope) -> Trial<'a>;
    fn up_to(&self, round: usize) -> Option<Trial<'a>>;
    fn duplicate(&self) -> Trial<'a>;
    fn case(&self) -> &dyn Any;
    fn size(&self) -> usize;
    fn to_json(&self) -> Value;
}

impl<'a, C: Claim> AnyTrial<'a> for (&'a C, C::Case) {
    fn statement(&self) -> Statement {
        self.0.statement()
    }

    fn decide(&self, scope: &Scope) -> Outcome {
        decide(self.0, &self.1, scope)
    }

    fn steer(&self) -> Option<f64> {
        steer(self.0, &self.1)
    }

    fn shrunk(&self, scope: &Scope) -> Trial<'a> {
        let (claim, case) = self;
        let cut = |case: C::Case| {
            let round = decide(*claim, &case, scope).sides.and_then(|sides| sides.round);
            round.and_then(|round| case.up_to(round)).unwrap_or(case)
        };
        // Where floats see the violation too, they turn most candidates down cheaply.
        let seems_to_fail = |case: &C::Case| steer(*claim, case) > Some(1.0);
        let floats_see_it = scope.scale.is_none() && seems_to_fail(case);
        let mut fails = |case: &C::Case| {
            (!floats_see_it || seems_to_fail(case))
                && decide(*claim, case, scope).verdict == Verdict::Violated
        };
        let start = Some(cut(case.clone())).filter(&mut fails).unwrap_or_else(|| case.clone());
        let shrunk = shrink(start, SHRINK_BUDGET, &mut fails);
        Trial::new(*claim, Some(cut(shrunk.clone())).filter(fails).unwrap_or(shrunk))
    }

    fn up_to(&self, round: usize) -> Option<Trial<'a>> {
        self.1.up_to(round).map(|case| Trial::new(self.0, case))
    }

    fn duplicate(&self) -> Trial<'a> {
        Trial::new(self.0, self.1.clone())
    }

    fn case(&self) -> &dyn Any {
        &self.1
    }

    fn size(&self) -> usize {
        self.1.size()
    }

    fn to_json(&self) -> Value {
        serde_json::to_value(&self.1).unwrap_or_default()
    }
}
