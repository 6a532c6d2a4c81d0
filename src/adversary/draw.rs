use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::num::Number;

/// The choices from which a generator builds a case.
///
/// They come from a seeded stream, or from the bytes of a fuzzer or a property test. Smaller bytes
/// give earlier alternatives and smaller numbers, and spent bytes read as zero, so put the simplest
/// alternative first and never loop until a draw succeeds.
pub struct Draw<'a>(Choices<'a>);

enum Choices<'a> {
    Seeded(Box<ChaCha8Rng>),
    Bytes(std::slice::Iter<'a, u8>),
}

impl<'a> Draw<'a> {
    /// An endless stream that depends on these three alone, on every platform and thread.
    pub fn seeded(seed: u64, name: &str, index: u64) -> Self {
        let mut key = [0u8; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        for (at, byte) in name.bytes().enumerate() {
            key[8 + at % 24] = key[8 + at % 24].rotate_left(3) ^ byte;
        }
        let mut stream = ChaCha8Rng::from_seed(key);
        stream.set_stream(index);
        Self(Choices::Seeded(Box::new(stream)))
    }

    /// Choices read from bytes.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self(Choices::Bytes(bytes.iter()))
    }

    /// A whole number below `bound`, or 0 if that is 0.
    pub fn below(&mut self, bound: u64) -> u64 {
        match &mut self.0 {
            Choices::Seeded(stream) => {
                ((u128::from(stream.next_u64()) * u128::from(bound)) >> 64) as u64
            }
            Choices::Bytes(bytes) => {
                let needed = (u64::BITS - bound.saturating_sub(1).leading_zeros()).div_ceil(8);
                let word = bytes.take(needed as usize).fold(0, |sum, &b| sum << 8 | u64::from(b));
                word % bound.max(1)
            }
        }
    }

    /// A count or an index in a range.
    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below((range.end().saturating_sub(*range.start()) + 1) as u64) as usize
    }

    /// An integer in a range.
    pub fn integer(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start() + self.below(range.end().abs_diff(*range.start()) + 1) as i64
    }

    /// A count in a range, with each order of magnitude about as likely as the next.
    pub(crate) fn length(&mut self, range: RangeInclusive<usize>) -> usize {
        let span = range.end().saturating_sub(*range.start());
        let bits = self.between(1..=(usize::BITS - span.leading_zeros()).max(1) as usize);
        range.start() + self.between(0..=span.min(usize::MAX >> (usize::BITS as usize - bits)))
    }

    /// True once in so many draws.
    pub fn one_in(&mut self, draws: u64) -> bool {
        self.below(draws) + 1 == draws
    }

    /// One of the options.
    ///
    /// # Panics
    /// If there is none.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u64) as usize].clone()
    }

    /// A multiple of `1 / steps` in [0, 1].
    pub fn grid(&mut self, steps: i64) -> Number {
        Number::ratio(self.integer(0..=steps), steps)
    }

    /// A double in [0, 1) with all 53 bits drawn.
    pub fn double(&mut self) -> f64 {
        self.below(1 << 53) as f64 / (1u64 << 53) as f64
    }

    /// A number in [0, 1]: an end, a simple fraction, a decimal or a full double.
    pub fn unit(&mut self) -> Number {
        match self.pick(&[1, 2, 3, 10, 1000, 0]) {
            0 => Number::from_f64(self.double()).unwrap_or(Number::ZERO),
            steps => self.grid(steps),
        }
    }
}
