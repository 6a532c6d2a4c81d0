//! The choice of the hypothesis Hₜ whose penalised errors on the later examples are least.
//!
//! A hypothesis stands from one mistake to the next and makes no error in between. So of all the
//! `t` that share it, the first has as many errors in more tests, and no other can be chosen.

use crate::learner::Fault;
use crate::learner::linear::{Classifier, MistakeDriven, Tuning};
use crate::limits::games::SELECTION_STEPS;
use crate::num::{Number, Real};
use crate::setting::Setup;
use crate::setting::linear::Example;

/// `E + √(2EΛ) + Λ`, which the mean count behind `E` errors exceeds with probability at most `e^−Λ`.
pub(crate) fn penalised<T: Real>(errors: usize, log: &T) -> T {
    T::count(errors) + (T::count(2 * errors) * log).sqrt() + log
}

/// `Λ = ln(3n/δ)`
pub(crate) fn selection_log<T: Real>(examples: usize, delta: &Number) -> T {
    (T::count(3 * examples) / T::of(delta)).ln()
}

/// `(M + 5√(2MΛ) + 34Λ)/n`
pub(crate) fn guarantee<T: Real>(mistakes: usize, examples: usize, log: &T) -> T {
    let root = (T::count(2 * mistakes) * log).sqrt();
    (T::count(mistakes) + T::int(5) * root + T::int(34) * log) / T::count(examples)
}

/// The chosen hypothesis. Its bounds assume that the examples are independent and alike.
#[derive(Clone, Debug)]
pub struct Selection {
    examples: usize,
    delta: Number,
    mistakes: Vec<usize>,
    /// How many of the mistakes the hypothesis has learned from.
    updates: usize,
    errors: usize,
}

impl Selection {
    /// Runs the classifier once over the sample, and tests each hypothesis on the later examples.
    ///
    /// # Errors
    /// If δ is outside (0,1), the classifier looks ahead or makes several passes, there is no
    /// example, the work is past `SELECTION_STEPS`, or a sign cannot be told.
    pub fn new(setup: &Setup, sample: &[Example], delta: &Number) -> Result<Self, Fault> {
        Self::with_progress(setup, sample, delta, &mut |_| {})
    }

    /// `on_test` hears the share of the tests that has been made.
    pub(crate) fn with_progress(
        setup: &Setup,
        sample: &[Example],
        delta: &Number,
        on_test: &mut dyn FnMut(f64),
    ) -> Result<Self, Fault> {
        let n = sample.len();
        if n == 0 || setup.passes.is_some() {
            return Err(Fault::Invalid("selection needs one pass over some examples".into()));
        }
        if *delta <= Number::ZERO || *delta >= Number::ONE {
            return Err(Fault::Invalid("δ must lie strictly between 0 and 1".into()));
        }
        let tuning = Tuning::new(&Setup { horizon: Some(n), ..setup.clone() })?;
        let examples = Vec::from_iter(sample.iter().map(|example| setup.example(example)));
        let mut classifier = Classifier::new(tuning.clone());
        let mut trained = classifier.clone();
        let mut mistakes = Vec::new();
        for (round, example) in examples.iter().enumerate() {
            mistakes.extend((trained.play(example)? != Some(example.y)).then_some(round));
        }
        check_work(tuning.kind, sample, mistakes.len())?;

        let log: f64 = selection_log(n, delta);
        let mut least = f64::INFINITY;
        let mut chosen = (0, 0);
        let rounds = std::iter::once(0).chain(mistakes.iter().map(|mistake| mistake + 1));
        'hypotheses: for (updates, round) in rounds.enumerate().filter(|&(_, round)| round < n) {
            // Each hypothesis is tested on the examples that follow it.
            on_test(1.0 - ((n - round) as f64 / n as f64).powi(2));
            if let Some(mistake) = examples[..round].last() {
                classifier.update(&mistake.x, mistake.y);
            }
            let bound = |errors| penalised(errors, &log) / (n - round) as f64;
            let mut errors = 0;
            if bound(0) >= least {
                break;
            }
            for example in &examples[round..] {
                if classifier.predict(&example.x)? != Some(example.y) {
                    errors += 1;
                    if bound(errors) >= least {
                        continue 'hypotheses;
                    }
                }
            }
            least = bound(errors);
            chosen = (updates, errors);
        }
        let (updates, errors) = chosen;
        Ok(Self { examples: n, delta: delta.clone(), mistakes, updates, errors })
    }

    /// `t`: the hypothesis is the classifier after this many examples.
    pub fn round(&self) -> usize {
        self.updates().last().map_or(0, |last| last + 1)
    }

    /// The examples, from 0, that it has learned from.
    pub(crate) fn updates(&self) -> &[usize] {
        &self.mistakes[..self.updates]
    }

    /// `Eₜ`: its errors on the later examples.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// `n − t`: the number of later examples.
    pub(crate) fn tests(&self) -> usize {
        self.examples - self.round()
    }

    /// `Uₜ`, which bounds its risk with probability at least `1−δ`.
    pub fn risk_bound<T: Real>(&self) -> T {
        penalised::<T>(self.errors, &selection_log(self.examples, &self.delta))
            / T::count(self.tests())
    }

    /// What the mistakes of the run promise for `Uₜ`, with the same probability.
    pub fn guarantee<T: Real>(&self) -> T {
        guarantee(self.mistakes.len(), self.examples, &selection_log(self.examples, &self.delta))
    }
}

fn check_work(kind: MistakeDriven, sample: &[Example], mistakes: usize) -> Result<(), Fault> {
    let features: usize = sample.iter().map(|example| example.x.entries().len() + 1).sum();
    let per_feature = match kind {
        MistakeDriven::Perceptron => 1,
        MistakeDriven::Kernel => 5 * mistakes,
        _ => 20,
    };
    if mistakes as f64 * features as f64 * per_feature as f64 > SELECTION_STEPS {
        return Err(Fault::Invalid(format!(
            "testing {mistakes} hypotheses on {} examples is past the limit of \
             {SELECTION_STEPS:e} steps; select from fewer rows",
            sample.len()
        )));
    }
    Ok(())
}
