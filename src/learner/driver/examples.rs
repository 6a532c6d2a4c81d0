//! Rounds of classification whose instances are sparse, so that a round costs only its non-zeros.

use super::{Driver, Referee};
use crate::learner::{ClassifierLearner, Fault, State};
use crate::num::Real;
use crate::setting::linear::{Example, Label, Tie};
use crate::setting::{Round, Setting, Setup};

impl<T: Real> Driver<T> {
    /// A classifier that reads [`Instance::vector`](crate::learner::classifier::Instance::vector)
    /// alone. It adds any intercept and doubling itself.
    pub(crate) fn on_examples(learner: Box<dyn ClassifierLearner<T>>, tie: Tie) -> Self {
        let setup = Setup { tie: Some(tie), ..Setup::default() };
        let state = Some(State::Classifier(learner));
        Self { state, ..Self::following(Setting::Classifier, &setup) }
    }

    /// Plays a whole round, and returns the prediction. `None` is a tie that counts as a mistake.
    pub(crate) fn example(&mut self, Example { x, y }: &Example) -> Result<Option<Label>, Fault> {
        if let Referee::Classifier(referee) = &mut self.referee {
            referee.x.sparse = Some(x.clone());
        }
        let round = Round::advice(Vec::new(), (*y).into());
        let play = self.ask(&round)?;
        self.close(&round, play)?;
        Ok(match &self.referee {
            Referee::Classifier(referee) => referee.step().prediction,
            _ => None,
        })
    }
}
