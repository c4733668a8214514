//! Promises that a run breaks without coming to a stop.
//!
//! Front ends and earlier releases of LLVM break these in programs that work, or breaking them
//! only shows in what lies outside the run. So the run goes on, and whoever compares two runs asks
//! each for its [`Breach`].

use ir::{Atomic, Linkage, Location, ModRef, Ordering};

use super::blame::Position;
use crate::machine::Machine;
use crate::memory::{NOWHERE, State};
use crate::object::Origin;
use crate::reg::{Kind, Reg, Tag};
use crate::stop::Stop;
use crate::world::{Callee, Promises};

/// A promise or claim that a run has broken, or may have.
#[derive(Clone, Debug)]
pub struct Breach {
    /// Its sort, such as `!tbaa` or `captures`.
    pub claim: &'static str,
    /// The undefined behaviour, if it is certain.
    pub certain: Option<Box<Stop>>,
}

const SYNCHRONIZES: &str = "a nosync function synchronizes";

impl Machine<'_> {
    /// The first certain breach since the reset, or else the first. Those of metadata about
    /// aliasing are only seen by an [audit](Machine::start_audit).
    pub fn breach(&self) -> Option<&Breach> {
        self.promises.breach.as_ref()
    }

    /// The unknown functions that were called where they could not synchronize. One that may write
    /// memory was only kept from it by `nosync`, and comes with what happens if it does.
    pub fn unsynchronized_callees(&self) -> &[(Callee, Option<Box<Stop>>)] {
        &self.promises.unsynchronized
    }

    pub(crate) fn is_surely_breached(&self) -> bool {
        self.breach().is_some_and(|breach| breach.certain.is_some())
    }

    /// `certain` gives the undefined behaviour, unless the promise may yet have been kept.
    #[cold]
    pub(crate) fn note_breach(
        &mut self,
        claim: &'static str,
        certain: impl FnOnce(&Self) -> Option<Box<Stop>>,
    ) {
        if self.is_surely_breached() {
            return;
        }
        let certain = certain(self).map(|stop| self.locate(stop));
        if certain.is_some() || self.promises.breach.is_none() {
            self.promises.breach = Some(Breach { claim, certain });
        }
    }

    /// The word has reached someone after the calls that it was passed to: their caller, by way of
    /// memory, or the world.
    #[inline]
    pub(crate) fn note_outliving(&mut self, word: Reg) {
        if word.kind() == Kind::Param {
            self.note_capture(
                word.tag,
                false,
                "a pointer outlives a call that does not capture it",
            );
        }
    }

    fn note_capture(&mut self, tag: Tag, active: bool, rule: &'static str) {
        let params = &self.memory.params;
        let forbids = |&index: &u32| params[index].active == active && !params[index].keeps_address;
        let found = params.chain(tag).find(forbids);
        if let Some(param) = found {
            self.note_breach("captures", |machine| {
                Some(machine.blame_param(Stop::undefined(rule), "captures", param))
            });
        }
    }

    /// A volatile access captures its pointer, may synchronize, and may touch inaccessible state.
    pub(crate) fn note_volatile(&mut self, pointer: Reg) {
        let rule = "a volatile access captures a pointer that was promised not to be";
        self.note_capture(self.provenance(pointer), true, rule);
        self.note_synchronizing(Some(pointer));
        if !self.promises.may_touch_inaccessible(ModRef::WRITE) {
            self.note_breach("memory", |machine| {
                let forbids = |access: ModRef| access.is_empty();
                let guards = machine.promises.guards.iter();
                let guard = guards
                    .rev()
                    .find(|guard| forbids(guard.effects.get(Location::Inaccessible)))?;
                // A function may access its own stack, whatever its attribute says.
                if machine.is_own(pointer, guard.first_own) {
                    return None;
                }
                let rule = "a volatile access that the function's memory attribute forbids";
                Some(machine.blame_call(Stop::undefined(rule), "memory", guard.depth))
            });
        }
    }

    /// An atomic access through `pointer`, or a fence.
    pub(crate) fn note_atomic(&mut self, atomic: Atomic, pointer: Option<Reg>) {
        if atomic.ordering != Ordering::Unordered {
            self.fuel.note_synchronization();
        }
        let is_ordered = !matches!(atomic.ordering, Ordering::Unordered | Ordering::Monotonic);
        if is_ordered && atomic.scope.is_none_or(|scope| self.module.ctx[scope] != "singlethread") {
            self.note_synchronizing(pointer);
        }
    }

    fn note_synchronizing(&mut self, pointer: Option<Reg>) {
        let Some((depth, first_own)) = self.promises.scopes.last().and_then(|scope| scope.no_sync)
        else {
            return;
        };
        // No other thread need know of an object that the call made itself, and none stores to a constant.
        let is_constant = |pointer| {
            self.memory
                .slot_of(self.provenance(pointer))
                .is_some_and(|slot| self.memory.objects[slot as usize].constant)
        };
        if !pointer.is_some_and(|pointer| self.is_own(pointer, first_own) || is_constant(pointer)) {
            self.note_breach("nosync", |machine| {
                Some(machine.blame_call(Stop::undefined(SYNCHRONIZES), "nosync", depth))
            });
        }
    }

    fn is_own(&self, pointer: Reg, first_own: u64) -> bool {
        let slot = self.memory.slot_of(self.provenance(pointer));
        slot.is_some_and(|slot| self.memory.objects[slot as usize].birth >= first_own)
    }

    /// The newest frame is that of an unknown function with these promises.
    pub(crate) fn note_unknown_callee(&mut self, callee: Callee, promises: Promises) {
        let outer = self.promises.guards.last().map_or(promises.memory, |guard| guard.combined);
        let writes = outer.anywhere().contains(ModRef::WRITE);
        let no_sync = self.promises.scope().no_sync;
        if (no_sync.is_some() || !writes)
            && self.promises.unsynchronized.iter().all(|known| known.0 != callee)
        {
            let stop = no_sync.filter(|_| writes).map(|(depth, _)| {
                self.locate(self.blame_call(Stop::undefined(SYNCHRONIZES), "nosync", depth))
            });
            self.promises.unsynchronized.push((callee, stop));
        }
    }

    /// The newest frame returns `pointer` as `noalias`: to storage that its caller has no other way to.
    pub(crate) fn note_fresh_result(&mut self, pointer: Reg) {
        let Some(slot) = self.memory.slot_of(self.provenance(pointer)) else { return };
        let (depth, first_own) = (self.stack.frames.len() as u32, self.promises.scope().first_own);
        let object = &self.memory.objects[slot as usize];
        if object.state == State::Dead || matches!(object.origin, Origin::Library(_)) {
            return;
        }
        let is_public = |origin: Origin| match origin {
            Origin::Variable(id) => !matches!(
                self.module.variables[id].symbol.linkage,
                Linkage::Internal | Linkage::Private
            ),
            origin => matches!(origin, Origin::Buffer(_)),
        };
        let certain = if object.birth < first_own {
            // An allocator may hand out the pieces of a pool that only it knows.
            is_public(object.origin) || object.origin == Origin::Stack
        } else {
            // Looking for a copy takes time, which only an entry and an audit have.
            let is_copy = |&tag: &Tag| self.memory.slot_of(tag) == Some(slot);
            let mut holders = self.memory.objects_in_use().iter().filter(|holder| {
                holder.birth < first_own && holder.written_at != NOWHERE && is_public(holder.origin)
            });
            if !(depth == 1 || self.audit.is_some())
                || !holders.any(|holder| holder.tags.iter().any(is_copy))
            {
                return;
            }
            true
        };
        self.note_breach("noalias", |machine| {
            let stop =
                Stop::undefined("a noalias result points to what its caller can already reach");
            certain
                .then(|| machine.blame(stop, "noalias", Position::Result, machine.makers_at(depth)))
        });
    }
}
