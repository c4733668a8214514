//! The ops that instructions are decoded into.

use super::fuse::Element;
use super::{Slot, Span};

/// The slots of an operation on two words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binary {
    pub to: Slot,
    pub left: Slot,
    pub right: Slot,
}

/// The bits of `forbid` in an op: the kinds of wrapping that would give poison.
pub(crate) const UNSIGNED_WRAP: u8 = 1;
pub(crate) const SIGNED_WRAP: u8 = 2;

/// `unused` is 64 less the width of the operands. A branch has its edges at `edge` and after.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    General,
    /// Copies a word, whatever it holds.
    Move {
        to: Slot,
        from: Slot,
    },
    /// Copies a small aggregate, with the word at index `at` from `member`.
    Insert {
        to: Slot,
        from: Slot,
        member: Slot,
        at: u8,
        words: u8,
    },
    Freeze {
        to: Slot,
        from: Slot,
    },
    Select {
        to: Slot,
        condition: Slot,
        then: Slot,
        otherwise: Slot,
    },

    /// `add nsw i32` and `sub nsw i32`, which C's `int` makes the commonest.
    AddInt {
        slots: Binary,
    },
    SubInt {
        slots: Binary,
    },
    Add32 {
        slots: Binary,
        forbid: u8,
    },
    Add64 {
        slots: Binary,
        forbid: u8,
    },
    Add {
        slots: Binary,
        forbid: u8,
        unused: u8,
    },
    Sub {
        slots: Binary,
        forbid: u8,
        unused: u8,
    },
    Mul {
        slots: Binary,
        forbid: u8,
        unused: u8,
    },
    Shl {
        slots: Binary,
        forbid: u8,
        unused: u8,
    },
    LShr {
        slots: Binary,
        exact: bool,
        unused: u8,
    },
    AShr {
        slots: Binary,
        exact: bool,
        unused: u8,
    },
    UDiv {
        slots: Binary,
        remainder: bool,
    },
    SDiv {
        slots: Binary,
        remainder: bool,
        unused: u8,
    },
    And {
        slots: Binary,
    },
    Or {
        slots: Binary,
        disjoint: bool,
    },
    Xor {
        slots: Binary,
    },

    /// With `nneg`, `forbidden` is the sign bit.
    ZExt {
        to: Slot,
        from: Slot,
        forbidden: u64,
    },
    /// `sext i32 to i64`
    WidenInt {
        to: Slot,
        from: Slot,
    },
    SExt {
        to: Slot,
        from: Slot,
        unused: u8,
        kept: u64,
    },
    Trunc {
        to: Slot,
        from: Slot,
        forbid: u8,
        unused: u8,
        unused_after: u8,
    },

    /// Any `icmp` is one of these three, with the operands swapped or the result negated.
    Equal {
        slots: Binary,
        negate: bool,
        unused: u8,
    },
    Below {
        slots: Binary,
        negate: bool,
        unused: u8,
        same_sign: bool,
    },
    Less {
        slots: Binary,
        negate: bool,
        unused: u8,
        same_sign: bool,
    },
    /// The same, and then the branch on the result that comes next.
    BranchEqual {
        slots: Binary,
        negate: bool,
        unused: u8,
        edge: u32,
    },
    BranchBelow {
        slots: Binary,
        negate: bool,
        unused: u8,
        edge: u32,
    },
    BranchLessInt {
        slots: Binary,
        negate: bool,
        edge: u32,
    },
    BranchLess {
        slots: Binary,
        negate: bool,
        unused: u8,
        edge: u32,
    },

    Double {
        slots: Binary,
        op: FloatArithmetic,
    },
    Single {
        slots: Binary,
        op: FloatArithmetic,
    },
    IntToFloat {
        to: Slot,
        from: Slot,
        unused: u8,
        signed: bool,
        double: bool,
    },
    /// From the other of the two formats.
    FloatToFloat {
        to: Slot,
        from: Slot,
        double: bool,
    },
    /// `holds` has a bit each for equal, greater, less and unordered.
    FloatCompare {
        slots: Binary,
        holds: u8,
        double: bool,
    },

    /// `misaligned` has the bits that the address must not.
    Load1 {
        to: Slot,
        pointer: Slot,
        misaligned: u32,
    },
    Load2 {
        to: Slot,
        pointer: Slot,
        misaligned: u32,
    },
    Load4 {
        to: Slot,
        pointer: Slot,
        misaligned: u32,
        is_pointer: bool,
    },
    Load8 {
        to: Slot,
        pointer: Slot,
        misaligned: u32,
        is_pointer: bool,
    },
    Store1 {
        from: Slot,
        pointer: Slot,
        misaligned: u32,
    },
    Store2 {
        from: Slot,
        pointer: Slot,
        misaligned: u32,
    },
    Store4 {
        from: Slot,
        pointer: Slot,
        misaligned: u32,
    },
    Store8 {
        from: Slot,
        pointer: Slot,
        misaligned: u32,
    },
    /// A volatile store of one word, or one of another width. The inner loop leaves it.
    StoreOther {
        from: Slot,
        pointer: Slot,
        misaligned: u32,
        width: u8,
        volatile: bool,
    },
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

    /// [Fused](super::fuse) accesses to numbers.
    LoadElement1(Element),
    LoadElement4(Element),
    LoadElement8(Element),
    StoreElement1(Element),
    StoreElement4(Element),
    StoreElement8(Element),

    Jump {
        edge: u32,
    },
    Branch {
        condition: Slot,
        edge: u32,
    },
    Switch {
        condition: Slot,
        unused: u8,
        edge: u32,
        cases: Span,
    },
    /// A call that promises nothing that needs watching. `key` must be the callee's.
    Call {
        function: u32,
        key: u32,
        to: Slot,
        args: Span,
    },
    CallIndirect {
        callee: Slot,
        key: u32,
        to: Slot,
        args: Span,
    },
    Return {
        from: Slot,
    },
    ReturnVoid,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FloatArithmetic {
    Add,
    Sub,
    Mul,
    Div,
}
