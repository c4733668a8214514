//! The promises that hold while a call runs: `memory(...)`, `nofree`, `norecurse`, and those of
//! pointer parameters.

use ir::{
    Attr, AttrKind, AttrsId, Captures, Context, EntityRef, FuncId, Location, MemoryEffects, ModRef,
};

use super::{Frame, Machine};
use crate::limits::Limit;
use crate::memory::{Floors, Loan, NOWHERE, State, Uses};
use crate::object::Origin;
use crate::reg::{Kind, Reg, Tag};
use crate::stop::{Run, Stop};
use crate::value::Taint;
use crate::world::Promises;

/// What a call by the general path has to undo or check when it ends.
pub(super) struct Scope {
    /// How many loans were active, and how many guards, before it.
    loans: usize,
    guards: usize,
    /// Objects born before this must not be freed.
    no_free_below: u64,
    /// The `norecurse` function that it entered.
    entered: Option<FuncId>,
    /// The positions of the caller's stack objects, if it is a `tail` call.
    pub barred: std::ops::Range<usize>,
    /// The argument that is marked `returned`.
    pub returned: Option<crate::reg::Regs>,
    /// The start of its variadic arguments.
    pub variadic: Option<Reg>,
}

/// An active call that has restricted its memory effects.
pub(super) struct Guard {
    depth: u32,
    effects: MemoryEffects,
    /// Objects from this birth on are the call's own.
    first_own: u64,
    /// For this guard and all outer ones together.
    floors: Floors,
    combined: MemoryEffects,
}

/// What an allowed read gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reading {
    Contents,
    /// The contents, unless the call has not written them itself, which is not recorded.
    Doubtful,
    Poison,
}

impl Promises {
    pub(crate) const NONE: Promises = Promises {
        memory: MemoryEffects::ANY,
        will_return: false,
        must_progress: false,
        no_return: false,
        no_unwind: false,
        no_free: false,
        no_callback: false,
        no_recurse: false,
    };

    pub(crate) fn of(ctx: &Context, attrs: AttrsId) -> Promises {
        Promises::NONE.and(ctx, attrs)
    }

    #[inline]
    pub(crate) fn and(self, ctx: &Context, attrs: AttrsId) -> Promises {
        if attrs == AttrsId::EMPTY { self } else { self.and_each(ctx, attrs) }
    }

    fn and_each(mut self, ctx: &Context, attrs: AttrsId) -> Promises {
        for attr in &ctx[attrs] {
            match *attr {
                Attr::Memory(effects) => self.memory = self.memory.intersect(effects),
                Attr::Flag(AttrKind::WillReturn) => {
                    (self.will_return, self.must_progress) = (true, true)
                }
                Attr::Flag(AttrKind::MustProgress) => self.must_progress = true,
                Attr::Flag(AttrKind::NoReturn) => self.no_return = true,
                Attr::Flag(AttrKind::NoUnwind) => self.no_unwind = true,
                Attr::Flag(AttrKind::NoFree) => self.no_free = true,
                Attr::Flag(AttrKind::NoCallback) => self.no_callback = true,
                Attr::Flag(AttrKind::NoRecurse) => self.no_recurse = true,
                _ => {}
            }
        }
        self
    }
}

