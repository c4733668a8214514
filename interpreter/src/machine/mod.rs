//! The machine: its state, and the loop that drives it.
//!
//! [`fast`] executes decoded ops while they apply, and [`detour`] a few that it leaves. Every other
//! module here belongs to the general path, which executes one instruction of the IR with all of
//! its rules, unless [`Machine::admitted`] finds that an access needs none.

mod access;
mod address;
mod atomic;
mod attributes;
mod audit;
mod call;
mod constants;
mod describe;
mod detour;
mod endless;
mod evaluate;
mod fast;
mod inspect;
mod lanes;
mod lending;
mod promises;
mod step;
mod transfer;
mod undef;
mod unwind;

use ir::{EntityRef, FuncId, Module, TypeId};
use smallvec::SmallVec;

use crate::choice::{Choice, ChoiceKind, Chooser};
use crate::code::Code;
use crate::library::LibraryState;
use crate::limits::{Limit, Limits};
use crate::memory::{Memory, NOWHERE};
use crate::reg::{Reg, Regs};
use crate::shadow::Shadow;
use crate::stop::{Cause, Place, Run, Stop};
use crate::types::{POINTER_WIDTHS, Shape, Types};
use crate::value::{Taint, Value};
use crate::world::{Probes, World};

use audit::Audit;
pub(crate) use call::{Native, NativeFn, Target, is_tail_call};
use constants::Constants;
use endless::{Fuel, Watch};
use promises::{Guard, Scope};
use undef::SetResults;

/// A value with its type.
#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub ty: TypeId,
    pub shape: Shape,
    pub words: Regs,
}

pub(crate) type Operands = SmallVec<[Operand; 4]>;

impl Operand {
    /// The words of a vector's lane. A scalar is the same in every lane.
    pub fn lane(&self, index: usize) -> &[Reg] {
        let words = self.shape.lane.words();
        if self.shape.lanes > 1 { &self.words[index * words..][..words] } else { &self.words }
    }

    pub fn width(&self) -> u32 {
        self.shape.lane.width
    }
}

/// An active call. The alignment makes its size a power of two, which is quicker to index by.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Frame {
    /// Its index; [`NOWHERE`] for a function that the world made.
    function: u32,
    /// Its registers are those from `base` to `top`.
    base: u32,
    top: u32,
    /// [`NOWHERE`] if it was called from outside.
    caller_pc: u32,
    /// The caller's slot for the result.
    result: u32,
    /// How many stack objects there were before it.
    stack_objects: u32,
    /// Whether it has a [`Scope`], and so must return by the general path.
    scoped: bool,
    /// Whether the library or the world plays it.
    native: bool,
}

