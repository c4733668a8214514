//! `setjmp` and `longjmp`.
//!
//! A `jmp_buf` holds the number of a landing, which lives as long as the call that made it. A jump
//! puts back that call's registers. Memory stays as it is, but C leaves a local that has changed
//! indeterminate unless it is volatile, and optimizers keep such locals in registers. So those
//! become open.

use std::hash::BuildHasher;

use ir::{AttrKind, Flags, Inst, Op};
use rustc_hash::FxBuildHasher;

use crate::machine::{Machine, Operand};
use crate::reg::{Kind, Reg, one};
use crate::stop::{Run, Stop};
use crate::value::{Pointer, Taint};
use crate::world::World;

/// The number of the first landing. Few other values in memory are near it.
const FIRST: u64 = 0x6a6d_0000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Jump {
    Set,
    Long,
}

#[derive(Default)]
pub(crate) struct Landings {
    /// Oldest first.
    live: Vec<Landing>,
    made: u64,
    /// The one that the unknown function which is running has jumped to.
    pub taken: Option<usize>,
}

struct Landing {
    number: u64,
    buffer: Reg,
    pc: u32,
    depth: usize,
    nesting: u32,
    returns_twice: bool,
    regs: Vec<Reg>,
    /// The fingerprint of each stack object of the call.
    locals: Vec<u64>,
    /// The bytes that this landing and all older ones take.
    size: u64,
}

impl Landings {
    /// Forgets those of the calls that have ended, which leave `depth` frames.
    #[inline]
    pub fn forget(&mut self, depth: usize) {
        while self.live.pop_if(|landing| landing.depth > depth).is_some() {}
    }
}

