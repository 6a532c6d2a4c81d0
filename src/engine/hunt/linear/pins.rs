use crate::engine::hunt::Hunt;
use crate::learner::Fault;
use crate::num::Expr;
use crate::setting::linear::{Algorithm, Eta, KernelKind, Setup, Tie};

/// The options of a classifier that a search must not vary.
#[derive(Clone, Debug, Default)]
pub(super) struct Pins {
    pub(super) eta: Option<Eta>,
    pub(super) p: Option<Expr>,
    pub(super) kernel: Option<KernelKind>,
    pub(super) tie: Option<Tie>,
    pub(super) passes: Option<usize>,
    pub(super) intercept: Option<bool>,
    pub(super) signed: Option<bool>,
}

impl Pins {
    /// What the limits pin, whichever classifier the claim speaks of.
    pub(super) fn of(limits: &Hunt) -> Result<Self, Fault> {
        fn read<V: std::str::FromStr<Err: std::fmt::Display>>(
            limits: &Hunt,
            name: &str,
        ) -> Result<Option<V>, String> {
            let value = limits.setup.parameters.get(name).map(|value| value.to_string().parse());
            value.transpose().map_err(|cause| format!("--{name}: {cause}"))
        }
        Ok(Self {
            eta: read(limits, "eta")?,
            p: read(limits, "p")?,
            kernel: read(limits, "kernel")?,
            tie: limits.setup.tie,
            passes: limits.passes,
            intercept: limits.setup.intercept.then_some(true),
            signed: limits.setup.signed.then_some(true),
        })
    }

    /// Everything but the number of features.
    pub(super) fn all_of(setup: &Setup) -> Self {
        let mut eta = None;
        let mut p = None;
        let mut kernel = None;
        match setup.algorithm.clone() {
            Algorithm::Perceptron => {}
            Algorithm::PNorm(formula) => p = Some(formula),
            Algorithm::Winnow(rate) => eta = Some(rate),
            Algorithm::Kernel(kind) => kernel = Some(kind),
        }
        let tie = Some(setup.tie);
        let passes = Some(setup.passes);
        Self {
            eta,
            p,
            kernel,
            tie,
            passes,
            intercept: Some(setup.intercept),
            signed: Some(setup.signed),
        }
    }

    /// Those of the setups that have the pinned parameters.
    pub(super) fn select(&self, mut setups: Vec<Setup>) -> Result<Vec<Setup>, Fault> {
        let owners = [
            ("eta", self.eta.is_some(), "winnow"),
            ("p", self.p.is_some(), "p-norm"),
            ("kernel", self.kernel.is_some(), "kernel-perceptron"),
        ];
        for (flag, _, owner) in owners.into_iter().filter(|owner| owner.1) {
            setups.retain(|setup| setup.algorithm.name() == owner);
            if setups.is_empty() {
                return Err(Fault::Invalid(format!("this claim's classifier has no {flag}")));
            }
        }
        Ok(setups)
    }

    pub(super) fn apply(&self, setup: &mut Setup) {
        match (&mut setup.algorithm, self) {
            (Algorithm::Winnow(eta), Self { eta: Some(pin), .. }) => eta.clone_from(pin),
            (Algorithm::PNorm(p), Self { p: Some(pin), .. }) => p.clone_from(pin),
            (Algorithm::Kernel(kernel), Self { kernel: Some(pin), .. }) => kernel.clone_from(pin),
            _ => {}
        }
        setup.tie = self.tie.unwrap_or(setup.tie);
        setup.passes = self.passes.unwrap_or(setup.passes);
        setup.intercept = self.intercept.unwrap_or(setup.intercept);
        setup.signed = self.signed.unwrap_or(setup.signed);
    }
}
