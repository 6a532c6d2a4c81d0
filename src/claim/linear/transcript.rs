use crate::claim::game::mutated_classifier;
use crate::claim::{Mutation, Stop};
use crate::learner::ClassifierLearner;
use crate::learner::linear::{Classifier, Reference, Run, Tuning};
use crate::limits::SIZE;
use crate::num::{Field, Real};
use crate::setting::linear::{Algorithm, Comparator, Coordinates, Example, Sequence, Vector};

/// A finished run: the instances as the classifier saw them, and its mistakes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transcript<'a> {
    /// The setup, the examples and the comparator.
    pub case: &'a Sequence,
    /// The classifier's p or η.
    pub tuning: Tuning,
    /// The examples of one pass, with their intercept and doubling.
    pub instances: Vec<Example>,
    /// The rounds of the mistakes, from 0 through all passes.
    pub mistakes: Vec<usize>,
}

impl<'a> Transcript<'a> {
    /// The mistakes that the case records, or else those of the reference classifier.
    ///
    /// # Errors
    /// If the case is malformed, or the sign of a score cannot be told.
    pub fn of(case: &'a Sequence) -> Result<Self, Stop> {
        Self::for_judge(case, false, None)
    }

    /// The same in plain floats for a judge that only steers, or with a wrong classifier's mistakes.
    pub(super) fn for_judge(
        case: &'a Sequence,
        is_steering: bool,
        wrong: Option<Mutation>,
    ) -> Result<Self, Stop> {
        case.check_shape().map_err(Stop::NotApplicable)?;
        let tuning = if is_steering { Tuning::estimated(case) } else { Tuning::new(case) }?;
        let classifier = || -> Box<dyn ClassifierLearner<f64>> {
            if is_steering {
                Box::new(Reference::for_steering(&tuning))
            } else {
                Box::new(Classifier::new(tuning.clone()))
            }
        };
        let mistakes = match (&case.mistakes, wrong) {
            (Some(recorded), None) => recorded.clone(),
            _ => Run::played(case, mutated_classifier(classifier(), wrong))?.mistakes().to_vec(),
        };
        let instance = |e: &Example| Example { x: case.setup.instance(&e.x), y: e.y };
        let instances = case.rounds.iter().map(instance).collect();
        Ok(Self { case, tuning, instances, mistakes })
    }

    /// Each mistake's round and instance.
    pub fn updates(&self) -> impl Iterator<Item = (usize, &Example)> {
        self.mistakes.iter().map(|&round| (round, &self.instances[round % self.instances.len()]))
    }

    /// The comparator u in the classifier's dimension.
    ///
    /// # Errors
    /// If the case has none.
    pub fn comparator(&self) -> Result<Vector, Stop> {
        match &self.case.comparator {
            Some(Comparator::Weights(u)) => Ok(self.case.setup.lifted(u)),
            _ => Err(Stop::NotApplicable("it needs a comparator".to_owned())),
        }
    }

    /// y·u·x for each instance.
    pub fn margins<T: Field>(&self, u: &Vector) -> Vec<T> {
        let u = Coordinates::<T>::of(u);
        self.instances.iter().map(|Example { x, y }| y.times(u.dot(x))).collect()
    }

    /// The hinge loss of these margins over all passes.
    pub fn hinge_loss<T: Field>(&self, margins: &[T]) -> T {
        let losses = margins.iter().map(|margin| (T::one() - margin).positive_part());
        T::total(losses) * T::count(self.case.setup.passes)
    }

    /// Every coordinate of a vector in the classifier's dimension.
    ///
    /// # Errors
    /// If that dimension is past the limit for dense vectors.
    pub fn dense<T: Field>(&self, vector: &Vector) -> Result<Vec<T>, Stop> {
        Ok(vector.to_dense(self.dense_dimension()?).iter().map(T::of).collect())
    }

    /// R, the sum of y·x over the mistakes.
    ///
    /// # Errors
    /// As [`dense`](Self::dense).
    pub fn sums<T: Field>(&self) -> Result<Vec<T>, Stop> {
        let mut sums = vec![T::zero(); self.dense_dimension()?];
        for (_, Example { x, y }) in self.updates() {
            for (i, value) in x.entries() {
                sums[i] = y.times(T::of(value)) + &sums[i];
            }
        }
        Ok(sums)
    }

    /// The comparator divided by its sum.
    ///
    /// # Errors
    /// Unless it is not negative and not zero.
    pub fn distribution<T: Field>(&self) -> Result<Vec<T>, Stop> {
        let u = self.comparator()?;
        Stop::unless(u.span() > 0 && u.is_nonnegative(), "u must be a multiple of a distribution")?;
        let u: Vec<T> = self.dense(&u)?;
        let total = T::total(u.iter().cloned());
        Ok(u.into_iter().map(|weight| weight / &total).collect())
    }

    /// X∞, the largest magnitude of a coordinate.
    pub fn largest_coordinate<T: Field>(&self) -> T {
        let values = self.instances.iter().flat_map(|example| example.x.values());
        values.fold(T::zero(), |top, value| top.larger(&T::of(value).magnitude()))
    }

    /// Winnow's η.
    ///
    /// # Errors
    /// For any other classifier.
    pub fn winnow_eta<T: Real>(&self) -> Result<T, Stop> {
        let is_winnow = matches!(self.case.setup.algorithm, Algorithm::Winnow(_));
        self.tuning
            .parameter()
            .filter(|_| is_winnow)
            .ok_or(Stop::OtherLearner("it speaks of Winnow"))
    }

    fn dense_dimension(&self) -> Result<usize, Stop> {
        let dimension = self.case.setup.dimension();
        Stop::unless(dimension <= SIZE, "the dimension is too high for this check")?;
        Ok(dimension)
    }
}
