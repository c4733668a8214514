//! The Itanium C++ ABI's exceptions, for classes with single inheritance.

use std::hash::BuildHasher;

use ir::{GlobalId, TypeId};
use smallvec::smallvec;

use super::heap::free_heap;
use super::program::call_back;
use crate::machine::Machine;
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs};
use crate::stack::Native;
use crate::stop::{Cause, Run, Stop};

#[derive(Default)]
pub(crate) struct Exceptions {
    /// What the next landing pad gets.
    pub in_flight: Reg,
    pub selector: Reg,
    /// The name of the type of the world's exceptions; empty if only `catch ptr null` matches them.
    pub foreign_type: Box<[u8]>,
    /// Those that the module threw and that still exist. Any other is the library's or the world's.
    thrown: Vec<Thrown>,
    /// Those that are being handled, innermost last, and whether each was thrown again.
    caught: Vec<(Reg, bool)>,
}

#[derive(Clone, Copy)]
struct Thrown {
    object: u64,
    type_info: Reg,
    destructor: Reg,
}

impl Exceptions {
    fn find(&self, object: Reg) -> Option<Thrown> {
        self.thrown.iter().rfind(|thrown| thrown.object == object.bits).copied()
    }
}

/// Starts an exception of the world's.
pub(crate) fn raise_foreign_exception(machine: &mut Machine<'_>) -> Run<()> {
    machine.library.exceptions.in_flight =
        machine.allocate(Origin::Library("exception"), 32, 16, Fill::Zero)?;
    Ok(())
}

const BAD_ALLOC: Origin = Origin::Library("std::bad_alloc");

/// Starts the exception of an `operator new` that fails.
pub(super) fn raise_bad_alloc(machine: &mut Machine<'_>) -> Run<()> {
    machine.stop_watching();
    machine.library.exceptions.in_flight = machine.allocate(BAD_ALLOC, 8, 16, Fill::Zero)?;
    Ok(())
}

fn name_behind<'m>(machine: &Machine<'m>, pointer: Reg) -> &'m [u8] {
    match machine
        .memory
        .slot_of(pointer.tag)
        .map(|slot| machine.memory.objects[slot as usize].origin)
    {
        Some(Origin::Variable(id)) => machine.module.name_of(GlobalId::Variable(id)),
        _ => &[],
    }
}

/// The selector for a type. It follows from the name, so a source and its target agree on it.
pub(crate) fn type_id(machine: &Machine<'_>, type_info: Reg) -> Reg {
    Reg::plain(
        rustc_hash::FxBuildHasher.hash_one(name_behind(machine, type_info)) % 0x7fff_fffe + 1,
    )
}

/// Whether a clause for the type matches the exception in flight.
pub(crate) fn catches(machine: &mut Machine<'_>, wanted: Reg) -> Run<bool> {
    let exceptions = &machine.library.exceptions;
    let Some(thrown) = exceptions.find(exceptions.in_flight).filter(|_| wanted.bits != 0) else {
        let slot = machine.memory.slot_of(exceptions.in_flight.tag);
        let types: &[&[u8]] = match slot.map(|slot| machine.memory.objects[slot as usize].origin) {
            Some(BAD_ALLOC) => &[b"_ZTISt9bad_alloc", b"_ZTISt9exception"],
            _ => &[&exceptions.foreign_type],
        };
        let name = name_behind(machine, wanted);
        return Ok(wanted.bits == 0 || !name.is_empty() && types.contains(&name));
    };
    let mut type_info = thrown.type_info;
    while type_info.bits != wanted.bits {
        let slot = machine
            .memory
            .slot_of(type_info.tag)
            .filter(|&slot| machine.memory.objects[slot as usize].constant);
        let words = slot
            .map_or(0, |slot| machine.memory.objects[slot as usize].size / machine.pointer_size());
        // A fundamental type's is named by one letter, and a class without bases has two words.
        match words {
            _ if name_behind(machine, type_info).len() == "_ZTIi".len() => return Ok(false),
            _ if name_behind(machine, type_info) == b"_ZTISt9exception" => return Ok(false),
            2 => return Ok(false),
            3 => type_info = machine.load_pointer(type_info.offset(2 * machine.pointer_size()))?,
            _ => return Err(Stop::unsupported("catching an exception of this type")),
        }
        machine.fuel.charge(1)?;
    }
    Ok(true)
}

pub(super) fn throw(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.stop_watching();
    let exceptions = &mut machine.library.exceptions;
    exceptions.thrown.push(Thrown {
        object: call.word(0).bits,
        type_info: call.word(1),
        destructor: call.word(2),
    });
    exceptions.in_flight = call.word(0);
    call.args.iter().for_each(|arg| machine.memory.params.keep(arg.words[0].tag));
    Err(Stop::new(Cause::Unwind))
}

pub(super) fn rethrow(machine: &mut Machine<'_>, _: &mut Native<'_>) -> Run<Regs> {
    let exceptions = &mut machine.library.exceptions;
    let (object, again) = exceptions.caught.last_mut().ok_or_else(|| Stop::new(Cause::Abort))?;
    (exceptions.in_flight, *again) = (*object, true);
    Err(Stop::new(Cause::Unwind))
}

pub(super) fn begin_catch(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let object = call.word(0);
    machine.stop_watching();
    machine.memory.params.keep(object.tag);
    machine.memory.check_room(32 * machine.library.exceptions.caught.len() as u64)?;
    machine.library.exceptions.caught.push((object, false));
    let thrown = machine.library.exceptions.find(object);
    let is_pointer =
        thrown.is_some_and(|thrown| name_behind(machine, thrown.type_info).starts_with(b"_ZTIP"));
    Ok(smallvec![if is_pointer { machine.load_pointer(object)? } else { object }])
}

pub(super) fn end_catch(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let exceptions = &mut machine.library.exceptions;
    if let Some((object, false)) = exceptions.caught.pop()
        && !exceptions.caught.iter().any(|outer| outer.0 == object)
        && let Some(thrown) = exceptions.find(object)
    {
        exceptions.thrown.retain(|other| other.object != object.bits);
        if thrown.destructor.bits != 0 {
            call_back(machine, call.world, thrown.destructor, &[object], TypeId::VOID)?;
        }
        free_heap(machine, object)?;
    }
    Ok(Regs::new())
}
