//! LLVM's intrinsics: a table from each name to how it is computed.
//!
//! Most are an [`Operation`](crate::ops::Operation) on each lane, and so get poison, undef and
//! fast-math from the general path. The rest are plain functions in the files beside this one.
//!
//! Invariants:
//! - An intrinsic runs in its caller's frame.
//! - A name that the table lacks, or a type that the intrinsic does not have, is unsupported.

mod derived;
mod fixed;
mod hints;
mod masked;
mod matrix;
pub(crate) mod memory;
mod rounding;
mod variadic;
mod vector;

use ir::{CastOp, Flags, FuncId};

use crate::library::exceptions;
use crate::machine::Machine;
use crate::math::{Libm, MinMax, Rounding};
use crate::ops::{Arithmetic, Code, FloatOp, IntOp, Sign};
use crate::reg::Regs;
use crate::stack::{Native, NativeFn};
use crate::stop::{Cause, Run, Stop};
use crate::types::{Form, Lane, LaneKind, Shape};
pub(crate) use derived::string_arguments;
use fixed::Fixed;
use masked::Addressing;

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
    Cast(CastOp),
    Fixed(Fixed),
    Load(Addressing),
    Store(Addressing),
    Histogram(IntOp),
    /// Gives its first argument.
    Identity,
    Nothing,
    /// A function of at least this many arguments.
    Native(NativeFn, usize),
    Unknown,
}

/// A name, and then what is left of it as its mangled types are taken off one by one.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        let (rest, last) = name.rsplit_once('.')?;
        last.contains(|c: char| c.is_ascii_digit()).then_some(rest)
    })
}

impl Intrinsic {
    /// `name` comes without its `llvm.`, and may end in mangled types.
    pub fn named(name: &str) -> Intrinsic {
        stems(name).find_map(Intrinsic::find).unwrap_or(Intrinsic::Unknown)
    }

