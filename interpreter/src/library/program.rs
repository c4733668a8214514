//! The start and the end of a program.

use ir::{Constant, FuncId, GlobalId, TypeId};

use super::integer;
use crate::machine::{Machine, Native, Operand, Operands};
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs, Tag};
use crate::stop::{Cause, Run, Stop};
use crate::types::LaneKind;
use crate::value::Word;
use crate::world::World;

impl Machine<'_> {
    /// Runs `main` as a program: constructors, `main` with these words as `argv`, exit handlers,
    /// destructors. Gives the status, whether `main` returned it or `exit` was called.
    pub fn run_program(
        &mut self,
        world: &mut dyn World,
        main: FuncId,
        argv: &[&[u8]],
    ) -> Run<Word> {
        let exited = |stop: Box<Stop>| match stop.cause {
            Cause::Exit(status) => Ok(status),
            _ => Err(stop),
        };
        let status = self.construct_and_run(world, main, argv).or_else(exited)?;
        self.destroy(world).map(|()| status).or_else(exited)
    }

    /// Runs what `llvm.global_ctors` lists.
    pub fn run_constructors(&mut self, world: &mut dyn World) -> Run<()> {
        for constructor in self.listed_functions("llvm.global_ctors")? {
            self.call_back(world, constructor, &[], TypeId::VOID)?;
        }
        Ok(())
    }

    fn construct_and_run(
        &mut self,
        world: &mut dyn World,
        main: FuncId,
        argv: &[&[u8]],
    ) -> Run<Word> {
        self.run_constructors(world)?;
        let function = &self.module.functions[main];
        let mut args = Operands::new();
        for (index, param) in function.params.iter().enumerate() {
            let shape = self.types.shape(param.ty)?;
            let word = match (index, shape.single().map(|lane| lane.kind)) {
                (0, Some(LaneKind::Int)) => Reg::signed(argv.len() as i64, shape.lane.width),
                (1, Some(LaneKind::Pointer)) => self.string_list(argv)?,
                (2, Some(LaneKind::Pointer)) => self.string_list(&[])?,
                _ => return Err(Stop::unsupported("a main with these parameters")),
            };
            args.push(Operand { ty: param.ty, shape, words: [word][..].into() });
        }
        let width = self.types.shape(function.result)?.single().map(|lane| lane.width);
        let result = self.call_from_outside(world, main, args)?;
        Ok(width.map_or(Word::bits(0), |width| self.export(result[0], width)))
    }

    fn destroy(&mut self, world: &mut dyn World) -> Run<()> {
        if self.library.exiting_at_once {
            return Ok(());
        }
        while let Some((handler, argument)) = self.library.exit_handlers.pop() {
            self.call_back(world, handler, argument.as_slice(), TypeId::VOID)?;
        }
        for destructor in self.listed_functions("llvm.global_dtors")?.into_iter().rev() {
            self.call_back(world, destructor, &[], TypeId::VOID)?;
        }
        Ok(())
    }

    /// The functions in `llvm.global_ctors` or its twin, by ascending priority.
    fn listed_functions(&mut self, list: &str) -> Run<Vec<Reg>> {
        let module = self.module;
        let Some(GlobalId::Variable(list)) = module.find_global(list) else {
            return Ok(Vec::new());
        };
        let mut functions = Vec::new();
        if let Some(Constant::Aggregate(entries)) =
            module.variables[list].init.map(|init| &module.ctx[init].kind)
        {
            for &entry in entries.iter() {
                if let [priority, function, ..] = self.constant(entry)?[..] {
                    functions.push((priority.bits, function));
                }
            }
        }
        functions.sort_by_key(|entry| entry.0);
        Ok(functions
            .into_iter()
            .map(|entry| entry.1)
            .filter(|function| function.bits != 0)
            .collect())
    }

    /// An array of C strings that ends in null.
    fn string_list(&mut self, strings: &[&[u8]]) -> Run<Reg> {
        let (origin, step) = (Origin::Library("argv"), self.pointer_size());
        let list = self.allocate(origin, (strings.len() as u64 + 1) * step, step, Fill::Zero)?;
        for (index, string) in (0..).zip(strings) {
            let copy = self.allocate(origin, string.len() as u64 + 1, 1, Fill::Zero)?;
            self.store_bytes(copy, string, Tag::PLAIN)?;
            self.store_word(list.offset(index * step), step, copy)?;
        }
        Ok(list)
    }

    /// Calls a function of the module that takes these pointers. A `result` of `void` takes any.
    pub(super) fn call_back(
        &mut self,
        world: &mut dyn World,
        function: Reg,
        pointers: &[Reg],
        result: TypeId,
    ) -> Run<Regs> {
        let (slot, module) = (self.function_at(function)?, self.module);
        let fits = |id: FuncId| {
            let function = &module.functions[id];
            function.params.iter().map(|param| param.ty).eq(pointers.iter().map(|_| TypeId::PTR))
                && [TypeId::VOID, function.result].contains(&result)
        };
        match self.memory.objects[slot as usize].origin {
            Origin::Function(id) if fits(id) => {
                let shape = self.types.shape(TypeId::PTR)?;
                let args = pointers.iter().map(|&word| Operand {
                    ty: TypeId::PTR,
                    shape,
                    words: [word][..].into(),
                });
                self.call_from_outside(world, id, args.collect())
            }
            _ => Err(Stop::unsupported("a call from the C library of a function of another type")),
        }
    }
}

pub(super) fn exit(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    Err(Stop::new(Cause::Exit(machine.export(call.word(0), call.args[0].width()))))
}

pub(super) fn exit_at_once(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.library.exiting_at_once = true;
    exit(machine, call)
}

/// Also `__cxa_atexit`.
pub(super) fn atexit(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.touch_library_state()?;
    machine.memory.check_room(64 * machine.library.exit_handlers.len() as u64)?;
    call.args.iter().for_each(|arg| machine.memory.loans.keep(arg.words[0].tag));
    machine.library.exit_handlers.push((call.word(0), call.args.get(1).map(|arg| arg.words[0])));
    integer(call, 0)
}

pub(super) fn guard_acquire(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let done = machine.load_word(call.word(0), 1)?;
    integer(call, (machine.consume(done)? == 0).into())
}

pub(super) fn guard_release(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.store_word(call.word(0), 1, Reg::plain(1)).map(|()| Regs::new())
}
