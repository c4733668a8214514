//! The passes that a case can be aimed at.

use crate::features::Feature;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    IpConstProp,
    IpSccp,
    Specialization,
    MemOpt,
    ShrinkWrap,
}

impl Pass {
    pub const ALL: [Self; 5] =
        [Self::IpConstProp, Self::IpSccp, Self::Specialization, Self::MemOpt, Self::ShrinkWrap];

    pub fn name(self) -> &'static str {
        match self {
            Self::IpConstProp => "ipconstprop",
            Self::IpSccp => "ipsccp",
            Self::Specialization => "function-specialization",
            Self::MemOpt => "pgo-memop-opt",
            Self::ShrinkWrap => "libcalls-shrinkwrap",
        }
    }

    /// What a module must have for the pass to do anything.
    pub fn needs(self) -> &'static [Feature] {
        match self {
            Self::IpConstProp | Self::IpSccp | Self::Specialization => &[],
            Self::MemOpt => &[Feature::Memops, Feature::Profiles, Feature::Pointers],
            Self::ShrinkWrap => &[Feature::Libm, Feature::Floats],
        }
    }
}
