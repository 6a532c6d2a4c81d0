use super::prelude::*;
use crate::learner::linear::Classifier;
use crate::limits::games::{TRAINING_STEPS, TREE_LEAVES};

/// `risk-martingale`
pub(crate) struct RiskMartingale;

/// A single point never branches, but counting two keeps its tree shallow too.
fn leaves(training: &Training) -> f64 {
    (training.points().len().max(2) as f64).power(training.horizon as u64)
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
            .source("Step 1: bound the average risk")
            .given("Any classifier, on independent examples from one distribution")
            .claims("Z = risk(Hₜ₋₁) − 1{mistake} has conditional mean 0 and conditional variance ≤ risk(Hₜ₋₁)")
            .note("It is checked in rationals at every node of the tree of samples.")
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
        check_from(1, training.classifier()?, training, judge)
    }
}

/// Only a mistake changes the hypothesis, so the other branches repeat this node.
fn check_from<T: Real>(
    round: usize,
    mut hypothesis: Classifier,
    training: &Training,
    judge: &mut Judge<T>,
) -> Result<(), Stop> {
    let risk: Rational = training.weights.mass(&errors_of(&mut hypothesis, training.points())?);
    let (mut mean, mut variance) = (Rational::zero(), Rational::zero());
    for (example, p) in training.points().iter().zip(training.weights.probabilities::<Rational>()) {
        let mut next = hypothesis.clone();
        let is_mistake = next.play(example)? != Some(example.y);
        let z = &risk - Rational::int(is_mistake.into());
        (mean, variance) = (mean + &p * &z, variance + p * z.square());
        if is_mistake && round < training.horizon {
            check_from(round + 1, next, training, judge)?;
        }
    }
    judge.at_round(round);
    judge.check(equal("E[Z | past] = 0", mean, Rational::zero()).rounded().step())?;
    judge.check(at_most("E[Z² | past] ≤ risk(Hₜ₋₁) (probability tree)", variance, risk).rounded())
}
