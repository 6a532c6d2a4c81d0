use super::{Classifier, Tuning};
use crate::learner::{ClassifierLearner, Driver, Fault};
use crate::setting::linear::{Example, Label, Sequence};

/// What a classifier predicted, and where it was wrong. Rounds count from 0 through all passes.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Up to the end of the first pass without a mistake, which every later pass repeats.
    played: Vec<Option<Label>>,
    mistakes: Vec<usize>,
    examples: usize,
    passes: usize,
}

impl Run {
    /// The run of the classifier that the case names, with every sign certified.
    ///
    /// # Errors
    /// If a parameter is outside its domain, or a sign cannot be told.
    pub fn certified(case: &Sequence) -> Result<Self, Fault> {
        Self::played(case, Box::new(Classifier::new(Tuning::new(case)?)))
    }

    /// The run of a classifier through all the passes of a case.
    pub(crate) fn played(
        case: &Sequence,
        classifier: Box<dyn ClassifierLearner<f64>>,
    ) -> Result<Self, Fault> {
        let mut driver = Driver::on_examples(classifier, case.setup.tie);
        Self::record(&case.rounds, case.setup.passes, &mut |example| driver.example(example))
    }

    pub(crate) fn record(
        examples: &[Example],
        passes: usize,
        play: &mut dyn FnMut(&Example) -> Result<Option<Label>, Fault>,
    ) -> Result<Self, Fault> {
        let mut played = Vec::new();
        let mut mistakes = Vec::new();
        for _ in 0..passes {
            let before = mistakes.len();
            for example in examples {
                let round = played.len();
                let prediction = play(example).map_err(|fault| match fault {
                    Fault::Undecided(cause) => {
                        Fault::Undecided(format!("{cause} in round {}", round + 1))
                    }
                    other => other,
                })?;
                mistakes.extend((prediction != Some(example.y)).then_some(round));
                played.push(prediction);
            }
            if mistakes.len() == before {
                break;
            }
        }
        Ok(Self { played, mistakes, examples: examples.len(), passes })
    }

    /// The number of rounds in all passes.
    pub fn rounds(&self) -> usize {
        self.examples * self.passes
    }

    /// The rounds of the mistakes, which are also those of the updates.
    pub fn mistakes(&self) -> &[usize] {
        &self.mistakes
    }

    /// The prediction of each round. `None` is a tie that counts as a mistake.
    pub fn predictions(&self) -> impl Iterator<Item = Option<Label>> + '_ {
        let last_pass = &self.played[self.played.len().saturating_sub(self.examples)..];
        self.played.iter().chain(last_pass.iter().cycle()).take(self.rounds()).copied()
    }

    /// The first pass without a mistake, from 1.
    pub fn clean_pass(&self) -> Option<usize> {
        let spoiled = self.mistakes.last().map_or(0, |last| last / self.examples + 1);
        (spoiled < self.passes).then_some(spoiled + 1)
    }
}