/// Runs the functions of one verified module. It decodes each on first use, and keeps that
/// across resets.
pub struct Machine<'m> {
    pub(crate) module: &'m Module,
    pub(crate) types: Types<'m>,
    pub(crate) code: Code,
    constants: Constants,
    /// By function: who plays it, once that was asked.
    targets: Vec<Option<Target>>,
    set_results: SetResults,
    pub(crate) replaced: Vec<FuncId>,

    pub(crate) memory: Memory,
    pub(crate) shadow: Shadow,
    pub(crate) library: LibraryState,
    regs: Vec<Reg>,
    frames: Vec<Frame>,
    scopes: Vec<Scope>,
    guards: Vec<Guard>,
    /// By function: whether a call of it that promised `norecurse` is active.
    entered: Vec<bool>,
    pub(crate) pc: u32,
    /// The result of the call from outside that has just returned.
    returned: Regs,
    nesting: u32,

    pub(crate) limits: Limits,
    probes: Probes,
    /// Whether variables that are only declared hold what the world put there.
    open_world: bool,
    fuel: Fuel,
    watch: Option<Watch>,
    audit: Option<Box<Audit>>,
    chooser: Chooser,
    pub(crate) steered: Taint,
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module, limits: Limits) -> Machine<'m> {
        let layout = &module.layout;
        // No value can be a pointer of another size, but objects need addresses all the same.
        let width = Some(layout.pointer_bits(0)).filter(|width| POINTER_WIDTHS.contains(width));
        let mut memory = Memory::new(width.unwrap_or(64), layout.is_big_endian(), limits.memory);
        let constants = Constants::new(module, &mut memory);
        Machine {
            module,
            types: Types::new(module),
            code: Code::new(module),
            constants,
            targets: vec![None; module.functions.id_limit()],
            set_results: SetResults::default(),
            replaced: Vec::new(),
            memory,
            shadow: Shadow::default(),
            library: LibraryState::default(),
            regs: Vec::new(),
            frames: Vec::with_capacity(8),
            scopes: Vec::new(),
            guards: Vec::new(),
            entered: vec![false; module.functions.id_limit()],
            pc: NOWHERE,
            returned: Regs::new(),
            nesting: 0,
            limits,
            probes: Probes::default(),
            open_world: true,
            fuel: Fuel::new(limits.fuel),
            watch: None,
            audit: None,
            chooser: Chooser::default(),
            steered: Taint::NONE,
        }
    }

    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// Goes back to the initial state: memory, errno, budgets, choices and their script,
    /// replacements. Takes time in proportion to what changed. Limits and probes stay.
    pub fn reset(&mut self) {
        if self.shadow.is_crowded() {
            let Machine { module, limits, probes, open_world, .. } = *self;
            *self = Machine { probes, open_world, ..Machine::new(module, limits) };
            return;
        }
        self.abandon_frames(0);
        while let Some(function) = self.replaced.pop() {
            self.targets[function.index()] = None;
            if self.code.bodies[function.index()].decoded {
                self.code.bodies[function.index()].key = self.direct_key(function);
            }
        }
        self.memory.reset();
        self.memory.limit = self.limits.memory;
        self.library = LibraryState::default();
        self.chooser.script.clear();
        self.chooser.log.clear();
        self.fuel = Fuel::new(self.limits.fuel);
        (self.pc, self.watch, self.audit, self.steered) = (NOWHERE, None, None, Taint::NONE);
    }

    /// Takes effect at the next reset.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    pub fn set_probes(&mut self, probes: Probes) {
        self.probes = probes;
    }

    /// Says that nobody fills in the variables that are only declared, so that a run which
    /// accesses one is unsupported. Call it before anything runs.
    pub fn close_world(&mut self) {
        self.open_world = false;
    }

    /// Sends calls of a definition or a library function to the world, until the reset.
    pub fn replace(&mut self, function: FuncId) {
        self.replaced.push(function);
        self.targets[function.index()] = Some(Target::Foreign);
        self.code.bodies[function.index()].key = 0;
    }

    /// Calls a function with one value for each parameter. It may be called again after it
    /// returns or unwinds, and from within [`World::call`].
    pub fn call(&mut self, world: &mut dyn World, function: FuncId, args: &[Value]) -> Run<Value> {
        let params = &self.module.functions[function].params;
        assert_eq!(params.len(), args.len(), "one value for each parameter");
        let mut operands = Operands::new();
        for (param, arg) in params.iter().zip(args) {
            operands.push(self.import_value(param.ty, arg)?);
        }
        let result = self.call_from_outside(world, function, operands)?;
        self.export_value(self.module.functions[function].result, &result)
    }

    /// Runs a call to its end, for the world or the library.
    pub(crate) fn call_from_outside(
        &mut self,
        world: &mut dyn World,
        function: FuncId,
        args: Operands,
    ) -> Run<Regs> {
        if self.nesting == Limits::CALLBACKS {
            return Err(Stop::limit(Limit::Callbacks));
        }
        let (depth, pc) = (self.frames.len(), std::mem::replace(&mut self.pc, NOWHERE));
        self.nesting += 1;
        // The caller's own state is not in the machine, so no repetition can span this call.
        self.stop_watching();
        let result = self.run(world, depth, function, args).map_err(|stop| self.locate(stop));
        self.stop_watching();
        self.abandon_frames(depth);
        self.nesting -= 1;
        self.pc = pc;
        result.map(|()| std::mem::take(&mut self.returned))
    }

    fn run(
        &mut self,
        world: &mut dyn World,
        depth: usize,
        function: FuncId,
        mut args: Operands,
    ) -> Run<()> {
        let mut outcome = self.begin_call(world, None, function.index() as u32, &mut args);
        loop {
            if let Err(stop) = outcome {
                if !matches!(stop.cause, Cause::Unwind) || !self.unwind(world, depth)? {
                    return Err(stop);
                }
            } else if self.frames.len() == depth {
                return Ok(());
            }
            outcome = self.advance(world);
        }
    }

    /// Executes at least one instruction.
    fn advance(&mut self, world: &mut dyn World) -> Run<()> {
        loop {
            if self.fuel.slice < 0 {
                self.refuel()?;
            }
            if !self.takes_shortcuts() {
                return self.step(world);
            }
            self.run_shortcuts(world);
            if self.fuel.slice >= 0 {
                return self.step_by_op(world);
            }
        }
    }

    /// Not if every value or every access must be seen.
    #[inline]
    fn takes_shortcuts(&self) -> bool {
        !self.probes.values && self.audit.is_none()
    }

    /// Completes a stop that has just arisen, while the frames that it concerns are still there.
    fn locate(&self, mut stop: Box<Stop>) -> Box<Stop> {
        let never_returns = matches!(stop.cause, Cause::Exit(_) | Cause::Abort | Cause::Endless);
        if never_returns && self.promises().will_return {
            stop.cause = Stop::undefined("a willreturn function never returns").cause;
        }
        if stop.stack.is_empty() {
            let executing = self.frames.last().is_none_or(|frame| !frame.native).then_some(self.pc);
            let calls = self.frames.iter().rev().map(|frame| frame.caller_pc);
            let places = executing.into_iter().chain(calls).filter_map(|pc| self.place_at(pc));
            stop.stack = places.take(Stop::MOST_FRAMES).collect();
        }
        stop
    }

    pub(crate) fn place_at(&self, pc: u32) -> Option<Place> {
        let site = self.code.sites.get(pc as usize)?;
        Some(Place { function: site.function, inst: site.inst })
    }

    /// The instruction that is executing.
    pub(crate) fn place(&self) -> Option<Place> {
        self.place_at(self.pc)
    }

    /// The options to take at the coming choices, in order; past its end, option 0.
    pub fn script_choices(&mut self, script: &[u64]) {
        self.chooser.script.clear();
        self.chooser.script.resize(self.chooser.log.len(), 0);
        self.chooser.script.extend_from_slice(script);
    }

    /// The choices made since the reset.
    pub fn choices(&self) -> &[Choice] {
        &self.chooser.log
    }

    /// What the course of the run has depended on since the reset: branches, addresses accessed,
    /// callees, sizes, and whether it stayed defined. If [`Taint::OPEN`], then another
    /// behaviour, undefined ones included, may exist that no script reaches.
    pub fn steered(&self) -> Taint {
        self.steered
    }

    pub(crate) fn choose(&mut self, kind: ChoiceKind, options: Option<u32>) -> (u64, Taint) {
        self.chooser.choose(kind, options, self.place())
    }

    /// Notes that the run goes on although it may be undefined, or may go another way.
    pub(crate) fn doubt(&mut self) {
        self.steered |= Taint::OPEN;
    }
}
