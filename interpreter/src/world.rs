//! Everything outside the module.

use std::sync::Arc;

use ir::{BlockId, FuncId, InstId, MemoryEffects, ModRef, TypeId};

use crate::machine::Machine;
use crate::stop::{Place, Run};
use crate::types::Lane;
use crate::value::{Taint, Value, Word};

/// Simulates the functions that the module does not define, and receives what it can observe, in order.
pub trait World {
    /// Simulates a call. The machine applies the attributes of the call and of the callee around it.
    ///
    /// The world may use the machine meanwhile: [`Machine::call`] calls back, and
    /// [`Machine::store`] is held to every promise in force, the callee's own among them. It
    /// returns a value of the result type, or a [`Stop`](crate::Stop) made with
    /// [`Cause::Unwind`](crate::Cause::Unwind), `Endless`, `Exit` or `Unsupported`, or one that it
    /// got from the machine. One that `nounwind`, `willreturn` or `noreturn` forbids is undefined.
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value>;

    /// Bytes written to a stream.
    fn output(&mut self, _output: &Output<'_>) {}

    /// Standard output is flushed.
    fn flush(&mut self) {}

    /// More standard input for a [hosted](Machine::host) run that has read all that it had; none
    /// at its end.
    fn input(&mut self) -> Run<Vec<u8>> {
        Ok(Vec::new())
    }

    /// A volatile access that has just been made.
    fn volatile(&mut self, _machine: &mut Machine<'_>, _access: &Volatile) {}

    /// What the volatile load that was just reported gives, if not what memory holds.
    fn volatile_result(&mut self) -> Option<u64> {
        None
    }

    /// An atomic instruction is about to access memory at `pointer`, or without one, a fence.
    fn atomic(&mut self, _machine: &mut Machine<'_>, _place: Place, _pointer: Option<&Word>) {}

    /// With [`Probes::blocks`]: `block` is entered, through the successor with this index of a
    /// terminator, or as the function's entry.
    fn enter_block(&mut self, _function: FuncId, _block: BlockId, _from: Option<(InstId, u32)>) {}

    /// With [`Probes::comparisons`]: an `icmp`, `fcmp` or `switch` saw these well-defined scalars
    /// of up to 64 bits. A switch gives its condition twice.
    fn compare(&mut self, _place: Place, _lane: Lane, _left: u64, _right: u64) {}

    /// A `memcpy`, `memmove`, `memset`, `memcmp` or `bcmp`, intrinsic or not, has this length.
    fn memop(&mut self, _place: Place, _size: u64) {}

    /// With [`Probes::values`]: an instruction has produced `value`, or, if it has no result, is
    /// about to execute. A call reports its result when it returns.
    fn trace(&mut self, _machine: &Machine<'_>, _place: Place, _value: &[Word]) {}
}

/// The reports that cost time, so that a [`World`] gets them only on request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Probes {
    pub blocks: bool,
    pub comparisons: bool,
    /// Many times slower.
    pub values: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A function that is declared and not in the C library, or one that was replaced.
    Function(FuncId),
    /// One from [`Machine::create_callback`], by its key.
    Callback(u32),
}

pub struct ForeignCall<'a> {
    /// `None` if the world itself called the function.
    pub place: Option<Place>,
    pub callee: Callee,
    /// After their attributes: out of `range` is poison, and a `byval` pointer is to the copy.
    pub args: &'a [(TypeId, Value)],
    /// The operands of all its bundles.
    pub bundled: &'a [(TypeId, Value)],
    pub result: TypeId,
    /// What the call and the callee promise together.
    pub promises: Promises,
}

/// The function attributes that bind a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Promises {
    pub memory: MemoryEffects,
    pub will_return: bool,
    pub must_progress: bool,
    pub no_return: bool,
    pub no_unwind: bool,
    pub no_free: bool,
    pub no_callback: bool,
    pub no_recurse: bool,
    pub no_sync: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    Stdout,
    Stderr,
    /// With the offset of the first of the consecutive writes.
    File {
        path: Arc<[u8]>,
        start: u64,
    },
    /// A line for each file that is created, emptied, renamed or removed.
    Directory,
}

pub struct Output<'a> {
    pub place: Option<Place>,
    pub stream: Stream,
    pub bytes: &'a [u8],
    /// Of the values that were printed.
    pub taint: Taint,
    /// Whether glibc would hold the bytes back until [`World::flush`] or a normal exit.
    pub buffered: bool,
}

#[derive(Clone, Debug)]
pub struct Volatile {
    pub place: Option<Place>,
    /// Either `READ` or `WRITE`.
    pub access: ModRef,
    pub pointer: Word,
    pub size: u64,
    /// What was loaded or stored; empty for a memory intrinsic.
    pub value: Value,
}
