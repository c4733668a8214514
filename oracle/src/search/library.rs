//! Inputs on which the C library is not its usual self: allocations fail, or the world plays a
//! function that an optimizer must take as unknown.

use ir::{FuncId, GlobalId, Module};
use rustc_hash::FxHashMap;

use super::Search;
use crate::input::{Input, Symbol};
use crate::pair::builtins::is_opaque_call;
use crate::pair::interface::SOURCE;
use crate::pair::library::is_known_to_optimizers;
use crate::pair::names::symbol_of;

/// One input in this many gets each change. They are often unsettled, and an entry is inconclusive
/// once a third of its inputs are.
const PERIOD: u32 = 8;

/// What the code that an entry leads to asks of the library.
#[derive(Default)]
pub(super) struct LibraryUse {
    allocates: bool,
    /// The functions of which every call is opaque.
    opaque: Vec<Symbol>,
    /// How many inputs there were so far.
    turns: u32,
}

impl LibraryUse {
    fn of(modules: [&Module; 2], entry: FuncId) -> Self {
        let source = modules[SOURCE];
        let (mut found, mut opaque) = (Self::default(), FxHashMap::default());
        for global in source.reachable([entry.into()]) {
            let GlobalId::Function(id) = global else { continue };
            let (function, name) = (&source.functions[id], source.name_of(id));
            found.allocates |= function.is_declaration() && interpreter::may_fail_to_allocate(name);
            for (_, inst) in function.instructions() {
                if let Some(callee) =
                    source.callee(inst).filter(|&callee| source.functions[callee].is_declaration())
                {
                    let all = opaque.entry(callee).or_insert_with(|| {
                        let name = source.name_of(callee);
                        is_known_to_optimizers(name) || interpreter::is_setjmp(name)
                    });
                    *all = *all && is_opaque_call(modules, function, inst);
                }
            }
        }
        let names = opaque.into_iter().filter(|callee| callee.1);
        found.opaque = names.map(|(callee, _)| symbol_of(source, callee.into())).collect();
        found.opaque.sort();
        found
    }
}

impl Search<'_, '_> {
    /// Draws nothing for an entry that has no use for it.
    pub(super) fn vary_library(&mut self, index: usize, input: &mut Input) {
        let interface = self.runner.interface;
        let LibraryUse { allocates, opaque, turns } =
            self.progress[index].library.get_or_insert_with(|| {
                LibraryUse::of(interface.modules, interface.entries[index].source)
            });
        let (turn, rng) = (*turns % PERIOD, &mut self.inventor.rng);
        input.replaced = if turn == 0 { opaque.clone() } else { Vec::new() };
        input.allocations_fail_after = (*allocates && turn == 1)
            .then(|| if *turns < PERIOD { 0 } else { rng.among([0, 0, 1, 1, 2, 3, 5]) });
        *turns += 1;
    }
}
