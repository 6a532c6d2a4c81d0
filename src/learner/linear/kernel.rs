use super::Scorer;
use crate::learner::Fault;
use crate::num::{Field, Real};
use crate::setting::linear::{KernelKind, Label, Sparse, Vector};

/// A positive semidefinite kernel.
///
/// ```
/// use regretcheck::learner::linear::{Kernel, KernelPerceptron, Scorer};
/// use regretcheck::num::{Field, Number, Rational};
/// use regretcheck::setting::linear::*;
///
/// /// K(x, z) = (x·z)², which separates the exclusive or.
/// struct Squared;
/// impl<T: Field> Kernel<T> for Squared {
///     fn value(&self, x: &Sparse<T>, z: &Sparse<T>) -> T {
///         x.dot(z).square()
///     }
/// }
/// let point = |x: [i64; 2]| Vector::dense(x.map(Number::from));
/// let mut classifier = KernelPerceptron::<Rational, _>::new(Squared);
/// classifier.update(&point([1, 1]), Label::Plus);
/// classifier.update(&point([1, -1]), Label::Minus);
/// assert!(classifier.score(&point([-1, -1]))?.is_positive());
/// assert!(classifier.score(&point([-1, 1]))?.is_negative());
/// # Ok::<(), regretcheck::learner::Fault>(())
/// ```
pub trait Kernel<T: Field> {
    /// K(x, z).
    fn value(&self, x: &Sparse<T>, z: &Sparse<T>) -> T;

    /// K(x, x).
    fn diagonal(&self, x: &Sparse<T>) -> T {
        self.value(x, x)
    }

    /// K(x, z) for each z, up to one positive factor.
    fn relative_values(&self, x: &Sparse<T>, support: &[Sparse<T>]) -> Vec<T> {
        support.iter().map(|z| self.value(x, z)).collect()
    }
}

/// K(x, z) = x·z
#[derive(Clone, Copy, Debug)]
pub struct LinearKernel;

impl<T: Field> Kernel<T> for LinearKernel {
    fn value(&self, x: &Sparse<T>, z: &Sparse<T>) -> T {
        x.dot(z)
    }
}

/// K(x, z) = (1 + x·z)^K
#[derive(Clone, Copy, Debug)]
pub struct PolynomialKernel(pub u32);

impl<T: Field> Kernel<T> for PolynomialKernel {
    fn value(&self, x: &Sparse<T>, z: &Sparse<T>) -> T {
        (T::one() + x.dot(z)).power(self.0.into())
    }
}

/// K(x, z) = exp(−G‖x − z‖²)
#[derive(Clone, Debug)]
pub struct GaussianKernel<T>(pub T);

impl<T: Real> Kernel<T> for GaussianKernel<T> {
    fn value(&self, x: &Sparse<T>, z: &Sparse<T>) -> T {
        (-x.squared_distance(z) * &self.0).exp()
    }

    // Relative to the nearest point, so that they do not all underflow.
    fn relative_values(&self, x: &Sparse<T>, support: &[Sparse<T>]) -> Vec<T> {
        let nearness: Vec<T> = support.iter().map(|z| -x.squared_distance(z)).collect();
        T::relative_exps(&nearness, &self.0)
    }
}

impl<T: Real> Kernel<T> for KernelKind {
    fn value(&self, x: &Sparse<T>, z: &Sparse<T>) -> T {
        match self {
            Self::Linear => LinearKernel.value(x, z),
            Self::Polynomial(degree) => PolynomialKernel(*degree).value(x, z),
            Self::Gaussian(g) => GaussianKernel(T::of(g)).value(x, z),
        }
    }

    fn diagonal(&self, x: &Sparse<T>) -> T {
        if matches!(self, Self::Gaussian(_)) { T::one() } else { self.value(x, x) }
    }

    fn relative_values(&self, x: &Sparse<T>, support: &[Sparse<T>]) -> Vec<T> {
        match self {
            Self::Gaussian(g) => GaussianKernel(T::of(g)).relative_values(x, support),
            _ => support.iter().map(|z| self.value(x, z)).collect(),
        }
    }
}

/// The classifier whose score is the sum of y·K(x, ·) over its mistakes.
#[derive(Clone, Debug)]
pub struct KernelPerceptron<T, K> {
    kernel: K,
    instances: Vec<Vector>,
    support: Vec<Sparse<T>>,
    /// The sum of the labels of the mistakes on each instance.
    counts: Vec<i64>,
    /// The pairs of those mistakes whose labels cancel.
    cancelled: Vec<i64>,
}

impl<T: Field, K: Kernel<T>> KernelPerceptron<T, K> {
    /// The classifier before any mistake.
    pub fn new(kernel: K) -> Self {
        let (instances, support, counts, cancelled) = Default::default();
        Self { kernel, instances, support, counts, cancelled }
    }

    pub(super) fn expansion(&self) -> impl Iterator<Item = (T, &Sparse<T>)> {
        self.counts.iter().map(|count| T::int(*count)).zip(&self.support)
    }
}

impl<T: Field, K: Kernel<T>> Scorer<T> for KernelPerceptron<T, K> {
    fn terms(&self, x: &Vector) -> Result<Vec<T>, Fault> {
        let values = self.kernel.relative_values(&x.to_field(), &self.support);
        let term = |(k, (count, pairs)): (T, (&i64, &i64))| {
            if T::IS_ROUNDED && *pairs > 0 {
                // Another program may keep each mistake apart, so that its terms cancel only roughly.
                k.clone() * T::int(count + pairs) - k * T::int(*pairs)
            } else {
                k * T::int(*count)
            }
        };
        Ok(values.into_iter().zip(self.counts.iter().zip(&self.cancelled)).map(term).collect())
    }

    // An instance is kept once, so that later passes do not lengthen the sum.
    fn update(&mut self, x: &Vector, y: Label) {
        let at = self.instances.iter().position(|known| known == x).unwrap_or_else(|| {
            self.instances.push(x.clone());
            self.support.push(x.to_field());
            self.counts.push(0);
            self.cancelled.push(0);
            self.counts.len() - 1
        });
        self.cancelled[at] += i64::from(self.counts[at] * (y as i64) < 0);
        self.counts[at] += y as i64;
    }
}
