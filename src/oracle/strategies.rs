//! Cases for users' own property tests.

use super::{Case, TestPlan, scenario};
use crate::adversary::Draw;

impl Case {
    fn sample(plan: &TestPlan, seed: u64) -> Result<Self, crate::learner::Fault> {
        let tested = plan.specification()?;
        let run = scenario::sample(plan, &tested, Draw::seeded(seed, "sample", 0))?;
        Ok(Self::alone(&tested, run))
    }
}

/// A proptest strategy of short runs of an [`Algorithm`](super::Algorithm) or a [`TestPlan`].
///
/// ```
/// use proptest::prelude::*;
/// use regretcheck::oracle::{self, Algorithm, Feedback, Play, Start, Subject};
///
/// #[derive(Default)]
/// struct MyPerceptron { w: Vec<f64>, x: Vec<f64> }
/// # impl MyPerceptron {
/// #     fn score(&self) -> f64 { self.w.iter().zip(&self.x).map(|(w, x)| w * x).sum() }
/// # }
/// # impl Subject for MyPerceptron {
/// #     fn start(&mut self, start: &Start) -> bool { self.w = vec![0.0; start.size]; true }
/// #     fn predict(&mut self, x: &[f64]) -> Play {
/// #         self.x = x.to_vec();
/// #         Play::prediction(if self.score() > 0.0 { 1.0 } else { -1.0 })
/// #     }
/// #     fn update(&mut self, feedback: &Feedback) {
/// #         if let Feedback::Outcome(y) = feedback && y * self.score() <= 0.0 {
/// #             self.w.iter_mut().zip(&self.x).for_each(|(w, x)| *w += y * x);
/// #         }
/// #     }
/// # }
///
/// proptest!(|(case in oracle::cases(Algorithm::Perceptron))| {
///     let report = oracle::check_case(&case, MyPerceptron::default)?;
///     prop_assert!(report.findings.is_empty(), "{report}");
/// });
/// ```
#[cfg(feature = "proptest")]
pub fn cases(plan: impl Into<TestPlan>) -> impl proptest::strategy::Strategy<Value = Case> {
    with_proptest::Cases(plan.into())
}

#[cfg(feature = "proptest")]
mod with_proptest {
    use proptest::arbitrary::any;
    use proptest::strategy::{NewTree, Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::{Case, TestPlan};

    #[derive(Debug)]
    pub(super) struct Cases(pub(super) TestPlan);

    /// Shrinks by the same edits as `conform`.
    pub(super) struct Tree {
        plan: TestPlan,
        /// The simplest case known to fail.
        failing: Case,
        /// The simpler one on trial, with its index among the edits.
        trial: Option<(usize, Case)>,
    }

    impl Strategy for Cases {
        type Tree = Tree;
        type Value = Case;

        fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
            let seed = any::<u64>().new_tree(runner)?.current();
            let failing = Case::sample(&self.0, seed).map_err(|fault| fault.to_string())?;
            Ok(Tree { plan: self.0.clone(), failing, trial: None })
        }
    }

    impl ValueTree for Tree {
        type Value = Case;

        fn current(&self) -> Case {
            self.trial.as_ref().map_or(&self.failing, |(_, case)| case).clone()
        }

        fn simplify(&mut self) -> bool {
            self.failing = self.current();
            self.trial = self.failing.simpler(&self.plan, 0).next();
            self.trial.is_some()
        }

        fn complicate(&mut self) -> bool {
            let Some((index, _)) = self.trial.take() else { return false };
            self.trial = self.failing.simpler(&self.plan, index + 1).next();
            self.trial.is_some()
        }
    }
}

/// Short runs of every algorithm. A subject skips those of the others as unsupported.
#[cfg(feature = "quickcheck")]
impl quickcheck::Arbitrary for Case {
    fn arbitrary(source: &mut quickcheck::Gen) -> Self {
        use super::Algorithm;
        let algorithm = source.choose(Algorithm::ALL).copied().unwrap_or(Algorithm::Hedge);
        Self::sample(&algorithm.into(), u64::arbitrary(source))
            .expect("a plan with no pins is valid")
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        Box::new(self.simpler(&self.start().algorithm.into(), 0).map(|(_, case)| case))
    }
}
