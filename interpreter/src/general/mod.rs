//! The general path: executes one instruction of the IR with all of its rules.
//!
//! [`Machine::step`] fetches the operands and hands them to the model that the instruction concerns.
//! What only computes goes through [`evaluate`] to [`lanes`], and from there to [`ops`](crate::ops).
//!
//! Invariants:
//! - All meaning is here and in the models that it calls. Any run can do without the fast path.
//! - It reads the module's own instruction, never the decoded op.
//! - What is not modelled ends the run as unsupported, and is never guessed.

mod atomic;
mod evaluate;
mod lanes;

use ir::{Access, CastOp, EntityRef, Flags, FuncId, Inst, ModRef, Op, TypeId, Value};
use smallvec::smallvec;

use crate::code::Site;
use crate::machine::{Machine, Operand, Operands};
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Kind, Reg, Regs, copy_of, one};
use crate::stop::{Cause, Place, Run, Stop};
use crate::types::Shape;
use crate::world::World;
pub(crate) use evaluate::binary;

impl<'m> Machine<'m> {
    pub(crate) fn inst_at(&self, pc: u32) -> Option<&'m Inst> {
        let site = self.code.sites.get(pc as usize)?;
        Some(&self.module.functions[site.function][site.inst])
    }

    pub(crate) fn site(&self) -> Site {
        self.code.sites[self.stack.pc as usize]
    }

    /// An operand of the instruction that is executing.
    pub(crate) fn operand(&mut self, value: Value) -> Run<Operand> {
        let id = self.site().function;
        self.operand_in(
            &self.module.functions[id],
            self.code.bodies[id.index()].slots as usize,
            value,
        )
    }

    /// `slots` is where the function's begin.
    #[inline(always)]
    fn operand_in(&mut self, function: &ir::Function, slots: usize, value: Value) -> Run<Operand> {
        let ty = function.type_of(&self.module.ctx, value);
        let shape = self.types.shape(ty)?;
        self.fuel.charge_words(shape.words as usize)?;
        let index = match value {
            Value::Const(constant) => {
                return Ok(Operand { ty, shape, words: self.constant(constant)? });
            }
            Value::Arg(index) => index as usize,
            Value::Inst(inst) => function.params.len() + inst.index(),
        };
        let slot = self.code.slots[slots + index];
        let words =
            copy_of(&self.stack.regs[self.stack.base() + slot as usize..][..shape.words as usize]);
        self.fuel.slice -= i64::from(shape.words / 2);
        Ok(Operand { ty, shape, words })
    }

    /// The usual operand: one word, of a type and a constant that need no working out.
    #[inline(always)]
    fn scalar_operand(
        &self,
        function: &ir::Function,
        slots: usize,
        value: Value,
    ) -> Option<(TypeId, Shape, Reg)> {
        let register = |index: usize| self.stack.base() + self.code.slots[slots + index] as usize;
        let (ty, word) = match value {
            Value::Const(constant) => (self.module.ctx[constant].ty, self.known_word(constant)?),
            Value::Arg(index) => (
                function.params[index as usize].ty,
                *self.stack.regs.get(register(index as usize))?,
            ),
            Value::Inst(inst) => (
                function[inst].ty,
                *self.stack.regs.get(register(function.params.len() + inst.index()))?,
            ),
        };
        Some((ty, self.types.known_shape(ty).filter(|shape| shape.words == 1)?, word))
    }

    #[inline(never)]
    fn push_operand(
        &mut self,
        function: &ir::Function,
        slots: usize,
        value: Value,
        operands: &mut Operands,
    ) -> Run<()> {
        operands.push(self.operand_in(function, slots, value)?);
        Ok(())
    }

    /// Appends to a list that the caller owns, since one is too large to return cheaply.
    pub(crate) fn fetch(&mut self, values: &[Value], operands: &mut Operands) -> Run<()> {
        let id = self.site().function;
        let (function, slots) = (&self.module.functions[id], self.code.bodies[id.index()].slots);
        for &value in values {
            match self.scalar_operand(function, slots as usize, value) {
                Some((ty, shape, word)) => operands.push(Operand { ty, shape, words: one(word) }),
                None => self.push_operand(function, slots as usize, value, operands)?,
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn set_result(&mut self, world: &mut dyn World, words: &[Reg]) -> Run<()> {
        let site = self.site();
        let first = self.stack.base() + site.result as usize;
        match *words {
            [] => {}
            [word] => self.stack.regs[first] = word,
            _ => {
                self.stack.regs[first..first + words.len()].copy_from_slice(words);
                self.fuel.charge_words(words.len())?;
            }
        }
        if self.coverage.probes.values && !words.is_empty() {
            self.trace(world, site.place(), words)?;
        }
        Ok(())
    }

    #[cold]
    fn trace(&mut self, world: &mut dyn World, place: Place, words: &[Reg]) -> Run<()> {
        let value =
            self.export_value(self.module.functions[place.function][place.inst].ty, words)?;
        world.trace(self, place, &value);
        Ok(())
    }

    /// Leaves the block by its terminator's successor with this index.
    pub(crate) fn follow_edge(&mut self, world: &mut dyn World, successor: usize) -> Run<()> {
        self.take_edge(world, self.site().edge as usize + successor)
    }

    pub(crate) fn take_edge(&mut self, world: &mut dyn World, index: usize) -> Run<()> {
        let (edge, base) = (&self.code.edges[index], self.stack.base());
        for &(to, from) in &edge.moves {
            self.stack.regs[base + to as usize] = self.stack.regs[base + from as usize];
        }
        if !edge.covered.get() {
            self.coverage.take_edge(world, &self.code, index);
        }
        self.stack.pc = edge.target;
        self.fuel.slice -= i64::from(edge.cost);
        if self.coverage.probes.values {
            // Phis that have an op of their own report themselves.
            let site = self.code.edge_sites[index];
            let function = &self.module.functions[site.function];
            for &inst in
                function.phis(site.block).iter().filter(|&&phi| function[phi].flags.is_empty())
            {
                let words = self.operand(inst.into())?.words;
                self.trace(world, Place { function: site.function, inst }, &words)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn step(&mut self, world: &mut dyn World) -> Run<()> {
        let site = self.site();
        let inst = &self.module.functions[site.function][site.inst];
        if self.coverage.probes.values
            && self.types.try_shape(inst.ty).is_some_and(|shape| shape.words == 0)
        {
            world.trace(self, site.place(), &[]);
        }
        match inst.op {
            Op::Call(_) | Op::Invoke(_) => return self.step_call(world, inst),
            Op::Switch => return self.switch(world, inst),
            Op::CallBr(_) => return Err(Stop::unsupported("callbr")),
            Op::CatchSwitch { .. }
            | Op::CatchPad
            | Op::CleanupPad
            | Op::CatchRet
            | Op::CleanupRet => {
                return Err(Stop::unsupported("funclet exception handling"));
            }
            _ => {}
        }
        let shape = self.types.shape(inst.ty)?;
        let mut operands = Operands::new();
        self.fetch(&inst.operands, &mut operands)?;
        self.report_atomic(world, inst, &operands);
        let words = match inst.op {
            Op::Ret => {
                let nothing = || Operand { ty: inst.ty, shape, words: Regs::new() };
                return self.finish_call(world, operands.pop().unwrap_or_else(nothing));
            }
            Op::Br => {
                let taken = match operands.first() {
                    Some(condition) => self.require_bits(condition.words[0], BRANCH)? != 0,
                    None => true,
                };
                return self.follow_edge(world, usize::from(!taken));
            }
            Op::IndirectBr => {
                return self.indirect_branch(world, site.function, inst, operands[0].words[0]);
            }
            Op::Unreachable => return Err(Stop::undefined("unreachable is reached")),
            Op::Resume => {
                self.library.exceptions.in_flight =
                    operands[0].words.first().copied().unwrap_or_default();
                return Err(Stop::new(Cause::Unwind));
            }
            Op::LandingPad(_) => match shape.words {
                2 => smallvec![self.library.exceptions.in_flight, self.library.exceptions.selector],
                1 => smallvec![Reg::ZERO.tainted(crate::Taint::OPEN)],
                _ => return Err(Stop::unsupported("a landingpad of this type")),
            },
            // The edge has made the move already.
            Op::Phi => {
                let mut value = self.operand(site.inst.into())?;
                self.apply_fast_math(&mut value, inst.flags)?;
                value.words
            }
            Op::Alloca { ty, align } => {
                let count = self.require_size(&operands[0].words)?;
                let size = self.types.footprint(ty)?.alloc_size.saturating_mul(count);
                let pointer = self.allocate(Origin::Stack, size, align, Fill::Undef)?;
                if site.dormant {
                    self.memory.set_dormant(pointer.tag.payload(), true, crate::memory::NOWHERE);
                }
                smallvec![pointer]
            }
            Op::Load(access) => {
                let pointer = operands[0].words[0];
                let mut value = Operand {
                    ty: inst.ty,
                    shape,
                    words: self.load_for(world, inst, access, pointer, inst.ty)?,
                };
                self.apply_metadata(&mut value, inst)?;
                value.words
            }
            Op::Store(access) => {
                self.restrict_stored(&mut operands[0], inst);
                self.store_for(world, inst, access, operands[1].words[0], &operands[0])?;
                Regs::new()
            }
            Op::Cast(op @ (CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr)) => {
                self.step_address_cast(op, inst, &operands)?
            }
            Op::Fence(atomic) => {
                self.note_atomic(atomic, None);
                Regs::new()
            }
            Op::CmpXchg { access, .. } => self.compare_exchange(world, inst, access, &operands)?,
            Op::AtomicRmw(op, access) => {
                let (pointer, value) = (operands[0].words[0], &operands[1]);
                let old = Operand {
                    words: self.load_for(world, inst, access, pointer, inst.ty)?,
                    ..*value
                };
                let new = Operand { words: self.modify(op, &old, value)?, ..*value };
                self.store_for(world, inst, access, pointer, &new)?;
                old.words
            }
            Op::VaArg => self.next_variadic(operands[0].words[0], inst.ty)?,
            Op::ICmp(_) | Op::FCmp(_) => {
                self.report_comparison(world, &operands[0], &operands[1]);
                self.evaluate(&inst.op, inst.flags, inst.ty, &operands)?
            }
            Op::Binary(_) if self.environment.rewrites => {
                let mut words = self.evaluate(&inst.op, inst.flags, inst.ty, &operands)?;
                self.rewrite(inst, &operands, &mut words)?;
                words
            }
            _ => self.evaluate(&inst.op, inst.flags, inst.ty, &operands)?,
        };
        self.set_result(world, &words)?;
        self.stack.pc += 1;
        Ok(())
    }

    fn report_comparison(&self, world: &mut dyn World, left: &Operand, right: &Operand) {
        if self.coverage.probes.comparisons
            && let (Some(lane), Some(place)) = (left.shape.single(), self.place())
            && [left, right].iter().all(|operand| operand.words[0].kind() == Kind::Plain)
        {
            world.compare(place, lane, left.words[0].bits, right.words[0].bits);
        }
    }

    fn switch(&mut self, world: &mut dyn World, inst: &Inst) -> Run<()> {
        let condition = self.operand(inst.operands[0])?;
        self.report_comparison(world, &condition, &condition);
        for &word in &condition.words {
            self.require_bits(word, BRANCH)?;
        }
        self.fuel.charge(inst.operands.len() as u64 / 8)?;
        for (successor, &case) in inst.operands.iter().enumerate().skip(1) {
            let case = self.operand(case)?.words;
            if case.iter().map(|word| word.bits).eq(condition.words.iter().map(|word| word.bits)) {
                return self.follow_edge(world, successor);
            }
        }
        self.follow_edge(world, 0)
    }

    fn indirect_branch(
        &mut self,
        world: &mut dyn World,
        function: FuncId,
        inst: &Inst,
        address: Reg,
    ) -> Run<()> {
        self.require_pointer(address, BRANCH)?;
        let object = self
            .memory
            .slot_of(self.provenance(address))
            .map(|slot| &self.memory.objects[slot as usize]);
        let leads_to = |&block: &_| {
            object.is_some_and(|at| {
                at.origin == Origin::Block(function, block) && at.base == address.bits
            })
        };
        match inst.blocks.iter().position(leads_to) {
            Some(successor) => self.follow_edge(world, successor),
            None => Err(Stop::undefined("indirectbr to an address that is not in its list")),
        }
    }

    pub(crate) fn load_for(
        &mut self,
        world: &mut dyn World,
        inst: &Inst,
        access: Access,
        pointer: Reg,
        ty: TypeId,
    ) -> Run<Regs> {
        if let Some(atomic) = access.atomic {
            self.note_atomic(atomic, Some(pointer));
        }
        let mut words = self.load_value(pointer, ty, access.align)?;
        if inst.flags.contains(Flags::VOLATILE) {
            let size = self.types.footprint(ty)?.store_size;
            let value = self.export_value(ty, &words)?;
            self.report_volatile(world, ModRef::READ, pointer, size, value);
            if let (Some(bits), [word]) = (world.volatile_result(), &mut words[..]) {
                *word = Reg::plain(bits);
            }
        }
        Ok(words)
    }

    pub(crate) fn store_for(
        &mut self,
        world: &mut dyn World,
        inst: &Inst,
        access: Access,
        pointer: Reg,
        value: &Operand,
    ) -> Run<()> {
        if let Some(atomic) = access.atomic {
            self.note_atomic(atomic, Some(pointer));
        }
        self.store_value(pointer, value, access.align)?;
        if inst.flags.contains(Flags::VOLATILE) {
            let size = self.types.footprint(value.ty)?.store_size;
            let value = self.export_value(value.ty, &value.words)?;
            self.report_volatile(world, ModRef::WRITE, pointer, size, value);
        }
        Ok(())
    }
}

const BRANCH: &str = "a branch on poison or undef";
