//! The C library, and the little of the C++ runtime that programs cannot do without.
//!
//! Each function is a plain function of the machine and the call, with a row in
//! [`table`]. Each variable has a row in [`variables`].
//!
//! Invariants:
//! - It works on the machine's memory alone, under the same checks as the module: nothing here
//!   reaches the host.
//! - A declared function is the library's if it has the name and is called with the right kinds of
//!   argument. Any other is the world's, and so is one that [needs](Needs) more than the run has.

mod ctype;
pub(crate) mod exceptions;
mod files;
mod fortify;
mod heap;
mod input;
mod jumps;
mod libm;
mod numerals;
mod printf;
mod program;
mod scanf;
mod stdio;
mod stdlib;
mod streams;
mod string;
mod table;
mod variables;

use ir::{FuncId, Location, MemoryEffects, ModRef};
use smallvec::smallvec;

use crate::machine::{Machine, Operand};
use crate::math::Libm;
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs};
use crate::stack::{Native, NativeFn};
use crate::stop::{Cause, Run, Stop};
use crate::types::{Form, LaneKind, Shape};
pub use heap::{Failures, may_fail_to_allocate};
pub(crate) use variables::variable;

/// What the library remembers between calls.
#[derive(Default)]
pub(crate) struct LibraryState {
    pub exceptions: exceptions::Exceptions,
    /// What `atexit` has registered: each function, and its argument if it takes one.
    exit_handlers: Vec<(Reg, Option<Reg>)>,
    exiting_at_once: bool,
    bytes_written: u64,
    pub landings: jumps::Landings,
    first_edition: bool,
    failures: Failures,
    /// How many allocations there were that may fail.
    allocations: u32,
    process: Option<Box<streams::Process>>,
    /// The objects of [`constant_object`] so far.
    constants: Vec<(&'static str, Reg)>,
    /// Where `strtok` goes on.
    next_token: Reg,
    /// The latest numbers behind `rand`, oldest first.
    random: std::collections::VecDeque<u32>,
}

/// What a run must have for a function to be the library's.
#[derive(Clone, Copy)]
pub(crate) enum Needs {
    Nothing,
    SecondEdition,
    Process,
}

impl Machine<'_> {
    /// Until the reset, leaves to the world the functions that the library has gained since its
    /// first edition. Stored inputs depend on which calls the world gets, and on what fuel buys.
    pub fn keep_to_first_edition(&mut self) {
        self.library.first_edition = true;
        self.fuel.is_flat = true;
    }
}

#[derive(Clone, Copy)]
pub(crate) enum LibraryFunction {
    /// The signature has a letter for the result and one for each parameter: `v`oid, `i`nteger,
    /// `f`loat, `p`ointer, `s`tream, or a descriptor to `r`ead or `w`rite.
    /// A final `.` allows more arguments.
    Native(&'static str, NativeFn, Needs),
    Libm(Libm),
    Jump(jumps::Jump),
}

impl LibraryFunction {
    pub fn is_available(self, state: &LibraryState) -> bool {
        match self {
            Self::Native(.., Needs::Nothing) | Self::Libm(_) => true,
            Self::Native(.., Needs::SecondEdition) | Self::Jump(_) => !state.first_edition,
            Self::Native(.., Needs::Process) => state.process.is_some(),
        }
    }

    /// Whether a call with these arguments and this result is one of the library's function.
    pub fn fits(self, args: &[Operand], result: Shape) -> bool {
        self.fits_shapes(&mut std::iter::once(result).chain(args.iter().map(|arg| arg.shape)))
    }

    pub fn fits_declaration(self, machine: &mut Machine<'_>, id: FuncId) -> bool {
        let function = &machine.module.functions[id];
        let unprototyped = machine
            .module
            .ctx
            .signature(function.signature)
            .is_some_and(|s| s.variadic && s.params.is_empty());
        let types =
            std::iter::once(function.result).chain(function.params.iter().map(|param| param.ty));
        let shapes: Option<Vec<Shape>> = types.map(|ty| machine.types.try_shape(ty)).collect();
        unprototyped || shapes.is_some_and(|shapes| self.fits_shapes(&mut shapes.into_iter()))
    }

