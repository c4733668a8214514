//! The attributes of pointer parameters: what they do as a call begins, runs and ends.

use ir::{Attr, AttrKind, AttrsId, Captures, Inst, Md, ModRef};

use super::Position;
use super::accesses::ALIASED;
use crate::limits::Limit;
use crate::machine::{Machine, Operand};
use crate::memory::{NOWHERE, Param, State, Uses};
use crate::reg::{Reg, Tag};
use crate::stop::{Cause, Run, Stop};
use crate::value::Taint;

impl Machine<'_> {
    /// Binds a pointer argument of the newest frame to what its attributes promise. With
    /// `as_argument`, accesses through it must be told from others in any case.
    pub(crate) fn bind_param(
        &mut self,
        pointer: Reg,
        index: usize,
        attrs: [AttrsId; 2],
        as_argument: bool,
    ) -> Run<Reg> {
        let provenance = self.provenance(pointer);
        let Some(object) = self.memory.slot_of(provenance) else {
            let restricts = |attr: &Attr| {
                !super::OF_A_VALUE
                    .split(' ')
                    .any(|name| attr.kind().is_some_and(|kind| kind.keyword() == name))
            };
            if pointer.bits != 0
                && (as_argument
                    || attrs.iter().flat_map(|&set| &self.module.ctx[set]).any(restricts))
            {
                self.promises.scope().has_unbound_param = true;
            }
            // It changes the bytes even if the callee never accesses them.
            let initializes = |&set: &AttrsId| self.module.ctx.has_attr(set, AttrKind::Initializes);
            if self.memory.is_outside(pointer.bits) && attrs.iter().any(initializes) {
                return Err(Stop::unsupported("`initializes` at an integer address"));
            }
            return Ok(pointer);
        };
        let offset = pointer.bits.wrapping_sub(self.memory.objects[object as usize].base) as i64;
        let (mut during, mut no_free, mut uses) = (ModRef::all(), false, None::<Box<Uses>>);
        let (mut other, mut result) = (Captures::all(), Captures::all());
        for attr in attrs.iter().flat_map(|&set| &self.module.ctx[set]) {
            match *attr {
                Attr::Flag(AttrKind::ReadNone) => during = ModRef::empty(),
                Attr::Flag(AttrKind::ReadOnly) => during &= ModRef::READ,
                Attr::Flag(AttrKind::WriteOnly) => during &= ModRef::WRITE,
                Attr::Flag(AttrKind::NoFree) => no_free = true,
                Attr::Flag(AttrKind::NoAlias) => uses.get_or_insert_default().no_alias = true,
                Attr::Flag(AttrKind::DeadOnReturn) => {
                    uses.get_or_insert_default().dead_on_return = true
                }
                Attr::Flag(AttrKind::DeadOnUnwind) => {
                    uses.get_or_insert_default().dead_on_unwind = true
                }
                Attr::Captures { other: elsewhere, result: returned } => {
                    (other, result) = (other & elsewhere, result & (returned | elsewhere));
                }
                // The world is not bound to write, so it is taken to write what was there.
                Attr::Initializes(ref ranges)
                    if !self.stack.frames.last().is_some_and(|frame| frame.native) =>
                {
                    let size = self.memory.objects[object as usize].size;
                    let clip = |at: i64| (offset.saturating_add(at).max(0) as u64).min(size);
                    let clipped = ranges.iter().map(|&(start, end)| clip(start)..clip(end));
                    for range in clipped.filter(|range| !range.is_empty()) {
                        uses.get_or_insert_default().uninitialized.insert(range);
                    }
                }
                _ => {}
            }
        }
        let after = allowed_after(other);
        let returns_address = result.contains(Captures::ADDRESS);
        let keeps_address = other.contains(Captures::ADDRESS);
        if !as_argument && (during & after).is_all() && keeps_address && !no_free && uses.is_none()
        {
            return Ok(pointer);
        }
        if uses.is_some() {
            self.materialize(object)?;
        }
        if self.memory.params.len() + 1 >= Tag::PAYLOADS {
            return Err(Stop::limit(Limit::Objects));
        }
        self.memory.check_room((self.memory.params.len() * size_of::<Param>()) as u64)?;
        let param = self.memory.bind_param(Param {
            depth: self.stack.frames.len() as u32,
            active: true,
            during,
            after,
            returns_provenance: !after.is_all()
                && (result - other).intersects(Captures::PROVENANCE),
            returns_address,
            no_free,
            keeps_address,
            uses,
            makers: self.makers_at(self.stack.frames.len() as u32),
            position: Position::Parameter(index as u32),
            ..Param::unrestricted(object, provenance)
        });
        Ok(self.with_provenance(pointer, param))
    }

    /// Stores back the bytes that a `writable` argument of the newest frame covers.
    pub(crate) fn store_back(&mut self, pointer: Reg, attrs: [AttrsId; 2]) -> Run<()> {
        let mut size = 0;
        for attr in attrs.iter().flat_map(|&set| &self.module.ctx[set]) {
            size = size.max(match *attr {
                Attr::Int(AttrKind::Dereferenceable | AttrKind::DereferenceableOrNull, size) => {
                    size
                }
                Attr::Type(AttrKind::StructRet | AttrKind::ByRef, ty) => {
                    self.types.footprint(ty)?.store_size
                }
                _ => 0,
            });
        }
        let tag = self.provenance(pointer);
        let Some(slot) = self.memory.slot_of(tag).filter(|_| size > 0) else { return Ok(()) };
        let object = &self.memory.objects[slot as usize];
        if object.constant {
            return Err(self.bad_access("a writable parameter points to a constant", slot, 0, 0));
        }
        let (start, watched) = (pointer.bits.wrapping_sub(object.base), object.watchers > 0);
        let bytes = start..start.saturating_add(size);
        if let Err(stop) = self.check_promises(slot, tag, bytes.clone(), ModRef::WRITE) {
            // LLVM leaves `writable` on the calls of a function that it has found to write nothing.
            match &stop.cause {
                Cause::Undefined(undefined) if undefined.rule != ALIASED => self.choices.doubt(),
                _ => return Err(stop),
            }
        }
        let params = &mut self.memory.params;
        for position in (0..params.active.len()).filter(|_| watched) {
            let index = params.active[position];
            let based = params.chain(tag).any(|param| param == index);
            if params[index].object == slot
                && let Some(uses) = &mut params[index].uses
            {
                uses.record_store_back(based, bytes.clone());
            }
        }
        Ok(())
    }

    /// Binds the pointer that a store is about to write to the store's `!captures`.
    pub(crate) fn restrict_stored(&mut self, value: &mut Operand, store: &Inst) {
        let ctx = &self.module.ctx;
        let Some(&(_, node)) = store.metadata.0.iter().find(|entry| ctx[entry.0] == "captures")
        else {
            return;
        };
        let parts = ctx.tuple_operands(node).iter().map(|part| match *part {
            Md::String(name) if ctx[name] == "provenance" => Captures::PROVENANCE,
            Md::String(name) if ctx[name] == "read_provenance" => Captures::READ_PROVENANCE,
            _ => Captures::empty(),
        });
        let after = allowed_after(parts.collect());
        for word in value.words.iter_mut().filter(|_| !after.is_all()) {
            let (base, pc) = (self.provenance(*word), self.stack.pc);
            if let Some(slot) = self.memory.slot_of(base) {
                let param =
                    Param { after, makers: (NOWHERE, pc), ..Param::unrestricted(slot, base) };
                let tag = self.memory.params.derive(base, pc, param);
                *word = self.with_provenance(*word, tag);
            }
        }
    }

    /// A word of the newest frame's result, as its caller may use it.
    pub(crate) fn unbind_result(&mut self, word: Reg) -> Reg {
        let provenance = self.provenance(word);
        let depth = self.stack.frames.len() as u32;
        let Some(index) = self.memory.params.chain(provenance).next() else { return word };
        let param = &self.memory.params[index];
        if !param.active || param.depth != depth {
            return word;
        }
        // The caller may assume that the result says nothing about an address that is not captured.
        let word = word.tainted(if param.returns_address { Taint::NONE } else { Taint::OPEN });
        if param.after.is_all() && param.returns_address || param.returns_provenance {
            self.with_provenance(word, self.memory.params.base_of(index))
        } else {
            self.memory.params[index].keeps_address |= param.returns_address;
            self.memory.params.keep(provenance);
            word
        }
    }

    /// Does to memory what `initializes`, `dead_on_return` and `dead_on_unwind` say as the newest frame ends.
    pub(crate) fn settle_params(&mut self, unwinding: bool) {
        let Some(scope) = self.own_scope() else { return };
        for position in scope.params..self.memory.params.active.len() {
            let param = &self.memory.params[self.memory.params.active[position]];
            let (Some(uses), slot) = (&param.uses, param.object) else { continue };
            let object = &self.memory.objects[slot as usize];
            if object.state != State::Live || object.constant {
                continue;
            }
            let dead = uses.dead_on_return || unwinding && uses.dead_on_unwind;
            let poisoned = uses.written.ranges().filter(|_| dead).map(|range| (range, Tag::POISON));
            let skipped = uses.uninitialized.ranges().filter(|_| !unwinding);
            let fills: Vec<_> =
                poisoned.chain(skipped.map(|range| (range, Tag::UNDEF_BYTE))).collect();
            for (range, tag) in fills {
                let (at, size) = (range.start as usize, (range.end - range.start) as usize);
                self.memory.prepare_write(slot, at, size, self.stack.pc);
                self.memory.fill(slot, at, size, 0, tag);
            }
        }
    }

    /// Records an access that was made, for the promises that depend on earlier ones.
    pub(crate) fn record_use(
        &mut self,
        slot: u32,
        tag: Tag,
        bytes: std::ops::Range<u64>,
        access: ModRef,
    ) {
        let watched = self.memory.objects[slot as usize].watchers > 0;
        let params = &mut self.memory.params;
        let from_integer = params.chain(tag).any(|index| params[index].from_integer);
        for position in (0..params.active.len()).filter(|_| watched || from_integer) {
            let index = params.active[position];
            if params[index].object == slot
                && !params.chain(tag).any(|param| param == index)
                && let Param { uses: Some(uses), exposed, .. } = &mut params[index]
            {
                if !(from_integer && *exposed) {
                    uses.record(false, access, bytes.clone());
                } else if access == ModRef::WRITE {
                    uses.uninitialized.remove(bytes.clone());
                }
            }
        }
        let mut next = params.chain(tag).next();
        while let Some(index) = next {
            if let Some(uses) = &mut params[index].uses {
                uses.record(true, access, bytes.clone());
            }
            next = params[index].parent;
        }
    }
}

/// What may be done through a copy of a pointer of which these parts were captured.
fn allowed_after(captured: Captures) -> ModRef {
    match captured {
        _ if captured.contains(Captures::PROVENANCE) => ModRef::all(),
        _ if captured.contains(Captures::READ_PROVENANCE) => ModRef::READ,
        _ => ModRef::empty(),
    }
}
