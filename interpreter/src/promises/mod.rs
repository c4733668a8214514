//! What attributes and metadata promise, and how a run is held to it.
//!
//! - [`values`]: promises about one value, checked where it is passed, returned or loaded.
//! - [`parameters`]: promises about the use of a pointer parameter, which follow the pointer.
//! - Here: promises about a whole call, such as `memory(...)`, `nofree` and `norecurse`.
//!
//! Invariants:
//! - Scopes and guards are stacks in the order of their frames, and end with them.
//! - [`Floors`] keep every access that a guard may forbid off the fast path.
//! - Where LangRef leaves it open whether a promise is broken, the run goes on in doubt.

mod parameters;
mod values;

use ir::{Attr, AttrKind, AttrsId, Context, EntityRef, FuncId, Location, MemoryEffects, ModRef};

use crate::machine::Machine;
use crate::memory::{Floors, NOWHERE, Param};
use crate::object::Origin;
use crate::reg::{Reg, Tag};
use crate::stack::Frame;
use crate::stop::{Run, Stop};
use crate::world::Promises;

/// The promises of the active calls.
#[derive(Default)]
pub(crate) struct ActivePromises {
    scopes: Vec<Scope>,
    guards: Vec<Guard>,
    /// By function: whether a call of it that promised `norecurse` is active.
    entered: Vec<bool>,
}

impl ActivePromises {
    pub fn new(module: &ir::Module) -> ActivePromises {
        ActivePromises { entered: vec![false; module.functions.id_limit()], ..Self::default() }
    }

    /// The scope of the newest frame, which must have one.
    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the frame has a scope")
    }

    /// Whether the active calls may access memory that the module cannot name.
    pub fn may_touch_inaccessible(&self, access: ModRef) -> bool {
        self.guards
            .last()
            .is_none_or(|guard| guard.combined.get(Location::Inaccessible).contains(access))
    }
}

/// What a call by the general path has to undo or check when it ends.
pub(crate) struct Scope {
    /// How many parameters were active, and how many guards, before it.
    pub params: usize,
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
struct Guard {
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
pub(crate) enum Reading {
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
        self.stack
            .frames
            .iter()
            .fold(Promises::NONE, |promises, frame| self.add_promises(promises, frame))
    }

