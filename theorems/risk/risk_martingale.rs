use super::prelude::*;
use crate::learner::linear::{Classifier, Hypothesis};
use crate::limits::games::{TRAINING_STEPS, TREE_LEAVES};
use crate::setting::linear::Example;

/// `risk-martingale`
pub(crate) struct RiskMartingale;

/// A single point never branches, but counting two keeps its tree shallow too.
fn leaves(training: &Training) -> f64 {
    (training.weights.len().max(2) as f64).power(training.horizon as u64)
}

impl Case for Training {
    fn size(&self) -> usize {
        leaves(self) as usize
    }

    fn validate(&self) -> Result<(), String> {
        self.check_shape()?;
        within(leaves(self), TREE_LEAVES, "paths in a tree")?;
        within(leaves(self) * self.steps_per_risk(), TRAINING_STEPS, "steps of training")
    }
}

impl Claim for RiskMartingale {
    type Case = Training;

    fn statement(&self) -> Statement {
        Statement::new("risk-martingale", Origin::Printed)
            .cites(sources::RISK)
            .source("Step 1: bound the average risk")
            .given("Any classifier, on independent examples from one distribution")
            .claims("Z = risk(Hₜ₋₁) − 1{mistake} has conditional mean 0 and conditional variance ≤ risk(Hₜ₋₁)")
            .note("It is checked in rationals at every node of the tree of samples. The risk comes from the definition of the hypothesis, and the mistakes from the classifier's plays.")
    }

    fn generate(&self, draw: &mut Draw) -> Training {
        let horizon = draw.between(1..=4);
        training(draw, 4, horizon)
    }

    fn landmarks(&self) -> Vec<Training> {
        vec![noisy_plane(100, 5)]
    }

    fn usual_cases(&self) -> usize {
        100
    }

    fn check<T: Real>(&self, training: &Training, judge: &mut Judge<T>) -> Result<(), Stop> {
        let tuning = training.tuning()?;
        check_from(1, &Hypothesis::new(&tuning), &Classifier::new(tuning), training, judge)
    }
}

/// Checks a node of the tree of samples, and all below it.
///
/// Only a mistake changes the hypothesis, so the other branches repeat this node.
fn check_from<T: Real>(
    round: usize,
    hypothesis: &Hypothesis<T>,
    classifier: &Classifier,
    training: &Training,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let tie = training.support.setup.tie.unwrap_or_default();
    let points = training.points();
    let errs = |Example { x, y }: &Example| {
        let sign = hypothesis.score(x).sign();
        let sign = sign.ok_or(Stop::Undecided("cannot tell the sign of a score".into()))?;
        Ok(tie.predict(sign) != Some(*y))
    };
    let errs = points.iter().map(errs).collect::<Result<Vec<_>, Stop>>()?;
    let risk: Rational = training.weights.mass(&errs);
    let mut mean = Rational::zero();
    let mut variance = Rational::zero();
    for (example, p) in points.iter().zip(training.weights.probabilities::<Rational>()) {
        let mut next = classifier.clone();
        let is_mistake = next.play(example)? != Some(example.y);
        let z = &risk - Rational::int(is_mistake.into());
        mean += &p * &z;
        variance += p * z.square();
        if is_mistake && round < training.horizon {
            let mut updated = hypothesis.clone();
            updated.update(example);
            check_from(round + 1, &updated, &next, training, judge)?;
        }
    }
    judge.at_round(round);
    judge.check(equal("E[Z | past] = 0", mean, Rational::zero()).rounded().step())?;
    let bound = judge.or_wrong(risk.clone(), risk.square());
    judge.check(at_most("E[Z² | past] ≤ risk(Hₜ₋₁) (probability tree)", variance, bound).rounded())
}
