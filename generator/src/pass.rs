//! The reference passes, as presets for programs.

use crate::features::Feature;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    IpConstProp,
    IpSccp,
    Specialization,
    MemOpt,
    ShrinkWrap,
}

/// How a program leans towards what one pass works on.
pub(crate) struct Focus {
    /// What a module must have for the pass to do anything.
    pub needs: &'static [Feature],
    /// The feature whose statements come more often, and start the entry.
    pub feeds: Option<Feature>,
    /// The weights of crossings with one constant, and of those with a few.
    pub same: u32,
    pub few: u32,
    /// The percentages of helpers that exist, of results that are a parameter, and of types that are floats.
    pub helpers: u64,
    pub echoes: u64,
    pub floats: u64,
    /// Whether calls are repeated even beyond the limit on cost.
    pub repeats_calls: bool,
    pub pointee_sizes: &'static [u64],
    pub object_sizes: &'static [u64],
}

const USUAL: Focus = Focus {
    needs: &[],
    feeds: None,
    same: 1,
    few: 2,
    helpers: 80,
    echoes: 20,
    floats: 22,
    repeats_calls: false,
    pointee_sizes: &[4, 4, 4, 8, 8, 16],
    object_sizes: &[4, 4, 8, 8, 16],
};

const TABLE: [(&str, Focus); Pass::ALL.len()] = [
    ("ipconstprop", Focus { same: 8, echoes: 45, ..USUAL }),
    ("ipsccp", Focus { same: 5, few: 3, ..USUAL }),
    (
        "function-specialization",
        Focus { same: 2, few: 9, helpers: 88, repeats_calls: true, ..USUAL },
    ),
    (
        "pgo-memop-opt",
        Focus {
            needs: &[Feature::Memops, Feature::Profiles, Feature::Pointers],
            feeds: Some(Feature::Memops),
            pointee_sizes: &[16, 16, 32],
            object_sizes: &[16, 32, 32, 144],
            ..USUAL
        },
    ),
    (
        "libcalls-shrinkwrap",
        Focus {
            needs: &[Feature::Libm, Feature::Floats],
            feeds: Some(Feature::Libm),
            floats: 45,
            ..USUAL
        },
    ),
];

impl Pass {
    pub const ALL: [Self; 5] =
        [Self::IpConstProp, Self::IpSccp, Self::Specialization, Self::MemOpt, Self::ShrinkWrap];

    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pass| pass.name() == name)
    }

    pub fn focus(self) -> &'static Focus {
        &TABLE[self as usize].1
    }
}
