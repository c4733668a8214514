//! From input bytes to decisions.
//!
//! The input is cut into records of fixed size, and every part of a module (a global, a signature, a
//! statement) owns one record at a fixed place. A part may take any number of decisions from its
//! record without moving those of another part, so changing a byte changes one part, and a blank
//! record leaves its part out. That is what lets a fuzzer's mutations and its minimizer work.

/// The bytes in a record.
pub(crate) const RECORD: usize = 4;

/// The input, read as records. Past its end every record is blank.
#[derive(Clone, Copy)]
pub(crate) struct Tape<'a>(pub &'a [u8]);

impl Tape<'_> {
    /// The random numbers of a record, or `None` if it is blank.
    pub fn record(self, index: usize) -> Option<Rng> {
        let rest = self.0.get(index * RECORD..).unwrap_or_default();
        let word =
            rest.iter().take(RECORD).rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        (word != 0).then(|| Rng::new(word << 16 | index as u64))
    }

    /// The random numbers of a part that every module has, blank record or not.
    pub fn rng(self, index: usize) -> Rng {
        self.record(index).unwrap_or_else(|| Rng::new(index as u64))
    }

    /// A byte of the input, zero past its end.
    pub fn byte(self, index: usize) -> u8 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

/// An endless stream of decisions that depends on one record alone.
///
/// This is SplitMix64, spelled out so that a stored input gives the same module whatever the
/// versions of our dependencies.
#[derive(Clone)]
pub(crate) struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number under `limit`, or zero if there is none.
    pub fn below(&mut self, limit: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(limit)) >> 64) as u64
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: u64, high: u64) -> u64 {
        low + self.below(high - low + 1)
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    /// One of `items`, which is not empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    /// One of `items`, each as likely as its weight says. Some weight is above zero.
    pub fn weighted<T: Copy>(&mut self, items: &[(u32, T)]) -> T {
        let mut roll = self.below(items.iter().map(|item| u64::from(item.0)).sum()) as u32;
        for &(weight, item) in items {
            if roll < weight {
                return item;
            }
            roll -= weight;
        }
        items[0].1
    }

    /// The index of one of the `items` that are `wanted`. It scans from a random place, so one more
    /// candidate changes few outcomes.
    pub fn find<T>(&mut self, items: &[T], mut wanted: impl FnMut(&T) -> bool) -> Option<usize> {
        let start = self.index(items.len());
        (start..items.len()).chain(0..start).find(|&index| wanted(&items[index]))
    }
}
