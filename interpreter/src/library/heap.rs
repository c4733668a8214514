//! `malloc` and its kin. They fail only for a size that no object can have.

use smallvec::smallvec;

use super::string::read_string;
use super::{argument, integer, optional_argument, touch_library_state};
use crate::bits::sign_bit;
use crate::limits::Limit;
use crate::machine::Machine;
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Run, Stop};

const ENOMEM: i64 = 12;
const EINVAL: i64 = 22;

fn allocate_heap(machine: &mut Machine<'_>, size: u64, align: u64, fill: Fill) -> Run<Reg> {
    if !align.is_power_of_two() {
        return Err(Stop::unsupported("an allocation whose alignment is no power of two"));
    }
    touch_library_state(machine)?;
    if size >= sign_bit(machine.pointer_width()) {
        // An optimizer may remove an allocation, even one that must fail, and with it errno.
        machine.choices.doubt();
        return Ok(Reg::ZERO);
    }
    machine.allocate(Origin::Heap, size, align.max(2 * machine.pointer_size()), fill)
}

pub(super) fn free_heap(machine: &mut Machine<'_>, pointer: Reg) -> Run<()> {
    machine.require_pointer(pointer, "a free of poison or undef")?;
    if pointer.bits != 0 {
        let slot = machine.check_free(pointer)?;
        machine.memory.release(slot, machine.stack.pc);
    }
    Ok(())
}

pub(super) fn malloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = argument(machine, call, 0)?;
    Ok(smallvec![allocate_heap(machine, size, 1, Fill::Undef)?])
}

/// With or without an alignment after the size.
pub(super) fn operator_new(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = argument(machine, call, 0)?;
    let align = if call.args.len() > 1 { argument(machine, call, 1)? } else { 1 };
    let pointer = allocate_heap(machine, size, align, Fill::Undef)?;
    if pointer.bits == 0 { Err(Stop::limit(Limit::Addresses)) } else { Ok(smallvec![pointer]) }
}

pub(super) fn calloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = argument(machine, call, 0)?.saturating_mul(argument(machine, call, 1)?);
    Ok(smallvec![allocate_heap(machine, size, 1, Fill::Zero)?])
}

pub(super) fn aligned_alloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (align, size) = (argument(machine, call, 0)?, argument(machine, call, 1)?);
    Ok(smallvec![allocate_heap(machine, size, align, Fill::Undef)?])
}

pub(super) fn posix_memalign(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (align, size) = (argument(machine, call, 1)?, argument(machine, call, 2)?);
    if !align.is_power_of_two() || align < machine.pointer_size() {
        return integer(call, EINVAL);
    }
    let pointer = allocate_heap(machine, size, align, Fill::Undef)?;
    if pointer.bits == 0 {
        return integer(call, ENOMEM);
    }
    machine.store_word(call.word(0), machine.pointer_size(), pointer)?;
    integer(call, 0)
}

pub(super) fn realloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (old, size) = (call.word(0), argument(machine, call, 1)?);
    machine.require_pointer(old, "a free of poison or undef")?;
    let old_slot = (old.bits != 0).then(|| machine.check_free(old)).transpose()?;
    if old_slot.is_some() && size == 0 {
        free_heap(machine, old)?;
        return Ok(smallvec![Reg::ZERO]);
    }
    let new = allocate_heap(machine, size, 1, Fill::Undef)?;
    if let Some(slot) = old_slot.filter(|_| new.bits != 0) {
        machine.copy_bytes(new, old, size.min(machine.memory.objects[slot as usize].size))?;
        free_heap(machine, old)?;
    }
    Ok(smallvec![new])
}

pub(super) fn free(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    free_heap(machine, call.word(0)).map(|()| Regs::new())
}

/// Also `strndup`.
pub(super) fn strdup(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let most = optional_argument(machine, call, 1)?;
    let length = read_string(machine, call.word(0), most)?.len() as u64;
    let copy = allocate_heap(machine, length + 1, 1, Fill::Zero)?;
    machine.copy_bytes(copy, call.word(0), length)?;
    Ok(smallvec![copy])
}
