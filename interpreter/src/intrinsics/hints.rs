//! Intrinsics that speak to the optimizer.

use smallvec::smallvec;

use crate::bits::mask;
use crate::choice::ChoiceKind;
use crate::machine::{Machine, Operand, Operands};
use crate::memory::State;
use crate::object::Origin;
use crate::ops::{Arithmetic, IntOp};
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::types::Lane;
use crate::value::Taint;

const BROKEN: &str = "an assumption is false";

pub(super) fn assume(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    if machine.require_bits(call.word(0), "an assumption is poison or undef")? == 0 {
        return Err(Stop::undefined(BROKEN));
    }
    for (tag, values) in call.inst.into_iter().flat_map(ir::Inst::bundles) {
        let tag: &[u8] = &machine.module.ctx[tag];
        if tag != b"ignore" {
            let mut operands = Operands::new();
            machine.fetch(values, &mut operands)?;
            assume_bundle(machine, tag, &mut operands)?;
        }
    }
    Ok(Regs::new())
}

fn assume_bundle(machine: &mut Machine<'_>, tag: &[u8], operands: &mut [Operand]) -> Run<()> {
    let all_single = operands.iter().all(|operand| operand.shape.single().is_some());
    match (tag, operands) {
        (b"noundef", [value]) => machine.require_all_defined(value),
        (b"nonnull", [pointer]) if all_single => {
            machine.poison_if_null(pointer)?;
            machine.require_defined(pointer.words[0], BROKEN)
        }
        (b"align", [pointer, align, offset @ ..]) if all_single => {
            let align = machine.require_size(&align.words)?;
            if let [offset] = offset {
                let bits = machine.require_bits(offset.words[0], BROKEN)?;
                let lane = Lane::int(pointer.width());
                let offset = Reg::signed(crate::bits::signed(bits, offset.width()), lane.width);
                pointer.words = machine.apply_int(
                    IntOp::Wrapping(Arithmetic::Sub),
                    lane,
                    lane,
                    &[&pointer.words, &[offset]],
                )?;
            }
            if !align.is_power_of_two() && machine.require_bits(pointer.words[0], BROKEN)? != 0 {
                return Err(Stop::undefined(BROKEN));
            }
            machine.poison_if_misaligned(pointer, align)?;
            machine.require_defined(pointer.words[0], BROKEN)
        }
        (b"dereferenceable" | b"dereferenceable_or_null", [pointer, size]) if all_single => {
            let size = machine.require_size(&size.words)?;
            machine.require_dereferenceable(pointer.words[0], size, tag != b"dereferenceable")
        }
        (b"separate_storage", [left, right]) if all_single => {
            let [left, right] =
                [left, right].map(|side| machine.memory.slot_of(machine.provenance(side.words[0])));
            if left.is_some() && left == right { Err(Stop::undefined(BROKEN)) } else { Ok(()) }
        }
        (b"cold", _) => Ok(()),
        _ => Err(Stop::unsupported(format!("the assume bundle \"{}\"", tag.escape_ascii()))),
    }
}

/// True for a manifest constant. Anything else may become one, or not.
pub(super) fn is_constant(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let constant = call.inst.and_then(|inst| inst.args()[0].as_const());
    if constant.is_some()
        && !call.args[0].words.iter().any(|word| word.is_address() || !word.taint().is_none())
    {
        return Ok(smallvec![Reg::plain(1)]);
    }
    either_way(machine, call)
}

pub(super) fn either_way(machine: &mut Machine<'_>, _: &mut Native<'_>) -> Run<Regs> {
    let (option, taint) = machine.choose(ChoiceKind::Unspecified, Some(2));
    Ok(smallvec![Reg::plain(option).tainted(taint)])
}

/// "Unknown" is always a right answer, and so is any bound on the true size.
pub(super) fn object_size(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (width, is_maximum) = (call.result.lane.width, call.word(1).bits == 0);
    let unknown = Reg::plain(if is_maximum { mask(width) } else { 0 });
    let pointer = call.word(0);
    let size =
        bytes_left(machine, pointer).filter(|&size| size < mask(width) && matches!(width, 32 | 64));
    let Some(size) = size else { return Ok(smallvec![unknown.tainted(Taint::OPEN)]) };
    let (option, taint) = machine.choose(ChoiceKind::Unspecified, Some(2));
    let bound = Reg { bits: size, tag: Tag::bound(is_maximum, width) };
    Ok(smallvec![if option == 0 { unknown } else { bound }.tainted(taint | pointer.taint())])
}

/// The bytes from the pointer to the end of its object, where that is certain.
fn bytes_left(machine: &Machine<'_>, pointer: Reg) -> Option<u64> {
    let object = &machine.memory.objects[machine.memory.slot_of(pointer.tag)? as usize];
    let is_certain = match object.origin {
        Origin::Variable(id) => {
            let variable = &machine.module.variables[id];
            let linkage = variable.symbol.linkage;
            variable.init.is_some() && (linkage.is_local() || linkage == ir::Linkage::External)
        }
        origin => matches!(origin, Origin::Stack | Origin::Heap | Origin::Buffer(_)),
    };
    let is_live = matches!(object.state, State::Live | State::Pending);
    (is_certain && is_live && object.spans(pointer.bits))
        .then(|| object.base + object.size - pointer.bits)
}

/// What follows a guard that fails is the runtime's business.
pub(super) fn guard(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let condition = call.word(0);
    if condition.kind() != Kind::Plain || machine.require_bits(condition, "")? == 0 {
        return Err(Stop::unsupported("deoptimization"));
    }
    Ok(Regs::new())
}

/// A result that only means something to another intrinsic.
pub(super) fn opaque(_: &mut Machine<'_>, _: &mut Native<'_>) -> Run<Regs> {
    Ok(smallvec![Reg::ZERO.tainted(Taint::OPEN)])
}

pub(super) fn invariant_start(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.audit_invariant_start(call.word(1), call.word(0).bits);
    opaque(machine, call)
}

pub(super) fn side_effect(machine: &mut Machine<'_>, _: &mut Native<'_>) -> Run<Regs> {
    machine.fuel.note_synchronization();
    Ok(Regs::new())
}
