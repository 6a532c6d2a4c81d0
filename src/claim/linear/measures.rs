#![expect(non_snake_case, reason = "the names are those of the mathematics")]

use super::Transcript;
use crate::claim::Stop;
use crate::learner::linear::{Kernel, norm};
use crate::num::{Field, Quantity, Real};
use crate::setting::linear::{Algorithm, Comparator, Eta, Example, KernelKind, Sparse, Vector};

/// The quantities of which a mistake bound is a formula.
///
/// X and U are the classifier's pair of dual norms: 2 and 2 for the Perceptron, p and q for the
/// p-norm Perceptron, ∞ and 1 for Winnow, and √κ and ‖f‖ with a kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measures<T> {
    /// Which classifier played.
    pub algorithm: Algorithm,
    /// Its p or η.
    pub parameter: Option<T>,
    /// The rounds of all passes.
    pub n: T,
    /// The dimension, after the intercept and doubling.
    pub d: T,
    /// The mistakes.
    pub M: T,
    /// The largest norm of an instance.
    pub X: T,
    /// The norm of the comparator.
    pub U: T,
    /// The comparator's hinge loss over all passes.
    pub D: T,
    /// The comparator's smallest y·u·x, and 1 without examples.
    pub margin: T,
    /// Whether no weight of the comparator is negative.
    pub is_nonnegative: bool,
}

impl<T: Real> Measures<T> {
    /// Measures a run against its comparator.
    ///
    /// # Errors
    /// If it has none.
    pub fn of(run: &Transcript) -> Result<Self, Stop> {
        let algorithm = run.case.setup.algorithm.clone();
        let parameter: Option<T> = run.tuning.parameter();
        let values = |v: &Vector| v.values().iter().map(T::of).collect::<Vec<T>>();
        let mut is_nonnegative = false;
        let (X, U, margins) = if let Algorithm::Kernel(kernel) = &algorithm {
            in_feature_space(kernel, run)?
        } else {
            let u = run.comparator()?;
            is_nonnegative = u.is_nonnegative();
            let instances = run.instances.iter().map(|example| values(&example.x));
            let (X, U) = match (&algorithm, &parameter) {
                (Algorithm::PNorm(_), Some(p)) => (
                    instances.fold(T::zero(), |top, x| top.larger(&norm(&x, p))),
                    norm(&values(&u), &(p.clone() / (p.clone() - T::one()))),
                ),
                (Algorithm::Winnow(_), _) => {
                    (run.largest_coordinate(), T::total(values(&u).iter().map(T::magnitude)))
                }
                _ => {
                    let squares = instances.map(|x| T::total(x.iter().map(T::square)));
                    let top = squares.fold(T::zero(), |top, square| top.larger(&square));
                    (top.sqrt(), norm(&values(&u), &T::int(2)))
                }
            };
            (X, U, run.margins(&u))
        };
        Ok(Self {
            algorithm,
            parameter,
            n: T::count(run.case.horizon()),
            d: T::count(run.case.setup.dimension()),
            M: T::count(run.mistakes.len()),
            X,
            U,
            D: run.hinge_loss(&margins),
            margin: if margins.is_empty() { T::one() } else { T::smallest(&margins) },
            is_nonnegative,
        })
    }

    /// The same as rational bounds, for a report.
    pub(crate) fn quantities(self) -> Measures<Quantity> {
        let Self { algorithm, parameter, n, d, M, X, U, D, margin, is_nonnegative } = self;
        let [n, d, M, X, U, D, margin] = [n, d, M, X, U, D, margin].map(|value| value.quantity());
        let parameter = parameter.map(|value| value.quantity());
        Measures { algorithm, parameter, n, d, M, X, U, D, margin, is_nonnegative }
    }

    /// The p of the p-norm Perceptron, which is 2 for the Perceptron.
    ///
    /// # Errors
    /// For any other classifier, or if p is below 2.
    pub fn p(&self) -> Result<T, Stop> {
        match (&self.algorithm, &self.parameter) {
            (Algorithm::Perceptron, _) => Ok(T::int(2)),
            (Algorithm::PNorm(_), Some(p)) => {
                Stop::unless(T::int(2).at_most(p), "p must be at least 2").map(|()| p.clone())
            }
            _ => Err(Stop::OtherLearner("it speaks of the p-norm Perceptron")),
        }
    }

    /// Requires the Perceptron, under its own name or as the case p = 2.
    ///
    /// # Errors
    /// For any other classifier.
    pub fn require_perceptron(&self) -> Result<(), Stop> {
        let is_met = self.p().is_ok_and(|p| (p - T::int(2)).is_zero());
        is_met.then_some(()).ok_or(Stop::OtherLearner("it speaks of the Perceptron"))
    }

    /// Winnow's η.
    ///
    /// # Errors
    /// For any other classifier, or a comparator with a negative weight.
    pub fn eta(&self) -> Result<T, Stop> {
        let eta = self.parameter.clone().filter(|_| matches!(self.algorithm, Algorithm::Winnow(_)));
        let eta = eta.ok_or(Stop::OtherLearner("it speaks of Winnow"))?;
        let reason = "the comparator has a negative weight, which needs signed instances";
        Stop::unless(self.is_nonnegative, reason).map(|()| eta)
    }

    /// The D̄ to which Winnow was tuned.
    ///
    /// # Errors
    /// For any other classifier, or if D exceeds it.
    pub fn hinge_bound(&self) -> Result<T, Stop> {
        let Algorithm::Winnow(Eta::Tuned(bound)) = &self.algorithm else {
            return Err(Stop::OtherLearner("it speaks of Winnow with the tuned η"));
        };
        self.eta()?;
        let Some(bound) = bound.as_ref().map(T::of) else { return Ok(self.D.clone()) };
        Stop::unless(self.D.at_most(&bound), "D exceeds the D̄ that η was tuned to").map(|()| bound)
    }
}

/// √κ, ‖f‖ and each y·f(x).
fn in_feature_space<T: Real>(
    kernel: &KernelKind,
    run: &Transcript,
) -> Result<(T, T, Vec<T>), Stop> {
    let Some(Comparator::Expansion(terms)) = &run.case.comparator else {
        return Err(Stop::NotApplicable("it needs a comparator".to_owned()));
    };
    let instance = |z: &Vector| run.case.setup.instance(z).to_field();
    let terms: Vec<(T, Sparse<T>)> = terms.iter().map(|(a, z)| (T::of(a), instance(z))).collect();
    let f = |x: &Sparse<T>| T::total(terms.iter().map(|(a, z)| kernel.value(z, x) * a));
    let mut kappa = T::zero();
    let mut margins = Vec::new();
    for Example { x, y } in &run.instances {
        let x = x.to_field();
        kappa = kappa.larger(&kernel.diagonal(&x));
        margins.push(y.times(f(&x)));
    }
    let squared_norm = T::total(terms.iter().map(|(a, z)| f(z) * a));
    Ok((kappa.sqrt(), Field::positive_part(&squared_norm).sqrt(), margins))
}
