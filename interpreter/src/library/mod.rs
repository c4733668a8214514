//! The C library, and the little of the C++ runtime that programs cannot do without.
//!
//! Each function is a plain function of the machine and the call, with a row in
//! [`LibraryFunction::named`]. Each variable has a row in [`variables`].
//!
//! Invariants:
//! - It works on the machine's memory alone, under the same checks as the module: nothing here
//!   reaches the host.
//! - A declared function is the library's if it has the name and is called with the right kinds of
//!   argument. Any other is the world's.

pub(crate) mod exceptions;
mod heap;
mod libm;
mod printf;
mod program;
mod stdio;
mod stdlib;
mod string;
mod variables;

use ir::{FuncId, Location, MemoryEffects, ModRef};
use smallvec::smallvec;

use crate::intrinsics::memory;
use crate::machine::{Machine, Operand};
use crate::math::Libm;
use crate::ops::{FloatOp, IntOp};
use crate::reg::{Reg, Regs};
use crate::stack::{Native, NativeFn};
use crate::stop::{Cause, Run, Stop};
use crate::types::{Form, LaneKind, Shape};
pub(crate) use variables::variable;

/// What the library remembers between calls.
#[derive(Default)]
pub(crate) struct LibraryState {
    pub exceptions: exceptions::Exceptions,
    /// What `atexit` has registered: each function, and its argument if it takes one.
    exit_handlers: Vec<(Reg, Option<Reg>)>,
    exiting_at_once: bool,
    bytes_written: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum LibraryFunction {
    /// The signature has a letter for the result and one for each parameter: `v`oid, `i`nteger,
    /// `f`loat, `p`ointer or `s`tream. A final `.` allows more arguments.
    Native(&'static str, NativeFn),
    Libm(Libm),
}

impl LibraryFunction {
    pub fn named(name: &str) -> Option<LibraryFunction> {
        use crate::math::Rounding::{NearestAway, NearestEven};
        let (signature, run): (_, NativeFn) = match name {
            "malloc" => ("pi", heap::malloc),
            "calloc" => ("pii", heap::calloc),
            "realloc" => ("ppi", heap::realloc),
            "aligned_alloc" | "memalign" => ("pii", heap::aligned_alloc),
            "posix_memalign" => ("ipii", heap::posix_memalign),
            "free" | "_ZdlPv" | "_ZdaPv" => ("vp", heap::free),
            "_ZdlPvm" | "_ZdaPvm" | "_ZdlPvj" | "_ZdaPvj" => ("vpi", heap::free),
            "_Znwm" | "_Znam" | "_Znwj" | "_Znaj" => ("pi", heap::operator_new),
            "_ZnwmRKSt9nothrow_t" | "_ZnamRKSt9nothrow_t" => ("pip", heap::malloc),
            "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t" => ("pii", heap::operator_new),
            "_ZdlPvSt11align_val_t" | "_ZdaPvSt11align_val_t" => ("vpi", heap::free),
            "_ZdlPvmSt11align_val_t" | "_ZdaPvmSt11align_val_t" => ("vpii", heap::free),
            "strdup" => ("pp", heap::strdup),
            "strndup" => ("ppi", heap::strdup),

            "memcpy" => ("pppi", |m, call| memory::copy_disjoint(m, call).map(|_| first(call))),
            "memmove" => ("pppi", |m, call| memory::copy(m, call).map(|_| first(call))),
            "memset" => ("ppii", |m, call| memory::fill(m, call).map(|_| first(call))),
            "mempcpy" => ("pppi", string::mempcpy),
            "bzero" => ("vpi", string::bzero),
            "bcopy" => ("vppi", string::bcopy),
            "memcmp" => ("ippi", |m, call| string::memcmp(m, call, true)),
            "bcmp" => ("ippi", |m, call| string::memcmp(m, call, false)),
            "memchr" => ("ppii", string::memchr),
            "memrchr" => ("ppii", string::memrchr),
            "strlen" => ("ip", string::strlen),
            "strnlen" => ("ipi", string::strlen),
            "strcmp" => ("ipp", string::strcmp),
            "strncmp" => ("ippi", string::strcmp),
            "strchr" => ("ppi", |m, call| string::strchr(m, call, false)),
            "strrchr" => ("ppi", |m, call| string::strchr(m, call, true)),
            "strstr" => ("ppp", string::strstr),
            "strspn" => ("ipp", |m, call| string::strspn(m, call, true)),
            "strcspn" => ("ipp", |m, call| string::strspn(m, call, false)),
            "strpbrk" => ("ppp", string::strpbrk),
            "strcpy" => ("ppp", |m, call| string::stpcpy(m, call).map(|_| first(call))),
            "strncpy" => ("pppi", |m, call| string::stpcpy(m, call).map(|_| first(call))),
            "stpcpy" => ("ppp", string::stpcpy),
            "stpncpy" => ("pppi", string::stpcpy),
            "strcat" => ("ppp", string::strcat),
            "strncat" => ("pppi", string::strcat),

            "printf" => ("ip.", |m, call| stdio::printf(m, call, false)),
            "vprintf" => ("ipp", |m, call| stdio::printf(m, call, true)),
            "fprintf" => ("isp.", |m, call| stdio::fprintf(m, call, false)),
            "vfprintf" => ("ispp", |m, call| stdio::fprintf(m, call, true)),
            "sprintf" => ("ipp.", |m, call| stdio::sprintf(m, call, 1, false)),
            "vsprintf" => ("ippp", |m, call| stdio::sprintf(m, call, 1, true)),
            "snprintf" => ("ipip.", |m, call| stdio::sprintf(m, call, 2, false)),
            "vsnprintf" => ("ipipp", |m, call| stdio::sprintf(m, call, 2, true)),
            "puts" => ("ip", stdio::puts),
            "fputs" => ("ips", stdio::puts),
            "putchar" => ("ii", stdio::putchar),
            "putc" | "fputc" => ("iis", stdio::putchar),
            "fwrite" => ("ipiis", stdio::fwrite),
            "fflush" => ("is", |_, _| Ok(smallvec![Reg::ZERO])),

            "exit" | "_Exit" | "_exit" => {
                ("vi", if name == "exit" { program::exit } else { program::exit_at_once })
            }
            "abort" | "__stack_chk_fail" | "__cxa_pure_virtual" | "_ZSt9terminatev" => ("v", abort),
            "__assert_fail" => ("vppip", abort),
            "atexit" => ("ip", program::atexit),
            "__cxa_atexit" => ("ippp", program::atexit),
            "__errno_location" | "__error" | "__errno" | "_errno" => {
                ("p", |m, _| Ok(smallvec![m.errno_pointer()]))
            }
            "abs" | "labs" | "llabs" => ("ii", |m, call| stdlib::on_integer(m, call, IntOp::Abs)),
            "ffs" | "ffsl" | "ffsll" => {
                ("ii", |m, call| stdlib::on_integer(m, call, IntOp::FirstSet))
            }
            "atoi" | "atol" | "atoll" => ("ip", stdlib::atoi),
            "strtol" | "strtoll" | "__isoc23_strtol" | "__isoc23_strtoll" => {
                ("ippi", |m, call| stdlib::strtol(m, call, true))
            }
            "strtoul" | "strtoull" | "__isoc23_strtoul" | "__isoc23_strtoull" => {
                ("ippi", |m, call| stdlib::strtol(m, call, false))
            }
            "qsort" => ("vpiip", stdlib::qsort),
            "isascii" => ("ii", |m, call| stdlib::classify(m, call, |_| true)),
            "isdigit" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_digit)),
            "isxdigit" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_hexdigit)),
            "isalpha" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_alphabetic)),
            "isalnum" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_alphanumeric)),
            "islower" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_lowercase)),
            "isupper" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_uppercase)),
            "isspace" => ("ii", |m, call| stdlib::classify(m, call, stdlib::is_space)),
            "tolower" => ("ii", |m, call| stdlib::convert_case(m, call, u8::to_ascii_lowercase)),
            "toupper" => ("ii", |m, call| stdlib::convert_case(m, call, u8::to_ascii_uppercase)),
            "toascii" => ("ii", stdlib::toascii),

            "ldexp" | "ldexpf" | "ldexpl" | "scalbn" | "scalbnf" | "scalbnl" => {
                ("ffi", libm::ldexp)
            }
            "frexp" | "frexpf" | "frexpl" => ("ffp", libm::frexp),
            "modf" | "modff" | "modfl" => ("ffp", libm::modf),
            "sincos" | "sincosf" | "sincosl" => ("vfpp", libm::sincos),
            "lround" | "lroundf" | "lroundl" | "llround" | "llroundf" | "llroundl" => {
                ("if", |m, call| libm::without_errno(m, call, FloatOp::RoundToInt(NearestAway)))
            }
            "lrint" | "lrintf" | "lrintl" | "llrint" | "llrintf" | "llrintl" => {
                ("if", |m, call| libm::without_errno(m, call, FloatOp::RoundToInt(NearestEven)))
            }

            "__cxa_allocate_exception" => ("pi", heap::operator_new),
            "__cxa_free_exception" => ("vp", heap::free),
            "__cxa_throw" => ("vppp", exceptions::throw),
            "__cxa_rethrow" => ("v", exceptions::rethrow),
            "__cxa_begin_catch" => ("pp", exceptions::begin_catch),
            "__cxa_get_exception_ptr" => ("pp", |_, call| Ok(first(call))),
            "__cxa_end_catch" => ("v", exceptions::end_catch),
            "__cxa_guard_acquire" => ("ip", program::guard_acquire),
            "__cxa_guard_release" => ("vp", program::guard_release),
            "__cxa_guard_abort" => ("vp", |_, _| Ok(Regs::new())),
            _ => return Libm::by_name(name).map(LibraryFunction::Libm),
        };
        Some(LibraryFunction::Native(signature, run))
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
            LibraryFunction::Native(signature, _) => signature,
            LibraryFunction::Libm(function) => &"ffff"[..=function.arity()],
        };
        let mut float = None;
        let mut fits = |letter: u8, shape: Shape| match (letter, shape.form, shape.lane.kind) {
            (b'v', form, _) => form == Form::Empty,
            (b'i', Form::Scalar, LaneKind::Int) => (8..=64).contains(&shape.lane.width),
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
            LibraryFunction::Libm(_) => MemoryEffects::ANY,
        }
    }

    /// `None` if it acts on a stream that is the world's.
    pub fn call(self, machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Option<Regs>> {
        match self {
            LibraryFunction::Libm(function) => libm::call(machine, call, function).map(Some),
            LibraryFunction::Native(signature, _) if stdio::is_for_the_world(signature, call) => {
                Ok(None)
            }
            LibraryFunction::Native(_, run) => run(machine, call).map(Some),
        }
    }
}

/// Whether a declaration of this name may be the library's.
pub fn is_library_name(name: &[u8]) -> bool {
    std::str::from_utf8(name)
        .is_ok_and(|name| LibraryFunction::named(name).is_some() || variables::is_stream_name(name))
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
    match machine.promises.may_touch_inaccessible(ModRef::WRITE) {
        true => Ok(()),
        false => {
            Err(Stop::undefined("a library call that the function's memory attribute forbids"))
        }
    }
}

fn set_errno(machine: &mut Machine<'_>, errno: i32) -> Run<()> {
    machine.store_word(machine.errno_pointer(), 4, Reg::signed(errno.into(), 32))
}
