//! The ops that instructions are decoded into.

use super::{Slot, Span};

/// An operation on two words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binary {
    pub to: Slot,
    pub left: Slot,
    pub right: Slot,
    /// 64 less the width of the operands.
    pub unused: u8,
    pub flags: u8,
}

/// The bits of `flags` in an op: the instruction's flags that can make its result poison.
pub(crate) const NUW: u8 = 1;
pub(crate) const NSW: u8 = 2;
/// Whichever of `exact`, `disjoint`, `samesign` and `nneg` the instruction can have.
pub(crate) const OTHER_FLAG: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    pub to: Slot,
    pub from: Slot,
    /// 64 less the width of the operand, and of the result.
    pub unused: u8,
    pub unused_after: u8,
    pub flags: u8,
}

/// A load or a store that is neither volatile nor atomic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub value: Slot,
    pub pointer: Slot,
    /// The bits that the address must not have.
    pub misaligned: u32,
    pub is_pointer: bool,
}

/// A call that promises nothing that needs watching.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// Must be the callee's [key](super::Body::key).
    pub key: u32,
    pub to: Slot,
    pub args: Span,
}

/// A terminator has its edges at `edge` and after. `br` repeats their targets, so that the next
/// op can be fetched without waiting for the edge.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    General,
    /// Copies a word, whatever it holds, to the first slot from the second.
    Move(Slot, Slot),
    /// The same for a `ptrtoint` that exposes nothing new.
    PtrToInt(Slot, Slot),
    /// Copies a small aggregate, with the word at index `at` from `member`.
    Insert {
        to: Slot,
        from: Slot,
        member: Slot,
        at: u8,
        words: u8,
    },
    Freeze(Cast),
    Select {
        to: Slot,
        condition: Slot,
        then: Slot,
        otherwise: Slot,
    },

    /// C's `int` makes 32 bits the commonest width.
    Add32(Binary),
    Sub32(Binary),
    Add(Binary),
    Sub(Binary),
    Mul(Binary),
    Shl(Binary),
    LShr(Binary),
    AShr(Binary),
    UDiv(Binary),
    URem(Binary),
    SDiv(Binary),
    SRem(Binary),
    And(Binary),
    Or(Binary),
    Xor(Binary),
    ZExt(Cast),
    SExt(Cast),
    Trunc(Cast),

    /// Any `icmp` is one of these three, with the operands swapped or, if true, the result negated.
    Equal(Binary, bool),
    Below(Binary, bool),
    Less(Binary, bool),

    /// Floats are `float` or `double`, which their width tells apart.
    Float(Binary, FloatArithmetic),
    SignedToFloat(Cast),
    UnsignedToFloat(Cast),
    FloatToFloat(Cast),
    /// With a bit each for whether it holds of equal, greater, less and unordered operands.
    FloatCompare(Binary, u8),

    Load1(Transfer),
    Load2(Transfer),
    Load4(Transfer),
    Load8(Transfer),
    Store1(Transfer),
    Store2(Transfer),
    Store4(Transfer),
    Store8(Transfer),
    Alloca {
        to: Slot,
        size: u32,
        align: u32,
    },
    /// A `getelementptr` that stays in bounds, and whose steps all go the same way.
    Offset {
        to: Slot,
        base: Slot,
        offset: i64,
    },
    /// One with a single index that is no constant. With `forward`, that must not be negative.
    Index {
        to: Slot,
        base: Slot,
        index: Slot,
        scale: u32,
        offset: u32,
        unused: u8,
        forward: bool,
    },

    Jump {
        edge: u32,
        target: u32,
    },
    Branch {
        condition: Slot,
        edge: u32,
        targets: [u32; 2],
    },
    Switch {
        condition: Slot,
        unused: u8,
        edge: u32,
        cases: Span,
    },
    /// With the index of the function.
    Call(Call, u32),
    CallIndirect(Call, Slot),
    Return(Slot),
    ReturnVoid,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FloatArithmetic {
    Add,
    Sub,
    Mul,
    Div,
}