impl Machine<'_> {
    /// What the calls now active promise together: what holds for whatever runs next.
    /// Argument memory is left to [`Machine::may_access`].
    pub fn promises(&self) -> Promises {
        self.frames
            .iter()
            .fold(Promises::NONE, |promises, frame| self.add_promises(promises, frame))
    }

    pub(super) fn add_promises(&self, mut promises: Promises, frame: &Frame) -> Promises {
        let ctx = &self.module.ctx;
        if frame.function != NOWHERE {
            let function = &self.module.functions[FuncId::new(frame.function as usize)];
            promises = promises.and(ctx, function.attrs.function);
        }
        match self.inst_at(frame.caller_pc).and_then(ir::Inst::call) {
            Some(call) => promises.and(ctx, call.attrs.function),
            None => promises,
        }
    }

    /// Gives the newest frame a scope, unless it has one.
    pub(super) fn scope_top_frame(&mut self) {
        let frame = self.frames.last_mut().expect("a call is active");
        if !std::mem::replace(&mut frame.scoped, true) {
            self.scopes.push(Scope {
                loans: self.memory.loans.active.len(),
                guards: self.guards.len(),
                no_free_below: self.scopes.last().map_or(0, |scope| scope.no_free_below),
                entered: None,
                barred: 0..0,
                returned: None,
                variadic: None,
            });
        }
    }

    /// Puts the newest frame's promises in force.
    pub(super) fn enforce(&mut self, function: Option<FuncId>, promises: Promises) -> Run<()> {
        let first_own = self.memory.next_birth();
        let scope = self.scopes.last_mut().expect("the frame has a scope");
        if promises.no_free {
            scope.no_free_below = first_own;
        }
        if let Some(function) = function.filter(|_| promises.no_recurse) {
            if std::mem::replace(&mut self.entered[function.index()], true) {
                return Err(Stop::undefined("a norecurse function is called while it runs"));
            }
            scope.entered = Some(function);
        }
        let effects = promises.memory;
        if effects != MemoryEffects::ANY {
            let outer = self.guards.last();
            let mut floors = outer.map_or(Floors::NONE, |outer| outer.floors);
            let free = effects.get(Location::Other) & effects.get(Location::Errno);
            if !free.contains(ModRef::READ) {
                floors.read = first_own;
            }
            if !free.contains(ModRef::WRITE) {
                floors.write = first_own;
            }
            let combined = outer.map_or(effects, |outer| outer.combined.intersect(effects));
            let depth = self.frames.len() as u32;
            self.guards.push(Guard { depth, effects, first_own, floors, combined });
            self.update_floors();
        }
        Ok(())
    }

    pub(super) fn update_floors(&mut self) {
        self.memory.floors = self.guards.last().map_or(Floors::NONE, |guard| guard.floors);
        if self.memory.journal.is_some() {
            self.memory.floors.write = u64::MAX;
        }
    }

    /// Removes the newest frame with its scope. Its stack objects stay.
    pub(super) fn pop_frame(&mut self) -> Frame {
        let frame = self.frames.pop().expect("a call is active");
        if frame.scoped {
            let scope = self.scopes.pop().expect("the frame has a scope");
            if let Some(function) = scope.entered {
                self.entered[function.index()] = false;
            }
            self.memory.end_loans(scope.loans);
            self.memory.bar_stack(scope.barred, false);
            if self.guards.len() > scope.guards {
                self.guards.truncate(scope.guards);
                self.update_floors();
            }
            self.note_frame_gone();
        }
        frame
    }

    /// Drops the frames of a run that has stopped, leaving memory as it is.
    pub(super) fn abandon_frames(&mut self, depth: usize) {
        while self.frames.len() > depth {
            self.pop_frame();
        }
    }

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
            return Err(Stop::limit(Limit::Memory));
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

    /// Holds an access through a pointer with this tag to every promise in force.
    pub(super) fn check_promises(
        &mut self,
        slot: u32,
        tag: Tag,
        bytes: std::ops::Range<u64>,
        access: ModRef,
    ) -> Run<Reading> {
        let (object, loans) = (&self.memory.objects[slot as usize], &self.memory.loans);
        let mut reading = Reading::Contents;
        let mut allow = |allowed: ModRef, rule: &'static str| {
            if allowed == ModRef::WRITE && access == ModRef::READ {
                let unwritten = object.written_at == NOWHERE;
                reading = reading.max(if unwritten { Reading::Poison } else { Reading::Doubtful });
            } else if !allowed.contains(access) {
                return Err(rule);
            }
            Ok(())
        };
        let mut steps = 0;
        let mut check = || {
            let mut uninitialized = false;
            for loan in loans.chain(tag).map(|index| &loans[index]) {
                steps += 1;
                match loan.active {
                    true if access == ModRef::READ && object.constant => {}
                    true => allow(loan.during, "an access that the parameter's attributes forbid")?,
                    false => allow(
                        loan.after,
                        "an access through a pointer that was promised not to be captured",
                    )?,
                }
                uninitialized |=
                    loan.uses.as_ref().is_some_and(|uses| uses.uninitialized.overlaps(&bytes));
            }
            let mut lenders =
                loans.chain(tag).map(|index| &loans[index]).filter(|loan| loan.active).peekable();
            let place =
                if object.origin == Origin::Errno { Location::Errno } else { Location::Other };
            for guard in self.guards.iter().rev().filter(|_| !object.constant) {
                let anyhow = guard.combined.get(place) & guard.combined.get(Location::Argument);
                if guard.first_own <= object.birth || anyhow.contains(access) {
                    break;
                }
                steps += 1;
                while lenders.next_if(|loan| loan.depth > guard.depth).is_some() {}
                let as_argument = lenders.peek().is_some_and(|loan| loan.depth == guard.depth);
                let allowed =
                    guard.effects.get(if as_argument { Location::Argument } else { place });
                allow(allowed, "an access that the function's memory attribute forbids")?;
            }
            for &index in loans.active.iter().filter(|_| object.watchers > 0) {
                steps += 1;
                if let Loan { object: watched, uses: Some(uses), .. } = &loans[index]
                    && *watched == slot
                    && uses.no_alias
                    && uses.conflicts(loans.chain(tag).any(|loan| loan == index), access, &bytes)
                {
                    return Err(
                        "memory is accessed both through a noalias parameter and otherwise",
                    );
                }
            }
            Ok(uninitialized && access == ModRef::READ)
        };
        match check() {
            Ok(uninitialized) => {
                self.charge(steps / 8)?;
                Ok(if uninitialized { Reading::Poison } else { reading })
            }
            Err(rule) => {
                Err(self.bad_access(rule, slot, bytes.start as i64, bytes.end - bytes.start))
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

    /// Whether the active calls may access memory that the module cannot name.
    pub(crate) fn may_touch_inaccessible(&self, access: ModRef) -> bool {
        self.guards
            .last()
            .is_none_or(|guard| guard.combined.get(Location::Inaccessible).contains(access))
    }

    /// Fails if a promise forbids freeing the object through a pointer with this tag.
    pub(super) fn check_may_free(&self, slot: u32, tag: Tag) -> Run<()> {
        let (birth, loans) = (self.memory.objects[slot as usize].birth, &self.memory.loans);
        if self.scopes.last().is_some_and(|scope| birth < scope.no_free_below)
            || loans.chain(tag).any(|index| loans[index].active && loans[index].no_free)
        {
            return Err(self.bad_access("a nofree function frees older memory", slot, 0, 0));
        }
        Ok(())
    }
}
