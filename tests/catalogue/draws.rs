//! Claims about the mean or the tail of a bandit's draws, on a bandit whose law is a binomial.

use regretcheck::claim::game::{Draws, Monitor, OnGames, Theorem};
use regretcheck::claim::*;
use regretcheck::learner::Step;
use regretcheck::num::{Number, Real};
use regretcheck::setting::{Game, Round, Setup, Values};
use regretcheck::theorems;

/// In the last round, the total loss is at most `bound`: in the mean, or with this probability.
#[derive(Clone)]
struct LossAtMost {
    bound: Number,
    probability: Option<Number>,
    horizon: usize,
}

impl<T: Real> Monitor<T> for LossAtMost {
    fn observe(&mut self, step: &Step<'_, T>, judge: &mut Judge<T>) -> Result<(), Stop> {
        if step.round() < self.horizon {
            return Ok(());
        }
        judge.check(at_most("loss ≤ bound", step.loss(), T::of(&self.bound)))
    }

    fn follows_any_draws(&self) -> bool {
        true
    }

    fn draws(&self) -> Draws<T> {
        self.probability.as_ref().map_or(Draws::InTheMean, |p| Draws::WithProbability(T::of(p)))
    }
}

impl Theorem for LossAtMost {
    fn statement(&self) -> Statement {
        Statement::new("loss-at-most", Origin::Conjecture)
    }

    fn monitor<T: Real>(&self, _: &Setup, _: &Values) -> Result<Box<dyn Monitor<T>>, Stop> {
        Ok(Box::new(self.clone()))
    }
}

/// With γ = 1 Auer's Exp3 tosses a fair coin, so its loss on (0, 1) is Bin(n, 1/2).
fn outcome(horizon: usize, bound: &str, probability: Option<&str>) -> Outcome {
    let learner = theorems::learner("exp3-auer").unwrap().learner.clone();
    let rounds = vec![Round::losses(vec![0.into(), 1.into()]); horizon];
    let game = Game::new(learner.setup(2).with("gamma", "1"), rounds);
    let (bound, probability) = (bound.parse().unwrap(), probability.map(|p| p.parse().unwrap()));
    let claim = OnGames::new(learner, LossAtMost { bound, probability, horizon });
    decide(&claim, &game, &Scope::default())
}

#[test]
fn a_tree_gives_the_mean_and_the_tail_of_the_binomial() {
    assert_eq!(outcome(4, "2.000001", None).verdict, Verdict::Holds);
    assert_eq!(outcome(4, "1.999999", None).verdict, Verdict::Violated);
    // P(Bin(4, 1/2) ≤ 2) = 11/16 = 0.6875.
    assert_eq!(outcome(4, "2", Some("0.6874")).verdict, Verdict::Holds);
    let refuted = outcome(4, "2", Some("0.6876"));
    assert_eq!(refuted.verdict, Verdict::Violated);
    assert_ne!(refuted.evidence, Evidence::Statistical);
}

#[test]
fn a_simulation_settles_only_what_its_confidence_limits_do() {
    // Bin(16, 1/2) has the mean 8, and is at most 5, 9 and 13 with probability 0.105, 0.773 and 0.998.
    for (bound, probability, verdict) in [
        ("14", None, Verdict::Holds),
        ("2", None, Verdict::Violated),
        ("13", Some("3/4"), Verdict::Holds),
        ("9", Some("3/4"), Verdict::Undecided),
        ("5", Some("3/4"), Verdict::Violated),
    ] {
        let outcome = outcome(16, bound, probability);
        assert_eq!(
            (outcome.verdict, outcome.evidence),
            (verdict, Evidence::Statistical),
            "{bound}"
        );
    }
}