    fn find(name: &str) -> Option<Intrinsic> {
        use Arithmetic::{Add, Mul, Shl, Sub};
        use Intrinsic::{
            Configured, Flagged, Histogram, Identity, Lanes, Load, Native, Nothing, Pair, Reduce,
            Store,
        };
        use Sign::{Signed, Unsigned};
        let int = |op, arity| Lanes(Code::Int(op), arity);
        let float = |op, arity| Lanes(Code::Float(op), arity);
        let libm = |name| Libm::by_name(name).map(FloatOp::Libm).map(Code::Float);
        let overflow = |op, sign| {
            Pair(Code::Int(IntOp::Wrapping(op)), Code::Int(IntOp::Overflows(op, sign)), 2)
        };
        let reduce_int = |op| Reduce(Code::Int(op));
        let reduce_float = |op| Reduce(Code::Float(op));
        let has_factor = |stem| {
            let factor = name.strip_prefix("experimental.").unwrap_or(name).strip_prefix(stem);
            matches!(factor.map(str::as_bytes), Some([b'2'..=b'8']))
        };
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
            "vscale" => Native(vector::vscale, 0),
            "vector.splice.left" => Native(|_, call| vector::splice(call, |by, _| by), 3),
            "vector.splice.right" => {
                Native(|_, call| vector::splice(call, |by, lanes| lanes - by), 3)
            }
            "vector.splice" | "experimental.vector.splice" => Native(
                |_, call| vector::splice(call, |by, lanes| if by < 0 { lanes + by } else { by }),
                3,
            ),
            "vector.partial.reduce.add" | "experimental.vector.partial.reduce.add" => Native(
                |machine, call| {
                    vector::reduce_partly(machine, call, Code::Int(IntOp::Wrapping(Add)))
                },
                2,
            ),
            "vector.partial.reduce.fadd" => Native(
                |machine, call| vector::reduce_partly(machine, call, Code::Float(FloatOp::Add)),
                2,
            ),
            "get.active.lane.mask" => Native(vector::active_lanes, 2),
            "loop.dependence.war.mask" => {
                Native(|machine, call| vector::independent_lanes(machine, call, false), 3)
            }
            "loop.dependence.raw.mask" => {
                Native(|machine, call| vector::independent_lanes(machine, call, true), 3)
            }
            "experimental.get.vector.length" => Native(vector::length, 3),
            "experimental.cttz.elts" => Native(vector::trailing_zeros, 2),
            "experimental.vector.compress" => Native(vector::compress, 3),
            "experimental.vector.extract.last.active" => Native(vector::last_active, 3),
            "experimental.vector.match" => Native(vector::find_matches, 3),
            "experimental.vp.reverse" => Native(vector::predicated_reverse, 3),
            "experimental.vp.splice" => Native(vector::predicated_splice, 6),
            "vp.cttz.elts" => Native(vector::trailing_zeros, 4),
            "vp.merge" => Native(|machine, call| vector::merge(machine, call, false), 4),
            "vp.select" => Native(|machine, call| vector::merge(machine, call, true), 4),

            "masked.load" | "masked.gather" => Load(Addressing::Masked),
            "masked.store" | "masked.scatter" => Store(Addressing::Masked),
            "masked.expandload" => Load(Addressing::Packed),
            "masked.compressstore" => Store(Addressing::Packed),
            "vp.load" | "vp.gather" => Load(Addressing::Predicated),
            "vp.store" | "vp.scatter" => Store(Addressing::Predicated),
            "experimental.vp.strided.load" => Load(Addressing::Strided),
            "experimental.vp.strided.store" => Store(Addressing::Strided),
            "experimental.vector.histogram.add" => Histogram(IntOp::Wrapping(Add)),
            "experimental.vector.histogram.uadd.sat" => Histogram(IntOp::Saturating(Add, Unsigned)),
            "experimental.vector.histogram.umax" => Histogram(IntOp::Max(Unsigned)),
            "experimental.vector.histogram.umin" => Histogram(IntOp::Min(Unsigned)),

            "matrix.transpose" => Native(matrix::transpose, 3),
            "matrix.multiply" => Native(matrix::multiply, 5),
            "matrix.column.major.load" => Native(matrix::load, 5),
            "matrix.column.major.store" => Native(matrix::store, 6),

            "fptrunc.round" => Native(derived::truncate_rounded, 1),
            "get.rounding" | "flt.rounds" => Native(rounding::get, 0),
            "set.rounding" => Native(rounding::set, 1),
            "convert.to.fp16" => Native(derived::to_half, 1),
            "convert.from.fp16" => Native(derived::from_half, 1),
            "experimental.guard" => Native(hints::guard, 1),
            "experimental.memset.pattern" => Native(memory::fill_with_pattern, 4),
            "memcpy.element.unordered.atomic" => {
                Native(|machine, call| memory::by_elements(machine, call, memory::copy_disjoint), 4)
            }
            "memmove.element.unordered.atomic" => {
                Native(|machine, call| memory::by_elements(machine, call, memory::copy), 4)
            }
            "memset.element.unordered.atomic" => {
                Native(|machine, call| memory::by_elements(machine, call, memory::fill), 4)
            }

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
            "objectsize" => Native(hints::object_size, 3),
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
            _ if has_factor("vector.interleave") => Native(vector::interleave, 2),
            _ if has_factor("vector.deinterleave") => Native(vector::deinterleave, 1),
            _ if let Some(fixed) = Fixed::named(name) => Intrinsic::Fixed(fixed),
            // Both sorts of comparison have this predicate.
            _ => derived::plain(name, "ult").map(|_| {
                Native(
                    if name.starts_with("vp.") {
                        derived::predicated
                    } else {
                        derived::constrained
                    },
                    1,
                )
            })?,
        })
    }

    pub fn call(
        self,
        machine: &mut Machine<'_>,
        call: &mut Native<'_>,
        function: FuncId,
    ) -> Run<Regs> {
        let words = self.try_call(machine, call)?;
        words.ok_or_else(|| Stop::unsupported(format!("@{}", machine.module.name_of(function))))
    }

    /// `None` if it is unknown, or cannot have the call's type.
    fn try_call(self, machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Option<Regs>> {
        let (args, flags, output) = (call.args, call.flags(), call.result.lane);
        let are_values = !args.is_empty() && args.iter().all(|arg| arg.shape.lanes > 0);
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
                    return Ok(None);
                }
                machine.map_lanes(code, flags, &args[..arity], output)?
            }
            Intrinsic::Pair(first, second, arity) if args.len() == arity => {
                let lanes = machine.lanes(call.result_type)?;
                let outputs =
                    [lanes.first(), lanes.last()].map(|lane| lane.copied().unwrap_or(Lane::BOOL));
                if !suits(first, call, outputs[0]) || !suits(second, call, outputs[1]) {
                    return Ok(None);
                }
                let mut words = machine.map_lanes(first, flags, args, outputs[0])?;
                words.extend(machine.map_lanes(second, flags, args, outputs[1])?);
                words
            }
            Intrinsic::Reduce(code) if are_values && suits(code, call, output) => {
                vector::reduce(machine, call, code)?
            }
            Intrinsic::Identity if args.first().is_some_and(|arg| arg.ty == call.result_type) => {
                let mut value = args[0].clone();
                machine.apply_fast_math(&mut value, flags)?;
                value.words
            }
            Intrinsic::Cast(op)
                if args.len() == 1 && suits_cast(op, args[0].shape, call.result) =>
            {
                machine.cast(op, flags, call.result, args)?
            }
            Intrinsic::Fixed(fixed) if args.len() == 3 && are_values => {
                fixed.call(machine, call)?
            }
            Intrinsic::Load(addressing) if are_values => masked::load(machine, call, addressing)?,
            Intrinsic::Store(addressing) if are_values => masked::store(machine, call, addressing)?,
            Intrinsic::Histogram(op) if are_values => masked::histogram(machine, call, op)?,
            Intrinsic::Nothing => Regs::new(),
            Intrinsic::Native(run, least)
                if args.len() >= least
                    && args.iter().all(|arg| arg.shape.form != Form::Aggregate) =>
            {
                if args[..least].iter().any(|arg| arg.words.is_empty()) {
                    return Ok(None);
                }
                run(machine, call)?
            }
            _ => return Ok(None),
        };
        // A module can declare an intrinsic with a type that it does not have.
        Ok((words.len() == call.result.words as usize).then_some(words))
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
            Code::Int(IntOp::Order(_) | IntOp::Overflows(..) | IntOp::Compare(_)) => {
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
            Code::Float(FloatOp::Compare(_)) => {
                is_float(first.lane) && output == Lane::BOOL && rest.iter().all(alike)
            }
            Code::Float(FloatOp::Ldexp(_) | FloatOp::Powi(_)) => {
                is_float(output)
                    && output == first.lane
                    && [1, first.lanes].contains(&rest[0].shape.lanes)
            }
            Code::Float(_) => is_float(output) && output == first.lane && rest.iter().all(alike),
        }
}

fn suits_cast(op: CastOp, from: Shape, to: Shape) -> bool {
    use LaneKind::{Float, Int, Pointer};
    from.lanes > 0
        && from.lanes == to.lanes
        && match (from.lane.kind, to.lane.kind) {
            (Int, Int) => matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt),
            (Float(_), Float(_)) => matches!(op, CastOp::FpTrunc | CastOp::FpExt),
            (Float(_), Int) => matches!(op, CastOp::FpToSi | CastOp::FpToUi),
            (Int, Float(_)) => matches!(op, CastOp::SiToFp | CastOp::UiToFp),
            (Pointer, Int) => op == CastOp::PtrToInt,
            (Int, Pointer) => op == CastOp::IntToPtr,
            _ => false,
        }
}

/// Whether the intrinsic of this name, without `llvm.`, can be run.
pub fn runs_intrinsic(name: &str) -> bool {
    !matches!(Intrinsic::named(name), Intrinsic::Unknown)
}
