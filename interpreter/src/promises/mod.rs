//! What attributes and metadata promise, and how a run is held to it.
//!
//! - [`values`]: promises about one value, checked where it is passed, returned or loaded.
//! - [`parameters`]: promises about the use of a pointer parameter, which follow the pointer.
//! - Here: promises about a whole call, such as `memory(...)` and `nofree`; [`recursion`] has `norecurse`.
//! - [`accesses`] holds an access to all of them, and [`blame`] names the one that it broke.
//! - [`breaches`]: the promises whose breaking is noted, but does not end the run.
//!
//! Invariants:
//! - Scopes and guards are stacks in the order of their frames, and end with them.
//! - [`Floors`] keep every access that a guard may forbid off the fast path.
//! - Where LangRef leaves it open whether a promise is broken, the run goes on in doubt.

mod accesses;
mod blame;
mod breaches;
mod parameters;
mod recursion;
mod values;

use ir::{
    Attr, AttrKind, AttrsId, CallingConv, Context, EntityRef, FuncId, Location, MemoryEffects,
    ModRef,
};

use rustc_hash::FxHashMap;

use crate::machine::Machine;
use crate::memory::{Floors, NOWHERE};
use crate::reg::Reg;
use crate::stack::Frame;
use crate::stop::{Run, Stop};
use crate::world::{Callee, Promises};
pub(crate) use accesses::Reading;
pub use blame::Promise;
pub(crate) use blame::{Makers, OF_A_VALUE, Position};
pub use breaches::Breach;
use recursion::Recursion;

/// The promises of the active calls.
#[derive(Default)]
pub(crate) struct ActivePromises {
    scopes: Vec<Scope>,
    guards: Vec<Guard>,
    recursion: Recursion,
    breach: Option<Breach>,
    /// See [`Machine::unsynchronized_callees`].
    unsynchronized: Vec<(Callee, Option<Box<Stop>>)>,
    /// By the birth of an object: the `pc` of the instruction whose `!nofree` covers it.
    never_freed: FxHashMap<u64, u32>,
    /// The key of each callback that has been called, and its calling convention as text.
    conventions: Vec<(u32, String)>,
}

impl ActivePromises {
    pub fn new(module: &ir::Module) -> ActivePromises {
        ActivePromises { recursion: Recursion::new(module.functions.id_limit()), ..Self::default() }
    }

    /// Forgets what outlasts the calls of a run.
    pub fn reset(&mut self) {
        self.breach = None;
        self.unsynchronized.clear();
        self.never_freed.clear();
        self.conventions.clear();
    }

    pub fn has_unbound_param(&self) -> bool {
        self.scopes.last().is_some_and(|scope| scope.has_unbound_param)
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
    /// Objects from this birth on are the call's own.
    first_own: u64,
    /// How many functions `norecurse` had barred before it, and for how many frames it now has.
    functions_barred: usize,
    frames_barred: usize,
    /// The depth and the `first_own` of the innermost call that promised `nosync`.
    no_sync: Option<(u32, u64)>,
    /// Whether an active call makes promises about a pointer that has no provenance to carry them.
    has_unbound_param: bool,
    /// Whether `nocreateundeforpoison` binds its result.
    pub defined_result: bool,
    /// The positions of the caller's stack objects, if it is a `tail` call.
    pub barred: std::ops::Range<usize>,
    /// The argument that is marked `returned`, with its index.
    pub returned: Option<(u32, crate::reg::Regs)>,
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
        no_sync: false,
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
                Attr::Flag(AttrKind::NoSync) => self.no_sync = true,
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
            let outer = self.promises.scopes.last();
            self.promises.scopes.push(Scope {
                params: self.memory.params.active.len(),
                guards: self.promises.guards.len(),
                no_free_below: outer.map_or(0, |scope| scope.no_free_below),
                first_own: self.memory.next_birth(),
                functions_barred: self.promises.recursion.barred.len(),
                frames_barred: outer.map_or(0, |scope| scope.frames_barred),
                no_sync: outer.and_then(|scope| scope.no_sync),
                has_unbound_param: outer.is_some_and(|scope| scope.has_unbound_param),
                defined_result: false,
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
        if promises.no_sync {
            scope.no_sync = Some((self.stack.frames.len() as u32, first_own));
        }
        if let Some(function) = function {
            self.check_recursion(function, promises.no_recurse)?;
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
            self.allow_recursion(scope.functions_barred);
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

    /// The scope of the newest frame, if it has one.
    pub(crate) fn own_scope(&self) -> Option<&Scope> {
        self.promises
            .scopes
            .last()
            .filter(|_| self.stack.frames.last().is_some_and(|frame| frame.scoped))
    }

    /// Gives each callback the calling convention with which `other` has called it.
    pub fn adopt_conventions(&mut self, other: &Machine<'_>) {
        self.promises.conventions.clone_from(&other.promises.conventions);
    }

    /// Whether a callback has this convention: any at its first call, and the same from then on.
    pub(crate) fn has_convention(&mut self, key: u32, conv: CallingConv) -> bool {
        let text = match conv {
            CallingConv::C => String::new(),
            CallingConv::Other(name) => self.module.ctx[name].to_string(),
            _ => format!("{conv:?}"),
        };
        let conventions = &mut self.promises.conventions;
        if let Some(known) = conventions.iter().find(|known| known.0 == key) {
            return known.1 == text;
        }
        conventions.push((key, text));
        true
    }
}
