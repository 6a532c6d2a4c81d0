//! How the probabilities behind the risk bounds are found.

mod martingale;
mod multinomial;
mod simulation;
mod worst_learner;

pub(crate) use martingale::Martingales;
pub(crate) use multinomial::{Sampling, compositions};
pub(crate) use simulation::{Simulation, Standing};
pub(crate) use worst_learner::GridLearners;

/// Refuses work past its limit.
pub(crate) fn within(work: f64, limit: f64, unit: &str) -> Result<(), String> {
    (work <= limit).then_some(()).ok_or_else(|| format!("it is past the limit of {limit:e} {unit}"))
}
