//! The intrinsics that are a plain operation under a condition: `llvm.experimental.constrained.*`,
//! whose rules are in [`floats`](crate::floats), and `llvm.vp.*`, which acts on the enabled lanes.

use ir::{BinaryOp, CastOp, Constant, Context, FloatPredicate, Inst, IntPredicate, Md};
use smallvec::smallvec;

use super::vector::{enabled_lanes, lane_of, malformed, require};
use super::{Intrinsic, stems};
use crate::general::binary;
use crate::machine::{Machine, Operand, Operands};
use crate::math::Format;
use crate::ops::{Code, FloatOp, IntOp};
use crate::reg::{Reg, Regs, taint_of};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::types::{Form, Lane, Shape};
use crate::value::Taint;

const HALF: Shape = Shape::scalar(Lane::float(Format::Half));

/// The arguments of a call that are metadata strings.
pub(crate) fn string_arguments<'a>(
    ctx: &'a Context,
    inst: &'a Inst,
) -> impl Iterator<Item = &'a str> {
    inst.args().iter().filter_map(|arg| match ctx[arg.as_const()?].kind {
        Constant::Metadata(Md::String(text)) => str::from_utf8(&ctx[text]).ok(),
        _ => None,
    })
}

/// The instruction or plain intrinsic that the one of this name applies.
pub(super) fn plain(name: &str, predicate: &str) -> Option<Intrinsic> {
    let (name, is_predicated) = match name.strip_prefix("vp.") {
        Some(name) => (name, true),
        None => (name.strip_prefix("experimental.constrained.")?, false),
    };
    let intrinsic = match name {
        "fneg" => Intrinsic::Lanes(Code::Float(FloatOp::Neg), 1),
        "icmp" => {
            Intrinsic::Lanes(Code::Int(IntOp::Compare(IntPredicate::from_keyword(predicate)?)), 2)
        }
        "fcmp" | "fcmps" => Intrinsic::Lanes(
            Code::Float(FloatOp::Compare(FloatPredicate::from_keyword(predicate)?)),
            2,
        ),
        "roundtozero" => Intrinsic::find("trunc")?,
        "trunc" if !is_predicated => Intrinsic::find("trunc")?,
        _ if let Some(op) = BinaryOp::from_keyword(name) => Intrinsic::Lanes(binary(op), 2),
        _ if let Some(op) = CastOp::from_keyword(name) => Intrinsic::Cast(op),
        _ if name.starts_with("reduce.") => Intrinsic::find(&format!("vector.{name}"))?,
        _ => Intrinsic::find(name)?,
    };
    use Intrinsic::{Cast, Configured, Flagged, Lanes, Pair, Reduce};
    matches!(intrinsic, Lanes(..) | Flagged(..) | Configured(..) | Pair(..) | Reduce(_) | Cast(_))
        .then_some(intrinsic)
}

/// The plain operation of a call, and the arguments that are values.
fn unwrap(machine: &Machine<'_>, call: &Native<'_>) -> Run<(Intrinsic, Operands)> {
    let (module, inst) = (machine.module, call.inst.ok_or_else(malformed)?);
    let name = module.callee(inst).and_then(|id| str::from_utf8(module.name_of(id)).ok());
    let name = name.and_then(|name| name.strip_prefix("llvm.")).unwrap_or_default();
    let predicate = string_arguments(&module.ctx, inst).next().unwrap_or_default();
    let intrinsic = stems(name).find_map(|stem| plain(stem, predicate)).ok_or_else(malformed)?;
    let values = call.args.iter().filter(|arg| arg.shape.form != Form::Empty);
    Ok((intrinsic, values.cloned().collect()))
}

fn call_with(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    intrinsic: Intrinsic,
    args: &[Operand],
    result: Shape,
) -> Run<Regs> {
    let Native { inst, result_type, promises, .. } = *call;
    let mut inner = Native { world: call.world, inst, args, result_type, result, promises };
    intrinsic.try_call(machine, &mut inner)?.ok_or_else(malformed)
}

pub(super) fn constrained(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (intrinsic, args) = unwrap(machine, call)?;
    call_with(machine, call, intrinsic, &args, call.result)
}

/// `llvm.fptrunc.round`.
pub(super) fn truncate_rounded(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    call_with(machine, call, Intrinsic::Cast(CastOp::FpTrunc), &call.args[..1], call.result)
}

/// `llvm.convert.to.fp16`, whose `i16` holds a `half`.
pub(super) fn to_half(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    call_with(machine, call, Intrinsic::Cast(CastOp::FpTrunc), &call.args[..1], HALF)
}

pub(super) fn from_half(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    require(call.args[0].shape.single() == Some(Lane::int(16)))?;
    let half = Operand { shape: HALF, ..call.args[0].clone() };
    call_with(machine, call, Intrinsic::Cast(CastOp::FpExt), &[half], call.result)
}

/// A lane that is disabled, or may be, is poison. A reduction leaves it out.
pub(super) fn predicated(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (intrinsic, args) = unwrap(machine, call)?;
    let [args @ .., mask, length] = &args[..] else { return Err(malformed()) };
    if args.iter().any(|arg| arg.shape.form != Form::Scalar && arg.shape.lanes != mask.shape.lanes)
    {
        return Err(malformed());
    }
    let enabled = enabled_lanes(machine, mask, Some(length))?;
    let is_undefined = |lane: &Reg| lane.is_poison() || lane.varies();
    let doubt = |taint: Taint| if taint.is_none() { taint } else { taint | Taint::FRAGILE };
    let mut words = Regs::new();
    if let Intrinsic::Reduce(_) = intrinsic {
        let [start, vector] = args else { return Err(malformed()) };
        let mut terms: Operands = smallvec![start.clone()];
        for (index, lane) in enabled.iter().enumerate() {
            if is_undefined(lane) {
                return Err(Stop::unsupported("a reduction whose mask is poison or undef"));
            }
            terms.extend((lane.bits != 0).then(|| lane_of(machine, vector, index)));
        }
        words = call_with(machine, call, intrinsic, &terms, call.result)?;
        return Ok(words.iter().map(|word| word.tainted(doubt(taint_of(&enabled)))).collect());
    }
    let scalar = Shape::scalar(call.result.lane);
    let divides =
        matches!(intrinsic, Intrinsic::Lanes(Code::Int(IntOp::Div(_) | IntOp::Rem(_)), _));
    for (index, lane) in enabled.iter().enumerate() {
        if divides && is_undefined(lane) {
            return Err(Stop::unsupported("a division whose mask is poison or undef"));
        } else if divides {
            machine.choices.steered |= lane.taint();
        }
        let result = if is_undefined(lane) || lane.bits == 0 {
            smallvec![Reg::POISON; scalar.words as usize]
        } else {
            let scalars: Operands = args.iter().map(|arg| lane_of(machine, arg, index)).collect();
            call_with(machine, call, intrinsic, &scalars, scalar)?
        };
        words.extend(result.iter().map(|word| word.tainted(doubt(lane.taint()))));
    }
    Ok(words)
}
