//! Decoded functions.
//!
//! Each instruction becomes one [`Op`] over the slots of its function's frame. An op other than
//! [`Op::General`] is a shortcut for the usual case of its instruction: well-defined operands, a
//! well-defined result. Whenever that does not hold, the machine executes the instruction itself,
//! so the shortcuts add speed and no meaning.

mod decode;
mod fuse;
mod op;
mod shortcut;
mod trace;

use ir::{BlockId, FuncId, InstId, Module};

use crate::reg::Reg;

pub(crate) use fuse::Element;
pub(crate) use op::{Binary, FloatArithmetic, Op, SIGNED_WRAP, UNSIGNED_WRAP};
use trace::Traces;

/// The index of a word in a frame, which holds parameters, then results, then constants.
pub(crate) type Slot = u32;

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

    /// As [`Span::of`], without the code that a panic takes.
    #[inline(always)]
    pub fn get<T>(self, list: &[T]) -> Option<&[T]> {
        list.get(..self.end as usize)?.get(self.start as usize..)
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
    /// The size of the largest frame.
    pub widest: u32,
    pub traces: Traces,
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
            ..Code::default()
        }
    }
}
