//! Pointer arguments as loans: what their attributes do as a call begins, runs and ends.

use ir::{Attr, AttrKind, AttrsId, Captures, ModRef};

use super::Machine;
use crate::limits::Limit;
use crate::memory::{Loan, State, Uses};
use crate::reg::{Kind, Reg, Tag};
use crate::stop::{Run, Stop};
use crate::value::Taint;

impl Machine<'_> {
    /// Binds a pointer argument of the newest frame to what its attributes promise. With
    /// `as_argument`, accesses through it must be told from others in any case.
    pub(super) fn lend(
        &mut self,
        pointer: Reg,
        attrs: [AttrsId; 2],
        as_argument: bool,
    ) -> Run<Reg> {
        let provenance = self.provenance(pointer);
        let Some(object) = self.memory.slot_of(provenance) else { return Ok(pointer) };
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
                    if !self.frames.last().is_some_and(|frame| frame.native) =>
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
        let after = match other {
            _ if other.contains(Captures::PROVENANCE) => ModRef::all(),
            _ if other.contains(Captures::READ_PROVENANCE) => ModRef::READ,
            _ => ModRef::empty(),
        };
        let returns_address = result.contains(Captures::ADDRESS);
        if !as_argument
            && (during & after).is_all()
            && returns_address
            && !no_free
            && uses.is_none()
        {
            return Ok(pointer);
        }
        if uses.is_some() {
            self.materialize(object)?;
        }
        if self.memory.loans.len() + 1 >= Tag::PAYLOADS {
            return Err(Stop::limit(Limit::Objects));
        }
        self.memory.check_room((self.memory.loans.len() * size_of::<Loan>()) as u64)?;
        let loan = self.memory.lend(Loan {
            object,
            parent: (provenance.kind() == Kind::Loan).then(|| provenance.payload()),
            depth: self.frames.len() as u32,
            active: true,
            during,
            after,
            returns_provenance: !after.is_all()
                && (result - other).intersects(Captures::PROVENANCE),
            returns_address,
            no_free,
            uses,
        });
        Ok(self.with_provenance(pointer, loan))
    }

    /// A word of the newest frame's result, as its caller may use it.
    pub(super) fn give_back(&mut self, word: Reg) -> Reg {
        let provenance = self.provenance(word);
        let depth = self.frames.len() as u32;
        let Some(index) = self.memory.loans.chain(provenance).next() else { return word };
        let loan = &self.memory.loans[index];
        if !loan.active || loan.depth != depth {
            return word;
        }
        // The caller may assume that the result says nothing about an address that is not captured.
        let word = word.tainted(if loan.returns_address { Taint::NONE } else { Taint::OPEN });
        if loan.after.is_all() || loan.returns_provenance {
            let whole = Tag::new(Kind::Pointer, loan.object);
            self.with_provenance(
                word,
                loan.parent.map_or(whole, |parent| Tag::new(Kind::Loan, parent)),
            )
        } else {
            self.memory.loans.keep(provenance);
            word
        }
    }

    /// Does to memory what `initializes`, `dead_on_return` and `dead_on_unwind` say as the newest frame ends.
    pub(super) fn settle_loans(&mut self, unwinding: bool) {
        let Some(scope) =
            self.scopes.last().filter(|_| self.frames.last().is_some_and(|f| f.scoped))
        else {
            return;
        };
        for position in scope.loans..self.memory.loans.active.len() {
            let loan = &self.memory.loans[self.memory.loans.active[position]];
            let (Some(uses), slot) = (&loan.uses, loan.object) else { continue };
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
                self.memory.prepare_write(slot, at, size, self.pc);
                self.memory.fill(slot, at, size, 0, tag);
            }
        }
    }

    /// Records an access that was made, for the promises that depend on earlier ones.
    pub(super) fn record_use(
        &mut self,
        slot: u32,
        tag: Tag,
        bytes: std::ops::Range<u64>,
        access: ModRef,
    ) {
        let watched = self.memory.objects[slot as usize].watchers > 0;
        let loans = &mut self.memory.loans;
        for position in (0..loans.active.len()).filter(|_| watched) {
            let index = loans.active[position];
            if loans[index].object == slot
                && !loans.chain(tag).any(|loan| loan == index)
                && let Some(uses) = &mut loans[index].uses
            {
                uses.record(false, access, bytes.clone());
            }
        }
        let mut next = loans.chain(tag).next();
        while let Some(index) = next {
            if let Some(uses) = &mut loans[index].uses {
                uses.record(true, access, bytes.clone());
            }
            next = loans[index].parent;
        }
    }
}
