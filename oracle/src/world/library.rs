//! What an input says of the C library.

use interpreter::{Failures, Machine, Place, Run};

use crate::input::{Input, WorldVersion};
use crate::pair::builtins::is_opaque_call;
use crate::pair::interface::{Interface, SOURCE};
use crate::pair::names::symbol_of;

/// Whether the library has the streams and the files of a process.
pub(super) fn is_hosted(input: &Input) -> bool {
    input.world_version >= WorldVersion::V2 && input.calls.first().is_some_and(|call| call.program)
}

pub(super) fn set_up(
    machine: &mut Machine<'_>,
    interface: &Interface<'_>,
    input: &Input,
) -> Run<()> {
    if input.world_version == WorldVersion::V1 {
        machine.keep_to_first_edition();
    }
    let (after, keep_errno) = (input.allocations_fail_after, interface.allocators_keep_errno);
    machine.fail_allocations(Failures { after, keep_errno });
    let module = machine.module();
    for function in input.replaced.iter().filter_map(|name| module.find_function(&**name)) {
        if module.functions[function].is_declaration() {
            machine.replace(function);
        }
    }
    if is_hosted(input) { input.program.host(machine) } else { Ok(()) }
}

/// For a call that the source makes of a function which the input replaces: whether an optimizer
/// must allow for that. `None` for any other function.
pub(super) fn may_be_replaced(
    interface: &Interface<'_>,
    input: &Input,
    callee: ir::FuncId,
    place: Option<Place>,
) -> Option<bool> {
    let source = interface.modules[SOURCE];
    let is_replaced =
        !input.replaced.is_empty() && input.replaced.contains(&symbol_of(source, callee.into()));
    is_replaced.then(|| {
        place.is_some_and(|Place { function, inst }| {
            let caller = &source.functions[function];
            is_opaque_call(interface.modules, caller, &caller[inst])
        })
    })
}
