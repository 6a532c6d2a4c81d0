//! The floating-point arithmetic that [`Rounded`](super::Rounded) values stand for on this thread.

use std::cell::{Cell, RefCell};

use super::SAMPLES;

/// Sees the exponents of each vector of exponential weights, and may give other weights for them.
pub(crate) type Watch = Box<dyn FnMut(&[f64]) -> Option<Vec<f64>>>;

/// How another program rounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    /// The relative error allowed to one operation.
    pub(crate) epsilon: f64,
    /// The absolute error allowed to a result that underflows.
    pub(crate) tiny: f64,
    /// Whether the program computes in singles.
    pub(crate) is_single: bool,
    /// The absolute error of each loss that is fed to a learner.
    pub(crate) loss_error: f64,
    /// Whether the program takes those losses for gains.
    pub(crate) negates_losses: bool,
    /// Whether the program may scale its inputs, as a Perceptron with a step of 0.1 does. No
    /// operation on two inputs is then exact.
    pub(crate) scales_inputs: bool,
}

thread_local! {
    static MODEL: Cell<Model> = const { Cell::new(Model::DOUBLES) };
    static NOISE: Cell<u64> = const { Cell::new(0) };
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

impl Model {
    /// Doubles, with exact inputs.
    pub(crate) const DOUBLES: Self = Self {
        epsilon: f64::EPSILON,
        tiny: f64::MIN_POSITIVE,
        is_single: false,
        loss_error: 0.0,
        negates_losses: false,
        scales_inputs: false,
    };

    pub(super) fn current() -> Self {
        MODEL.get()
    }

    /// Does `work` under this model. The simulated errors depend on `seed` alone.
    pub(crate) fn apply<R>(self, seed: u64, watch: Option<Watch>, work: impl FnOnce() -> R) -> R {
        NOISE.set(seed.wrapping_mul(0xD134_2543_DE82_EF95));
        let outer = (MODEL.replace(self), WATCH.replace(watch));
        let result = work();
        MODEL.set(outer.0);
        WATCH.set(outer.1);
        result
    }
}

/// Independent numbers that are uniform in [−1, 1], from one step of SplitMix64.
pub(super) fn noise() -> [f64; SAMPLES] {
    let state = NOISE.get().wrapping_add(0x9E37_79B9_7F4A_7C15);
    NOISE.set(state);
    let bits = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    let bits = bits ^ (bits >> 31);
    std::array::from_fn(|sample| (f64::from((bits >> (16 * sample)) as i16) + 0.5) / 32768.0)
}

/// Shows the exponents to the model's [`Watch`], and returns the weights that it puts in place.
pub(super) fn replaced_weights(exponents: &[f64]) -> Option<Vec<f64>> {
    WATCH.with_borrow_mut(|watch| watch.as_mut()?(exponents))
}
