//! The quantities of which a mistake bound is a formula.

use super::{Kernel, MistakeDriven, Tuning, norm};
use crate::learner::Fault;
use crate::num::Real;
use crate::setting::linear::{Coordinates, Example, KernelKind, Label, Sparse, Term, Vector};
use crate::setting::{Setup, Value};

/// The dual norms in which a classifier's instances and its comparator are measured.
#[derive(Clone, Debug)]
pub(crate) enum Norms<T> {
    Euclidean,
    /// This p for the instances, and q = p/(p − 1) for the comparator.
    Power(T),
    /// ∞ and 1.
    Maximum,
    /// The norm of the kernel's feature space.
    Kernel(KernelKind),
}

impl<T: Real> Norms<T> {
    /// Those of one of the slides' classifiers. Any other learner has the Euclidean norm.
    pub(crate) fn of(kind: Option<MistakeDriven>, setup: &Setup) -> Result<Self, Fault> {
        let tuning = match kind {
            Some(MistakeDriven::Winnow) => return Ok(Self::Maximum),
            Some(kind) => Tuning::of(kind, setup)?,
            None => return Ok(Self::Euclidean),
        };
        Ok(match (tuning.parameter::<T>(), tuning.kernel) {
            (_, Some(kernel)) => Self::Kernel(kernel),
            (Some(p), _) if !(p.clone() - T::int(2)).is_zero() => Self::Power(p),
            _ => Self::Euclidean,
        })
    }
}

/// A comparator, measured on the instances so far.
#[derive(Clone)]
pub(crate) struct Measures<T> {
    norms: Norms<T>,
    weights: Coordinates<T>,
    /// With a kernel, these stand in place of the weights.
    terms: Vec<(T, Sparse<T>)>,
    /// The norm of the longest instance. One that comes from an inner product is kept squared.
    longest: T,
    /// U, the comparator's norm.
    pub(crate) length: T,
    /// D, its hinge loss.
    pub(crate) hinge: T,
    /// Its smallest y·u·x.
    pub(crate) margin: Option<T>,
}

impl<T: Real> Measures<T> {
    /// Before the first round. With a kernel, a vector u stands for K(u, ·).
    pub(crate) fn new(norms: Norms<T>, setup: &Setup, u: &Value) -> Result<Self, Fault> {
        let size = setup.dimension();
        let vector = || u.vector(size).ok_or_else(|| format!("u must be {size} numbers"));
        let mut measures = Self {
            norms: norms.clone(),
            weights: Coordinates::new(),
            terms: Vec::new(),
            longest: T::zero(),
            length: T::zero(),
            hinge: T::zero(),
            margin: None,
        };
        if let Norms::Kernel(kernel) = &norms {
            let term = |Term { alpha, z }: &Term| (T::of(alpha), z.to_field());
            measures.terms = match u {
                Value::Expansion { expansion } => merged(expansion).iter().map(term).collect(),
                _ => vec![(T::one(), vector()?.to_field())],
            };
            let terms = measures.terms.iter().map(|(alpha, z)| measures.value(kernel, z) * alpha);
            measures.length = T::total(terms).positive_part().sqrt();
            return Ok(measures);
        }
        let u = vector()?;
        let values = Vec::from_iter(u.values().iter().map(T::of));
        measures.weights = Coordinates::of(&u);
        measures.length = match norms {
            _ if values.is_empty() => T::zero(),
            Norms::Maximum => T::total(values.iter().map(T::magnitude)),
            Norms::Power(p) => norm(&values, &(p.clone() / (p - T::one()))),
            _ => norm(&values, &T::int(2)),
        };
        Ok(measures)
    }

    /// After every pass over these examples, which lack their intercept and doubling.
    pub(crate) fn of(
        norms: Norms<T>,
        setup: &Setup,
        u: &Value,
        examples: &[Example],
    ) -> Result<Self, Fault> {
        let mut measures = Self::new(norms, setup, u)?;
        for Example { x, y } in examples {
            measures.observe(&setup.instance(x), *y);
        }
        measures.hinge = T::count(setup.passes.unwrap_or(1)) * &measures.hinge;
        Ok(measures)
    }

    /// Adds an instance as the classifier saw it, and returns the comparator's y·u·x.
    pub(crate) fn observe(&mut self, x: &Vector, y: Label) -> T {
        let values = x.values().iter().map(T::of);
        let mut score = self.weights.dot(x);
        let size = match &self.norms {
            Norms::Kernel(kernel) => {
                let x = x.to_field();
                score = self.value(kernel, &x);
                kernel.diagonal(&x)
            }
            _ if x.span() == 0 => T::zero(),
            Norms::Euclidean => T::total(values.map(|value| value.square())),
            Norms::Power(p) => norm(&Vec::from_iter(values), p),
            Norms::Maximum => values.fold(T::zero(), |top, value| top.larger(&value.magnitude())),
        };
        let margin = y.times(score);
        self.longest = self.longest.larger(&size);
        self.hinge = (T::one() - &margin).positive_part() + &self.hinge;
        self.margin = Some(self.margin.as_ref().map_or(margin.clone(), |it| it.smaller(&margin)));
        margin
    }

    /// X, the norm of the longest instance.
    pub(crate) fn radius(&self) -> T {
        match self.norms {
            Norms::Euclidean | Norms::Kernel(_) => self.longest.sqrt(),
            Norms::Power(_) | Norms::Maximum => self.longest.clone(),
        }
    }

    fn value(&self, kernel: &KernelKind, x: &Sparse<T>) -> T {
        T::total(self.terms.iter().map(|(alpha, z)| kernel.value(z, x) * alpha))
    }
}

/// The terms with each point once, so that those that cancel leave an exact zero.
fn merged(expansion: &[Term]) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    for term in expansion {
        match terms.iter_mut().find(|known| known.z == term.z) {
            Some(known) => {
                known.alpha = (known.alpha.to_rational() + term.alpha.to_rational()).into()
            }
            None => terms.push(term.clone()),
        }
    }
    terms.retain(|term| !term.alpha.is_zero());
    terms
}