    /// The result comes first.
    fn fits_shapes(self, shapes: &mut impl Iterator<Item = Shape>) -> bool {
        let signature = match self {
            LibraryFunction::Native(signature, ..) => signature,
            LibraryFunction::Jump(jumps::Jump::Set) => "ip.",
            LibraryFunction::Jump(jumps::Jump::Long) => "vpi",
            LibraryFunction::Libm(function) => &"ffff"[..=function.arity()],
        };
        let mut float = None;
        let mut fits = |letter: u8, shape: Shape| match (letter, shape.form, shape.lane.kind) {
            (b'v', form, _) => form == Form::Empty,
            (b'i' | b'r' | b'w', Form::Scalar, LaneKind::Int) => {
                (8..=64).contains(&shape.lane.width)
            }
            (b'f', Form::Scalar, LaneKind::Float(format)) => *float.get_or_insert(format) == format,
            (b'p' | b's', Form::Scalar, LaneKind::Pointer) => true,
            _ => false,
        };
        let fixed = signature.trim_end_matches('.');
        fixed.bytes().all(|letter| shapes.next().is_some_and(|shape| fits(letter, shape)))
            && (fixed.len() < signature.len() || shapes.next().is_none())
    }

    /// The effects to hold it to, given those that it is declared to have.
    pub fn effects(self, declared: MemoryEffects) -> MemoryEffects {
        match self {
            LibraryFunction::Native(..) => declared.with(Location::Errno, ModRef::all()),
            LibraryFunction::Libm(_) | LibraryFunction::Jump(_) => MemoryEffects::ANY,
        }
    }

    /// `None` if it acts on a stream or a `jmp_buf` that is the world's.
    pub fn call(self, machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Option<Regs>> {
        match self {
            LibraryFunction::Libm(function) => libm::call(machine, call, function).map(Some),
            LibraryFunction::Native(signature, run, _) => {
                match stdio::is_for_the_world(machine, signature, call)? {
                    true => Ok(None),
                    false => run(machine, call).map(Some),
                }
            }
            LibraryFunction::Jump(_) => Ok(None),
        }
    }
}

/// Whether a declaration of this name may be the library's.
pub fn is_library_name(name: &[u8]) -> bool {
    std::str::from_utf8(name)
        .is_ok_and(|name| LibraryFunction::named(name).is_some() || variables::is_stream_name(name))
}

/// Whether the name is that of `setjmp` or of one of its variants.
pub fn is_setjmp(name: &[u8]) -> bool {
    std::str::from_utf8(name).is_ok_and(|name| table::jump(name) == Some(jumps::Jump::Set))
}

/// The library's constant with this name, which `fill` writes when it is first needed.
fn constant_object(
    machine: &mut Machine<'_>,
    name: &'static str,
    size: u64,
    fill: impl FnOnce(&mut Machine<'_>, Reg) -> Run<()>,
) -> Run<Reg> {
    if let Some(known) = machine.library.constants.iter().find(|known| known.0 == name) {
        return Ok(known.1);
    }
    let pointer = machine.allocate(Origin::Library(name), size, 8, Fill::Zero)?;
    fill(machine, pointer)?;
    let object = &mut machine.memory.objects[pointer.tag.payload() as usize];
    object.constant = true;
    object.admit();
    machine.library.constants.push((name, pointer));
    Ok(pointer)
}

fn first(call: &Native<'_>) -> Regs {
    smallvec![call.word(0)]
}

fn abort(_: &mut Machine<'_>, _: &mut Native<'_>) -> Run<Regs> {
    Err(Stop::new(Cause::Abort))
}

/// A number as the call's result.
fn integer(call: &Native<'_>, value: i64) -> Run<Regs> {
    Ok(smallvec![Reg::signed(value, call.result.lane.width)])
}

/// The bits of an argument that the library's course depends on.
fn argument(machine: &mut Machine<'_>, call: &Native<'_>, index: usize) -> Run<u64> {
    consume(machine, call.word(index))
}

/// The same for an argument that only some functions of a family have.
fn optional_argument(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    index: usize,
) -> Run<Option<u64>> {
    (index < call.args.len()).then(|| argument(machine, call, index)).transpose()
}

/// The bits of a word that the library branches on. Whether it does so on an undef one is its
/// own affair.
fn consume(machine: &mut Machine<'_>, word: Reg) -> Run<u64> {
    if word.varies() {
        machine.choices.doubt();
        return Ok(word.bits);
    }
    machine.require_bits(word, "poison is passed to the C library")
}

/// Fails unless the active calls may change the library's own state.
fn touch_library_state(machine: &mut Machine<'_>) -> Run<()> {
    machine
        .require_inaccessible_writes("a library call that the function's memory attribute forbids")
}

fn set_errno(machine: &mut Machine<'_>, errno: i32) -> Run<()> {
    machine.store_word(machine.errno_pointer(), 4, Reg::signed(errno.into(), 32))
}
