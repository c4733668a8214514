//! `malloc` and its kin.
//!
//! They fail for a size that no process can have, and where the run's [`Failures`] say so. An
//! optimizer may remove an allocation and assume that it succeeded, so wherever one can fail, the
//! run has the [choice](ChoiceKind::Allocation) to have it the other way. Whether that holds for a
//! `calloc` whose size overflows is in doubt: `allocsize` promises that many bytes or null.

use ir::{Location, ModRef};
use smallvec::smallvec;

use super::exceptions::raise_bad_alloc;
use super::string::read_string;
use super::{argument, integer, optional_argument, touch_library_state};
use crate::bits::sign_bit;
use crate::choice::ChoiceKind;
use crate::limits::Limit;
use crate::machine::Machine;
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Cause, Run, Stop};

const ENOMEM: i64 = 12;
const EINVAL: i64 = 22;

/// The bits of the addresses that Linux gives a 64-bit process.
const ADDRESS_BITS: u32 = 47;
/// The size of a huge allocation that is assumed to succeed. An access past it is undefined, which
/// leaves the target free.
const ASSUMED_SIZE: u64 = 1 << 12;

/// Which allocations of a run fail.
#[derive(Clone, Copy, Debug, Default)]
pub struct Failures {
    /// After this many, all do.
    pub after: Option<u32>,
    /// They leave errno alone, as their declarations may promise.
    pub keep_errno: bool,
}

/// Whether the library's function of this name allocates, which may fail.
pub fn may_fail_to_allocate(name: &[u8]) -> bool {
    const NAMES: &str = "malloc calloc realloc aligned_alloc memalign posix_memalign strdup strndup \
        _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _Znwm _Znam _Znwj _Znaj \
        _ZnwmSt11align_val_t _ZnamSt11align_val_t";
    NAMES.split(' ').any(|own| own.as_bytes() == name)
}

impl Machine<'_> {
    /// Holds until the reset.
    pub fn fail_allocations(&mut self, failures: Failures) {
        self.library.failures = failures;
    }
}

/// An allocation that cannot fail.
pub(super) fn allocate_heap(
    machine: &mut Machine<'_>,
    size: u64,
    align: u64,
    fill: Fill,
) -> Run<Reg> {
    if !align.is_power_of_two() {
        return Err(Stop::unsupported("an allocation whose alignment is no power of two"));
    }
    touch_library_state(machine)?;
    if size >= sign_bit(machine.pointer_width()) {
        return Err(Stop::limit(Limit::Addresses));
    }
    machine.allocate(Origin::Heap, size, align.max(2 * machine.pointer_size()), fill)
}

/// The size with which an allocation succeeds, if it does.
fn grant(machine: &mut Machine<'_>, size: u64) -> Run<Option<u64>> {
    let after = machine.library.failures.after;
    let is_absurd = size >= sign_bit(machine.pointer_width().min(ADDRESS_BITS + 1));
    if machine.library.first_edition || !is_absurd && after.is_none() {
        return Ok(Some(size));
    }
    let is_due = after.is_some_and(|after| machine.library.allocations >= after);
    if after.is_some() && !is_due {
        machine.stop_watching();
        machine.library.allocations += 1;
    }
    match (is_absurd || is_due, is_overruled(machine)) {
        (false, false) => Ok(Some(size)),
        (true, true) => Ok(Some(size.min(ASSUMED_SIZE))),
        _ => touch_library_state(machine).map(|()| None),
    }
}

fn is_overruled(machine: &mut Machine<'_>) -> bool {
    let (option, taint) = machine.choose(ChoiceKind::Allocation, Some(2));
    machine.choices.steered |= taint;
    option == 1
}

/// Null if it fails.
fn try_allocate(
    machine: &mut Machine<'_>,
    call: &Native<'_>,
    size: u64,
    align: u64,
    fill: Fill,
) -> Run<Reg> {
    if machine.library.first_edition && size >= sign_bit(machine.pointer_width()) {
        machine.choices.doubt();
        return touch_library_state(machine).map(|()| Reg::ZERO);
    }
    match grant(machine, size)? {
        Some(size) => allocate_heap(machine, size, align, fill),
        None => report_failure(machine, call).map(|()| Reg::ZERO),
    }
}

fn report_failure(machine: &mut Machine<'_>, call: &Native<'_>) -> Run<()> {
    if !machine.library.failures.keep_errno {
        // glibc sets it whatever is promised, and an optimizer may go by the promise.
        let promised = call.promises.memory.intersect(machine.promises().memory);
        if !promised.get(Location::Errno).contains(ModRef::WRITE) {
            machine.choices.doubt();
        }
        let slot = machine.errno_pointer().tag.payload();
        machine.materialize(slot)?;
        machine.memory.prepare_write(slot, 0, 4, machine.stack.pc);
        machine.memory.write_word(&machine.shadow, slot, 0, 4, Reg::signed(ENOMEM, 32));
    }
    Ok(())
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
    Ok(smallvec![try_allocate(machine, call, size, 1, Fill::Undef)?])
}

/// With or without an alignment after the size.
pub(super) fn operator_new(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = argument(machine, call, 0)?;
    let align = if call.args.len() > 1 { argument(machine, call, 1)? } else { 1 };
    let Some(size) = grant(machine, size)? else {
        raise_bad_alloc(machine)?;
        return Err(Stop::new(Cause::Unwind));
    };
    Ok(smallvec![allocate_heap(machine, size, align, Fill::Undef)?])
}

pub(super) fn calloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let size = u128::from(argument(machine, call, 0)?) * u128::from(argument(machine, call, 1)?);
    if size >> machine.pointer_width() != 0 && !machine.library.first_edition {
        touch_library_state(machine)?;
        // The call may still be removed, and errno with it. LLVM then takes it to have succeeded.
        if is_overruled(machine) {
            machine.choices.doubt();
        } else {
            report_failure(machine, call)?;
        }
        return Ok(smallvec![Reg::ZERO]);
    }
    let size = size.try_into().unwrap_or(u64::MAX);
    Ok(smallvec![try_allocate(machine, call, size, 1, Fill::Zero)?])
}

pub(super) fn aligned_alloc(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (align, size) = (argument(machine, call, 0)?, argument(machine, call, 1)?);
    Ok(smallvec![try_allocate(machine, call, size, align, Fill::Undef)?])
}

pub(super) fn posix_memalign(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let (align, size) = (argument(machine, call, 1)?, argument(machine, call, 2)?);
    if !align.is_power_of_two() || align < machine.pointer_size() {
        return integer(call, EINVAL);
    }
    let pointer = try_allocate(machine, call, size, align, Fill::Undef)?;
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
    let new = try_allocate(machine, call, size, 1, Fill::Undef)?;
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
    let copy = try_allocate(machine, call, length + 1, 1, Fill::Zero)?;
    if copy.bits != 0 {
        machine.copy_bytes(copy, call.word(0), length)?;
    }
    Ok(smallvec![copy])
}
