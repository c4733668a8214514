//! Running one module on an input, for a caller that wants to see how it goes.

use interpreter::{Machine, Place, Word};
use ir::{BlockId, FuncId, InstId, Module};

use crate::bench::{self, Bench};
use crate::input::Input;
use crate::interface::{Interface, SOURCE};
use crate::linking::relinked;

/// Gets the reports of the same names that a [`World`](interpreter::World) gets.
pub trait Watcher {
    fn enter_block(&mut self, function: FuncId, block: BlockId, from: Option<(InstId, u32)>);

    fn trace(&mut self, _machine: &Machine<'_>, _place: Place, _value: &[Word]) {}
}

/// Runs `source` on `input` with its natural choices, and gives the fuel that it used, or `None`
/// if it is undefined or meets a limit. With `values`, the watcher sees every instruction's result.
pub fn watch(
    source: &Module,
    input: &Input,
    fuel: u64,
    values: bool,
    watcher: &mut dyn Watcher,
) -> Option<u64> {
    let linked = input.relinked.then(|| relinked(source, source));
    let source = linked.as_ref().unwrap_or(source);
    let mut machines = bench::machines([source; 2]);
    let entries: Vec<_> = input.entries().map(str::to_owned).collect();
    let internal = |name: &String| {
        source.find_global(name).is_some_and(|id| source.symbol(id).linkage.is_local())
    };
    let interface =
        Interface::new(&mut machines, if entries.iter().any(internal) { &entries } else { &[] });
    let mut bench = Bench::new(machines, &interface);
    bench.probes[SOURCE].watcher = Some((watcher, values));
    bench.run_source(input, &input.target_choices, fuel).ok()?;
    Some(bench.source().fuel_used())
}
