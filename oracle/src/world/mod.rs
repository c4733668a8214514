//! The world outside the module, played the same way for source and target.
//!
//! The source runs first, against [`record`], which decides what unknown functions do within the
//! source's promises and writes down a [`Trace`]. The target then runs against [`replay`], which
//! checks each of its observations against the trace and repeats what the world did there. Calls
//! that are no observations are played by [`unobservable`], as functions of their arguments.
//!
//! The world breaks no promise that the source makes, and decides only from the input and the
//! source's run: nothing in the target can make it behave better or worse.

pub(crate) mod callee;
mod describe;
mod difference;
pub(crate) mod layout;
mod record;
mod refine;
mod replay;
pub(crate) mod trace;
mod unobservable;

pub(crate) use difference::Difference;
pub(crate) use record::record;
pub(crate) use replay::{Replayed, replay};
pub(crate) use trace::Trace;

use interpreter::{Cause, Machine, Run, Stop, Value, World};
use ir::FuncId;

use crate::input::Call;
use crate::pair::interface::Entry;
use layout::InputLayout;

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

/// Makes one of the input's calls. `function` is `entry` in this machine's module.
fn enter<'a>(
    machine: &mut Machine<'_>,
    world: &mut impl LaidOut<'a>,
    entry: &Entry,
    function: FuncId,
    call: &Call,
) -> Run<Value> {
    if call.program {
        let status = machine.run_program(world, function, &[b"main"])?;
        return Err(Stop::new(Cause::Exit(status)));
    }
    if entry.params.len() != machine.module().functions[function].params.len() {
        crate::pair::interface::signature(machine, function)?;
    }
    let args = world.layout().arguments(machine, &entry.params, &call.args)?;
    machine.call(world, function, &args)
}
