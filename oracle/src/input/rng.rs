//! Seeded random decisions.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

/// A generator that is cheap to seed. It draws only raw words from `rand`, whose distributions
/// may change between releases and would change the meaning of stored inputs.
pub(crate) struct Rng(SplitMix64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn wide(&mut self) -> u128 {
        (u128::from(self.word()) << 64) | u128::from(self.word())
    }

    /// A number in `0..limit`, or 0 if there is none.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.word()) * limit as u128) >> 64) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn among<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }
}

/// Folds `value` into a running hash, the same on every host.
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    Rng::new(hash.rotate_left(23) ^ value).word()
}

pub(crate) fn hash_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().fold(bytes.len() as u64, |hash, &byte| mix(hash, byte.into()))
}
