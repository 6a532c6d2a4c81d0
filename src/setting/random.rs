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
pub(crate) fn pick(distribution: &[f64], random: &mut ChaCha8Rng) -> usize {
    let mut rest: f64 = random.random();
    let drawn = distribution.iter().position(|probability| {
        rest -= probability;
        rest < 0.0
    });
    drawn.or_else(|| distribution.iter().rposition(|&probability| probability > 0.0)).unwrap_or(0)
}
