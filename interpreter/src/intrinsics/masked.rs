//! Loads and stores of some lanes of a vector. Each is a scalar access for every enabled lane, in order.

use ir::{AttrKind, Flags, TypeId};
use smallvec::smallvec;

use super::vector::{enabled_lanes, lane_of, malformed, require};
use crate::machine::{Machine, Operand};
use crate::ops::{Code, IntOp};
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Run, Stop};
use crate::types::{Form, LaneKind, Shape};

/// How an intrinsic's arguments say where the lanes lie, from its pointer or pointers on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Addressing {
    /// A mask. Older releases put the alignment before it.
    Masked,
    /// A mask, and the enabled lanes lie side by side.
    Packed,
    /// A mask and a length.
    Predicated,
    /// A stride in bytes, a mask and a length.
    Strided,
}

/// For each enabled lane of `lanes`: its index, its pointer, and the alignment that that must have.
/// `args` begin with the pointer, which is the call's argument with the index `position`.
fn places(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    (addressing, position, args): (Addressing, usize, &[Operand]),
    lanes: Shape,
) -> Run<Vec<(usize, Reg, u64)>> {
    let attribute = call.inst.and_then(ir::Inst::call).map(|call| call.attrs.param(position));
    let mut align = attribute.and_then(|attrs| machine.module.ctx.int_attr(attrs, AttrKind::Align));
    let mut stride = lanes.lane.size();
    let (pointers, mask, length) = match (addressing, args) {
        (Addressing::Masked | Addressing::Packed, [pointers, mask]) => (pointers, mask, None),
        (Addressing::Masked, [pointers, spelled_out, mask]) => {
            align = Some(spelled_out.words[0].bits);
            (pointers, mask, None)
        }
        (Addressing::Predicated, [pointers, mask, length]) => (pointers, mask, Some(length)),
        (Addressing::Strided, [pointers, bytes, mask, length]) if bytes.width() <= 64 => {
            let bits = machine.require_bits(bytes.words[0], "a stride that is poison or undef")?;
            stride = crate::bits::signed(bits, bytes.width()) as u64;
            (pointers, mask, Some(length))
        }
        _ => return Err(malformed()),
    };
    let enabled = enabled_lanes(machine, mask, length)?;
    let is_scalar = pointers.shape.form == Form::Scalar;
    require(
        pointers.shape.lane.kind == LaneKind::Pointer && enabled.len() == lanes.lanes as usize,
    )?;
    require(is_scalar || pointers.shape.lanes == lanes.lanes)?;
    if !lanes.lane.width.is_multiple_of(8) {
        return Err(Stop::unsupported("a masked access to lanes of part bytes"));
    }
    let mut places = Vec::new();
    for (lane, &enabled) in enabled.iter().enumerate() {
        if enabled.is_poison() || enabled.varies() {
            return Err(Stop::unsupported("a masked access whose mask is poison or undef"));
        } else if machine.require_bits(enabled, "")? != 0 {
            let rank = if addressing == Addressing::Packed { places.len() } else { lane };
            let offset = if is_scalar { stride.wrapping_mul(rank as u64) } else { 0 };
            let align = 1 << (align.unwrap_or(1).max(1) | offset).trailing_zeros();
            let mut pointer = pointers.lane(lane)[0].offset(offset);
            pointer.bits &= crate::bits::mask(pointers.width());
            places.push((lane, pointer, align));
        }
    }
    Ok(places)
}

/// The lanes that are disabled come from the last argument, or without one are poison.
pub(super) fn load(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    addressing: Addressing,
) -> Run<Regs> {
    let (args, mut words) = match (addressing, call.args) {
        (Addressing::Masked | Addressing::Packed, [args @ .., rest]) => (args, rest.words.clone()),
        _ => (call.args, smallvec![Reg::POISON; call.result.words as usize]),
    };
    require(call.result.form == Form::Vector && words.len() == call.result.words as usize)?;
    let element: TypeId = machine.module.ctx.scalar_type(call.result_type);
    for (lane, pointer, align) in places(machine, call, (addressing, 0, args), call.result)? {
        let loaded = machine.load_value(pointer, element, align)?;
        words[lane * loaded.len()..][..loaded.len()].copy_from_slice(&loaded);
    }
    Ok(words)
}

pub(super) fn store(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    addressing: Addressing,
) -> Run<Regs> {
    let (values, args) = (&call.args[0], &call.args[1..]);
    for (lane, pointer, align) in places(machine, call, (addressing, 1, args), values.shape)? {
        machine.store_value(pointer, &lane_of(machine, values, lane), align)?;
    }
    Ok(Regs::new())
}

/// Combines the second argument into what each enabled pointer points to.
pub(super) fn histogram(machine: &mut Machine<'_>, call: &mut Native<'_>, op: IntOp) -> Run<Regs> {
    let [pointers, step, mask] = call.args else { return Err(malformed()) };
    require(step.shape.form == Form::Scalar && step.shape.lane.kind == LaneKind::Int)?;
    let (args, lanes) =
        ([pointers.clone(), mask.clone()], Shape { lanes: mask.shape.lanes, ..step.shape });
    for (_, pointer, _) in places(machine, call, (Addressing::Masked, 0, &args), lanes)? {
        let old = Operand { words: machine.load_value(pointer, step.ty, 1)?, ..*step };
        let words =
            machine.map_lanes(Code::Int(op), Flags::empty(), &[old, step.clone()], lanes.lane)?;
        machine.store_value(pointer, &Operand { words, ..*step }, 1)?;
    }
    Ok(Regs::new())
}
