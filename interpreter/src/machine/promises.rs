//! The promises that hold while a call runs: `memory(...)`, `nofree` and `norecurse`. Accesses are
//! held to them here, and to the loans that they go through.

use ir::{Attr, AttrKind, AttrsId, Context, EntityRef, FuncId, Location, MemoryEffects, ModRef};

use super::{Frame, Machine};
use crate::memory::{Floors, Loan, NOWHERE};
use crate::object::Origin;
use crate::reg::{Reg, Tag};
use crate::stop::{Run, Stop};
use crate::world::Promises;

/// What a call by the general path has to undo or check when it ends.
pub(super) struct Scope {
    /// How many loans were active, and how many guards, before it.
    pub loans: usize,
    guards: usize,
    /// Objects born before this must not be freed.
    no_free_below: u64,
    /// The `norecurse` function that it entered.
    entered: Option<FuncId>,
    /// The positions of the caller's stack objects, if it is a `tail` call.
    pub barred: std::ops::Range<usize>,
    /// The argument that is marked `returned`.
    pub returned: Option<crate::reg::Regs>,
    pub no_return: bool,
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
                no_return: false,
                variadic: None,
            });
        }
    }

    /// Puts the newest frame's promises in force.
    pub(super) fn enforce(&mut self, function: Option<FuncId>, promises: Promises) -> Run<()> {
        let first_own = self.memory.next_birth();
        let scope = self.scopes.last_mut().expect("the frame has a scope");
        scope.no_return = promises.no_return;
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
