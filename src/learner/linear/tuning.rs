use super::MistakeDriven;
use crate::learner::Fault;
use crate::limits::PRECISION_BITS;
use crate::num::{Expr, Interval, Precise, Real};
use crate::setting::Setup;
use crate::setting::linear::{KernelKind, Tie};

/// One of the slides' classifiers, with its p, η or kernel.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(crate) kind: MistakeDriven,
    pub(crate) kernel: Option<KernelKind>,
    pub(crate) tie: Tie,
    formula: Option<Expr>,
    horizon: usize,
    pub(super) dimension: usize,
}

impl Tuning {
    /// The classifier that a setup names.
    ///
    /// # Errors
    /// If it names another learner, p is not above 1, η is not positive, or η needs the examples.
    pub fn new(setup: &Setup) -> Result<Self, Fault> {
        let kind = MistakeDriven::named(&setup.algorithm);
        Self::of(kind.ok_or_else(|| format!("{:.60} is no classifier", setup.algorithm))?, setup)
    }

    pub(super) fn of(kind: MistakeDriven, setup: &Setup) -> Result<Self, Fault> {
        let text = |name: &str, usual: &str| {
            setup.parameters.get(name).map_or(usual.to_owned(), ToString::to_string)
        };
        let formula = |name: &str, usual: &str| {
            let formula = text(name, usual)
                .parse()
                .and_then(|formula: Expr| formula.allow_only(&["n", "d", "N"]).map(|()| formula));
            formula.map(Some).map_err(|cause| format!("{name}: {cause}"))
        };
        let mut tuning = Self {
            kind,
            kernel: None,
            tie: setup.tie.unwrap_or_default(),
            formula: None,
            horizon: setup.rounds(),
            dimension: setup.dimension(),
        };
        match kind {
            MistakeDriven::Perceptron => {}
            MistakeDriven::PNorm => {
                tuning.formula = formula("p", "2")?;
                tuning.require_above(1, "p must be a number above 1")?;
            }
            MistakeDriven::Winnow if kind.looks_ahead(setup) => {
                return Err(Fault::Invalid("this η needs the examples in advance".to_owned()));
            }
            MistakeDriven::Winnow => {
                tuning.formula = formula("eta", "")?;
                tuning.require_above(0, "η must be positive")?;
            }
            MistakeDriven::Kernel => tuning.kernel = Some(text("kernel", "linear").parse()?),
        }
        Ok(tuning)
    }

    fn require_above(&self, floor: i64, demand: &str) -> Result<(), Fault> {
        fn exceeds<T: Real>(tuning: &Tuning, floor: i64) -> bool {
            tuning.parameter::<T>().is_some_and(|value| (value - T::int(floor)).is_positive())
        }
        let is_met = exceeds::<Interval>(self, floor)
            || Precise::with_bits(PRECISION_BITS.1, || exceeds::<Precise>(self, floor));
        if is_met { Ok(()) } else { Err(Fault::Invalid(demand.to_owned())) }
    }

    /// The p of the p-norm Perceptron or the η of Winnow. The others have no parameter.
    pub fn parameter<T: Real>(&self) -> Option<T> {
        let lookup =
            |name: &str| Some(T::count(if name == "n" { self.horizon } else { self.dimension }));
        // A formula without a value gives 0, which the constructor refuses.
        Some(self.formula.as_ref()?.evaluate(&lookup).unwrap_or_else(|_| T::zero()))
    }
}
