//! The world outside the module, played the same way for source and target.
//!
//! The source runs first, against [`record`], which decides what unknown functions do within the
//! source's promises and writes down a [`Trace`]. The target then runs against [`replay`], which
//! checks each of its observations against the trace and repeats what the world did there. Calls
//! that are no observations are played by [`unobservable`], as functions of their arguments.
//!
//! The world breaks no promise that the source makes, and decides only from the input and the
//! source's run: nothing in the target can make it behave better or worse.

mod allocator;
mod atomics;
pub(crate) mod callee;
mod describe;
mod difference;
mod digest;
pub(crate) mod layout;
mod library;
mod outside;
mod record;
mod refine;
mod replay;
mod status;
pub(crate) mod trace;
mod unobservable;

pub(crate) use difference::Difference;
pub(crate) use outside::outside_difference;
pub(crate) use record::record;
pub(crate) use replay::{Replayed, replay};
pub(crate) use status::status_difference;
pub(crate) use trace::Trace;

use interpreter::{Cause, Machine, Run, Stop, Value, World};
use ir::{FuncId, TypeId};

use crate::input::{Call, Sort};
use crate::pair::interface::Entry;
use layout::InputLayout;

/// What C passes as a variadic argument, beside pointers.
const VARIADIC: [(Sort, TypeId); 3] =
    [(Sort::Int(32), TypeId::I32), (Sort::Int(64), TypeId::I64), (Sort::Double, TypeId::DOUBLE)];

/// A world that has put its input into a machine.
trait LaidOut<'a>: World {
    fn layout(&mut self) -> &mut InputLayout<'a>;
}

/// Runs the constructors of one module, unless a program is about to do that itself.
fn construct<'a>(machine: &mut Machine<'_>, world: &mut impl LaidOut<'a>) -> Run<()> {
    let InputLayout { interface, input, .. } = *world.layout();
    let is_program = input.calls.first().is_some_and(|call| call.program);
    if interface.has_constructors && !is_program { machine.run_constructors(world) } else { Ok(()) }
}

/// Ends the process, once the input's calls have been made.
fn destruct(machine: &mut Machine<'_>, world: &mut impl World) -> Run<Value> {
    machine.run_destructors(world).map(|()| Value::new())
}

/// Makes one of the input's calls. `function` is `entry` in this machine's module.
fn enter<'a>(
    machine: &mut Machine<'_>,
    world: &mut impl LaidOut<'a>,
    entry: &Entry,
    function: FuncId,
    call: &Call,
) -> Run<Value> {
    if call.program {
        let argv = world.layout().input.program.argv();
        let status = machine.run_program(world, function, &argv)?;
        return Err(Stop::new(Cause::Exit(status)));
    }
    // The entry's own list holds for the default `vscale`, if its parameters can be held at all.
    let is_listed = entry.params.len() == machine.module().functions[function].params.len()
        && world.layout().input.environment.vscale.is_none();
    let params =
        (!is_listed).then(|| crate::pair::interface::signature(machine, function)).transpose()?;
    let params = params.as_ref().map_or(&entry.params, |signature| &signature.0);
    let args = world.layout().arguments(machine, params, &call.args)?;
    let module = machine.module();
    let is_variadic = module
        .ctx
        .signature(module.functions[function].signature)
        .is_some_and(|signature| signature.variadic);
    let mut more = Vec::new();
    for scalar in
        call.args.iter().skip(params.iter().map(|sorts| sorts.len()).sum()).filter(|_| is_variadic)
    {
        let (sort, ty) = VARIADIC
            .into_iter()
            .find(|pair| pair.0 == scalar.sort)
            .unwrap_or((scalar.sort, TypeId::PTR));
        let mut value = Value::new();
        world.layout().push_words(
            machine,
            if ty == TypeId::PTR { Sort::Ptr(machine.pointer_width()) } else { sort },
            &scalar.value,
            &mut value,
        )?;
        more.push((ty, value));
    }
    machine.call_variadic(world, function, &args, &more)
}
