//! A classifier that is driven by hand, and the list of mistake bounds without their types.

use crate::claim::linear::{Bound, Measures, OnMistakes};
use crate::claim::{Outcome, Scope, Statement, Stop, decide};
use crate::learner::Fault;
use crate::learner::classifier::Score;
use crate::learner::linear::{Run, Scorer};
use crate::num::Field;
use crate::setting::linear::{Example, Sequence, Tie};

impl Run {
    /// One pass of a [`Scorer`], in its own number type, which may be one without `exp` and `ln`.
    ///
    /// # Errors
    /// If `T` cannot tell the sign of a score.
    pub fn of<T: Field>(
        scorer: &mut impl Scorer<T>,
        tie: Tie,
        examples: &[Example],
    ) -> Result<Self, Fault> {
        Self::record(examples, 1, &mut |Example { x, y }| {
            let prediction = tie.predict(Score::new(scorer.score(x)?)?.sign);
            if prediction != Some(*y) {
                scorer.update(x, *y);
            }
            Ok(prediction)
        })
    }
}

/// A [`Bound`] without its type. [`Entry`](crate::claim::Entry) replaces it.
#[doc(hidden)]
pub trait AnyBound: Sync {
    /// The claim in words.
    fn about(&self) -> Statement;

    /// The bound in plain floats.
    fn estimate(&self, run: &Measures<f64>) -> Result<f64, Stop>;

    /// The certified outcome on a case.
    fn outcome(&self, case: &Sequence) -> Outcome;
}

impl<B: Bound> AnyBound for OnMistakes<B> {
    fn about(&self) -> Statement {
        self.0.statement()
    }

    fn estimate(&self, run: &Measures<f64>) -> Result<f64, Stop> {
        self.0.bound(run)
    }

    fn outcome(&self, case: &Sequence) -> Outcome {
        decide(self, case, &Scope::final_bounds())
    }
}
