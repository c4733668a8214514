//! Checked access to memory: bounds, lifetime, alignment, constness, and the promises in force.

use ir::{ModRef, TypeId};

use crate::machine::{Machine, Operand};
use crate::memory::{Fill, State};
use crate::object::Origin;
use crate::promises::Reading;
use crate::reg::{Kind, Reg, Regs, Tag, one};
use crate::stop::{BadAccess, Cause, Run, Stop, Undefined};
use crate::types::{Lane, LaneKind};
use crate::value::Value;
use crate::world::{Volatile, World};

const UNDEFINED_POINTER: &str = "an access through a pointer that is poison or undef";

/// Bytes that may be accessed.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub slot: u32,
    pub at: usize,
    /// Whether a read gives poison, whatever they hold.
    pub poison: bool,
}

impl Machine<'_> {
    pub(crate) fn allocate(
        &mut self,
        origin: Origin,
        size: u64,
        align: u64,
        fill: Fill,
    ) -> Run<Reg> {
        let pointer = self.memory.allocate(origin, size, align, fill, self.stack.pc)?;
        self.fuel.charge_bytes(size)?;
        Ok(pointer)
    }

    #[cold]
    pub(crate) fn bad_access(
        &self,
        rule: &'static str,
        slot: u32,
        offset: i64,
        size: u64,
    ) -> Box<Stop> {
        let access = Some(BadAccess { offset, size, object: self.info(slot) });
        Stop::new(Cause::Undefined(Undefined { rule, access, promise: None }))
    }

    /// The object and offset of `size` bytes that exist, whatever may be done with them.
    pub(crate) fn find_bytes(&mut self, pointer: Reg, size: u64) -> Run<(u32, u64)> {
        self.require_pointer(pointer, UNDEFINED_POINTER)?;
        let Some(slot) = self.memory.slot_of(self.provenance(pointer)) else {
            return self.find_outside(pointer, size);
        };
        let object = &self.memory.objects[slot as usize];
        if object.predates(pointer.bits) {
            return Err(Stop::undefined("an access to an object after its lifetime"));
        }
        let offset = pointer.bits.wrapping_sub(object.base);
        let fault = |rule| {
            Err(self.bad_access(
                rule,
                slot,
                crate::bits::signed(offset, self.memory.pointer_width),
                size,
            ))
        };
        if object.state == State::Dead {
            return fault("an access to an object after its lifetime");
        } else if offset.checked_add(size).is_none_or(|end| end > object.size) {
            if self.may_be_larger(object) {
                return Err(Stop::unsupported("an access to a declared variable of unknown size"));
            }
            return fault("an access out of bounds");
        }
        if pointer.kind() == Kind::Linear {
            self.choices.doubt();
        }
        Ok((slot, offset))
    }

    /// Checks an access, but records nothing about it.
    pub(crate) fn check_access(
        &mut self,
        pointer: Reg,
        size: u64,
        align: u64,
        access: ModRef,
    ) -> Run<Reach> {
        let (slot, offset) = self.find_bytes(pointer, size)?;
        self.materialize(slot)?;
        let object = &self.memory.objects[slot as usize];
        let fault = |rule| Err(self.bad_access(rule, slot, offset as i64, size));
        let (reach, dormant) =
            (Reach { slot, at: offset as usize, poison: false }, object.state == State::Dormant);
        if pointer.bits & (align - 1) != 0 {
            return fault("a misaligned access");
        } else if object.barred {
            return fault("a tail call accesses its caller's stack");
        } else if access.contains(ModRef::WRITE) && object.constant {
            return fault("a write to a constant");
        } else if access.contains(ModRef::WRITE) && dormant {
            return fault("a write to a stack object outside its lifetime");
        }
        let (pass, floor) = match access {
            ModRef::READ => (object.read_pass, self.memory.floors.read),
            _ => (object.write_pass, self.memory.floors.write),
        };
        let unrestricted = pointer.kind() == Kind::Pointer && pass >= floor;
        if align > object.align && !object.fixed {
            self.choices.doubt();
        }
        if unrestricted || size == 0 {
            return Ok(reach);
        }
        let reading =
            self.check_promises(slot, self.provenance(pointer), offset..offset + size, access)?;
        if reading == Reading::Doubtful {
            self.choices.doubt();
        }
        Ok(Reach { poison: dormant || reading == Reading::Poison, ..reach })
    }

    /// The bytes of an access that no promise and no state of its object has a say in.
    #[inline(always)]
    pub(crate) fn admitted(
        &self,
        pointer: Reg,
        size: u64,
        align: u64,
        access: ModRef,
    ) -> Option<Reach> {
        let slot = pointer.tag.slot_or_beyond();
        let object = self.memory.objects.get(slot).filter(|_| self.takes_shortcuts())?;
        let at = pointer.bits.wrapping_sub(object.base);
        let passes = match access {
            ModRef::READ => object.read_pass >= self.memory.floors.read,
            _ => object.write_pass >= self.memory.floors.write,
        };
        let fits = at.checked_add(size).is_some_and(|end| end <= object.data.len() as u64);
        (passes && fits && (pointer.bits | object.base) & (align - 1) == 0).then_some(Reach {
            slot: slot as u32,
            at: at as usize,
            poison: false,
        })
    }

    /// Checks a read or a write that the caller then makes.
    #[inline]
    pub(crate) fn reach(
        &mut self,
        pointer: Reg,
        size: u64,
        align: u64,
        access: ModRef,
    ) -> Run<Reach> {
        let Some(reach) = self.admitted(pointer, size, align, access) else {
            return self.reach_with_care(pointer, size, align, access);
        };
        if access.contains(ModRef::WRITE) {
            self.memory.objects[reach.slot as usize].written_at = self.stack.pc;
        }
        Ok(reach)
    }

    #[inline(never)]
    fn reach_with_care(
        &mut self,
        pointer: Reg,
        size: u64,
        align: u64,
        access: ModRef,
    ) -> Run<Reach> {
        let reach = self.check_access(pointer, size, align, access)?;
        if size > 0 && !self.memory.params.active.is_empty() {
            let at = reach.at as u64;
            self.record_use(reach.slot, self.provenance(pointer), at..at + size, access);
        }
        if self.audit.is_some() {
            self.audit_access(reach.slot, reach.at as u64, size, access);
        }
        if access.contains(ModRef::WRITE) {
            self.memory.prepare_write(reach.slot, reach.at, size as usize, self.stack.pc);
        }
        Ok(reach)
    }

    pub(crate) fn load_value(&mut self, pointer: Reg, ty: TypeId, align: u64) -> Run<Regs> {
        let (shape, size) = (self.types.shape(ty)?, self.types.footprint(ty)?.store_size);
        if size == 0 {
            return self.require_pointer(pointer, UNDEFINED_POINTER).map(|()| Regs::new());
        }
        let reach = self.reach(pointer, size, align, ModRef::READ)?;
        self.fuel.charge_bytes(size)?;
        if let Some(Lane { kind: LaneKind::Int | LaneKind::Float(_), width }) = shape.single()
            && width.is_multiple_of(8)
            && !reach.poison
        {
            return Ok(one(self.memory.read_word(
                &mut self.shadow,
                reach.slot,
                reach.at,
                size as usize,
            )));
        }
        let mut words = Regs::new();
        match reach.poison {
            true => words.resize(shape.words as usize, Reg::POISON),
            false => self.read_value(reach.slot, reach.at, ty, &mut words)?,
        }
        Ok(words)
    }

    pub(crate) fn store_value(&mut self, pointer: Reg, value: &Operand, align: u64) -> Run<()> {
        let size = self.types.footprint(value.ty)?.store_size;
        if size == 0 {
            return self.require_pointer(pointer, UNDEFINED_POINTER);
        }
        let reach = self.reach(pointer, size, align, ModRef::WRITE)?;
        if value.shape.single().is_some_and(|lane| lane.width.is_multiple_of(8)) {
            self.memory.write_word(
                &self.shadow,
                reach.slot,
                reach.at,
                size as usize,
                value.words[0],
            );
            return Ok(());
        } else if value.shape.lanes == 0 {
            self.memory.fill(reach.slot, reach.at, size as usize, 0, Tag::UNDEF_BYTE);
        }
        self.write_value(reach.slot, reach.at, value.ty, &value.words)
    }

    /// Loads 1 to 8 bytes at any alignment.
    pub(crate) fn load_word(&mut self, pointer: Reg, size: u64) -> Run<Reg> {
        let Reach { slot, at, poison } = self.reach(pointer, size, 1, ModRef::READ)?;
        Ok(if poison {
            Reg::POISON
        } else {
            self.memory.read_word(&mut self.shadow, slot, at, size as usize)
        })
    }

    pub(crate) fn load_pointer(&mut self, pointer: Reg) -> Run<Reg> {
        let word = self.load_word(pointer, self.pointer_size())?;
        Ok(self.pointer_from_memory(word))
    }

    pub(crate) fn store_word(&mut self, pointer: Reg, size: u64, word: Reg) -> Run<()> {
        let Reach { slot, at, .. } = self.reach(pointer, size, 1, ModRef::WRITE)?;
        self.memory.write_word(&self.shadow, slot, at, size as usize, word);
        Ok(())
    }

    pub(crate) fn store_bytes(&mut self, pointer: Reg, bytes: &[u8], tag: Tag) -> Run<()> {
        let Reach { slot, at, .. } = self.reach(pointer, bytes.len() as u64, 1, ModRef::WRITE)?;
        let object = &mut self.memory.objects[slot as usize];
        object.data[at..at + bytes.len()].copy_from_slice(bytes);
        object.set_tags(at, bytes.len(), tag);
        self.fuel.charge_bytes(bytes.len() as u64)
    }

    pub(crate) fn pointer_size(&self) -> u64 {
        u64::from(self.memory.pointer_width / 8)
    }

    /// `memmove`.
    pub(crate) fn copy_bytes(&mut self, to: Reg, from: Reg, size: u64) -> Run<()> {
        if size == 0 {
            return Ok(());
        }
        let source = self.reach(from, size, 1, ModRef::READ)?;
        let target = self.reach(to, size, 1, ModRef::WRITE)?;
        match source.poison {
            true => self.memory.fill(target.slot, target.at, size as usize, 0, Tag::POISON),
            false => {
                self.memory.copy((target.slot, target.at), (source.slot, source.at), size as usize)
            }
        }
        self.fuel.charge_bytes(size)
    }

    /// `memset` with a word of 8 bits.
    pub(crate) fn fill_bytes(&mut self, to: Reg, byte: Reg, size: u64) -> Run<()> {
        if size == 0 {
            return Ok(());
        }
        let Reach { slot, at, .. } = self.reach(to, size, 1, ModRef::WRITE)?;
        let byte = self.strip(byte);
        self.memory.write_word(&self.shadow, slot, at, 1, byte);
        let (bits, tag) = self.memory.objects[slot as usize].byte(at);
        self.memory.fill(slot, at, size as usize, bits, tag);
        self.fuel.charge_bytes(size)
    }

    /// The slot of the heap object or buffer that a pointer which is not null may free.
    pub(crate) fn check_free(&mut self, pointer: Reg) -> Run<u32> {
        let (slot, offset) = self.find_bytes(pointer, 0).map_err(|mut stop| {
            if let Cause::Undefined(undefined) = &mut stop.cause {
                undefined.rule = "a free of what is no live allocation";
            }
            stop
        })?;
        let object = &self.memory.objects[slot as usize];
        if object.origin == Origin::Outside {
            return Err(Stop::unsupported("a free of an integer address"));
        }
        if offset != 0 || !matches!(object.origin, Origin::Heap | Origin::Buffer(_)) {
            return Err(self.bad_access(
                "a free of what is no live allocation",
                slot,
                offset as i64,
                0,
            ));
        }
        let size = object.size;
        self.check_may_free(slot, self.provenance(pointer))?;
        self.check_access(pointer, size, 1, ModRef::WRITE)?;
        Ok(slot)
    }

    pub(crate) fn report_volatile(
        &mut self,
        world: &mut dyn World,
        access: ModRef,
        pointer: Reg,
        size: u64,
        value: Value,
    ) {
        self.note_volatile(pointer);
        self.stop_watching();
        let (place, pointer) = (self.place(), self.export(pointer, self.memory.pointer_width));
        world.volatile(self, &Volatile { place, access, pointer, size, value });
    }
}
