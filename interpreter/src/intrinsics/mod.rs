//! LLVM's intrinsics: a table from each name to how it is computed.
//!
//! Most are an [`Operation`](crate::ops::Operation) on each lane, and so get poison, undef and
//! fast-math from the general path. The rest are plain functions in the files beside this one.
//!
//! Invariants:
//! - An intrinsic runs in its caller's frame.
//! - A name that the table lacks, or a type that the intrinsic does not have, is unsupported.

mod hints;
pub(crate) mod memory;
mod variadic;
mod vector;

use ir::{Flags, FuncId};

use crate::library::exceptions;
use crate::machine::Machine;
use crate::math::{Libm, MinMax, Rounding};
use crate::ops::{Arithmetic, Code, FloatOp, IntOp, Sign};
use crate::reg::Regs;
use crate::stack::{Native, NativeFn};
use crate::stop::{Cause, Run, Stop};
use crate::types::{Form, Lane};

#[derive(Clone, Copy)]
pub(crate) enum Intrinsic {
    /// An operation on each lane of this many arguments.
    Lanes(Code, usize),
    /// The same on one argument; the second says whether the operation has this flag.
    Flagged(IntOp, Flags),
    /// The same, where the operation depends on the second argument's width or value.
    Configured(fn(u32, u64) -> FloatOp, usize),
    /// Two operations on the same arguments, whose results make a struct.
    Pair(Code, Code, usize),
    Reduce(Code),
    /// Gives its first argument.
    Identity,
    Nothing,
    /// A function of at least this many arguments.
    Native(NativeFn, usize),
    Unknown,
}

impl Intrinsic {
    /// `name` comes without its `llvm.`, and may end in mangled types.
    pub fn named(mut name: &str) -> Intrinsic {
        loop {
            match (Intrinsic::find(name), name.rsplit_once('.')) {
                (Some(intrinsic), _) => return intrinsic,
                (None, Some((rest, last))) if last.contains(|c: char| c.is_ascii_digit()) => {
                    name = rest
                }
                _ => return Intrinsic::Unknown,
            }
        }
    }

