//! What the source says of its calls of the C library.

use ir::{AttrKind, AttrList, AttrsId, Function, Inst, Location, ModRef, Module};

use super::interface::{SOURCE, TARGET};

/// Whether the source has an allocator that it declares to leave errno alone.
pub(crate) fn allocators_keep_errno(source: &Module) -> bool {
    source.functions.iter().any(|(id, function)| {
        let effects = || source.ctx.memory_effects(function.attrs.function);
        function.is_declaration()
            && !effects().get(Location::Errno).contains(ModRef::WRITE)
            && interpreter::may_fail_to_allocate(source.name_of(id))
    })
}

/// Whether an optimizer must take this direct call in the source as one of an unknown function,
/// whatever its name: it is `nobuiltin`, or of `setjmp`.
pub(crate) fn is_opaque_call(modules: [&Module; 2], caller: &Function, inst: &Inst) -> bool {
    let (source, ctx) = (modules[SOURCE], &modules[SOURCE].ctx);
    let (Some(call), Some(callee)) = (inst.call(), source.callee(inst)) else { return false };
    let (name, declared) = (source.name_of(callee), &source.functions[callee].attrs);
    let sets = [call.attrs.function, declared.function];
    let has = |kind| sets.iter().any(|&set| ctx.has_attr(set, kind));
    let disables = |set: AttrsId| {
        let keys = [b"no-builtins".to_vec(), [b"no-builtin-", &**name].concat()];
        keys.iter().any(|key| ctx.string_attr(set, key).is_some())
    };
    if interpreter::is_setjmp(name) {
        return true;
    } else if has(AttrKind::Builtin)
        || !has(AttrKind::NoBuiltin) && !disables(caller.attrs.function)
    {
        return false;
    }
    // `allockind` says what a function does even so, and the C++ ABI's are no builtins to begin with.
    let mut attrs = sets.iter().flat_map(|&set| &ctx[set]);
    if attrs.any(|attr| ctx.attr_name(attr).1 == b"allockind") || name.starts_with(b"__cxa_") {
        return false;
    }
    // LLVM gives the library's attributes to any declaration that is not marked itself, and then
    // goes by them at every call.
    let target = modules[TARGET];
    let is_as_declared =
        |id| outline(target, &target.functions[id].attrs) == outline(source, declared);
    ctx.has_attr(declared.function, AttrKind::NoBuiltin)
        || disables(declared.function)
        || target.find_function(name).is_some_and(is_as_declared)
}

/// Enough of a list to tell whether anything was added to it.
fn outline(module: &Module, attrs: &AttrList) -> (usize, ir::MemoryEffects) {
    let sets = attrs.params().iter().chain([&attrs.result, &attrs.function]);
    (sets.map(|&set| module.ctx[set].len()).sum(), module.ctx.memory_effects(attrs.function))
}
