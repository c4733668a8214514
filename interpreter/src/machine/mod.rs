//! The machine: it holds the models, drives the two paths, and faces the outside.
//!
//! Invariants:
//! - Each field is one model, which lives in the module of its name and owns its state.
//! - The [fast path](crate::fast) runs until an op does not apply, the [general path](crate::general)
//!   executes that one instruction, and so on in turn.
//! - After [`Machine::reset`], a run does what it would on a new machine.
//! - Only [`inspect`] turns registers into the [`Word`](crate::Word)s of the outside, and back.

mod describe;
mod inspect;

use ir::{EntityRef, FuncId, Module, TypeId};
use smallvec::SmallVec;

use crate::audit::Audit;
use crate::choice::Choices;
use crate::code::{Code, Constants, Op, Site};
use crate::coverage::Coverage;
use crate::environment::Environment;
use crate::floats::Floats;
use crate::fuel::{Deadline, Fuel};
use crate::library::LibraryState;
use crate::limits::{Limit, Limits};
use crate::memory::{Memory, NOWHERE};
use crate::promises::ActivePromises;
use crate::reg::{Reg, Regs};
use crate::stack::{CallStack, Target};
use crate::stop::{Cause, Place, Run, Stop};
use crate::types::{Shape, Types, address_width, holds_pointers};
use crate::undef::Shadow;
use crate::value::Value;
use crate::world::World;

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

