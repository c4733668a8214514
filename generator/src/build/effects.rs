//! What a function does beside computing its result.

use ir::ModRef;

/// Accesses to memory that outlives a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Footprint {
    /// Through pointer arguments.
    pub arguments: ModRef,
    pub other: ModRef,
}

impl Footprint {
    pub const NONE: Self = Self { arguments: ModRef::empty(), other: ModRef::empty() };
    pub const ANY: Self = Self { arguments: ModRef::all(), other: ModRef::all() };
}

#[derive(Clone, Copy)]
pub(super) struct Effects {
    pub footprint: Footprint,
    pub may_unwind: bool,
    pub may_not_return: bool,
    /// Whether it may synchronize, free memory, or lead to a call of itself.
    pub opaque: bool,
}

impl Effects {
    pub const NONE: Self = Self {
        footprint: Footprint::NONE,
        may_unwind: false,
        may_not_return: false,
        opaque: false,
    };

    /// The effects of unknown code that keeps to `footprint`.
    pub const fn worst(footprint: Footprint) -> Self {
        Self { footprint, may_unwind: true, may_not_return: true, opaque: true }
    }

    /// Adds the effects of a callee. What it does through its arguments is noted where they are passed.
    pub fn include(&mut self, callee: Self) {
        self.footprint.other |= callee.footprint.other;
        self.may_unwind |= callee.may_unwind;
        self.may_not_return |= callee.may_not_return;
        self.opaque |= callee.opaque;
    }
}
