use super::{Measures, Transcript};
use crate::claim::{Claim, Draw, Judge, Statement, Stop, at_most};
use crate::num::Real;
use crate::setting::linear::Sequence;

/// A bound on the mistakes in plain floats, which steers the search for a comparator.
pub(crate) type BoundInFloats<'a> = Box<dyn Fn(&Measures<f64>) -> Result<f64, Stop> + 'a>;

/// A statement about every run that meets its hypotheses. [`OnMistakes`] makes it a [`Claim`].
pub trait Theorem: Send + Sync {
    /// The claim in words.
    fn statement(&self) -> Statement;

    /// A case that meets the hypotheses by construction.
    fn generate(&self, draw: &mut Draw) -> Sequence;

    /// Hands each comparison to the judge.
    ///
    /// # Errors
    /// As [`Claim::check`].
    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop>;

    /// Boundary and adversarial cases.
    fn hard_cases(&self) -> Vec<Sequence> {
        Vec::new()
    }

    /// Its bound on the mistakes in plain floats, if it is a [`Bound`].
    #[doc(hidden)]
    fn mistake_bound(&self) -> Option<BoundInFloats<'_>> {
        None
    }
}

/// A [`Theorem`] of the form M ≤ a formula.
pub trait Bound: Send + Sync {
    /// The inequality as a reader knows it.
    const INEQUALITY: &'static str;

    /// The claim in words.
    fn statement(&self) -> Statement;

    /// A case that meets the hypotheses by construction.
    fn generate(&self, draw: &mut Draw) -> Sequence;

    /// The bound on M.
    ///
    /// # Errors
    /// If a hypothesis is missed.
    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop>;

    /// What is taken off both sides before their ratio: a large D alone would bring it near 1.
    fn baseline<T: Real>(&self, run: &Measures<T>) -> T {
        run.D.clone()
    }

    /// Boundary and adversarial cases.
    fn hard_cases(&self) -> Vec<Sequence> {
        Vec::new()
    }
}

impl<B: Bound> Theorem for B {
    fn statement(&self) -> Statement {
        Bound::statement(self)
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        Bound::generate(self, draw)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let run = Measures::<T>::of(run)?;
        let bound = self.bound(&run)?;
        let baseline = self.baseline(&run);
        let part = run.M.clone() - &baseline;
        let whole = bound.clone() - &baseline;
        judge
            .check(at_most(B::INEQUALITY, run.M, bound).vacuous_from(run.n).ratio_of(&part, &whole))
    }

    fn hard_cases(&self) -> Vec<Sequence> {
        Bound::hard_cases(self)
    }

    fn mistake_bound(&self) -> Option<BoundInFloats<'_>> {
        Some(Box::new(|run| self.bound(run)))
    }
}

/// A [`Theorem`] as a [`Claim`] about a case's recorded mistakes, or else the reference's.
#[derive(Clone, Copy, Debug)]
pub struct OnMistakes<H>(pub H);

impl<H: Theorem> Claim for OnMistakes<H> {
    type Case = Sequence;

    fn statement(&self) -> Statement {
        self.0.statement()
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        self.0.generate(draw)
    }

    fn landmarks(&self) -> Vec<Sequence> {
        self.0.hard_cases()
    }

    fn as_mistake_bound(&self) -> Option<BoundInFloats<'_>> {
        self.0.mistake_bound()
    }

    fn check<T: Real>(&self, case: &Sequence, judge: &mut Judge<T>) -> Result<(), Stop> {
        self.0
            .check(&Transcript::for_judge(case, judge.is_steering(), judge.wrong_learner())?, judge)
    }
}
