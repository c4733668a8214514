//! Swarm testing: each case draws its own subset of the features.
//!
//! With everything on at once, features crowd each other out: an unknown call hides what a pure
//! function would show, and one varying argument hides a constant. Small subsets make rare meetings
//! of two or three features common.

use crate::Config;
use crate::pass::Focus;
use crate::preset::{self, PRESET_AT};
use crate::rng::Tape;

/// Declares the features, each with the percentage of cases that have it.
macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = $percent:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature { $($(#[$doc])* $name,)* }

        const ODDS: &[(Feature, u32)] = &[$((Feature::$name, $percent),)*];
    };
}

features! {
    // Values.
    /// Integers of widths that C has no name for.
    OddWidths = 20,
    Floats = 35,
    FastMath = 15,
    Vectors = 15,
    Structs = 35,
    Intrinsics = 40,
    Division = 40,
    /// Instruction flags that hold.
    TrueFlags = 50,
    /// Instruction flags that fail on some inputs, and the constant `poison`.
    Poison = 35,
    Undef = 35,
    /// Compares integers with the ends of their ranges, and keeps ranges narrow.
    Ranges = 60,
    ConstantExpressions = 20,

    // Control flow.
    Branches = 90,
    Switches = 45,
    Loops = 45,
    EarlyReturns = 60,
    EndlessLoops = 12,
    Assumptions = 30,
    BlockAddresses = 8,
    /// Blocks that nothing branches to.
    Orphans = 10,
    /// Loops with two ways in.
    Irreducible = 12,

    // Memory.
    Cells = 65,
    Tables = 40,
    Pointers = 70,
    /// Accesses an object at another type than its own.
    Punning = 30,
    Volatile = 20,
    Atomics = 12,
    Escapes = 25,
    PointerComparisons = 35,
    /// Moves pointers out of their object and back.
    Detours = 20,
    Lifetimes = 15,
    Heap = 10,
    Memops = 20,

    // Calls.
    Linkages = 45,
    Aliases = 12,
    Recursion = 40,
    FunctionPointers = 30,
    Varargs = 12,
    MustTail = 25,
    Invokes = 18,
    /// `byval` and `sret`.
    PassInMemory = 35,
    NoAlias = 20,
    UnknownFunctions = 35,
    /// Functions that keep away from some or all memory.
    Purity = 55,
    /// Attributes and metadata that make a promise.
    Promises = 70,
    /// Attributes and metadata that make a value poison on some inputs.
    Claims = 15,
    /// Attributes that only steer an optimizer.
    Hints = 35,
    Libm = 20,
    /// The module defines a function with the name of a library function.
    LibraryNames = 6,

    // The case as a whole.
    ForeignTarget = 15,
    Profiles = 15,
    MeasuredProfile = 7,
    /// Profiles that no run could have produced.
    FalseProfiles = 42,
    /// Value profiles with operands of the wrong kind, which the verifier lets through.
    MalformedProfiles = 5,
    PassFlags = 50,

    // Only in kernels. These take the last of the feature bytes.
    Scalable = 12,
    StrictFp = 12,
    /// `!tbaa`, or `!alias.scope` with `!noalias`.
    AliasMetadata = 12,
    DebugInfo = 1,
}

/// The bytes at the start of the input that choose the features, one each, and the preset.
pub(crate) const FEATURE_BYTES: usize = 64;

/// What a program cannot have if it is to do the same on every implementation.
const NOT_STANDALONE: &[Feature] = &[
    Feature::Undef,
    Feature::Poison,
    Feature::Claims,
    Feature::FastMath,
    Feature::EndlessLoops,
    Feature::Detours,
    Feature::UnknownFunctions,
    Feature::LibraryNames,
    Feature::ForeignTarget,
    Feature::MalformedProfiles,
];

#[derive(Clone, Copy)]
pub(crate) struct Features {
    on: u64,
    /// Those of the preset.
    stressed: u64,
}

impl Features {
    pub fn draw(tape: Tape, focus: &Focus, config: &Config) -> Self {
        // High bytes switch features on, so a minimizer that zeroes bytes switches them off.
        let drawn = ODDS.iter().filter(|&&(feature, percent)| {
            u32::from(tape.byte(feature as usize)) >= 256 - percent * 256 / 100
        });
        let allowed = if config.standalone { !set_of(NOT_STANDALONE) } else { u64::MAX };
        let banned = ODDS
            .iter()
            .map(|row| &row.0)
            .filter(|feature| !config.without.is_empty() && config.without.has(&feature.name()));
        let allowed = allowed & !set_of(banned);
        let stressed = set_of(preset::draw(tape)) & allowed;
        let on = set_of(drawn.map(|(feature, _)| feature)) | set_of(focus.needs) | stressed;
        Self { on: on & allowed, stressed }
    }

    pub fn has(self, feature: Feature) -> bool {
        self.on >> feature as u32 & 1 != 0
    }

    pub fn has_preset(self) -> bool {
        self.stressed != 0
    }

    pub fn stresses(self, feature: Feature) -> bool {
        self.stressed >> feature as u32 & 1 != 0
    }
}

impl Feature {
    /// As the command line spells it: `endless-loops`.
    fn name(self) -> String {
        let words = format!("{self:?}");
        let letters = words.char_indices().flat_map(|(at, letter)| {
            (at > 0 && letter.is_uppercase())
                .then_some('-')
                .into_iter()
                .chain([letter.to_ascii_lowercase()])
        });
        letters.collect()
    }
}

pub(crate) fn names() -> impl Iterator<Item = String> {
    ODDS.iter().map(|row| row.0.name())
}

fn set_of<'a>(features: impl IntoIterator<Item = &'a Feature>) -> u64 {
    features.into_iter().fold(0, |set, &feature| set | 1 << feature as u32)
}

const _: () = assert!(ODDS.len() <= PRESET_AT && PRESET_AT <= u64::BITS as usize);
