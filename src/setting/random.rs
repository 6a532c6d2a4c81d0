//! The seeded draws of a run.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The random numbers of one run among the many of a seed.
pub(crate) fn random_stream(seed: u64, run: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(run as u64);
    random
}

/// Draws an index. Rounding never yields one of probability zero.
pub(crate) fn pick(distribution: impl Iterator<Item = f64>, random: &mut ChaCha8Rng) -> usize {
    let mut rest: f64 = random.random();
    let mut last = 0;
    for (index, probability) in distribution.enumerate() {
        rest -= probability;
        if rest < 0.0 {
            return index;
        }
        if probability > 0.0 {
            last = index;
        }
    }
    last
}
