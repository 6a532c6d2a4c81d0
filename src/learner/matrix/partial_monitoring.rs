//! Hedge on losses that are estimated from signals.

use super::slides::{delta_parameter, gamma_parameter, rate};
use super::weights::Weights;
use super::{Estimator, Exp3};
use crate::learner::{Declaration, Definition, Fault, Parameter, State};
use crate::num::Real;
use crate::setting::{Set, Setting, Setup};

/// Plays `(1−γ)·softmax(−ηL̃) + γ/N`, with `ℓ̃_i = k(i,I)·h(I,y)/p_I`. It sees only `h(I,y)`.
///
/// Its tunings rest on a logarithm `Λ` and the scale `S = (n²NWΛ)^(1/3)`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PartialMonitor {
    /// `Λ = ln((N+2)/δ)`, `γ = min(1, 2S/n)` and `η = 2Λ/S`.
    Confident,
    /// `Λ = ln N`, `γ = min(1, S/n)` and `η = Λ/S`.
    ForTheMean,
}

impl PartialMonitor {
    /// `Λ` and `S`.
    pub(crate) fn scale<T: Real>(self, setup: &Setup) -> Result<(T, T), String> {
        let size = T::count(setup.size);
        let log = match self {
            Self::Confident => (T::count(setup.size + 2) / setup.value::<T>("delta")?).ln(),
            Self::ForTheMean => size.ln(),
        };
        let second_moment = T::of(setup.monitoring()?.second_moment());
        let cube = T::count(setup.rounds()).square() * size * second_moment * &log;
        Ok((log, cube.pow(&T::ratio(1, 3))))
    }

    /// Whether a parameter is left to the tuning.
    pub(crate) fn tunes(setup: &Setup, name: &str) -> bool {
        setup.parameters.get(name).is_none_or(|it| it.to_string().eq_ignore_ascii_case("tuned"))
    }
}

impl Definition for PartialMonitor {
    fn declaration(&self) -> Declaration {
        let name = match self {
            Self::Confident => "partial-monitoring",
            Self::ForTheMean => "partial-monitoring-for-the-mean",
        };
        let eta = Parameter::new("eta", Set::above(0));
        let gamma = gamma_parameter();
        Declaration::new(name, Setting::Bandit, "Hedge on losses that are estimated from signals")
            .parameter(eta.help("The learning rate. By default it is tuned"))
            .parameter(gamma.help("The share of uniform exploration. By default it is tuned"))
            .parameter(delta_parameter())
            .with_own_feedback()
    }

    fn start<T: Real>(&self, setup: &Setup) -> Result<State<T>, Fault> {
        let (log, scale) = self.scale::<T>(setup)?;
        let factor = T::int(if *self == Self::Confident { 2 } else { 1 });
        let given_or =
            |name, tuned: T| if Self::tunes(setup, name) { Ok(tuned) } else { rate(setup, name) };
        let eta = given_or("eta", factor.clone() * log / &scale)?;
        let gamma = (factor * scale / T::count(setup.rounds())).smaller(&T::one());
        let weights = Weights::uniform(setup.size, eta, given_or("gamma", gamma)?);
        let estimator = Estimator::monitoring(setup.monitoring()?);
        Ok(State::Bandit(Box::new(Exp3 { weights, estimator })))
    }

    fn sees_horizon(&self, _: &Setup) -> bool {
        true
    }
}
