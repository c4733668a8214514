//! The start and the end of a program.

use ir::{Constant, FuncId, GlobalId, TypeId};

use super::{consume, integer, touch_library_state};
use crate::machine::{Machine, Operand, Operands};
use crate::memory::Fill;
use crate::object::Origin;
use crate::reg::{Reg, Regs, Tag};
use crate::stack::Native;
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
        let status = construct_and_run(self, world, main, argv).or_else(exit_status)?;
        destroy(self, world, status)
    }

    /// Whether `_exit` was called, which flushes no stream.
    pub fn has_exited_at_once(&self) -> bool {
        self.library.exiting_at_once
    }

    /// Runs what `exit` would: the exit handlers and the destructors.
    pub fn run_destructors(&mut self, world: &mut dyn World) -> Run<()> {
        destroy(self, world, Word::bits(0)).map(drop)
    }

    /// Runs what `llvm.global_ctors` lists.
    pub fn run_constructors(&mut self, world: &mut dyn World) -> Run<()> {
        for constructor in listed_functions(self, "llvm.global_ctors")? {
            call_back(self, world, constructor, &[], TypeId::VOID)?;
        }
        Ok(())
    }
}

fn construct_and_run(
    machine: &mut Machine<'_>,
    world: &mut dyn World,
    main: FuncId,
    argv: &[&[u8]],
) -> Run<Word> {
    machine.run_constructors(world)?;
    let function = &machine.module.functions[main];
    let mut args = Operands::new();
    for (index, param) in function.params.iter().enumerate() {
        let shape = machine.types.shape(param.ty)?;
        let word = match (index, shape.single().map(|lane| lane.kind)) {
            (0, Some(LaneKind::Int)) => Reg::signed(argv.len() as i64, shape.lane.width),
            (1, Some(LaneKind::Pointer)) => string_list(machine, argv)?,
            (2, Some(LaneKind::Pointer)) => string_list(machine, &[])?,
            _ => return Err(Stop::unsupported("a main with these parameters")),
        };
        args.push(Operand { ty: param.ty, shape, words: [word][..].into() });
    }
    let width = machine.types.shape(function.result)?.single().map(|lane| lane.width);
    let result = machine.call_from_outside(world, main, args)?;
    Ok(width.map_or(Word::bits(0), |width| machine.export(result[0], width)))
}

/// Runs the exit handlers, the destructors, and the handlers that those register. Gives the status
/// of the last `exit` among them.
fn destroy(machine: &mut Machine<'_>, world: &mut dyn World, mut status: Word) -> Run<Word> {
    let mut destructed = false;
    while !machine.library.exiting_at_once {
        let result = match machine.library.exit_handlers.pop() {
            Some((handler, argument)) => {
                call_back(machine, world, handler, argument.as_slice(), TypeId::VOID).map(drop)
            }
            None if std::mem::replace(&mut destructed, true) => break,
            None => (listed_functions(machine, "llvm.global_dtors")?.into_iter().rev())
                .try_for_each(|function| {
                    call_back(machine, world, function, &[], TypeId::VOID).map(drop)
                }),
        };
        status = result.map(|()| status).or_else(exit_status)?;
    }
    Ok(status)
}

fn exit_status(stop: Box<Stop>) -> Run<Word> {
    match stop.cause {
        Cause::Exit(status) => Ok(status),
        _ => Err(stop),
    }
}

/// The functions in `llvm.global_ctors` or its twin, by ascending priority.
fn listed_functions(machine: &mut Machine<'_>, list: &str) -> Run<Vec<Reg>> {
    let module = machine.module;
    let Some(GlobalId::Variable(list)) = module.find_global(list) else {
        return Ok(Vec::new());
    };
    let mut functions = Vec::new();
    if let Some(Constant::Aggregate(entries)) =
        module.variables[list].init.map(|init| &module.ctx[init].kind)
    {
        for &entry in entries.iter() {
            if let [priority, function, ..] = machine.constant(entry)?[..] {
                functions.push((priority.bits, function));
            }
        }
    }
    functions.sort_by_key(|entry| entry.0);
    Ok(functions.into_iter().map(|entry| entry.1).filter(|function| function.bits != 0).collect())
}

/// An array of C strings that ends in null.
fn string_list(machine: &mut Machine<'_>, strings: &[&[u8]]) -> Run<Reg> {
    let (origin, step) = (Origin::Library("argv"), machine.pointer_size());
    let list = machine.allocate(origin, (strings.len() as u64 + 1) * step, step, Fill::Zero)?;
    for (index, string) in (0..).zip(strings) {
        let copy = machine.allocate(origin, string.len() as u64 + 1, 1, Fill::Zero)?;
        machine.store_bytes(copy, string, Tag::PLAIN)?;
        machine.store_word(list.offset(index * step), step, copy)?;
    }
    Ok(list)
}

/// Calls a function of the module that takes these pointers. A `result` of `void` takes any.
pub(super) fn call_back(
    machine: &mut Machine<'_>,
    world: &mut dyn World,
    function: Reg,
    pointers: &[Reg],
    result: TypeId,
) -> Run<Regs> {
    let (slot, module) = (machine.function_at(function)?, machine.module);
    let fits = |id: FuncId| {
        let function = &module.functions[id];
        function.params.iter().map(|param| param.ty).eq(pointers.iter().map(|_| TypeId::PTR))
            && [TypeId::VOID, function.result].contains(&result)
    };
    match machine.memory.objects[slot as usize].origin {
        Origin::Function(id) if fits(id) => {
            let shape = machine.types.shape(TypeId::PTR)?;
            let args = pointers.iter().map(|&word| Operand {
                ty: TypeId::PTR,
                shape,
                words: [word][..].into(),
            });
            machine.call_from_outside(world, id, args.collect())
        }
        _ => Err(Stop::unsupported("a call from the C library of a function of another type")),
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
    touch_library_state(machine)?;
    machine.memory.check_room(64 * machine.library.exit_handlers.len() as u64)?;
    call.args.iter().for_each(|arg| machine.memory.params.keep(arg.words[0].tag));
    machine.library.exit_handlers.push((call.word(0), call.args.get(1).map(|arg| arg.words[0])));
    integer(call, 0)
}

pub(super) fn guard_acquire(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    let done = machine.load_word(call.word(0), 1)?;
    integer(call, (consume(machine, done)? == 0).into())
}

pub(super) fn guard_release(machine: &mut Machine<'_>, call: &mut Native<'_>) -> Run<Regs> {
    machine.store_word(call.word(0), 1, Reg::plain(1)).map(|()| Regs::new())
}
