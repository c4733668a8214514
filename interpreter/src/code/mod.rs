//! Decoded functions.
//!
//! Each instruction becomes one [`Op`] over the slots of its function's frame. An op other than
//! [`Op::General`] is a shortcut for the usual case of its instruction: well-defined operands, a
//! well-defined result. Whenever that does not hold, the machine executes the instruction itself,
//! so the shortcuts add speed and no meaning.

mod decode;
mod shortcut;

use ir::{BlockId, FuncId, InstId, Module};

use crate::reg::Reg;

/// The index of a word in a frame, which holds parameters, then results, then constants.
pub(crate) type Slot = u32;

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
    Sub32 {
        slots: Binary,
        forbid: u8,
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

/// A stretch of one of the lists in [`Code`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From `start` to the end of the list.
    pub fn since<T>(start: usize, list: &[T]) -> Span {
        Span { start: start as u32, end: list.len() as u32 }
    }

    #[inline]
    pub fn of<T>(self, list: &[T]) -> &[T] {
        &list[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub target: u32,
    /// The fuel for the whole block.
    pub cost: u32,
    /// What the block's phis do on this edge, in an order that is safe to follow.
    pub moves: Span,
}

/// An edge in the module's terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EdgeSite {
    pub function: FuncId,
    pub terminator: InstId,
    pub successor: u32,
    pub block: BlockId,
}

/// The instruction behind an op.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub function: FuncId,
    pub inst: InstId,
    pub result: Slot,
    /// A terminator's first edge.
    pub edge: u32,
    /// Whether it is an `alloca` whose lifetime is marked, and so has not begun.
    pub dormant: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    /// Stands for its type and calling convention if [`Op::Call`] may enter it now; else 0.
    pub key: u32,
    pub entry: u32,
    /// The fuel for the entry block.
    pub cost: u32,
    pub frame_size: u32,
    /// What the end of the frame holds.
    pub constants: Span,
    /// Where its slots begin in [`Code::slots`]: each parameter's, then each instruction's.
    pub slots: u32,
    pub decoded: bool,
}

/// The functions decoded so far, end to end. A position in `ops` is a `pc`.
#[derive(Default)]
pub(crate) struct Code {
    pub ops: Vec<Op>,
    pub sites: Vec<Site>,
    pub edges: Vec<Edge>,
    pub edge_sites: Vec<EdgeSite>,
    /// Each a destination and a source.
    pub moves: Vec<(Slot, Slot)>,
    pub args: Vec<Slot>,
    /// Each a value and its edge, sorted within a switch.
    pub cases: Vec<(u64, u32)>,
    pub constants: Vec<Reg>,
    pub slots: Vec<Slot>,
    /// By function.
    pub bodies: Vec<Body>,
    /// By constant: the entry of the last function that gave it a slot, plus one, and that slot.
    constant_slots: Vec<(u32, Slot)>,
    /// Whether the module declares `llvm.lifetime.start`.
    marks_lifetimes: bool,
}

impl Code {
    pub fn new(module: &Module) -> Code {
        // Enough for a small module, which then never makes the lists grow.
        let room = module.functions.values().map(|f| f.insts.len()).sum::<usize>().min(1024);
        Code {
            ops: Vec::with_capacity(room),
            sites: Vec::with_capacity(room),
            edges: Vec::with_capacity(room / 4),
            edge_sites: Vec::with_capacity(room / 4),
            constants: Vec::with_capacity(room / 2),
            slots: Vec::with_capacity(room + 32),
            bodies: vec![Body::default(); module.functions.id_limit()],
            constant_slots: vec![(0, 0); module.ctx.const_count()],
            marks_lifetimes: module
                .functions
                .ids()
                .any(|id| module.is_intrinsic(id, "llvm.lifetime.start")),
            moves: Vec::with_capacity(room / 8),
            args: Vec::with_capacity(room / 8),
            cases: Vec::new(),
        }
    }
}
