//! One module that holds both sides of a transformation, as Alive2's tests do.

use ir::{FuncId, Module};

use crate::pair::names::symbol_of;

/// Takes a module that defines `@src` and `@tgt`, or `@srcX` and `@tgtX` for any suffixes, as the
/// source. Gives its target, in which each such pair has swapped names, and the entries to compare.
/// `None` if it has no such pair.
pub fn split_pair(module: &Module) -> Option<(Module, Vec<String>)> {
    let defined = |id: FuncId| !module.functions[id].is_declaration();
    let (mut target, mut entries) = (module.clone(), Vec::new());
    for source in module.functions.ids().filter(|&id| defined(id)) {
        let Some(suffix) = module.name_of(source).strip_prefix(b"src") else { continue };
        let Some(twin) = module.find_function([b"tgt", suffix].concat()).filter(|&id| defined(id))
        else {
            continue;
        };
        let [name, twin_name] = [source, twin].map(|id| module.functions[id].symbol.name);
        target.rename(source.into(), None);
        target.rename(twin.into(), name);
        target.rename(source.into(), twin_name);
        entries.push(symbol_of(module, source.into()).to_string());
    }
    (!entries.is_empty()).then_some((target, entries))
}
