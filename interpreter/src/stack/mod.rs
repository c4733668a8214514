//! The call stack: a frame of registers for each active call, and how calls begin and end.
//!
//! Invariants:
//! - Frames lie end to end in one register file, the newest last.
//! - A call that the general path began has a scope in [`promises`](crate::promises), and must
//!   end by the general path too. One that the fast path began promises nothing that needs one.
//! - After a stop other than an exception, frames are dropped and memory stays as it is.

mod call;
mod registers;
mod unwind;

use crate::memory::NOWHERE;
use crate::reg::Regs;
pub(crate) use call::{Native, NativeFn, Target, is_tail_call};
use registers::Registers;
pub(crate) use registers::WINDOW;

/// An active call. The alignment makes its size a power of two, which is quicker to index by.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Frame {
    /// Its index; [`NOWHERE`] for a function that the world made.
    pub function: u32,
    /// Its registers are those from `base` to `top`.
    pub base: u32,
    pub top: u32,
    /// [`NOWHERE`] if it was called from outside.
    pub caller_pc: u32,
    /// The caller's slot for the result.
    pub result: u32,
    /// How many stack objects there were before it.
    pub stack_objects: u32,
    /// Whether it has a scope.
    pub scoped: bool,
    /// Whether the C library or the world runs it, and not the module's definition.
    pub native: bool,
}

#[derive(Default)]
pub(crate) struct CallStack {
    pub frames: Vec<Frame>,
    pub regs: Registers,
    /// The op that is executing; [`NOWHERE`] between calls from outside.
    pub pc: u32,
    /// The result of the call from outside that has just returned.
    pub returned: Regs,
    /// How many calls from outside are active.
    pub nesting: u32,
}

impl CallStack {
    pub fn new() -> CallStack {
        CallStack { frames: Vec::with_capacity(8), pc: NOWHERE, ..CallStack::default() }
    }

    /// The first register of the newest frame.
    pub fn base(&self) -> usize {
        self.frames.last().expect("a call is active").base as usize
    }

    /// How many stack objects are older than the executing call.
    pub fn first_own_object(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.stack_objects as usize)
    }
}
