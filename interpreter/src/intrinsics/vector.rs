//! Intrinsics that work across the lanes of a vector.

use ir::AttrKind;

use crate::bits::mask;
use crate::machine::{Machine, Operand};
use crate::ops::{Code, Operation, from_u128};
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::types::Form;

/// Folds every lane of the arguments from the left, so a start value comes first.
pub(super) fn reduce(machine: &mut Machine<'_>, call: &mut Native<'_>, code: Code) -> Run<Regs> {
    let lane = call.result.lane;
    let operation = Operation { code, flags: call.flags(), input: lane, output: lane };
    let mut lanes = call.args.iter().flat_map(|arg| arg.words.chunks(lane.words()));
    let first = lanes.next().unwrap_or_default().into();
    lanes.try_fold(first, |all: Regs, next| machine.apply(&operation, &[&all, next]))
}

pub(super) fn reverse(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    Ok(call.args[0].words.chunks(call.result.lane.words()).rev().flatten().copied().collect())
}

pub(super) fn steps(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let lane = call.result.lane;
    let numbers = (0..u64::from(call.result.lanes))
        .flat_map(|index| from_u128((index & mask(lane.width)).into(), lane));
    Ok(numbers.map(Reg::plain).collect())
}

/// The words of `count` that start at the lane which the last argument names.
fn stretch(call: &Native<'_>, count: usize) -> Run<std::ops::Range<usize>> {
    let first =
        (call.word(call.args.len() - 1).bits as usize).saturating_mul(call.result.lane.words());
    let end = first.checked_add(count).filter(|&end| end <= call.args[0].words.len());
    Ok(first..end.ok_or_else(|| Stop::unsupported("a subvector that lies outside its vector"))?)
}

pub(super) fn extract(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    Ok(call.args[0].words[stretch(call, call.result.words as usize)?].into())
}

pub(super) fn insert(_: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (mut words, part) = (call.args[0].words.clone(), &call.args[1].words);
    words[stretch(call, part.len())?].copy_from_slice(part);
    Ok(words)
}

/// The pointer for each lane of `values` that the mask enables, with the alignment it must have.
/// `pointer` is the index of the pointer argument; older releases follow it with the alignment.
fn enabled_lanes(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    pointer: usize,
    values: &Operand,
) -> Run<Vec<(usize, Reg, u64)>> {
    let (pointers, spelled_out) = (&call.args[pointer], call.args.len() == 4);
    let mask = &call.args[pointer + 1 + usize::from(spelled_out)];
    let consecutive = pointers.shape.form == Form::Scalar;
    let fits = |other: &Operand| other.words.len() == values.shape.lanes as usize;
    if !values.width().is_multiple_of(8) || !fits(mask) || !consecutive && !fits(pointers) {
        return Err(Stop::unsupported("a masked access of this type"));
    }
    let attribute = || {
        let attrs = call.inst?.call()?.attrs.param(pointer);
        machine.module.ctx.int_attr(attrs, AttrKind::Align)
    };
    let align = if spelled_out { Some(call.word(pointer + 1).bits) } else { attribute() }
        .unwrap_or(1)
        .max(1);
    let mut lanes = Vec::new();
    for (lane, &enabled) in mask.words.iter().enumerate() {
        if enabled.is_poison() || enabled.varies() {
            return Err(Stop::unsupported("a masked access whose mask is poison or undef"));
        } else if machine.require_bits(enabled, "")? != 0 {
            let offset = if consecutive { lane as u64 * values.shape.lane.size() } else { 0 };
            let align = 1 << (align | offset).trailing_zeros();
            lanes.push((lane, pointers.lane(lane)[0].offset(offset), align));
        }
    }
    Ok(lanes)
}

pub(super) fn masked_load(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let disabled = &call.args[call.args.len() - 1];
    let (mut words, element) =
        (disabled.words.clone(), machine.module.ctx.scalar_type(disabled.ty));
    for (lane, pointer, align) in enabled_lanes(machine, call, 0, disabled)? {
        let loaded = machine.load_value(pointer, element, align)?;
        words[lane * loaded.len()..][..loaded.len()].copy_from_slice(&loaded);
    }
    Ok(words)
}

pub(super) fn masked_store(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let values = &call.args[0];
    let ty = machine.module.ctx.scalar_type(values.ty);
    let shape = machine.types.shape(ty)?;
    for (lane, pointer, align) in enabled_lanes(machine, call, 1, values)? {
        machine.store_value(
            pointer,
            &Operand { ty, shape, words: values.lane(lane).into() },
            align,
        )?;
    }
    Ok(Regs::new())
}
