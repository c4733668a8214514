//! The decoded program: the module's functions as ops, and its constants as words.
//!
//! Each instruction becomes one [`Op`] over the slots of its function's frame: one for the
//! [fast path](crate::fast) if it has a usual case, else [`Op::General`]. Phis become moves on edges.
//!
//! Invariants:
//! - A function is decoded on its first call, and stays so across resets.
//! - Every op has a [`Site`], so the general path can execute the instruction in its place.
//! - Decoding refuses no construct: what is not modelled stops only the run that reaches it.

mod constants;
mod decode;
mod op;
mod shortcut;

use std::cell::Cell;

use ir::{BlockId, FuncId, InstId, Module};

use crate::reg::Reg;

use crate::stack::Target;
use crate::stop::Place;
pub(crate) use constants::Constants;
pub(crate) use op::{Binary, Call, Cast, FloatArithmetic, NSW, NUW, OTHER_FLAG, Op, Transfer};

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

    #[inline]
    pub fn of<T>(self, list: &[T]) -> &[T] {
        &list[self.start as usize..self.end as usize]
    }
}

/// A way into a block: from a terminator, or into a function.
pub(crate) struct Edge {
    pub target: u32,
    /// The fuel for the whole block.
    pub cost: u32,
    /// What the block's phis do on this edge, in an order that is safe to follow: each move is a
    /// destination and a source.
    pub moves: Box<[(Slot, Slot)]>,
    /// Whether [coverage](crate::coverage) need not hear of it.
    pub covered: Cell<bool>,
}

/// An edge in the module's terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EdgeSite {
    pub function: FuncId,
    pub block: BlockId,
    /// The terminator and the index of its successor; `None` at the entry.
    pub from: Option<(InstId, u32)>,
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

impl Site {
    pub fn place(&self) -> Place {
        Place { function: self.function, inst: self.inst }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    /// Stands for its type and calling convention if [`Op::Call`] may enter it now; else 0.
    pub key: u32,
    pub entry: u32,
    /// The edge that leads to `entry`.
    pub edge: u32,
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

    pub args: Vec<Slot>,
    /// Each a value and its edge, sorted within a switch.
    pub cases: Vec<(u64, u32)>,
    pub constants: Vec<Reg>,
    pub slots: Vec<Slot>,
    /// By function.
    pub bodies: Vec<Body>,
    /// By function: who runs it, once that was asked.
    pub targets: Vec<Option<Target>>,
    /// The functions whose calls go to the world until the reset.
    pub replaced: Vec<FuncId>,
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
            targets: vec![None; module.functions.id_limit()],
            args: Vec::with_capacity(room / 8),
            ..Code::default()
        }
    }
}
