//! The world outside the module, played the same way for source and target.
//!
//! The source runs first, against [`record`], which decides what unknown functions do within the
//! source's promises and writes down a [`Trace`]. The target then runs against [`follow`], which
//! checks each of its observations against the trace and repeats what the world did there. Calls
//! that are no observations are played by [`quiet`], as functions of their arguments.

mod callee;
mod describe;
mod difference;
mod follow;
mod library;
mod native;
mod quiet;
mod record;
mod trace;

pub(crate) use difference::Difference;
pub(crate) use follow::{Followed, follow};
pub use native::{Driver, native_driver};
pub(crate) use record::record;
pub(crate) use trace::Trace;

use interpreter::{Cause, Machine, Run, Stop, Value, World};
use ir::FuncId;

use crate::input::Call;
use crate::interface::Entry;
use crate::stage::Stage;

/// A world that has set a stage.
trait Staged<'a>: World {
    fn stage(&mut self) -> &mut Stage<'a>;
}

/// Runs the constructors of one module, unless a program is about to do that itself.
fn construct<'a>(machine: &mut Machine<'_>, world: &mut impl Staged<'a>) -> Run<()> {
    let Stage { interface, input, .. } = *world.stage();
    let is_program = input.calls.first().is_some_and(|call| call.program);
    if interface.has_constructors && !is_program { machine.run_constructors(world) } else { Ok(()) }
}

/// Makes one of the input's calls. `function` is `entry` in this machine's module.
fn enter<'a>(
    machine: &mut Machine<'_>,
    world: &mut impl Staged<'a>,
    entry: &Entry,
    function: FuncId,
    call: &Call,
) -> Run<Value> {
    if call.program {
        let status = machine.run_program(world, function, &[b"main"])?;
        return Err(Stop::new(Cause::Exit(status)));
    }
    if entry.params.len() != machine.module().functions[function].params.len() {
        crate::interface::signature(machine, function)?;
    }
    let args = world.stage().arguments(machine, &entry.params, &call.args)?;
    machine.call(world, function, &args)
}
