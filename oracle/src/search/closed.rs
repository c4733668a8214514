//! Entries that are functions of their arguments alone, so that the rest of an input is wasted on them.

use ir::GlobalId;

use super::Search;
use crate::input::{Input, Sort};
use crate::pair::interface::{SOURCE, TARGET};

impl Search<'_, '_> {
    /// Whether the entry takes and gives no pointer, and leads to no variable and no unknown function.
    pub(super) fn is_closed(&mut self, index: usize) -> bool {
        let interface = self.runner.interface;
        let entry = &interface.entries[index];
        let only_computes = |side: usize| {
            let (module, root) =
                (interface.modules[side], [Some(entry.source), entry.target][side]);
            let computes = |global: GlobalId| {
                matches!(global, GlobalId::Function(_))
                    && (!module.is_declaration(global)
                        || module.name_of(global).starts_with(b"llvm."))
            };
            root.is_some_and(|root| module.reachable([root.into()]).into_iter().all(computes))
        };
        *self.progress[index].is_closed.get_or_insert_with(|| {
            let source = interface.modules[SOURCE];
            let signature = source.ctx.signature(source.functions[entry.source].signature);
            let result = Sort::of_type(source, source.functions[entry.source].result);
            !(interface.has_constructors || interface.has_destructors)
                && interface.interposable.is_empty()
                && signature.is_some_and(|signature| !signature.variadic)
                && entry.params.iter().flatten().chain(&result).all(|sort| !sort.is_pointer())
                && only_computes(SOURCE)
                && only_computes(TARGET)
        })
    }

    /// Leaves of an input for a closed entry only what that can depend on.
    pub(super) fn keep_to_arguments(&self, index: usize, input: &mut Input) {
        let Input { world_version, mut calls, environment, target_choices, .. } =
            std::mem::take(input);
        calls.retain(|call| call.entry == self.runner.interface.entries[index].name);
        calls.truncate(1);
        *input = Input { world_version, calls, environment, target_choices, ..Input::default() };
    }
}
