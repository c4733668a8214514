//! Editions of the input.
//!
//! A stored input must keep giving the module that it gave. So whatever is added to the generator
//! is for inputs with a new mark only, and takes no random numbers from the others.

use crate::features::FEATURE_BYTES;
use crate::rng::Tape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    /// Any input without a mark: a program.
    Plain,
    /// A program that may have a preset.
    Presets,
    /// A module of any family.
    Families,
}

const MARKS: [(Edition, [u8; 4]); 2] =
    [(Edition::Presets, *b"Them"), (Edition::Families, *b"Fams")];

/// The mark is in the last of the feature bytes.
pub(crate) const MARK_AT: usize = FEATURE_BYTES - 4;

impl Edition {
    pub const LATEST: Self = Self::Families;
    pub(crate) const ALL: [Self; 3] = [Self::Plain, Self::Presets, Self::Families];

    pub(crate) fn of(tape: Tape) -> Self {
        let mark = tape.0.get(MARK_AT..FEATURE_BYTES);
        MARKS.iter().find(|known| mark == Some(&known.1)).map_or(Self::Plain, |known| known.0)
    }

    /// Makes any bytes an input of this edition, if it has a mark.
    pub fn mark(self, input: &mut Vec<u8>) {
        if let Some((_, mark)) = MARKS.iter().find(|known| known.0 == self) {
            input.resize(input.len().max(FEATURE_BYTES), 0);
            input[MARK_AT..FEATURE_BYTES].copy_from_slice(mark);
        }
    }
}