impl Machine<'_> {
    /// Makes the call that is executing, which has no frame of its own. Says whether it did: a
    /// buffer that `setjmp` has not filled is the world's.
    pub(crate) fn jump(
        &mut self,
        world: &mut dyn World,
        jump: Jump,
        inst: &Inst,
        callee: ir::FuncId,
        args: &[Operand],
    ) -> Run<bool> {
        self.stop_watching();
        let buffer = args[0].words[0];
        if jump == Jump::Set {
            let of_call = inst.call().map(|call| call.attrs.function);
            let mut sets =
                of_call.into_iter().chain([self.module.functions[callee].attrs.function]);
            let returns_twice =
                sets.any(|set| self.module.ctx.has_attr(set, AttrKind::ReturnsTwice));
            self.add_landing(buffer, returns_twice)?;
            return self.resume_caller(world, self.stack.pc, one(Reg::ZERO)).map(|()| true);
        }
        let Some(index) = self.landing_in(buffer)? else { return Ok(false) };
        let value = super::consume(self, args[1].words[0])?;
        self.return_again(world, index, value).map(|()| true)
    }

    /// The `jmp_buf`s that an unknown function could pass to `longjmp` now.
    pub fn jump_buffers(&self) -> impl Iterator<Item = Pointer> {
        let is_open =
            |landing: &&Landing| landing.returns_twice && landing.nesting == self.stack.nesting;
        let landings = self.library.landings.live.iter().filter(is_open);
        landings.filter_map(|landing| self.export_pointer(landing.buffer))
    }

    /// Ends the unknown function that is running with `longjmp(buffer, 1)`, whatever it replies.
    pub fn long_jump(&mut self, buffer: Pointer) -> Run<()> {
        let index = self.landing_in(self.import_pointer(buffer))?;
        let index =
            index.ok_or_else(|| Stop::unsupported("longjmp with an overwritten jmp_buf"))?;
        self.library.landings.taken = Some(index);
        Ok(())
    }

    /// The live landing whose number a buffer holds; `None` if `setjmp` has not filled it.
    fn landing_in(&mut self, buffer: Reg) -> Run<Option<usize>> {
        let (number, landings) = (self.load_word(buffer, 4)?, &self.library.landings);
        if number.kind() != Kind::Plain || !(FIRST..FIRST + landings.made).contains(&number.bits) {
            return Ok(None);
        }
        let index = landings.live.binary_search_by_key(&number.bits, |landing| landing.number);
        index.map(Some).map_err(|_| Stop::undefined("longjmp to a function that has returned"))
    }

    pub(crate) fn return_again(
        &mut self,
        world: &mut dyn World,
        index: usize,
        value: u64,
    ) -> Run<()> {
        let pc = self.land(index)?;
        let width = self.types.shape(self.inst_at(pc).expect("a call").ty)?.lane.width;
        let result = Reg::signed(if value == 0 { 1 } else { value as i64 }, width);
        self.resume_caller(world, pc, one(result))
    }

    fn fingerprint(&mut self, slot: u32) -> Run<u64> {
        let object = &self.memory.objects[slot as usize];
        let print = FxBuildHasher.hash_one((object.birth, object.written_at, &object.data));
        self.fuel.charge_bytes(object.size).map(|()| print)
    }

    fn add_landing(&mut self, buffer: Reg, returns_twice: bool) -> Run<()> {
        let number = FIRST + self.library.landings.made;
        self.store_word(buffer, 4, Reg::plain(number).tainted(Taint::OPEN))?;
        // Its return then takes the general path, which forgets the landing.
        self.scope_top_frame();
        let frame = *self.stack.frames.last().expect("a call is active");
        let regs = self.stack.regs[frame.base as usize..frame.top as usize].to_vec();
        let slots = self.memory.stack[frame.stack_objects as usize..].to_vec();
        let locals: Vec<u64> =
            slots.into_iter().map(|slot| self.fingerprint(slot)).collect::<Run<_>>()?;
        let own = (size_of::<Landing>() + size_of_val(&regs[..]) + size_of_val(&locals[..])) as u64;
        let size = own + self.library.landings.live.last().map_or(0, |older| older.size);
        self.memory.check_room(size)?;
        self.fuel.charge_bytes(own)?;
        self.memory.params.keep(buffer.tag);
        let (pc, depth, nesting) = (self.stack.pc, self.stack.frames.len(), self.stack.nesting);
        let landings = &mut self.library.landings;
        landings.made += 1;
        landings.live.push(Landing {
            number,
            buffer,
            pc,
            depth,
            nesting,
            returns_twice,
            regs,
            locals,
            size,
        });
        Ok(())
    }

    /// Goes back to the call that made a landing, and gives the place of its `setjmp`.
    fn land(&mut self, index: usize) -> Run<u32> {
        let Landing { pc, depth, nesting, returns_twice, .. } = self.library.landings.live[index];
        if nesting != self.stack.nesting {
            return Err(Stop::unsupported("longjmp out of a callback"));
        } else if !returns_twice {
            return Err(Stop::unsupported("longjmp to a setjmp that is not `returns_twice`"));
        }
        while let Some(&frame) = self.stack.frames[depth..].last() {
            self.memory.release_stack(frame.stack_objects as usize, self.stack.pc);
            self.pop_frame();
        }
        let (frame, landing) = (self.stack.frames[depth - 1], &self.library.landings.live[index]);
        self.stack.regs[frame.base as usize..frame.top as usize].copy_from_slice(&landing.regs);
        let (locals, first) = (landing.locals.clone(), frame.stack_objects as usize);
        self.fuel.charge(8 + u64::from(frame.top - frame.base) / 4)?;
        self.memory.release_stack(first + locals.len(), self.stack.pc);
        for (position, before) in (first..self.memory.stack.len()).zip(locals) {
            let slot = self.memory.stack[position];
            if self.fingerprint(slot)? != before && !self.is_volatile_local(slot)? {
                let object = &mut self.memory.objects[slot as usize];
                for at in 0..object.data.len() {
                    let tag = object.byte(at).1.tainted(Taint::OPEN | Taint::FRAGILE);
                    object.set_tags(at, 1, tag);
                }
            }
        }
        Ok(pc)
    }

    /// Whether the latest write to the object was a volatile store of all of it.
    fn is_volatile_local(&mut self, slot: u32) -> Run<bool> {
        let object = &self.memory.objects[slot as usize];
        let (size, Some(place)) = (object.size, self.place_at(object.written_at)) else {
            return Ok(false);
        };
        let function = &self.module.functions[place.function];
        let inst = &function[place.inst];
        if !matches!(inst.op, Op::Store(_)) || !inst.flags.contains(Flags::VOLATILE) {
            return Ok(false);
        }
        let ty = function.type_of(&self.module.ctx, inst.operands[0]);
        Ok(self.types.footprint(ty)?.alloc_size == size)
    }
}
