//! Calls of the math library, and what they do to errno.

use ir::{Location, ModRef};

use crate::choice::ChoiceKind;
use crate::machine::{Machine, Operand};
use crate::math::{self, ERANGE, Format, Libm, MinMax};
use crate::ops::{Code, FloatOp, to_u128};
use crate::reg::{Reg, Regs, taint_of};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::types::Lane;
use crate::value::Taint;

fn bits(words: &[Reg]) -> u128 {
    to_u128(&[words[0].bits, words.get(1).map_or(0, |word| word.bits)])
}

fn format(call: &Native<'_>) -> Format {
    call.args[0].shape.lane.format().expect("the signature has a float first")
}

/// An operation that never sets errno.
pub(super) fn without_errno(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    op: FloatOp,
) -> Run<Regs> {
    machine.map_lanes(Code::Float(op), call.flags(), call.args, call.result.lane)
}

pub(super) fn call(machine: &mut Machine<'_>, call: &mut Native<'_>, function: Libm) -> Run<Regs> {
    let op = match function.name() {
        "fabs" => FloatOp::Abs,
        "copysign" => FloatOp::CopySign,
        "fmin" => FloatOp::MinMax(MinMax::MinNum),
        "fmax" => FloatOp::MinMax(MinMax::MaxNum),
        "ceil" | "floor" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" => {
            FloatOp::Libm(function)
        }
        _ => {
            let words = without_errno(machine, call, FloatOp::Libm(function))?;
            // Whether the library sees a subnormal or a zero decides errno too.
            let is_subnormal = |arg: &Operand| {
                arg.shape.lane.format().is_some_and(|format| format.is_subnormal(bits(&arg.words)))
            };
            if call.args.iter().any(is_subnormal)
                && machine.place().is_some_and(|place| machine.has_denormal_mode(place.function))
            {
                return Err(Stop::unsupported(
                    "a subnormal argument of a libm function under a denormal mode",
                ));
            }
            report_error(machine, call, call.args, function, &words)?;
            return Ok(words);
        }
    };
    without_errno(machine, call, op)
}

fn report_error(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    args: &[Operand],
    function: Libm,
    result: &[Reg],
) -> Run<()> {
    let (format, result) = (format(call), bits(result));
    // An error shows in the result, so an ordinary one saves computing it again.
    let is_ordinary =
        format.is_finite(result) && !format.is_zero(result) && !format.is_subnormal(result);
    let errno = || {
        let args: smallvec::SmallVec<[u128; 3]> = args.iter().map(|arg| bits(&arg.words)).collect();
        function.call(format, &args).errno
    };
    report_math_error(machine, call, args, if is_ordinary { None } else { errno() })
}

/// Sets errno as a call with these arguments does.
fn report_math_error(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    args: &[Operand],
    mut errno: Option<i32>,
) -> Run<()> {
    let declared = call.promises.memory.get(Location::Errno).contains(ModRef::WRITE);
    let words = || args.iter().flat_map(|arg| &arg.words);
    let mut taint = args.iter().fold(Taint::NONE, |taint, arg| taint | taint_of(&arg.words));
    if words().any(|word| word.is_poison() || word.varies()) {
        // A function that may report errors branches on its arguments. One that is declared
        // not to may still set errno, for some value that they stand for.
        if declared {
            machine.choices.doubt();
        }
        (errno, taint) = (None, taint | Taint::OPEN);
    }
    if words().any(|word| word.is_address())
        || call.flags().intersects(ir::Flags::FAST) && errno.is_some()
    {
        taint |= Taint::OPEN;
    }
    let pointer = machine.errno_pointer();
    let slot = pointer.tag.payload();
    if declared && errno.is_some() {
        machine.reach(pointer, 4, 1, ModRef::WRITE)?;
    } else if errno.is_some() {
        let (sets, chosen) = machine.choose(ChoiceKind::Errno, Some(2));
        (errno, taint) = (errno.filter(|_| sets == 1), taint | chosen);
    }
    if declared && taint.contains(Taint::FRAGILE) {
        machine.choices.steered |= taint;
    }
    if errno.is_some() || !taint.is_none() {
        // Even where it stays as it was, it now depends on what the arguments did.
        machine.materialize(slot)?;
        let old = machine.memory.read_word(&mut machine.shadow, slot, 0, 4);
        let word = errno.map_or(old, |errno| Reg::signed(errno.into(), 32));
        machine.memory.prepare_write(slot, 0, 4, machine.stack.pc);
        machine.memory.write_word(&machine.shadow, slot, 0, 4, word.tainted(taint));
    }
    Ok(())
}

pub(super) fn ldexp(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let words = without_errno(machine, call, FloatOp::Ldexp(call.args[1].width()))?;
    let (format, x) = (format(call), bits(&call.args[0].words));
    let exponent = crate::bits::signed(call.word(1).bits, call.args[1].width());
    let result = math::ldexp(format, x, exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
    let in_range = |x| format.is_finite(x) && !format.is_zero(x);
    report_math_error(
        machine,
        call,
        call.args,
        (in_range(x) && !in_range(result)).then_some(ERANGE),
    )?;
    Ok(words)
}

/// Applies an operation to the first argument, and stores the result through another.
fn store_part(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    op: FloatOp,
    ty: ir::TypeId,
    pointer: usize,
) -> Run<Regs> {
    let shape = machine.types.shape(ty)?;
    let value = Operand { ty, shape, words: part(machine, call, op, shape.lane)? };
    machine.store_value(call.word(pointer), &value, 1)?;
    Ok(value.words)
}

fn part(machine: &mut Machine<'_>, call: &Native<'_>, op: FloatOp, output: Lane) -> Run<Regs> {
    machine.map_lanes(Code::Float(op), call.flags(), &call.args[..1], output)
}

fn named(name: &str) -> Libm {
    Libm::by_name(name).expect("it is in the table")
}

pub(super) fn frexp(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    store_part(machine, call, FloatOp::Exponent, ir::TypeId::I32, 1)?;
    part(machine, call, FloatOp::Significand, call.result.lane)
}

pub(super) fn modf(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    store_part(machine, call, FloatOp::Libm(named("trunc")), call.result_type, 1)?;
    part(machine, call, FloatOp::Fraction, call.result.lane)
}

pub(super) fn sincos(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    store_part(machine, call, FloatOp::Libm(named("sin")), call.args[0].ty, 1)?;
    let cosine = store_part(machine, call, FloatOp::Libm(named("cos")), call.args[0].ty, 2)?;
    report_error(machine, call, &call.args[..1], named("cos"), &cosine)?;
    Ok(Regs::new())
}
