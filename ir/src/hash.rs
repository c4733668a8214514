//! A hash under which neighbouring keys lie side by side in a table.
//!
//! IR names its values `%7`, `%8` or `%add7`, `%add8`, and uses them close to where it defines them.
//! In a function too large for the processor's cache, this saves most of the misses.

use std::hash::{BuildHasherDefault, Hasher};

use rustc_hash::FxHasher;

pub(crate) type Neighbourly = BuildHasherDefault<NeighbourlyHasher>;

/// The last byte of a text, or the low bits of a number, only add to the hash of the rest.
#[derive(Default)]
pub(crate) struct NeighbourlyHasher {
    rest: FxHasher,
    last: u8,
}

impl Hasher for NeighbourlyHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        if let [rest @ .., last] = bytes {
            self.rest.write(rest);
            self.last = *last;
        }
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.rest.write_u32(number / 8);
        self.last = (number % 8) as u8;
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.rest.write_usize(number);
    }

    /// The table picks a place by the low bits, and tells its neighbours apart by the top seven.
    #[inline]
    fn finish(&self) -> u64 {
        self.rest.finish().wrapping_add(u64::from(self.last).wrapping_mul(1 << 57 | 1))
    }
}