    fn find(name: &str) -> Option<Intrinsic> {
        use Arithmetic::{Add, Mul, Shl, Sub};
        use Intrinsic::{Configured, Flagged, Identity, Lanes, Native, Nothing, Pair, Reduce};
        use Sign::{Signed, Unsigned};
        let int = |op, arity| Lanes(Code::Int(op), arity);
        let float = |op, arity| Lanes(Code::Float(op), arity);
        let libm = |name| Libm::by_name(name).map(FloatOp::Libm).map(Code::Float);
        let overflow = |op, sign| {
            Pair(Code::Int(IntOp::Wrapping(op)), Code::Int(IntOp::Overflows(op, sign)), 2)
        };
        let reduce_int = |op| Reduce(Code::Int(op));
        let reduce_float = |op| Reduce(Code::Float(op));
        Some(match name {
            "abs" => Flagged(IntOp::Abs, Flags::NSW),
            "ctlz" => Flagged(IntOp::LeadingZeros, Flags::EXACT),
            "cttz" => Flagged(IntOp::TrailingZeros, Flags::EXACT),
            "ctpop" => int(IntOp::CountOnes, 1),
            "bswap" => int(IntOp::SwapBytes, 1),
            "bitreverse" => int(IntOp::ReverseBits, 1),
            "fshl" => int(IntOp::FunnelLeft, 3),
            "fshr" => int(IntOp::FunnelRight, 3),
            "clmul" => int(IntOp::CarrylessMul, 2),
            "smin" => int(IntOp::Min(Signed), 2),
            "smax" => int(IntOp::Max(Signed), 2),
            "umin" => int(IntOp::Min(Unsigned), 2),
            "umax" => int(IntOp::Max(Unsigned), 2),
            "scmp" => int(IntOp::Order(Signed), 2),
            "ucmp" => int(IntOp::Order(Unsigned), 2),
            "sadd.sat" => int(IntOp::Saturating(Add, Signed), 2),
            "uadd.sat" => int(IntOp::Saturating(Add, Unsigned), 2),
            "ssub.sat" => int(IntOp::Saturating(Sub, Signed), 2),
            "usub.sat" => int(IntOp::Saturating(Sub, Unsigned), 2),
            "sshl.sat" => int(IntOp::Saturating(Shl, Signed), 2),
            "ushl.sat" => int(IntOp::Saturating(Shl, Unsigned), 2),
            "sadd.with.overflow" => overflow(Add, Signed),
            "uadd.with.overflow" => overflow(Add, Unsigned),
            "ssub.with.overflow" => overflow(Sub, Signed),
            "usub.with.overflow" => overflow(Sub, Unsigned),
            "smul.with.overflow" => overflow(Mul, Signed),
            "umul.with.overflow" => overflow(Mul, Unsigned),

            "fabs" => float(FloatOp::Abs, 1),
            "copysign" => float(FloatOp::CopySign, 2),
            "canonicalize" => float(FloatOp::Canonicalize, 1),
            "fmuladd" => float(FloatOp::MulAdd, 3),
            "minnum" => float(FloatOp::MinMax(MinMax::MinNum), 2),
            "maxnum" => float(FloatOp::MinMax(MinMax::MaxNum), 2),
            "minimum" => float(FloatOp::MinMax(MinMax::Minimum), 2),
            "maximum" => float(FloatOp::MinMax(MinMax::Maximum), 2),
            "minimumnum" => float(FloatOp::MinMax(MinMax::MinimumNum), 2),
            "maximumnum" => float(FloatOp::MinMax(MinMax::MaximumNum), 2),
            "fptosi.sat" => float(FloatOp::ToIntSaturating(Signed), 1),
            "fptoui.sat" => float(FloatOp::ToIntSaturating(Unsigned), 1),
            "lround" | "llround" => float(FloatOp::RoundToInt(Rounding::NearestAway), 1),
            "lrint" | "llrint" => float(FloatOp::RoundToInt(Rounding::NearestEven), 1),
            "ldexp" => Configured(|width, _| FloatOp::Ldexp(width), 2),
            "powi" => Configured(|width, _| FloatOp::Powi(width), 2),
            "is.fpclass" => Configured(|_, classes| FloatOp::IsClass(classes as u32), 1),
            "frexp" => Pair(Code::Float(FloatOp::Significand), Code::Float(FloatOp::Exponent), 1),
            "modf" => Pair(Code::Float(FloatOp::Fraction), libm("trunc")?, 1),
            "sincos" => Pair(libm("sin")?, libm("cos")?, 1),
            "sqrt" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh"
            | "tanh" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "floor" | "ceil"
            | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" => Lanes(libm(name)?, 1),
            "pow" | "atan2" => Lanes(libm(name)?, 2),
            "fma" => Lanes(libm(name)?, 3),

            "vector.reduce.add" => reduce_int(IntOp::Wrapping(Add)),
            "vector.reduce.mul" => reduce_int(IntOp::Wrapping(Mul)),
            "vector.reduce.and" => reduce_int(IntOp::And),
            "vector.reduce.or" => reduce_int(IntOp::Or),
            "vector.reduce.xor" => reduce_int(IntOp::Xor),
            "vector.reduce.smin" => reduce_int(IntOp::Min(Signed)),
            "vector.reduce.smax" => reduce_int(IntOp::Max(Signed)),
            "vector.reduce.umin" => reduce_int(IntOp::Min(Unsigned)),
            "vector.reduce.umax" => reduce_int(IntOp::Max(Unsigned)),
            "vector.reduce.fadd" => reduce_float(FloatOp::Add),
            "vector.reduce.fmul" => reduce_float(FloatOp::Mul),
            "vector.reduce.fmin" => reduce_float(FloatOp::MinMax(MinMax::MinNum)),
            "vector.reduce.fmax" => reduce_float(FloatOp::MinMax(MinMax::MaxNum)),
            "vector.reduce.fminimum" => reduce_float(FloatOp::MinMax(MinMax::Minimum)),
            "vector.reduce.fmaximum" => reduce_float(FloatOp::MinMax(MinMax::Maximum)),
            "vector.reverse" => Native(vector::reverse, 1),
            "vector.extract" => Native(vector::extract, 2),
            "vector.insert" => Native(vector::insert, 3),
            "stepvector" => Native(vector::steps, 0),
            "masked.load" => Native(vector::masked_load, 3),
            "masked.gather" => Native(vector::masked_load, 3),
            "masked.store" => Native(vector::masked_store, 3),
            "masked.scatter" => Native(vector::masked_store, 3),

            "memcpy" | "memcpy.inline" => Native(memory::copy_disjoint, 3),
            "memmove" => Native(memory::copy, 3),
            "memset" | "memset.inline" => Native(memory::fill, 3),
            "lifetime.start" => {
                Native(|machine, call| memory::mark_lifetime(machine, call, false), 1)
            }
            "lifetime.end" => Native(|machine, call| memory::mark_lifetime(machine, call, true), 1),
            "stacksave" => Native(memory::save_stack, 0),
            "stackrestore" => Native(memory::restore_stack, 1),
            "ptrmask" => Native(memory::mask_pointer, 2),
            "load.relative" => Native(memory::load_relative, 2),
            "va_start" => Native(variadic::start, 1),
            "va_copy" => Native(variadic::copy, 2),

            "assume" => Native(hints::assume, 1),
            "is.constant" => Native(hints::is_constant, 1),
            "objectsize" => Native(hints::object_size, 2),
            "invariant.start" => Native(hints::invariant_start, 2),
            "allow.runtime.check" | "allow.ubsan.check" | "experimental.widenable.condition" => {
                Native(hints::either_way, 0)
            }
            "sideeffect" => Native(hints::side_effect, 0),
            "eh.typeid.for" => Native(
                |machine, call| Ok([exceptions::type_id(machine, call.word(0))][..].into()),
                1,
            ),
            "trap" | "ubsantrap" => Native(|_, _| Err(Stop::new(Cause::Abort)), 0),
            "expect"
            | "expect.with.probability"
            | "ssa.copy"
            | "annotation"
            | "ptr.annotation"
            | "launder.invariant.group"
            | "strip.invariant.group"
            | "threadlocal.address"
            | "arithmetic.fence" => Identity,
            "donothing"
            | "va_end"
            | "invariant.end"
            | "prefetch"
            | "var.annotation"
            | "fake.use"
            | "experimental.noalias.scope.decl"
            | "pseudoprobe"
            | "dbg.value"
            | "dbg.declare"
            | "dbg.label"
            | "dbg.assign"
            | "dbg.addr" => Nothing,
            _ => return None,
        })
    }

