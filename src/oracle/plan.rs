//! What to test, and which parameters are pinned.

use super::{Algorithm, Family, Kernel, Precision, Schedule, Start};
use crate::learner::Fault;
use crate::limits::wire::{ROUNDS, SESSION_SECONDS, SIZE};
use crate::num::Expr;
use crate::setting::experts::Loss;
use crate::setting::linear::Tie;

/// Exp3.P's δ, unless it is pinned.
const DELTA: f64 = 0.05;

/// What to test. Sizes, horizons, losses and rates vary from run to run unless they are set here.
///
/// Formulas may use the horizon `n`, and the size as `N` or for a classifier `d`.
///
/// ```
/// use regretcheck::oracle::{Algorithm, Plan};
///
/// let mut plan = Plan::from(Algorithm::Hedge);
/// plan.eta = Some("sqrt(8*ln(N)/n)".parse()?);
/// plan.size = Some(3);
/// # Ok::<(), regretcheck::num::ExprError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// What the subject claims to be.
    pub algorithm: Algorithm,
    /// The seed of the random cases.
    pub seed: u64,
    /// The number of experts, actions or features.
    pub size: Option<usize>,
    /// The horizon, which no run exceeds.
    pub rounds: Option<usize>,
    /// The loss.
    pub loss: Option<Loss>,
    /// η.
    pub eta: Option<Expr>,
    /// A changing η for Hedge or greedy.
    pub schedule: Option<Schedule>,
    /// A base exp(−η) for Hedge or greedy, which is sent beside η.
    pub beta: Option<f64>,
    /// p.
    pub p: Option<Expr>,
    /// γ.
    pub gamma: Option<Expr>,
    /// The δ of Exp3.P.
    pub delta: Option<f64>,
    /// The tie rule. Without one, any rule passes that the subject keeps to.
    pub tie: Option<Tie>,
    /// Whether a classifier appends a constant 1.
    pub intercept: bool,
    /// Whether it doubles each instance.
    pub signed: bool,
    /// The kernel.
    pub kernel: Option<Kernel>,
    /// A tolerance in place of the derived one.
    pub tolerance: Option<f64>,
    /// The time after which no further round is begun.
    pub seconds: f64,
}

impl From<Algorithm> for Plan {
    fn from(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            seed: 0,
            size: None,
            rounds: None,
            loss: None,
            eta: None,
            schedule: None,
            beta: None,
            p: None,
            gamma: None,
            delta: None,
            tie: None,
            intercept: false,
            signed: false,
            kernel: None,
            tolerance: None,
            seconds: SESSION_SECONDS,
        }
    }
}

/// What a scenario would like a run to be. Pins prevail.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wish {
    pub(super) size: usize,
    pub(super) rounds: usize,
    pub(super) loss: Option<Loss>,
    /// η and γ. Exp3.P takes its tuned values where there are none.
    pub(super) eta: Option<f64>,
    pub(super) gamma: Option<f64>,
    pub(super) p: f64,
}

impl Plan {
    /// The losses to try, in order.
    pub(super) fn losses(&self) -> Vec<Option<Loss>> {
        match (self.algorithm, self.loss) {
            (algorithm, _) if algorithm.family() != Family::Experts => vec![None],
            (_, Some(pinned)) => vec![Some(pinned)],
            (Algorithm::Greedy, _) => vec![Some(Loss::Square), Some(Loss::Entropy)],
            _ => [Loss::Absolute, Loss::Square, Loss::Linear, Loss::Entropy].map(Some).into(),
        }
    }

    pub(super) fn start(&self, wish: Wish, precision: Precision) -> Result<Start, Fault> {
        use Algorithm::*;
        let (size, rounds) = (self.size.unwrap_or(wish.size), self.rounds.unwrap_or(wish.rounds));
        if !(1..=SIZE).contains(&size) || !(1..=ROUNDS).contains(&rounds) {
            let limits =
                format!("the size must be from 1 to {SIZE}, and the rounds from 1 to {ROUNDS}");
            return Err(Fault::Invalid(limits));
        }
        let mut start = Start { loss: wish.loss, ..Start::new(self.algorithm, size, rounds) };
        let fit = |value: f64| precision.fit(value);
        let is_linear = self.algorithm.family() == Family::Linear;
        if is_linear {
            (start.tie, start.intercept, start.signed) = (self.tie, self.intercept, self.signed);
            start.kernel = self.kernel.map(|kernel| match kernel {
                Kernel::Gaussian(g) => Kernel::Gaussian(fit(g)),
                other => other,
            });
        }
        let (n, actions) = (rounds as f64, size as f64);
        let dimension = start.for_classifier().dimension() as f64;
        let value = |pin: &Option<Expr>, otherwise: f64| -> Result<_, Fault> {
            let lookup = |name: &str| match (name, is_linear) {
                ("n", _) => Some(n),
                ("N", false) | ("d", true) => Some(dimension),
                _ => None,
            };
            let refused =
                |cause| Fault::Invalid(format!("a subject is sent one number for a run: {cause}"));
            let pinned = pin.as_ref().map(|pin| pin.evaluate(&lookup).map_err(refused));
            Ok(Some(fit(pinned.transpose()?.unwrap_or(otherwise))))
        };
        let rate = (actions.max(2.0).ln() / n / actions).sqrt();
        let eta = wish.eta.unwrap_or(0.95 * rate);
        match self.algorithm {
            Hedge | Greedy if self.schedule.is_some() => start.schedule = self.schedule,
            Hedge | Greedy if self.beta.is_some() => {
                start.beta = self.beta.map(fit);
                start.eta = start.beta.map(|beta| fit(-beta.ln()));
            }
            Hedge | Greedy | Winnow | Exp3 | Exp3P => start.eta = value(&self.eta, eta)?,
            Polynomial | PNorm => start.p = value(&self.p, wish.p)?,
            Perceptron | KernelPerceptron | Exp3Auer => {}
        }
        if matches!(self.algorithm, Exp3Auer | Exp3P) {
            let tuned = f64::min(1.0, 1.05 * actions * rate);
            start.gamma = value(&self.gamma, wish.gamma.unwrap_or(tuned))?;
        }
        if self.algorithm == Exp3P {
            let delta = fit(self.delta.unwrap_or(DELTA));
            start.delta = Some(delta);
            start.beta = Some(fit(((actions / delta).ln() / n / actions).sqrt()));
        }
        let reach = precision.reach();
        let refused = |cause| format!("{cause}, with every number within 2^±{reach}");
        start.validate().map(|()| start).map_err(|cause| Fault::Invalid(refused(cause)))
    }
}
