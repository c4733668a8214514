//! `malloc` and its kin. They fail only for a size that no object can have.

use smallvec::smallvec;

use super::integer;
use crate::bits::sign_bit;
use crate::limits::Limit;
use crate::machine::{Machine, Native};
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs};
use crate::stop::{Run, Stop};

const ENOMEM: i64 = 12;
const EINVAL: i64 = 22;

impl Machine<'_> {
    fn allocate_heap(&mut self, size: u64, align: u64, fill: Fill) -> Run<Reg> {
        if !align.is_power_of_two() {
            return Err(Stop::unsupported("an allocation whose alignment is no power of two"));
        }
        self.touch_library_state()?;
        if size >= sign_bit(self.pointer_width()) {
            // An optimizer may remove an allocation, even one that must fail, and with it errno.
            self.doubt();
            return Ok(Reg::ZERO);
        }
        self.allocate(Origin::Heap, size, align.max(2 * self.pointer_size()), fill)
    }

    pub(super) fn free_heap(&mut self, pointer: Reg) -> Run<()> {
        self.require_pointer(pointer, "a free of poison or undef")?;
        if pointer.bits != 0 {
            let slot = self.check_free(pointer)?;
            self.memory.release(slot, self.pc);
        }
        Ok(())
    }
}

pub(super) fn malloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = machine.argument(call, 0)?;
    Ok(smallvec![machine.allocate_heap(size, 1, Fill::Undef)?])
}

/// With or without an alignment after the size.
pub(super) fn operator_new(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = machine.argument(call, 0)?;
    let align = if call.args.len() > 1 { machine.argument(call, 1)? } else { 1 };
    let pointer = machine.allocate_heap(size, align, Fill::Undef)?;
    if pointer.bits == 0 { Err(Stop::limit(Limit::Addresses)) } else { Ok(smallvec![pointer]) }
}

pub(super) fn calloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = machine.argument(call, 0)?.saturating_mul(machine.argument(call, 1)?);
    Ok(smallvec![machine.allocate_heap(size, 1, Fill::Zero)?])
}

pub(super) fn aligned_alloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (align, size) = (machine.argument(call, 0)?, machine.argument(call, 1)?);
    Ok(smallvec![machine.allocate_heap(size, align, Fill::Undef)?])
}

pub(super) fn posix_memalign(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (align, size) = (machine.argument(call, 1)?, machine.argument(call, 2)?);
    if !align.is_power_of_two() || align < machine.pointer_size() {
        return integer(call, EINVAL);
    }
    let pointer = machine.allocate_heap(size, align, Fill::Undef)?;
    if pointer.bits == 0 {
        return integer(call, ENOMEM);
    }
    machine.store_word(call.word(0), machine.pointer_size(), pointer)?;
    integer(call, 0)
}

pub(super) fn realloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (old, size) = (call.word(0), machine.argument(call, 1)?);
    machine.require_pointer(old, "a free of poison or undef")?;
    let old_slot = (old.bits != 0).then(|| machine.check_free(old)).transpose()?;
    if old_slot.is_some() && size == 0 {
        machine.free_heap(old)?;
        return Ok(smallvec![Reg::ZERO]);
    }
    let new = machine.allocate_heap(size, 1, Fill::Undef)?;
    if let Some(slot) = old_slot.filter(|_| new.bits != 0) {
        machine.copy_bytes(new, old, size.min(machine.memory.objects[slot as usize].size))?;
        machine.free_heap(old)?;
    }
    Ok(smallvec![new])
}

pub(super) fn free(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.free_heap(call.word(0)).map(|()| Regs::new())
}

/// Also `strndup`.
pub(super) fn strdup(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let most = machine.optional_argument(call, 1)?;
    let length = machine.read_string(call.word(0), most)?.len() as u64;
    let copy = machine.allocate_heap(length + 1, 1, Fill::Zero)?;
    machine.copy_bytes(copy, call.word(0), length)?;
    Ok(smallvec![copy])
}