/// Runs the functions of one verified module. It decodes each on first use, and keeps that
/// across resets.
pub struct Machine<'m> {
    pub(crate) module: &'m Module,
    pub(crate) limits: Limits,
    pub(crate) environment: Environment,
    pub(crate) floats: Floats,
    pub(crate) types: Types<'m>,
    pub(crate) code: Code,
    pub(crate) constants: Constants,
    pub(crate) stack: CallStack,
    pub(crate) memory: Memory,
    pub(crate) shadow: Shadow,
    pub(crate) promises: ActivePromises,
    pub(crate) audit: Option<Box<Audit>>,
    pub(crate) choices: Choices,
    pub(crate) library: LibraryState,
    pub(crate) fuel: Fuel,
    pub(crate) deadline: Deadline,
    pub(crate) coverage: Coverage,
    /// Whether a constant is an integer address, once that was asked.
    pub(crate) has_constant_address: std::cell::OnceCell<bool>,
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module, limits: Limits) -> Machine<'m> {
        let layout = &module.layout;
        // No value can be a pointer of another size, but objects need addresses all the same.
        let width = if holds_pointers(layout, 0) { layout.pointer_bits(0) } else { 64 };
        let mut memory =
            Memory::new([width, address_width(layout)], layout.is_big_endian(), limits.memory);
        let constants = Constants::new(module, &mut memory);
        Machine {
            module,
            limits,
            environment: Environment::default(),
            floats: Floats::default(),
            types: Types::new(module),
            code: Code::new(module),
            constants,
            stack: CallStack::new(),
            memory,
            shadow: Shadow::default(),
            promises: ActivePromises::new(module),
            audit: None,
            choices: Choices::default(),
            library: LibraryState::default(),
            fuel: Fuel::new(limits.fuel),
            deadline: Deadline::default(),
            coverage: Coverage::new(module),
            has_constant_address: Default::default(),
        }
    }

    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// Goes back to the initial state: memory, errno, budgets, choices and their script,
    /// replacements. Takes time in proportion to what changed. Limits, probes and coverage stay.
    pub fn reset(&mut self) {
        self.coverage.reset(&self.code);
        // What was decoded has the sizes of scalable types in it.
        let is_stale = self.types.set_vscale(self.environment.vscale);
        if is_stale || self.shadow.is_crowded() {
            let old = std::mem::replace(self, Machine::new(self.module, self.limits));
            (self.coverage, self.constants.open_world) = (old.coverage, old.constants.open_world);
            (self.environment, self.deadline) = (old.environment, old.deadline);
            self.types.set_vscale(self.environment.vscale);
            self.floats = Floats::new(self.environment.rounding);
            return;
        }
        self.abandon_frames(0);
        while let Some(function) = self.code.replaced.pop() {
            self.code.targets[function.index()] = None;
            if self.code.bodies[function.index()].decoded {
                self.code.bodies[function.index()].key = self.direct_key(function);
            }
        }
        self.memory.reset();
        self.promises.reset();
        self.memory.limit = self.limits.memory;
        self.library = LibraryState::default();
        self.floats = Floats::new(self.environment.rounding);
        self.choices.reset();
        self.fuel = Fuel::new(self.limits.fuel);
        (self.stack.pc, self.audit) = (NOWHERE, None);
    }

    /// Takes effect at the next reset.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Says that nobody fills in the variables that are only declared, so that a run which
    /// accesses one is unsupported. Call it before anything runs.
    pub fn close_world(&mut self) {
        self.constants.open_world = false;
    }

    /// Sends calls of a definition or a library function to the world, until the reset.
    pub fn replace(&mut self, function: FuncId) {
        self.code.replaced.push(function);
        self.code.targets[function.index()] = Some(Target::Foreign);
        self.code.bodies[function.index()].key = 0;
    }

    /// Calls a function with one value for each parameter. It may be called again after it
    /// returns or unwinds, and from within [`World::call`].
    pub fn call(&mut self, world: &mut dyn World, function: FuncId, args: &[Value]) -> Run<Value> {
        self.call_variadic(world, function, args, &[])
    }

    /// As [`Machine::call`], with more arguments after those of the parameters.
    pub fn call_variadic(
        &mut self,
        world: &mut dyn World,
        function: FuncId,
        args: &[Value],
        more: &[(ir::TypeId, Value)],
    ) -> Run<Value> {
        let params = &self.module.functions[function].params;
        assert_eq!(params.len(), args.len(), "one value for each parameter");
        let mut operands = Operands::new();
        let fixed = params.iter().map(|param| param.ty).zip(args);
        for (ty, arg) in fixed.chain(more.iter().map(|(ty, arg)| (*ty, arg))) {
            operands.push(self.import_value(ty, arg)?);
        }
        let result = self.call_from_outside(world, function, operands)?;
        result.iter().for_each(|&word| self.note_outliving(word));
        self.export_value(self.module.functions[function].result, &result)
    }

    /// Runs a call to its end, for the world or the library.
    pub(crate) fn call_from_outside(
        &mut self,
        world: &mut dyn World,
        function: FuncId,
        args: Operands,
    ) -> Run<Regs> {
        if self.stack.nesting == Limits::CALLBACKS {
            return Err(Stop::limit(Limit::Callbacks));
        }
        let (depth, pc) = (self.stack.frames.len(), std::mem::replace(&mut self.stack.pc, NOWHERE));
        self.stack.nesting += 1;
        // The caller's own state is not in the machine, so no repetition can span this call.
        self.stop_watching();
        let result = self.run(world, depth, function, args).map_err(|stop| self.locate(stop));
        self.stop_watching();
        self.audit_latest_write();
        self.abandon_frames(depth);
        self.stack.nesting -= 1;
        self.stack.pc = pc;
        result.map(|()| std::mem::take(&mut self.stack.returned))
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
            } else if self.stack.frames.len() == depth {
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
            if !self.takes_shortcuts()
                || matches!(self.code.ops[self.stack.pc as usize], Op::General)
            {
                return self.step(world);
            }
            self.run_ops(world);
            if self.fuel.slice >= 0 {
                return self.step(world);
            }
        }
    }

    /// Not if every value or every access must be seen.
    #[inline]
    pub(crate) fn takes_shortcuts(&self) -> bool {
        !self.coverage.probes.values && self.audit.is_none()
    }

    /// Completes a stop that has just arisen, while the frames that it concerns are still there.
    pub(crate) fn locate(&self, mut stop: Box<Stop>) -> Box<Stop> {
        let never_returns = matches!(stop.cause, Cause::Exit(_) | Cause::Abort | Cause::Endless);
        if never_returns && self.promises().will_return {
            stop.cause = Stop::undefined("a willreturn function never returns").cause;
        }
        if stop.stack.is_empty() {
            stop = self.blame_by_rule(stop);
            let executing =
                self.stack.frames.last().is_none_or(|frame| !frame.native).then_some(self.stack.pc);
            let calls = self.stack.frames.iter().rev().map(|frame| frame.caller_pc);
            let places = executing.into_iter().chain(calls).filter_map(|pc| self.place_at(pc));
            stop.stack = places.take(Stop::MOST_FRAMES).collect();
        }
        stop
    }

    pub(crate) fn place_at(&self, pc: u32) -> Option<Place> {
        self.code.sites.get(pc as usize).map(Site::place)
    }

    /// The instruction that is executing.
    pub(crate) fn place(&self) -> Option<Place> {
        self.place_at(self.stack.pc)
    }
}
