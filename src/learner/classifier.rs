//! Binary classification: the learner scores an instance, and then sees its label.

use std::borrow::Cow;
use std::cmp::Ordering;

use dyn_clone::DynClone;

use super::{Fault, require_size};
use crate::num::{Field, Number, Real};
use crate::setting::linear::{Label, Tie, Vector};
use crate::setting::{Round, Setup};

/// A learner that predicts the sign of a score.
pub trait ClassifierLearner<T>: DynClone + Send + Sync {
    /// The score of an instance. Asking twice gives the same one.
    ///
    /// # Errors
    /// If `T` cannot tell its sign, or it does not exist.
    fn play(&mut self, x: &Instance<T>) -> Result<Score<T>, Fault>;

    /// Learns from a finished round.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    fn update(&mut self, step: &Step<'_, T>) -> Result<(), Fault>;
}

dyn_clone::clone_trait_object!(<T> ClassifierLearner<T>);

/// An instance as the learner sees it, after any intercept and doubling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance<T> {
    /// Its coordinates in the game's number type.
    pub values: Vec<T>,
    /// The same, exactly.
    pub exact: Vec<Number>,
    /// In place of both, for a built-in classifier on a file with few non-zeros.
    pub(super) sparse: Option<Vector>,
}

impl<T> Instance<T> {
    /// Its coordinates other than zero.
    pub fn vector(&self) -> Cow<'_, Vector> {
        let dense = || Cow::Owned(Vector::dense(self.exact.iter().cloned()));
        self.sparse.as_ref().map_or_else(dense, Cow::Borrowed)
    }
}

/// A classifier's play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score<T> {
    /// The score.
    pub value: T,
    /// Its sign, which is certain even where `value` only encloses it.
    pub sign: Ordering,
}

impl<T: Field> Score<T> {
    /// A score whose sign `T` can tell.
    ///
    /// # Errors
    /// If it cannot.
    pub fn new(value: T) -> Result<Self, Fault> {
        let unknown = || Fault::Undecided("cannot tell the sign of the score".to_owned());
        // The oracle reads the range of a rounded score, and lets the subject choose the sign.
        let sign = value.sign().or(T::IS_ROUNDED.then_some(Ordering::Equal));
        Ok(Self { sign: sign.ok_or_else(unknown)?, value })
    }

    /// A score whose sign is known in some other way.
    pub fn with_sign(value: T, sign: Ordering) -> Self {
        Self { value, sign }
    }
}

/// One finished round.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a, T> {
    /// The number of rounds so far, t.
    pub round: usize,
    /// The instance.
    pub x: &'a Instance<T>,
    /// The score that was played.
    pub score: &'a Score<T>,
    /// The label that the score predicts under the tie rule. `None` is a tie that counts as a mistake.
    pub prediction: Option<Label>,
    /// The true label.
    pub y: Label,
    /// The mistakes so far, M, this round included.
    pub mistakes: usize,
}

impl<T> Step<'_, T> {
    /// Whether this round was a mistake.
    pub fn is_mistake(&self) -> bool {
        self.prediction != Some(self.y)
    }
}

/// Prepares each instance, applies the tie rule and counts the mistakes.
#[derive(Clone)]
pub(super) struct Referee<T> {
    size: usize,
    tie: Tie,
    intercept: bool,
    signed: bool,
    pub(super) x: Instance<T>,
    score: Score<T>,
    y: Label,
    round: usize,
    mistakes: usize,
}

impl<T: Real> Referee<T> {
    pub(super) fn new(setup: &Setup) -> Self {
        let dimension = setup.dimension();
        Self {
            size: setup.size,
            tie: setup.tie.unwrap_or_default(),
            intercept: setup.intercept,
            signed: setup.signed,
            x: Instance {
                values: vec![T::zero(); dimension],
                exact: vec![Number::ZERO; dimension],
                sparse: None,
            },
            score: Score::with_sign(T::zero(), Ordering::Equal),
            y: Label::Plus,
            round: 0,
            mistakes: 0,
        }
    }

    pub(super) fn open(&mut self, round: &Round) -> Result<(), Fault> {
        require_size(&round.x, self.size)?;
        let Instance { values, exact, .. } = &mut self.x;
        exact.clone_from(&round.x);
        exact.extend(self.intercept.then_some(Number::ONE));
        if self.signed {
            for index in 0..exact.len() {
                exact.push(-&exact[index]);
            }
        }
        for (value, exact) in values.iter_mut().zip(exact) {
            *value = T::of(exact);
        }
        Ok(())
    }

    pub(super) fn close(&mut self, round: &Round, score: Score<T>) -> Result<(), Fault> {
        let y = round.y.clone().ok_or("a classifier's round needs its label \"y\"".to_owned())?;
        self.y = y.try_into()?;
        self.score = score;
        self.round += 1;
        self.mistakes += usize::from(self.step().is_mistake());
        Ok(())
    }

    pub(super) fn step(&self) -> Step<'_, T> {
        let Self { x, score, y, round, mistakes, tie, .. } = self;
        let prediction = tie.predict(score.sign);
        Step { round: *round, x, score, prediction, y: *y, mistakes: *mistakes }
    }
}