    pub fn call(
        self,
        machine: &mut Machine<'_>,
        call: &mut Native<'_>,
        function: FuncId,
    ) -> Run<Regs> {
        let unsupported = |machine: &Machine<'_>| {
            Stop::unsupported(format!("@{}", machine.module.name_of(function)))
        };
        let (args, flags, output) = (call.args, call.flags(), call.result.lane);
        let words = match self {
            Intrinsic::Lanes(code, arity) if args.len() == arity && suits(code, call, output) => {
                machine.map_lanes(code, flags, args, output)?
            }
            Intrinsic::Flagged(op, flag)
                if args.len() == 2 && suits(Code::Int(op), call, output) =>
            {
                let flags = if call.word(1).bits != 0 { flag } else { Flags::empty() };
                machine.map_lanes(Code::Int(op), flags, &args[..1], output)?
            }
            Intrinsic::Configured(op, arity) if args.len() == 2 && args[1].shape.lanes > 0 => {
                let code = Code::Float(op(args[1].width(), call.word(1).bits));
                if !suits(code, call, output) {
                    return Err(unsupported(machine));
                }
                machine.map_lanes(code, flags, &args[..arity], output)?
            }
            Intrinsic::Pair(first, second, arity) if args.len() == arity => {
                let lanes = machine.lanes(call.result_type)?;
                let outputs =
                    [lanes.first(), lanes.last()].map(|lane| lane.copied().unwrap_or(Lane::BOOL));
                if !suits(first, call, outputs[0]) || !suits(second, call, outputs[1]) {
                    return Err(unsupported(machine));
                }
                let mut words = machine.map_lanes(first, flags, args, outputs[0])?;
                words.extend(machine.map_lanes(second, flags, args, outputs[1])?);
                words
            }
            Intrinsic::Reduce(code) if !args.is_empty() && suits(code, call, output) => {
                vector::reduce(machine, call, code)?
            }
            Intrinsic::Identity if args.first().is_some_and(|arg| arg.ty == call.result_type) => {
                args[0].words.clone()
            }
            Intrinsic::Nothing => Regs::new(),
            Intrinsic::Native(run, least)
                if args.len() >= least
                    && args.iter().all(|arg| arg.shape.form != Form::Aggregate) =>
            {
                if args[..least].iter().any(|arg| arg.words.is_empty()) {
                    return Err(unsupported(machine));
                }
                run(machine, call)?
            }
            _ => return Err(unsupported(machine)),
        };
        // A module can declare an intrinsic with a type that it does not have.
        if words.len() == call.result.words as usize {
            Ok(words)
        } else {
            Err(unsupported(machine))
        }
    }
}

/// Whether the arguments and the result are of the kinds that the operation works on.
fn suits(code: Code, call: &Native<'_>, output: Lane) -> bool {
    let first = call.args[0].shape;
    let is_float = |lane: Lane| lane.format().is_some();
    let alike = |arg: &crate::machine::Operand| {
        arg.shape.lane == first.lane && arg.shape.lanes >= first.lanes
    };
    let rest = &call.args[1..];
    first.lanes > 0
        && match code {
            Code::Int(IntOp::Abs | IntOp::LeadingZeros | IntOp::TrailingZeros) => {
                output == first.lane && rest[0].shape.lanes == 1
            }
            Code::Int(IntOp::Order(_) | IntOp::Overflows(..)) => {
                !is_float(output) && rest.iter().all(alike)
            }
            Code::Int(IntOp::SwapBytes) => output == first.lane && output.width.is_multiple_of(16),
            Code::Int(_) => output == first.lane && !is_float(output) && rest.iter().all(alike),
            Code::Float(
                FloatOp::ToIntSaturating(_)
                | FloatOp::RoundToInt(_)
                | FloatOp::Exponent
                | FloatOp::IsClass(_),
            ) => is_float(first.lane) && !is_float(output),
            Code::Float(FloatOp::Ldexp(_) | FloatOp::Powi(_)) => {
                is_float(output)
                    && output == first.lane
                    && [1, first.lanes].contains(&rest[0].shape.lanes)
            }
            Code::Float(_) => is_float(output) && output == first.lane && rest.iter().all(alike),
        }
}

/// Whether the intrinsic of this name, without `llvm.`, can be run.
pub fn runs_intrinsic(name: &str) -> bool {
    !matches!(Intrinsic::named(name), Intrinsic::Unknown)
}
