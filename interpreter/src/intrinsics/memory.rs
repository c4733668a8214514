//! Intrinsics that act on memory and on the stack.

use ir::ModRef;
use smallvec::smallvec;

use crate::machine::Machine;
use crate::memory::{Fill, State};
use crate::object::Origin;
use crate::ops::{Arithmetic, Code, IntOp, Sign};
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::stack::{Native, NativeFn};
use crate::stop::{Run, Stop};
use crate::types::Lane;

/// The length of a memory operation, which is its third argument.
pub(crate) fn length(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<u64> {
    let size = machine.require_size(&call.args[2].words)?;
    if let Some(place) = machine.place() {
        call.world.memop(place, size);
    }
    Ok(size)
}

/// Reports the accesses of an intrinsic whose last argument says that they are volatile.
fn report(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    size: u64,
    accesses: &[(usize, ModRef)],
) -> Run<Regs> {
    if size > 0
        && call.args[3..].last().is_some_and(|flag| flag.width() == 1 && flag.words[0].bits != 0)
    {
        for &(index, access) in accesses {
            let pointer = call.word(index);
            machine.report_volatile(call.world, access, pointer, size, crate::Value::new());
        }
    }
    Ok(Regs::new())
}

pub(crate) fn copy(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = length(machine, call)?;
    machine.copy_bytes(call.word(0), call.word(1), size)?;
    report(machine, call, size, &[(1, ModRef::READ), (0, ModRef::WRITE)])
}

/// The two stretches must be the same or not overlap.
pub(crate) fn copy_disjoint(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let words = copy(machine, call)?;
    // Both are in bounds, so they can only be near if they are in one object.
    let distance = call.word(0).bits.abs_diff(call.word(1).bits);
    if distance != 0 && distance < call.word(2).bits {
        return Err(Stop::undefined("memcpy between overlapping bytes"));
    }
    Ok(words)
}

pub(crate) fn fill(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = length(machine, call)?;
    let (value, mut byte) = (&call.args[1], call.word(1));
    if value.width() != 8 {
        byte = machine.apply_int(
            IntOp::Resize(Sign::Unsigned),
            value.shape.lane,
            Lane::int(8),
            &[value.lane(0)],
        )?[0];
    }
    machine.fill_bytes(call.word(0), byte, size)?;
    report(machine, call, size, &[(0, ModRef::WRITE)])
}

/// An element-wise atomic `memcpy`, `memmove` or `memset`, which on one thread is the plain one.
pub(super) fn by_elements(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    plain: NativeFn,
) -> Run<Regs> {
    if !machine.require_size(&call.args[2].words)?.is_multiple_of(call.word(3).bits) {
        return Err(Stop::undefined("a length that is no multiple of the element size"));
    }
    plain(machine, call)
}

pub(super) fn fill_with_pattern(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (count, pattern) = (machine.require_size(&call.args[2].words)?, &call.args[1]);
    let size = machine.types.footprint(pattern.ty)?.alloc_size;
    for index in 0..count {
        machine.fuel.charge(1)?;
        machine.store_value(call.word(0).offset(index * size), pattern, 1)?;
    }
    report(machine, call, count * size, &[(0, ModRef::WRITE)])
}

pub(super) fn mark_lifetime(
    machine: &mut Machine<'_>,
    call: &mut Native<'_>,
    ends: bool,
) -> Run<Regs> {
    let Some(&pointer) = call.args.last().and_then(|arg| arg.words.first()) else {
        return Ok(Regs::new());
    };
    if pointer.is_poison() || pointer.varies() {
        return Ok(Regs::new());
    }
    machine.choices.steered |= pointer.taint();
    let slot = machine.memory.slot_of(pointer.tag).filter(|&slot| {
        let object = &machine.memory.objects[slot as usize];
        object.origin == Origin::Stack && object.base == pointer.bits && object.state != State::Dead
    });
    let slot = slot.ok_or_else(|| Stop::unsupported("a lifetime marker on what is no alloca"))?;
    let size = machine.memory.objects[slot as usize].size;
    machine.memory.set_dormant(slot, ends, machine.stack.pc);
    if !ends {
        machine.memory.prepare_write(slot, 0, size as usize, machine.stack.pc);
        machine.memory.fill(slot, 0, size as usize, 0, Tag::UNDEF_BYTE);
        machine.fuel.charge_bytes(size)?;
    }
    Ok(Regs::new())
}

/// The saved state is an empty stack object: what lies above it came later.
pub(super) fn save_stack(machine: &mut Machine<'_>, _: &mut Native<'_>) -> Run<Regs> {
    Ok(smallvec![machine.allocate(Origin::Stack, 0, 1, Fill::Zero)?])
}

pub(super) fn restore_stack(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (mark, own) = (call.word(0), machine.stack.first_own_object());
    let found = machine.memory.stack[own..]
        .iter()
        .rposition(|&slot| machine.memory.pointer_to(slot) == mark);
    let found = found.ok_or_else(|| {
        Stop::unsupported("llvm.stackrestore to a state that this call did not save")
    })?;
    machine.memory.release_stack(own + found + 1, machine.stack.pc);
    Ok(Regs::new())
}

pub(super) fn mask_pointer(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let [pointers, masks] = call.args else { return Ok(Regs::new()) };
    if (pointers.width(), pointers.shape.lanes) != (masks.width(), masks.shape.lanes) {
        return Err(Stop::unsupported("llvm.ptrmask with a mask of another width"));
    }
    let mut words =
        machine.map_lanes(Code::Int(IntOp::And), call.flags(), call.args, call.result.lane)?;
    for (word, &pointer) in
        words.iter_mut().zip(&pointers.words).filter(|(word, _)| word.kind() == Kind::Plain)
    {
        *word = machine.based_on(*word, pointer);
    }
    Ok(words)
}

/// A table entry that is a truncated difference of addresses has lost its linear form, so the
/// result is open.
pub(super) fn load_relative(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (table, lane) = (call.word(0), Lane::int(machine.pointer_width()));
    let offset = machine
        .require_bits(call.word(1), "llvm.load.relative at an offset that is poison or undef")?;
    let entry = table.offset(crate::bits::signed(offset, call.args[1].width().min(64)) as u64);
    let entry = machine.load_word(entry, 4)?;
    let entry = machine.apply_int(IntOp::Resize(Sign::Signed), Lane::int(32), lane, &[&[entry]])?;
    let table = machine.strip(table);
    let sum: Reg =
        machine.apply_int(IntOp::Wrapping(Arithmetic::Add), lane, lane, &[&[table], &entry])?[0];
    Ok(smallvec![machine.pointer_from_integer(sum)])
}