    pub(crate) fn add_promises(&self, mut promises: Promises, frame: &Frame) -> Promises {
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
    pub(crate) fn scope_top_frame(&mut self) {
        let frame = self.stack.frames.last_mut().expect("a call is active");
        if !std::mem::replace(&mut frame.scoped, true) {
            self.promises.scopes.push(Scope {
                params: self.memory.params.active.len(),
                guards: self.promises.guards.len(),
                no_free_below: self.promises.scopes.last().map_or(0, |scope| scope.no_free_below),
                entered: None,
                barred: 0..0,
                returned: None,
                no_return: false,
                variadic: None,
            });
        }
    }

    /// Puts the newest frame's promises in force.
    pub(crate) fn enforce(&mut self, function: Option<FuncId>, promises: Promises) -> Run<()> {
        let first_own = self.memory.next_birth();
        let scope = self.promises.scopes.last_mut().expect("the frame has a scope");
        scope.no_return = promises.no_return;
        if promises.no_free {
            scope.no_free_below = first_own;
        }
        if let Some(function) = function.filter(|_| promises.no_recurse) {
            if std::mem::replace(&mut self.promises.entered[function.index()], true) {
                return Err(Stop::undefined("a norecurse function is called while it runs"));
            }
            scope.entered = Some(function);
        }
        let effects = promises.memory;
        if effects != MemoryEffects::ANY {
            let outer = self.promises.guards.last();
            let mut floors = outer.map_or(Floors::NONE, |outer| outer.floors);
            let free = effects.get(Location::Other) & effects.get(Location::Errno);
            if !free.contains(ModRef::READ) {
                floors.read = first_own;
            }
            if !free.contains(ModRef::WRITE) {
                floors.write = first_own;
            }
            let combined = outer.map_or(effects, |outer| outer.combined.intersect(effects));
            let depth = self.stack.frames.len() as u32;
            self.promises.guards.push(Guard { depth, effects, first_own, floors, combined });
            self.update_floors();
        }
        Ok(())
    }

    pub(crate) fn update_floors(&mut self) {
        self.memory.floors = self.promises.guards.last().map_or(Floors::NONE, |guard| guard.floors);
        if self.memory.journal.is_some() {
            self.memory.floors.write = u64::MAX;
        }
    }

    /// Removes the newest frame with its scope. Its stack objects stay.
    pub(crate) fn pop_frame(&mut self) -> Frame {
        let frame = self.stack.frames.pop().expect("a call is active");
        if frame.scoped {
            let scope = self.promises.scopes.pop().expect("the frame has a scope");
            if let Some(function) = scope.entered {
                self.promises.entered[function.index()] = false;
            }
            self.memory.end_params(scope.params);
            self.memory.bar_stack(scope.barred, false);
            if self.promises.guards.len() > scope.guards {
                self.promises.guards.truncate(scope.guards);
                self.update_floors();
            }
            self.note_frame_gone();
            self.library.landings.forget(self.stack.frames.len());
        }
        frame
    }

    /// Drops the frames of a run that has stopped, leaving memory as it is.
    pub(crate) fn abandon_frames(&mut self, depth: usize) {
        while self.stack.frames.len() > depth {
            self.pop_frame();
        }
    }

    /// Holds an access through a pointer with this tag to every promise in force.
    pub(crate) fn check_promises(
        &mut self,
        slot: u32,
        tag: Tag,
        bytes: std::ops::Range<u64>,
        access: ModRef,
    ) -> Run<Reading> {
        let (object, params) = (&self.memory.objects[slot as usize], &self.memory.params);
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
            for param in params.chain(tag).map(|index| &params[index]) {
                steps += 1;
                match param.active {
                    true if access == ModRef::READ && object.constant => {}
                    true => {
                        allow(param.during, "an access that the parameter's attributes forbid")?
                    }
                    false => allow(
                        param.after,
                        "an access through a pointer that was promised not to be captured",
                    )?,
                }
                uninitialized |=
                    param.uses.as_ref().is_some_and(|uses| uses.uninitialized.overlaps(&bytes));
            }
            let mut active = params
                .chain(tag)
                .map(|index| &params[index])
                .filter(|param| param.active)
                .peekable();
            let place =
                if object.origin == Origin::Errno { Location::Errno } else { Location::Other };
            for guard in self.promises.guards.iter().rev().filter(|_| !object.constant) {
                let anyhow = guard.combined.get(place) & guard.combined.get(Location::Argument);
                if guard.first_own <= object.birth || anyhow.contains(access) {
                    break;
                }
                steps += 1;
                while active.next_if(|param| param.depth > guard.depth).is_some() {}
                let as_argument = active.peek().is_some_and(|param| param.depth == guard.depth);
                let allowed =
                    guard.effects.get(if as_argument { Location::Argument } else { place });
                allow(allowed, "an access that the function's memory attribute forbids")?;
            }
            for &index in params.active.iter().filter(|_| object.watchers > 0) {
                steps += 1;
                if let Param { object: watched, uses: Some(uses), .. } = &params[index]
                    && *watched == slot
                    && uses.no_alias
                    && uses.conflicts(params.chain(tag).any(|param| param == index), access, &bytes)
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
                self.fuel.charge(steps / 8)?;
                Ok(if uninitialized { Reading::Poison } else { reading })
            }
            Err(rule) => {
                Err(self.bad_access(rule, slot, bytes.start as i64, bytes.end - bytes.start))
            }
        }
    }

    /// The scope of the newest frame, if it has one.
    pub(crate) fn own_scope(&self) -> Option<&Scope> {
        self.promises
            .scopes
            .last()
            .filter(|_| self.stack.frames.last().is_some_and(|frame| frame.scoped))
    }

    /// Fails if a promise forbids freeing the object through a pointer with this tag.
    pub(crate) fn check_may_free(&self, slot: u32, tag: Tag) -> Run<()> {
        let (birth, params) = (self.memory.objects[slot as usize].birth, &self.memory.params);
        if self.promises.scopes.last().is_some_and(|scope| birth < scope.no_free_below)
            || params.chain(tag).any(|index| params[index].active && params[index].no_free)
        {
            return Err(self.bad_access("a nofree function frees older memory", slot, 0, 0));
        }
        Ok(())
    }
}
