//! A preset: a few features that belong together, and that one case has much of.
//!
//! Drawn one by one, four features seldom meet in one case, and then seldom in one place. A preset
//! switches its features on, and raises their odds wherever they can be used.

use crate::edition::{Edition, MARK_AT};
use crate::features::Feature;
use crate::rng::Tape;

/// The byte that picks the preset.
pub(crate) const PRESET_AT: usize = MARK_AT - 1;

/// Each preset with its share of the byte's 256 values. What is left over gives none.
const PRESETS: &[(u8, &[Feature])] = {
    use Feature::*;
    &[
        (44, &[Undef, Poison, EarlyReturns]),
        (28, &[Recursion]),
        (24, &[Floats, Branches]),
        (20, &[Hints, Cells]),
        (16, &[Division, Ranges]),
        (16, &[Memops, Profiles, FalseProfiles, Pointers]),
        (12, &[Libm, Floats]),
        (8, &[Libm, Floats, LibraryNames, MustTail]),
        (8, &[Linkages, Aliases]),
        (8, &[Purity, EndlessLoops, Promises]),
        (8, &[ForeignTarget, Tables, Punning, Pointers]),
    ]
};

/// The features of the input's preset.
pub(crate) fn draw(tape: Tape) -> &'static [Feature] {
    if Edition::of(tape) < Edition::Presets {
        return &[];
    }
    // As for a feature, a zero byte gives none.
    let mut roll = !tape.byte(PRESET_AT);
    for &(share, features) in PRESETS {
        match roll.checked_sub(share) {
            Some(rest) => roll = rest,
            None => return features,
        }
    }
    &[]
}
