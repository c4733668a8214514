//! Casts between pointers and integers, and the provenance that they expose.
//!
//! An `inttoptr` is based on every pointer that contributes to it. The linear form of an address
//! follows only one, and none through most arithmetic. So the object is found by its address, and
//! the result may be based on any parameter into it whose bits the program has seen.

use ir::{CastOp, Inst};

use super::{Memory, Param};
use crate::machine::{Machine, Operand};
use crate::reg::{Kind, Reg, Regs, Tag};
use crate::stop::Run;
use crate::value::Pointer;

/// The most that a cast instruction has made of a pointer to an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exposure {
    None,
    /// By `ptrtoaddr`.
    Address,
    /// By `ptrtoint`.
    Provenance,
}

impl Memory {
    /// Whether a `ptrtoint` of a word with this tag has nothing left to record.
    #[inline]
    pub fn is_exposed(&self, tag: Tag) -> bool {
        let is_known = tag.kind() != Kind::Param || self.params[tag.payload()].exposed;
        let object = self.slot_of(tag).map(|slot| &self.objects[slot as usize]);
        is_known && object.is_some_and(|object| object.exposure == Exposure::Provenance)
    }

    fn raise_exposure(&mut self, tag: Tag, exposure: Exposure) {
        let Some(slot) = self.slot_of(tag) else { return };
        let object = &mut self.objects[slot as usize];
        if object.exposure == Exposure::None && (slot as usize) < self.permanent {
            self.exposed_permanents.push(slot);
        }
        if object.exposure != Exposure::Provenance {
            object.exposure = exposure;
            if exposure == Exposure::Provenance && object.state != super::State::Dead {
                self.escaped.insert(object.base, tag);
                self.params.keep(tag);
            }
        }
    }
}

impl Machine<'_> {
    /// The start of each live object of which a `ptrtoint` instruction has exposed a pointer, as that
    /// copy of the pointer, by address. An optimizer may remove such a cast if nothing uses it.
    pub fn exposed_objects(&self) -> Vec<Pointer> {
        let pointers = self.memory.escaped.iter().map(|(&bits, &tag)| Reg { bits, tag });
        pointers.filter_map(|pointer| self.export_pointer(pointer)).collect()
    }

    /// Executes a `ptrtoint`, `ptrtoaddr` or `inttoptr` instruction.
    pub(crate) fn step_address_cast(
        &mut self,
        op: CastOp,
        inst: &Inst,
        operands: &[Operand],
    ) -> Run<Regs> {
        for &word in operands[0].words.iter().filter(|_| op != CastOp::IntToPtr) {
            let provenance = self.provenance(word);
            if op == CastOp::PtrToInt {
                self.memory.params.expose(provenance);
                self.memory.raise_exposure(provenance, Exposure::Provenance);
            } else {
                self.memory.raise_exposure(provenance, Exposure::Address);
            }
        }
        let mut words = self.evaluate(&inst.op, inst.flags, inst.ty, operands)?;
        if op != CastOp::IntToPtr {
            return Ok(words);
        }
        for word in &mut words {
            self.note_integer_address(*word);
            *word = self.based_on_exposed(*word);
        }
        let mut value = Operand { ty: inst.ty, shape: self.types.shape(inst.ty)?, words };
        self.apply_metadata(&mut value, inst)?;
        Ok(value.words)
    }

    /// Marks a pointer that was made from an integer, if it may be based on more than its tag says.
    pub(super) fn based_on_exposed(&mut self, pointer: Reg) -> Reg {
        let provenance = self.provenance(pointer);
        match self.memory.slot_of(provenance) {
            Some(slot) if self.memory.params.maybe_bases(slot, provenance).next().is_some() => {
                let param = Param { from_integer: true, ..Param::unrestricted(slot, provenance) };
                let tag = self.memory.params.derive(provenance, self.stack.pc, param);
                self.with_provenance(pointer, tag)
            }
            _ => pointer,
        }
    }
}
