//! Running one module on an input, for a caller that wants to see how it goes.

use ir::Module;

use crate::coverage::Watcher;
use crate::input::Input;
use crate::pair::interface::{Interface, SOURCE};
use crate::pair::linking::relinked;
use crate::runner::{self, PairRunner};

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
    let mut machines = runner::machines([source; 2]);
    let entries: Vec<_> = input.entries().map(str::to_owned).collect();
    let internal = |name: &String| {
        source.find_global(name).is_some_and(|id| source.symbol(id).linkage.is_local())
    };
    let interface =
        Interface::new(&mut machines, if entries.iter().any(internal) { &entries } else { &[] });
    let mut runner = PairRunner::new(machines, &interface);
    runner.coverage[SOURCE].watcher = Some((watcher, values));
    runner.run_source(input, &input.target_choices, fuel).ok()?;
    Some(runner.source().fuel_used())
}
